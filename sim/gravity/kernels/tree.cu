// A tree code. Bodies are sorted along a space-filling curve and gathered into
// the cells of an octree, anew at every step. From far enough, a cell pulls as
// its mass and quadrupole, so a body meets thousands of things and not
// millions.
//
// A warp walks the tree for 64 neighbouring bodies at once (walk.hpp). All its
// lanes read the same cell and take the same branch, so nothing diverges, one
// load serves 64 pulls, and no shared memory or barrier is needed.
#include "sim/device/cuda/backend.cuh"
#include "sim/gravity/tree/gpu_sort.hpp"
#include "sim/gravity/tree/tree_sum.hpp"

namespace laplace::gravity {
namespace {

template <int max_threads, int held, Want want, tree::Opening by, class Real>
__global__ void __launch_bounds__(max_threads)
    walk_tree(const tree::Walk<Real> walk, const Range groups) {
  const int warp = (blockIdx.x * blockDim.x + threadIdx.x) / warp_size;
  if (warp >= groups.size()) return;
  tree::walk_group<warp_size, held, want, by>(walk, groups.begin + warp,
                                              threadIdx.x % warp_size);
}

class Gpu : public cuda::Backend {
 public:
  static constexpr int lanes = warp_size;
  static constexpr int held(std::size_t real_bytes) {
    return real_bytes == sizeof(float) ? 2 : 1;
  }

  explicit Gpu(const Launch& launch) : Backend(launch, launch.stream) {}

  int groups_in_a_wave() const { return 32 * launch().device.multiprocessors; }

  void sort(tree::SortArrays<Gpu>& arrays) {
    if (sort_(arrays.current(), arrays.spare(), arrays.count,
              launch().stream)) {
      arrays.swap();
    }
  }

  template <Want want, tree::Opening by, class Real>
  void walk(const tree::Walk<Real>& task, Range groups) const {
    const int threads = launch().block.x;
    // A large block can launch only if the compiler was told to save registers.
    const auto kernel =
        threads <= 256
            ? walk_tree<256, held(sizeof(Real)), want, by, Real>
            : walk_tree<max_block_threads, held(sizeof(Real)), want, by, Real>;
    const int blocks = divide_up(groups.size(), threads / warp_size);
    kernel<<<blocks, threads, 0, launch().stream>>>(task, groups);
    cuda::check_launch("tree");
  }

 private:
  tree::GpuSort sort_;
};

}  // namespace

std::unique_ptr<PairSum> make_tree(const Launch& launch, int /*bodies*/) {
  return tree::make_tree_sum<Gpu>(launch);
}

}  // namespace laplace::gravity
