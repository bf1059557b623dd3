// One force pass, as a kernel sees it.
#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "sim/device/frame.hpp"
#include "sim/device/kernel.hpp"
#include "sim/device/pacer.hpp"
#include "sim/gravity/pair.hpp"

namespace laplace::gravity {

// For the sums whose targets are not the sources, whatever block the user has chosen.
inline constexpr int one_sided_block = 128;

template <class Real>
struct Points : Range {
  const Point<Real>* array;

  LAPLACE_PORTABLE const Point<Real>& operator[](int index) const { return array[index]; }

  // Past the end is a massless point, too far away to coincide with a real one.
  static constexpr Point<Real> padding() { return {Real(1e18), 0, 0, 0}; }
  LAPLACE_PORTABLE Point<Real> padded(int index) const {
    return index < end ? array[index] : padding();
  }
};

template <class Real, Want want>
struct Pass {
  Points<Real> targets;
  Points<Real> sources;  // begins on a tile
  Real softening_squared;
  ForceSum<double>* sums;  // one a target
  double theta = 0;        // for the tree kernels
  Share share{};           // ranks add up their sums, which start at 0
  double force_error = 0;  // see Law

  // The source that is target i, or -1 where the targets are not the bodies.
  LAPLACE_PORTABLE int self(int i) const { return targets.array == sources.array ? i : -1; }

  // What launches over earlier sources have summed for target i.
  LAPLACE_PORTABLE ForceSum<double> sum_so_far(int i) const {
    return sources.begin == 0 ? ForceSum<double>{} : sums[i];
  }

  LAPLACE_PORTABLE void add(ForceSum<Real>& sum, const Point<Real>& target,
                            const Point<Real>& source, bool is_self) const {
    add_force<want>(sum, separation(target, source, softening_squared, is_self), source.mass);
  }

  // For a kernel that ranks share by its targets.
  Pass own_part() const {
    Pass part = *this;
    part.targets = {share.of(targets), targets.array};
    return part;
  }

  // The part of this pass that covers a range of groups of `group` sources.
  Pass over(LongRange groups, int group) const {
    Pass part = *this;
    part.sources.begin = static_cast<int>(groups.begin * group);
    if (groups.end * group < sources.end) part.sources.end = static_cast<int>(groups.end * group);
    return part;
  }
};

// A loop that gives every part of the sums one value.
struct SetForceSum {
  ForceSum<double>* sums;
  double value;

  LAPLACE_PORTABLE void operator()(std::int64_t i) const { sums[i] = {value, value, value, value}; }
};

using AnyPass = std::variant<Pass<float, Want::acceleration>, Pass<double, Want::acceleration>,
                             Pass<float, Want::potential>, Pass<double, Want::potential>,
                             Pass<float, Want::both>, Pass<double, Want::both>>;

struct LeapfrogSteps;
namespace tree {
struct Division;
}

// A kernel together with the scratch memory that it keeps between passes.
class PairSum {
 public:
  virtual ~PairSum() = default;
  // Queues the work that fills the pass's sums.
  virtual void run(const AnyPass& pass, Pacer& pacer) = 0;
  // The same, but only the launches that do most of the work, and with no wait for the device.
  virtual void run_for_inspection(const AnyPass& pass, Pacer& pacer) { run(pass, pacer); }
  virtual int bodies_per_thread() const { return 1; }
  // The fuller cells of the last pass's tree, if it had one.
  virtual std::vector<Cube> tree_cells() { return {}; }
  // A small system's steps can all go into one launch, with the same bits.
  virtual bool can_take_steps() const { return false; }
  virtual void take_steps(const LeapfrogSteps& /*steps*/) {}

  // These two are only for a tree, which also takes any number of bodies in a pass.
  // Each source's sum of m / r³. See tide_loops.hpp.
  virtual void find_tides(const AnyPass& /*pass*/, float* /*tides*/) {}
  // For a pass over this rank's bodies, with the pull of all other ranks' too.
  virtual void run_divided(const AnyPass& /*pass*/, const tree::Division& /*division*/,
                           Pacer& /*pacer*/) {}
};

using MakePairSum = std::unique_ptr<PairSum>(const Launch& launch, int bodies);

// A kernel that needs no scratch memory is just a function of this type.
using LaunchPass = void(const AnyPass& pass, const Launch& launch);

}  // namespace laplace::gravity
