// The loops that weigh and measure the cells, for the host and the device.
#pragma once

#include <algorithm>

#include "sim/gravity/tree/node.hpp"

namespace laplace::gravity::tree {

// Where a cell's bodies are.
template <class Real>
struct Extent {
  std::array<Real, 3> low, high;
  Real radius;  // about the centre of mass
  Real spread;  // the root of the sum of m d⁴ over that of m d²
};

// From its bodies, or from its children, which must have been measured.
template <class Real>
struct MeasureNode {
  const Point<Real>* bodies;
  Node<Real>* nodes;
  Extent<Real>* extents;
  int first_node;

  LAPLACE_PORTABLE void operator()(std::int64_t index) const {
    Node<Real> node{.links = nodes[first_node + index].links};
    Extent<Real> extent = find_centre(node);
    const Real corner = farthest_corner(extent, {node.x, node.y, node.z});
    // Fourth powers would overflow, so one square of each counts in this unit.
    const Real unit = corner > 0 ? corner * corner : 1;
    Real fourth = 0;
    for_each_part(node.links, [&](const Node<Real>& part, const Extent<Real>& of_part) {
      const Real x = part.x - node.x;
      const Real y = part.y - node.y;
      const Real z = part.z - node.z;
      const Real weight = 3 * part.mass;
      node.moments.xx += part.moments.xx + weight * x * x;
      node.moments.yy += part.moments.yy + weight * y * y;
      node.moments.zz += part.moments.zz + weight * z * z;
      node.moments.xy += part.moments.xy + weight * x * y;
      node.moments.xz += part.moments.xz + weight * x * z;
      node.moments.yz += part.moments.yz + weight * y * z;
      const Real squared = x * x + y * y + z * z;
      extent.radius = std::max(extent.radius, std::sqrt(squared) + of_part.radius);
      fourth += part.half_trace * (of_part.spread * of_part.spread / unit) +
                (part.half_trace * 10 / 3 + weight / 2 * squared) * (squared / unit);
    });
    node.half_trace = (node.moments.xx + node.moments.yy + node.moments.zz) / 2;
    extent.radius = std::min(extent.radius, corner);
    extent.spread = node.half_trace > 0 ? corner * std::sqrt(fourth / node.half_trace) : 0;
    nodes[first_node + index] = node;
    extents[first_node + index] = extent;
  }

 private:
  // A body counts as a cell of no size.
  template <class Visit>
  LAPLACE_PORTABLE void for_each_part(const Links& links, const Visit& visit) const {
    for (int k = links.child; links.child != 0 && k != links.next; k = nodes[k].links.next) {
      visit(nodes[k], extents[k]);
    }
    for (int i = links.bodies.begin; links.child == 0 && i < links.bodies.end; ++i) {
      const auto [x, y, z, mass] = bodies[i];
      visit(Node<Real>{.x = x, .y = y, .z = z, .mass = mass},
            Extent<Real>{{x, y, z}, {x, y, z}, 0, 0});
    }
  }

  // Sums run from one of the bodies, so that a small cell far out keeps its digits.
  LAPLACE_PORTABLE Extent<Real> find_centre(Node<Real>& node) const {
    const Point<Real> base = bodies[node.links.bodies.begin];
    Extent<Real> box{{base.x, base.y, base.z}, {base.x, base.y, base.z}, 0, 0};
    Point<double> sum{};
    for_each_part(node.links, [&](const Node<Real>& part, const Extent<Real>& of_part) {
      sum.x += part.mass * (double{part.x} - base.x);
      sum.y += part.mass * (double{part.y} - base.y);
      sum.z += part.mass * (double{part.z} - base.z);
      sum.mass += part.mass;
      for (int axis = 0; axis < 3; ++axis) {
        box.low[axis] = std::min(box.low[axis], of_part.low[axis]);
        box.high[axis] = std::max(box.high[axis], of_part.high[axis]);
      }
    });
    const double mass = sum.mass > 0 ? sum.mass : 1;
    node.x = static_cast<Real>(base.x + sum.x / mass);
    node.y = static_cast<Real>(base.y + sum.y / mass);
    node.z = static_cast<Real>(base.z + sum.z / mass);
    node.mass = static_cast<Real>(sum.mass);
    return box;
  }

  static LAPLACE_PORTABLE Real farthest_corner(const Extent<Real>& box,
                                               const std::array<Real, 3>& from) {
    Real squared = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const Real side = std::max(from[axis] - box.low[axis], box.high[axis] - from[axis]);
      squared += side * side;
    }
    return std::sqrt(squared);
  }
};

// A cell is too near within its radius over an angle. One that has a small share of the mass and
// of the bodies adds little error, and so gets a wider angle (after Dehnen 2002): from 0.64 theta
// for the whole, through theta for a share of 1 in 70,000.
template <class Real>
struct SetOpening {
  Node<Real>* nodes;
  const Extent<Real>* extents;
  Real theta;
  Real softening_squared;
  // Of all ranks, or 0 if the tree has every body.
  int all_bodies;
  Real all_mass;

  LAPLACE_PORTABLE void operator()(std::int64_t index) const {
    const int bodies = all_bodies > 0 ? all_bodies : nodes[0].links.bodies.size();
    const Real mass = all_bodies > 0 ? all_mass : nodes[0].mass;
    constexpr float widest = 0.9F;  // at 1 the series stops converging
    const auto share = static_cast<float>(
        std::max(Real(nodes[index].links.bodies.size()) / Real(bodies), nodes[index].mass / mass));
    const Real angle = std::min(Real{widest}, theta * (0.64F * std::pow(share, -0.04F)));
    const Real distance = extents[index].radius / angle;
    // Softening smooths the field, and so counts as distance, though only with a quarter of itself.
    nodes[index].too_near =
        theta > 0 ? distance * distance + softening_squared * (1 - Real{1} / 16) : Real(INFINITY);
  }
};

}  // namespace laplace::gravity::tree
