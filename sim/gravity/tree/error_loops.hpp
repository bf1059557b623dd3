// Opening cells by an estimate of their error, for the host and the device.
//
// The first term that a cell's series leaves out is about B / r⁵, with B the sum of m d³. The cell
// is too near if that passes a tolerance times the target's acceleration a. So r² must pass the
// product of the cell's reach, (B / tolerance)^0.4, and the target's strictness, a^-0.4.
#pragma once

#include "sim/gravity/tree/moment_loops.hpp"

namespace laplace::gravity::tree {

inline constexpr float reach_exponent = 0.4F;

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

  LAPLACE_PORTABLE void operator()(std::int64_t index) const {
    Node<Real>& node = nodes[index];
    // The series converges only outside the cell, where softening counts as distance.
    const Real least = Real{1.1F} * extents[index].radius;
    node.too_near = least * least;
    const Real second = node.half_trace * 2 / 3;
    // A flat or long cell has higher moments that a round one lacks.
    const Real shape = second > 0 ? Real{0.7F} + Real{0.6F} * anisotropy(node.moments, second) : 0;
    reaches[index] = std::pow(second * shape, Real{reach_exponent}) *
                     std::pow(extents[index].spread / tolerance, Real{reach_exponent});
  }

 private:
  static LAPLACE_PORTABLE Real anisotropy(const Moments<Real>& q, Real mean) {
    const auto squared = [&](Real value) { return value / mean * (value / mean); };
    return std::sqrt(squared(q.xx - mean) + squared(q.yy - mean) + squared(q.zz - mean) +
                     2 * (squared(q.xy) + squared(q.xz) + squared(q.yz)));
  }
};

// Estimates the acceleration once for each largest cell of at most `most_bodies` targets, by a
// coarse walk. Nothing is kept from an earlier pass, so the forces depend on the positions alone.
// Call for 8 indices a node of the targets' tree: one for each of its children.
template <class Real>
struct SetStrictness {
  static constexpr int most_bodies = 256;
  const Node<Real>* sources;
  const Node<Real>* targets;
  const Extent<Real>* extents;  // of the targets
  Real softening_squared;
  Real* strictness;

  LAPLACE_PORTABLE void operator()(std::int64_t index) const {
    const Links parent = targets[index / 8].links;
    if (index == 0 && parent.bodies.size() <= most_bodies) set(0);
    if (parent.bodies.size() <= most_bodies) return;
    int child = parent.child;
    for (int k = 0; k < index % 8 && child != parent.next; ++k) child = targets[child].links.next;
    if (child != parent.next && targets[child].links.bodies.size() <= most_bodies) set(child);
  }

 private:
  LAPLACE_PORTABLE void set(int cell) const {
    const Range bodies = targets[cell].links.bodies;
    const Real acceleration = estimate(extents[cell], targets == sources ? bodies : Range{});
    const Real value = std::pow(std::max(acceleration, Real{1e-30F}), -Real{reach_exponent});
    for (int i = bodies.begin; i < bodies.end; ++i) strictness[i] = value;
  }

  // Smoothed over the box, and without its `own` bodies, it errs low for each of them.
  LAPLACE_PORTABLE Real estimate(const Extent<Real>& box, Range own) const {
    const auto middle = [&](int axis) { return (box.low[axis] + box.high[axis]) / 2; };
    const Point<Real> at{middle(0), middle(1), middle(2), 0};
    const Real smoothing =
        softened_square(at.x - box.low[0], at.y - box.low[1], at.z - box.low[2], softening_squared);
    Point<Real> pull{};  // in place of the mass, the sum of the pulls' sizes
    int index = 0;
    do {
      const Node<Real>& node = sources[index];
      const auto [bodies, child, next] = node.links;
      const Real x = node.x - at.x;
      const Real y = node.y - at.y;
      const Real z = node.z - at.z;
      const Real squared = softened_square(x, y, z, smoothing);
      const bool holds_own = bodies.begin < own.end && own.begin < bodies.end;
      const bool is_near = holds_own || squared * node.mass < 2 * node.half_trace;
      const bool opens = is_near && bodies.size() > most_bodies;
      index = opens ? child : next;
      if (opens || holds_own || squared == 0) continue;
      const Real inverse = inverse_sqrt(squared);
      const Real size = node.mass * inverse * inverse;
      pull = {pull.x + x * inverse * size, pull.y + y * inverse * size, pull.z + z * inverse * size,
              pull.mass + size};
    } while (index != 0);
    if (pull.mass == 0) return 0;
    const Real net = std::sqrt(
        softened_square(pull.x / pull.mass, pull.y / pull.mass, pull.z / pull.mass, Real{0}));
    // Where the pulls cancel, no tolerance could follow their sum down to 0.
    return pull.mass * std::max(net, Real{0.03F});
  }
};

}  // namespace laplace::gravity::tree
