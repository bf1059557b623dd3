// Opening cells by an estimate of their error, for the host and the device.
//
// The first term that a cell's series leaves out is about B / r⁵, with B the sum of m d³. The cell
// is too near if that passes a tolerance times the target's acceleration a. So r² must pass the
// product of the cell's reach, (B / tolerance)^0.4, and the target's strictness, a^-0.4.
#pragma once

#include "sim/gravity/tree/moment_loops.hpp"

namespace laplace::gravity::tree {

inline constexpr float reach_exponent = 0.4F;

// (value / 2^unit)^0.4. In units of the root's side, no bit depends on how the engine has scaled
// the lengths, which a resumed run may do otherwise.
template <class Real>
LAPLACE_PORTABLE Real to_reach_exponent(Real value, int unit) {
  int exponent = 0;
  const Real mantissa = std::frexp(value, &exponent);
  return std::exp2(reach_exponent * (std::log2(mantissa) + Real(exponent - unit)));
}

// For one cell. A tighter one brings more cells, whose errors add up, hence the power. It is a fit
// to spheres, discs, sheets and lines.
inline double tolerance_for(double force_error) {
  return 1.5e-4 * std::pow(force_error / 2e-4, force_error < 2e-4 ? 1.33 : 1.25);
}

template <class Real>
struct SetReach {
  Node<Real>* nodes;
  const Extent<Real>* extents;
  Real* reaches;
  Real tolerance;
  int unit;  // the root's side is 2 to this

  LAPLACE_PORTABLE void operator()(std::int64_t index) const {
    Node<Real>& node = nodes[index];
    // The series converges only outside the cell, where softening counts as distance.
    const Real least = Real{1.1F} * extents[index].radius;
    node.too_near = least * least;
    const Real second = node.half_trace * 2 / 3;
    // A flat or long cell has higher moments that a round one lacks.
    const Real shape = second > 0 ? Real{0.7F} + Real{0.6F} * anisotropy(node.moments, second) : 0;
    reaches[index] = std::ldexp(to_reach_exponent(second * shape, 2 * unit) *
                                    to_reach_exponent(extents[index].spread / tolerance, unit),
                                unit);
  }

 private:
  static LAPLACE_PORTABLE Real anisotropy(const Moments<Real>& q, Real mean) {
    const auto squared = [&](Real value) { return value / mean * (value / mean); };
    return std::sqrt(squared(q.xx - mean) + squared(q.yy - mean) + squared(q.zz - mean) +
                     2 * (squared(q.xy) + squared(q.xz) + squared(q.yz)));
  }
};

// Estimates the acceleration once for each coarse cell of the targets, by a coarse walk. Nothing is
// kept from an earlier pass, so the forces depend on the positions alone.
template <class Real>
struct SetStrictness {
  const Node<Real>* sources;
  const Node<Real>* other_sources;  // the tops of other ranks' trees, or null
  const Node<Real>* targets;
  const Extent<Real>* extents;  // of the targets
  Real softening_squared;
  int unit;
  Real* strictness;

  LAPLACE_PORTABLE void operator()(std::int64_t index) const {
    const int cell = pick_coarse_cell(targets, index);
    if (cell < 0) return;
    const Range bodies = targets[cell].links.bodies;
    const Real acceleration = estimate(extents[cell], targets == sources ? bodies : Range{});
    const Real value =
        std::ldexp(1 / to_reach_exponent(std::max(acceleration, Real{1e-30F}), -2 * unit), unit);
    for (int i = bodies.begin; i < bodies.end; ++i) strictness[i] = value;
  }

 private:
  // Smoothed over the box, and without its `own` bodies, it errs low for each of them.
  LAPLACE_PORTABLE Real estimate(const Extent<Real>& box, Range own) const {
    const auto middle = [&](int axis) { return (box.low[axis] + box.high[axis]) / 2; };
    const Point<Real> at{middle(0), middle(1), middle(2), 0};
    const Real smoothing =
        softened_square(at.x - box.low[0], at.y - box.low[1], at.z - box.low[2], softening_squared);
    Point<Real> pull{};  // in place of the mass, the sum of the pulls' sizes
    add_pulls(pull, sources, at, smoothing, own);
    if (other_sources != nullptr) add_pulls(pull, other_sources, at, smoothing, {});
    if (pull.mass == 0) return 0;
    const Real net = std::sqrt(
        softened_square(pull.x / pull.mass, pull.y / pull.mass, pull.z / pull.mass, Real{0}));
    // Where the pulls cancel, no tolerance could follow their sum down to 0.
    return pull.mass * std::max(net, Real{0.03F});
  }

  static LAPLACE_PORTABLE void add_pulls(Point<Real>& pull, const Node<Real>* nodes,
                                         const Point<Real>& at, Real smoothing, Range own) {
    int index = 0;
    do {
      const Node<Real>& node = nodes[index];
      const auto [bodies, child, next] = node.links;
      const Real x = node.x - at.x;
      const Real y = node.y - at.y;
      const Real z = node.z - at.z;
      const Real squared = softened_square(x, y, z, smoothing);
      const bool holds_own = bodies.begin < own.end && own.begin < bodies.end;
      const bool is_near = holds_own || squared * node.mass < 2 * node.half_trace;
      const bool opens = is_near && bodies.size() > coarse_cell_size && child != 0;
      index = opens ? child : next;
      if (opens || holds_own || squared == 0) continue;
      const Real inverse = inverse_sqrt(squared);
      const Real size = node.mass * inverse * inverse;
      pull = {pull.x + x * inverse * size, pull.y + y * inverse * size, pull.z + z * inverse * size,
              pull.mass + size};
    } while (index != 0);
  }
};

}  // namespace laplace::gravity::tree
