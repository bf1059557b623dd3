// A cell of the octree, and how it pulls from afar.
#pragma once

#include "sim/gravity/pair.hpp"

namespace laplace::gravity::tree {

inline constexpr int leaf_size = 16;

// Node 0 is the root, so as a link 0 means none.
struct alignas(16) Links {
  Range bodies;  // in the sorted order
  int child;     // the first; its siblings follow it
  int next;      // where a walk goes when it is done with this cell
};

// Three times the sum of m d dᵀ, with d from the centre of mass. The trace
// stays in, because the softened potential depends on it.
template <class Real>
struct Moments {
  Real xx, yy, zz, xy, xz, yz;
};

// Memory moves in 32 bytes. What decides on a cell is spread over both halves
// of this, so that the rest has arrived by the time it is needed.
template <class Real>
struct alignas(16) Node {
  Real x, y, z;   // the centre of mass
  Real too_near;  // a squared and softened distance
  Real mass;
  Real half_trace;
  Moments<Real> moments;
  Links links;
};

// Estimates are made once for each largest cell of at most so many bodies.
inline constexpr int coarse_cell_size = 256;

// Such a cell, or -1. Call for 8 indices a node: one for each of its children.
template <class Real>
LAPLACE_PORTABLE int pick_coarse_cell(const Node<Real>* nodes, std::int64_t index,
                                      int size = coarse_cell_size) {
  const Links parent = nodes[index / 8].links;
  if (parent.bodies.size() <= size) return index == 0 ? 0 : -1;
  int child = parent.child;
  for (int k = 0; k < index % 8 && child != parent.next; ++k) child = nodes[child].links.next;
  return child != parent.next && nodes[child].links.bodies.size() <= size ? child : -1;
}

// The softened potential of the cell, expanded to second order about its
// centre. `x, y, z` lead there from the target, and `squared` is softened.
template <Want want, class Real>
LAPLACE_PORTABLE void add_cell_pull(ForceSum<Real>& sum, const Node<Real>& node, Real x, Real y,
                                    Real z, Real squared) {
  using std::fma;
  const Real inverse = inverse_sqrt(squared);
  const Real inverse_squared = inverse * inverse;
  // Scaling the vector first spares the seventh power, which would overflow.
  const Real u = x * inverse_squared;
  const Real v = y * inverse_squared;
  const Real w = z * inverse_squared;
  const Moments<Real>& q = node.moments;
  const Real qx = fma(q.xx, u, fma(q.xy, v, q.xz * w));
  const Real qy = fma(q.xy, u, fma(q.yy, v, q.yz * w));
  const Real qz = fma(q.xz, u, fma(q.yz, v, q.zz * w));
  const Real along = fma(qx, u, fma(qy, v, qz * w));
  if constexpr (want != Want::potential) {
    const Real mass = fma(Real{2.5}, along, fma(-node.half_trace, inverse_squared, node.mass));
    const Real cube = inverse * inverse_squared;
    sum.x = fma(cube, fma(mass, x, -qx), sum.x);
    sum.y = fma(cube, fma(mass, y, -qy), sum.y);
    sum.z = fma(cube, fma(mass, z, -qz), sum.z);
  }
  if constexpr (want != Want::acceleration) {
    const Real round = fma(node.half_trace / -3, inverse_squared, node.mass);
    sum.potential = fma(inverse, fma(Real{0.5}, along, round), sum.potential);
  }
}

}  // namespace laplace::gravity::tree
