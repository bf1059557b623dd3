// The tree code of tree.cu, from the same source (walk.hpp). Here a core walks
// the tree for 32 neighbouring bodies, one a vector lane. Each body's sum has
// a fixed order, so the number of threads changes no bit.
#include <algorithm>
#include <atomic>

#include "sim/device/cpu/backend.hpp"
#include "sim/device/cpu/hardware_fma.hpp"
#include "sim/gravity/tree/tree_sum.hpp"

namespace laplace::gravity {
namespace {

class Cores : public CpuBackend {
 public:
  static constexpr int lanes = 1;
  static constexpr int held(std::size_t /*real_bytes*/) { return 32; }

  using CpuBackend::CpuBackend;

  int groups_in_a_wave() const { return 64 * launch().threads; }

  void sort(tree::SortArrays<Cores>& arrays) const {
    using Entry = std::pair<tree::Key, int>;
    const std::int64_t count = arrays.count;
    std::vector<Entry> entries(count);
    for_each(count, [&](std::int64_t i) {
      entries[i] = {arrays.keys[i], arrays.order[i]};
    });
    // Equal keys come in the order of their bodies, so this keeps that order.
    parallel_sort(entries, threads_for(count, launch().threads));
    for_each(count, [&](std::int64_t i) {
      std::tie(arrays.keys[i], arrays.order[i]) = entries[i];
    });
  }

  // Groups differ in cost, so each core takes the next when it is free.
  template <Want want, tree::Opening by, class Real>
  void walk(const tree::Walk<Real>& task, Range groups) const {
    const int threads = std::min(launch().threads, divide_up(groups.size(), 8));
    std::atomic<int> next = groups.begin;
    parallel_for(threads, threads, [&](std::int64_t /*thread*/) {
      with_widest_vectors([&] {
        for (int group = next++; group < groups.end; group = next++) {
          tree::walk_group<lanes, held(sizeof(Real)), want, by>(task, group, 0);
        }
      });
    });
  }
};

}  // namespace

std::unique_ptr<PairSum> make_cpu_tree(const Launch& launch, int /*bodies*/) {
  return tree::make_tree_sum<Cores>(launch);
}

}  // namespace laplace::gravity
