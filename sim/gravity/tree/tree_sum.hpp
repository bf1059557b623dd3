// A force pass by the tree: build it anew, measure it, and walk it.
#pragma once

#include "sim/gravity/tree/cubes.hpp"
#include "sim/gravity/tree/division.hpp"
#include "sim/gravity/tree/essential_trees.hpp"
#include "sim/gravity/tree/tide_loops.hpp"
#include "sim/gravity/tree/walk.hpp"

namespace laplace::gravity::tree {

// Beyond what an Octree needs, the Platform has walk<want, opening>(walk, groups), the threads in a
// group and the targets that each holds, and the number of groups that keep it busy.
template <class Platform, class Real>
class TreeSum final : public PairSum {
 public:
  explicit TreeSum(const Launch& launch)
      : platform_(launch), tree_(platform_), tracers_(platform_), others_(platform_) {}

  // A pass over tracers must follow the one over their sources, whose tree it walks.
  void run(const AnyPass& any_pass, Pacer& pacer) override {
    in_own_precision(any_pass, [&](const auto& pass) {
      const bool is_of_tracers = pass.targets.begin > 0;
      Octree<Platform, Real>& targets = is_of_tracers ? tracers_ : tree_;
      if (!targets.shape(pass.targets.array + pass.targets.begin, pass.targets.size()) ||
          !tree_.has_shape()) {
        platform_.for_each(pass.targets.size(), SetForceSum{pass.sums + pass.targets.begin, NAN});
        return;
      }
      if (pass.force_error > 0) {
        targets.measure();
        if (!is_of_tracers) tree_.open_by_error(pass.force_error);
        targets.find_strictness(tree_, pass.softening_squared);
      } else if (!is_of_tracers) {
        tree_.measure();
        tree_.open_by_angle(pass.theta, pass.softening_squared);
      }
      walk(pass, plan_walk(pass, targets), pacer);
    });
  }

  void run_divided(const AnyPass& any_pass, const Division& division, Pacer& pacer) override {
    in_own_precision(any_pass, [&](const auto& pass) {
      const int count = pass.sources.end;
      if (platform_.launch().ranks->any(std::isinf(tree_.find_reach(pass.sources.array, count))))
        return platform_.for_each(count, SetForceSum{pass.sums, NAN});
      tree_.shape(pass.sources.array, count, division.grid);
      tree_.measure();
      others_.exchange_tops(tree_);
      if (pass.force_error > 0) {
        tree_.open_by_error(pass.force_error);
        tree_.find_strictness(tree_, pass.softening_squared, others_.nodes());
      } else {
        tree_.open_by_angle(pass.theta, pass.softening_squared, division.all_bodies,
                            division.all_mass);
      }
      others_.exchange_cells(tree_, pass.force_error > 0, pass.softening_squared);
      Walk<Real> own = plan_walk(pass, tree_);
      own.work = division.work;
      Walk<Real> foreign = own;
      foreign.nodes = others_.nodes();
      foreign.sources = others_.bodies();
      foreign.reaches = others_.reaches();
      foreign.adds = true;
      for (const Walk<Real>& task : {own, foreign}) walk(pass, task, pacer);
    });
  }

  void find_tides(const AnyPass& any_pass, float* tides) override {
    in_own_precision(any_pass, [&](const auto& pass) {
      platform_.for_each(pass.sources.end, Fill<float>{tides, 0});
      if (!tree_.shape(pass.sources.array, pass.sources.end)) return;
      tree_.measure();
      platform_.for_each(std::int64_t{8} * tree_.node_count(),
                         RaiseTides<Real>{tree_.nodes(), tree_.extents(), tree_.bodies(),
                                          tree_.order(), pass.softening_squared, tides});
    });
  }

  void run_for_inspection(const AnyPass& any_pass, Pacer& pacer) override {
    in_own_precision(any_pass, [&](const auto& pass) {
      Walk<Real> task = plan_walk(pass, tree_);
      task.targets.end = pass.targets.size();  // the tree may not have been built yet
      walk(pass, task, pacer);
    });
  }

  int bodies_per_thread() const override { return Platform::held(sizeof(Real)); }

  std::vector<Cube> tree_cells() override {
    constexpr int least_share = 4096;  // one in so many of the bodies
    constexpr int room = 8 * least_share;
    if (!tree_.has_shape()) return {};
    if (picked_.size() == 0) {
      picked_ = Buffer<Extent<Real>>(room);
      picked_count_ = Buffer<int>(1);
    }
    int count = 0;
    platform_.copy(picked_count_.data(), &count, 1);
    platform_.for_each(
        tree_.node_count(),
        PickFullCell<Real>{tree_.nodes(), tree_.extents(), tree_.count() / least_share,
                           picked_.data(), room, picked_count_.data()});
    platform_.copy(&count, picked_count_.data(), 1);
    std::vector<Extent<Real>> boxes(std::min(count, room));
    platform_.copy(boxes.data(), picked_.data(), boxes.size());
    std::vector<Cube> cubes;
    for (const auto& [low, high, radius, spread] : boxes) {
      const auto cube = cube_around({low[0], low[1], low[2]}, {high[0], high[1], high[2]});
      if (cube) cubes.push_back(*cube);
    }
    return cubes;
  }

 private:
  template <class T>
  using Buffer = typename Platform::template Buffer<T>;

  template <class Work>
  static void in_own_precision(const AnyPass& any_pass, const Work& work) {
    std::visit(
        [&](const auto& pass) {
          if constexpr (std::is_same_v<decltype(pass.softening_squared), Real>) work(pass);
        },
        any_pass);
  }

  template <Want want>
  Walk<Real> plan_walk(const Pass<Real, want>& pass, const Octree<Platform, Real>& targets) const {
    return {tree_.nodes(),
            tree_.bodies(),
            {{0, targets.count()}, targets.bodies()},
            pass.softening_squared,
            targets.order(),
            pass.sums + pass.targets.begin,
            pass.share,
            tree_.reaches(),
            targets.strictness()};
  }

  // A slice is never less than keeps the device busy: one group alone takes nearly as long.
  template <Want want>
  void walk(const Pass<Real, want>& pass, const Walk<Real>& task, Pacer& pacer) {
    const int groups =
        pass.share.dealt_count(divide_up(task.targets.end, Platform::lanes * bodies_per_thread()));
    const int wave = platform_.groups_in_a_wave();
    pacer.in_slices(divide_up(groups, wave), [&](LongRange waves) {
      const Range slice{static_cast<int>(waves.begin) * wave,
                        std::min(groups, static_cast<int>(waves.end) * wave)};
      if (pass.force_error > 0) {
        platform_.template walk<want, Opening::by_error>(task, slice);
      } else {
        platform_.template walk<want, Opening::by_angle>(task, slice);
      }
    });
  }

  Platform platform_;
  Octree<Platform, Real> tree_;
  Octree<Platform, Real> tracers_;  // only to put them in order
  EssentialTrees<Platform, Real> others_;
  Buffer<Extent<Real>> picked_;
  Buffer<int> picked_count_;
};

template <class Platform>
std::unique_ptr<PairSum> make_tree_sum(const Launch& launch) {
  if (launch.precision == Precision::float32) {
    return std::make_unique<TreeSum<Platform, float>>(launch);
  }
  return std::make_unique<TreeSum<Platform, double>>(launch);
}

}  // namespace laplace::gravity::tree
