// Each body's tide: the sum of m / r³ over the others, which is about the square of the frequency
// of its orbit. It is smoothed over coarse cells, so that a chance neighbour does not count, but a
// body that is far heavier than those around it does.
#pragma once

#include "sim/device/backend.hpp"
#include "sim/gravity/tree/moment_loops.hpp"

namespace laplace::gravity::tree {

// The tides start at 0.
template <class Real>
struct RaiseTides {
  const Node<Real>* nodes;
  const Extent<Real>* extents;
  const Point<Real>* bodies;
  const int* order;
  Real softening_squared;
  float* tides;

  LAPLACE_PORTABLE void operator()(std::int64_t index) const {
    const int cell = pick_coarse_cell(nodes, index, cell_size());
    if (cell < 0) return;
    const auto [strongest, rest] = look_round(cell);
    const Node<Real> own = nodes[cell];
    const Node<Real> other = strongest >= 0 ? nodes[strongest] : Node<Real>{};
    Real most_from_own = 0;
    Real most_from_other = 0;
    for (int i = own.links.bodies.begin; i < own.links.bodies.end; ++i) {
      const Point<Real> body = bodies[i];
      const Real from_own = outweighs(body, own) ? 0 : tide_of(own, body, 0);
      const Real from_other = tide_of(other, body, 0);
      fetch_max(tides[order[i]], static_cast<float>(rest + from_own + from_other));
      most_from_own = std::max(most_from_own, from_own);
      most_from_other = std::max(most_from_other, from_other);
    }
    // A pair gets the longer of its two steps, so a heavy body keeps up with its fastest companion.
    raise_heavy_body(cell, rest + most_from_own);
    if (strongest >= 0) raise_heavy_body(strongest, rest + most_from_other);
    raise_companions(cell, rest + tide_of(own, {own.x, own.y, own.z, 0}, 0));
  }

 private:
  struct Surroundings {
    int strongest = -1;  // the other cell with the largest tide
    Real rest = 0;       // the tide of all others
  };

  // Eight cells meet at a cusp, and must not hide it.
  LAPLACE_PORTABLE int cell_size() const {
    return std::clamp(nodes[0].links.bodies.size() / 256, +leaf_size, +coarse_cell_size);
  }

  static LAPLACE_PORTABLE bool outweighs(const Point<Real>& body, const Node<Real>& cell) {
    return 2 * body.mass > cell.mass;
  }

  // The mean square of the mass's distance from its centre.
  static LAPLACE_PORTABLE Real spread_of(const Node<Real>& cell) {
    return cell.mass > 0 ? cell.half_trace * 2 / 3 / cell.mass : 0;
  }

  LAPLACE_PORTABLE Real tide_of(const Node<Real>& cell, const Point<Real>& at,
                                Real smoothing) const {
    if (cell.mass == 0) return 0;
    const Real inverse =
        inverse_sqrt(softened_square(cell.x - at.x, cell.y - at.y, cell.z - at.z,
                                     softening_squared + spread_of(cell) + smoothing));
    return cell.mass * inverse * inverse * inverse;
  }

  LAPLACE_PORTABLE Surroundings look_round(int cell) const {
    const Extent<Real>& box = extents[cell];
    const auto middle = [&](int axis) { return (box.low[axis] + box.high[axis]) / 2; };
    const Point<Real> at{middle(0), middle(1), middle(2), 0};
    const Real smoothing =
        softened_square(at.x - box.low[0], at.y - box.low[1], at.z - box.low[2], Real{0}) / 3;
    const Range own = nodes[cell].links.bodies;
    Surroundings found;
    Real largest = 0;
    int index = 0;
    do {
      const Node<Real>& node = nodes[index];
      const auto [range, child, next] = node.links;
      const Real squared =
          softened_square(node.x - at.x, node.y - at.y, node.z - at.z, softening_squared);
      const bool holds_own = range.begin < own.end && own.begin < range.end;
      const bool opens = (holds_own || squared < 4 * spread_of(node)) && range.size() > cell_size();
      if (!opens && !holds_own) {
        const Real tide = tide_of(node, at, smoothing);
        found.rest += std::min(tide, largest);
        if (tide > largest) largest = tide, found.strongest = index;
      }
      index = opens ? child : next;
    } while (index != 0);
    return found;
  }

  // The cell's heaviest body if it has ten times the mean mass of the others, or else -1.
  LAPLACE_PORTABLE int dominant_body(const Node<Real>& cell) const {
    const Range own = cell.links.bodies;
    int heaviest = own.begin;
    for (int i = own.begin; i < own.end; ++i) {
      if (bodies[i].mass > bodies[heaviest].mass) heaviest = i;
    }
    const Real mass = bodies[heaviest].mass;
    return mass * Real(own.size() - 1) > 10 * (cell.mass - mass) ? heaviest : -1;
  }

  // Within a cell's size of such a body, the smoothing hides the orbits round it.
  LAPLACE_PORTABLE void raise_companions(int cell, Real smooth_tide) const {
    const int heavy = dominant_body(nodes[cell]);
    if (heavy < 0) return;
    const Point<Real> at = bodies[heavy];
    const Node<Real> as_cell{.x = at.x, .y = at.y, .z = at.z, .mass = at.mass};
    const Real reach = 2 * extents[cell].radius;
    int index = 0;
    do {
      const auto [range, child, next] = nodes[index].links;
      const Extent<Real>& box = extents[index];
      const Point<Real> nearest{std::clamp(at.x, box.low[0], box.high[0]),
                                std::clamp(at.y, box.low[1], box.high[1]),
                                std::clamp(at.z, box.low[2], box.high[2]), 0};
      const bool is_near = softened_square(nearest.x - at.x, nearest.y - at.y, nearest.z - at.z,
                                           Real{0}) <= reach * reach &&
                           !(tide_of(as_cell, nearest, 0) <= smooth_tide);
      for (int i = range.begin; is_near && child == 0 && i < range.end; ++i) {
        if (i == heavy) continue;
        const auto tide = static_cast<float>(tide_of(as_cell, bodies[i], 0));
        fetch_max(tides[order[i]], tide);
        fetch_max(tides[order[heavy]], tide);
      }
      index = is_near && child != 0 ? child : next;
    } while (index != 0);
  }

  LAPLACE_PORTABLE void raise_heavy_body(int cell, Real tide) const {
    int index = cell;
    do {
      const auto [range, child, next] = nodes[index].links;
      const bool may_hold_it = 2 * nodes[index].mass > nodes[cell].mass;
      for (int i = range.begin; may_hold_it && child == 0 && i < range.end; ++i) {
        if (outweighs(bodies[i], nodes[cell])) fetch_max(tides[order[i]], static_cast<float>(tide));
      }
      index = may_hold_it && child != 0 ? child : next;
    } while (index != nodes[cell].links.next);
  }
};

}  // namespace laplace::gravity::tree
