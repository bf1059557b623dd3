// Neighbouring targets walk the tree as one group: a warp on a GPU, and the
// lanes of a vector on the CPU. A cell that is too near for any of them is
// opened for all. Each node links to the one after it, so there is no stack.
#pragma once

#include "sim/gravity/pass.hpp"
#include "sim/gravity/tree/node.hpp"

namespace laplace::gravity::tree {

enum class Opening { by_angle, by_error };

// Both sets of points are in the order of their keys.
template <class Real>
struct Walk {
  const Node<Real>* nodes;
  const Point<Real>* sources;
  Points<Real> targets;
  Real softening_squared;
  const int* order;  // each target's place in `sums`
  ForceSum<double>* sums;
  Share share;  // of the groups
  // Of each node and of each target, for opening by error. See error_loops.hpp.
  const Real* reaches;
  const Real* strictness;
  // With divided bodies: a count of each target's work, and whether this walk follows another.
  float* work = nullptr;
  bool adds = false;

  constexpr bool is_among_sources() const { return targets.array == sources; }
};

// The `held` targets of one thread: `first`, and those `step` apart after it.
template <int held, class Real, Want want, Opening opening>
class Walkers {
 public:
  LAPLACE_PORTABLE Walkers(const Walk<Real>& walk, int first, int step)
      : walk_(walk), first_(first), step_(step) {
    for (int k = 0; k < held; ++k) {
      // Spare places repeat the last target, and their sums are dropped.
      const int i = std::min(target(k), walk.targets.end - 1);
      const Point<Real> at = walk.targets[i];
      x_[k] = at.x, y_[k] = at.y, z_[k] = at.z;
      if constexpr (opening == Opening::by_error) strictness_[k] = walk.strictness[i];
    }
  }

  LAPLACE_PORTABLE int target(int k) const { return first_ + k * step_; }

  // Adds the cell's pull, unless it is too near for some target of the group.
  LAPLACE_PORTABLE bool add_if_far(const Node<Real>& node, Real reach, bool must_open) {
    Real x[held], y[held], z[held], squared[held];
    int is_near = 0;
    for (int k = 0; k < held; ++k) {
      x[k] = node.x - x_[k], y[k] = node.y - y_[k], z[k] = node.z - z_[k];
      squared[k] = softened_square(x[k], y[k], z[k], walk_.softening_squared);
      is_near |= int(squared[k] <= node.too_near);
      if constexpr (opening == Opening::by_error)
        is_near |= int(squared[k] <= reach * strictness_[k]);
    }
    if (any_in_group(is_near != 0 || must_open)) return false;
    for (int k = 0; k < held; ++k) {
      ForceSum<Real> sum = sum_of(k);
      add_cell_pull<want>(sum, node, x[k], y[k], z[k], squared[k]);
      keep(k, sum);
    }
    return true;
  }

  template <bool may_hold_self>
  LAPLACE_PORTABLE void add_sources(Range sources) {
#ifdef __CUDA_ARCH__
#pragma unroll 4
#endif
    for (int j = sources.begin; j < sources.end; ++j) {
      const Point<Real> source = walk_.sources[j];
      for (int k = 0; k < held; ++k) {
        const auto apart = separation({x_[k], y_[k], z_[k], 0}, source, walk_.softening_squared,
                                      may_hold_self && j == target(k));
        ForceSum<Real> sum = sum_of(k);
        add_force<want>(sum, apart, source.mass);
        keep(k, sum);
      }
    }
  }

  // Moves the sums into float64, before they grow long enough to lose digits.
  LAPLACE_PORTABLE void carry() {
    for (int k = 0; k < held; ++k) {
      totals_[k] += sum_of(k);
      keep(k, {});
    }
  }

  LAPLACE_PORTABLE const ForceSum<double>& total(int k) const { return totals_[k]; }

 private:
  static LAPLACE_PORTABLE bool any_in_group(bool holds) {
#ifdef __CUDA_ARCH__
    return __any_sync(~0U, holds);
#else
    return holds;
#endif
  }

  LAPLACE_PORTABLE ForceSum<Real> sum_of(int k) const {
    return {sum_x_[k], sum_y_[k], sum_z_[k], potential_[k]};
  }
  LAPLACE_PORTABLE void keep(int k, const ForceSum<Real>& sum) {
    sum_x_[k] = sum.x, sum_y_[k] = sum.y, sum_z_[k] = sum.z;
    potential_[k] = sum.potential;
  }

  const Walk<Real>& walk_;
  int first_, step_;
  // One array for each part, so that the CPU can take them as vectors.
  Real x_[held], y_[held], z_[held];
  Real strictness_[held] = {};
  Real sum_x_[held] = {}, sum_y_[held] = {}, sum_z_[held] = {};
  Real potential_[held] = {};
  ForceSum<double> totals_[held] = {};
};

// Each of a group's `lanes` threads calls this.
template <int lanes, int held, Want want, Opening opening, class Real>
LAPLACE_PORTABLE void walk_group(const Walk<Real>& walk, int group, int lane) {
  constexpr unsigned leaves_between_carries = 32;
  const int first = walk.share.dealt(group) * lanes * held;
  Walkers<held, Real, want, opening> walkers(walk, first + lane, lanes);
  // A body must not pull on itself, so the cells that hold it are opened.
  const Range own = walk.is_among_sources() ? Range{first, first + lanes * held} : Range{};

  int index = 0;
  unsigned leaves = 0;
  do {
    const Node<Real> node = walk.nodes[index];
    const Real reach = opening == Opening::by_error ? walk.reaches[index] : 0;
    const auto [bodies, child, next] = node.links;
    const bool is_own = bodies.begin < own.end && own.begin < bodies.end;
    index = next;
    if (walkers.add_if_far(node, reach, is_own)) continue;
    if (child != 0) {
      index = child;
      continue;
    }
    if (is_own) {
      walkers.template add_sources<true>(bodies);
    } else {
      walkers.template add_sources<false>(bodies);
    }
    if (++leaves % leaves_between_carries == 0) walkers.carry();
  } while (index != 0);

  walkers.carry();
  for (int k = 0; k < held; ++k) {
    const int target = walkers.target(k);
    if (target >= walk.targets.end) continue;
    const int place = walk.order[target];
    ForceSum<double> total = walkers.total(k);
    if (walk.adds) total += walk.sums[place];
    walk.sums[place] = total;
    if (walk.work != nullptr) walk.work[place] = (walk.adds ? walk.work[place] : 0) + float(leaves);
  }
}

}  // namespace laplace::gravity::tree
