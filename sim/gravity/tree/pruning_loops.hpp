// The loops that copy part of a tree for another rank, for the host and the device.
#pragma once

#include "sim/device/backend.hpp"
#include "sim/gravity/tree/moment_loops.hpp"

namespace laplace::gravity::tree {

// A box round some of a rank's bodies. Boxes are linked as a tree's nodes are.
template <class Real>
struct TargetBox {
  std::array<Real, 3> low, high;
  Real strictness;  // the greatest of its bodies'
  int child, next;
};

// Where a node goes in the copy.
struct PrunedPlace {
  int node = -1;   // -1 if it is left out
  int first = -1;  // of its children, or for a leaf of its bodies; -1 if it stays closed
};

struct PrunedSize {
  int nodes = 1;
  int bodies = 0;
};

// The top of a tree: enough to tell where its bodies are. A cube that the rank shares with a
// neighbour, or a leaf of several cubes, may enclose the other's densest part, so those are opened.
template <class Real>
struct OpenTop {
  const Node<Real>* nodes;
  int most_bodies;

  LAPLACE_PORTABLE bool operator()(int index) const {
    const auto [bodies, child, next] = nodes[index].links;
    return child == 0 || bodies.size() > most_bodies || bodies.begin == 0 ||
           bodies.end == nodes[0].links.bodies.end;
  }
};

// Whether a cell may be too near for any body in the boxes.
template <class Real>
struct OpenIfNear {
  const Node<Real>* nodes;
  const Real* reaches;  // null for opening by angle
  const TargetBox<Real>* boxes;
  Real softening_squared;

  LAPLACE_PORTABLE bool operator()(int index) const {
    const Node<Real>& node = nodes[index];
    const Real reach = reaches != nullptr ? reaches[index] : 0;
    int at = 0;
    do {
      const TargetBox<Real>& box = boxes[at];
      const auto gap = [&](int axis, Real to) {
        return to - std::clamp(to, box.low[axis], box.high[axis]);
      };
      const Real squared =
          softened_square(gap(0, node.x), gap(1, node.y), gap(2, node.z), softening_squared);
      const bool is_near = squared <= node.too_near || squared <= reach * box.strictness;
      if (is_near && box.child == 0) return true;
      at = is_near ? box.child : box.next;
    } while (at != 0);
    return false;
  }
};

// For one level, after those above it.
template <class Real, class Opens>
struct PlaceChildren {
  const Node<Real>* nodes;
  Opens opens;
  int first_node;
  PrunedPlace* places;
  PrunedSize* size;

  LAPLACE_PORTABLE void operator()(std::int64_t offset) const {
    const int index = first_node + static_cast<int>(offset);
    if (index == 0) places[0].node = 0;
    if (places[index].node < 0 || !opens(index)) return;
    const auto [bodies, child, next] = nodes[index].links;
    if (child == 0) {
      places[index].first = fetch_add(size->bodies, bodies.size());
      return;
    }
    int count = 1;
    while (nodes[child + count - 1].links.next != next) ++count;
    const int first = places[index].first = fetch_add(size->nodes, count);
    for (int k = 0; k < count; ++k) places[child + k].node = first + k;
  }
};

template <class Real>
struct CopyPruned {
  const Node<Real>* nodes;
  const Real* reaches;  // may be null
  const Point<Real>* bodies;
  const PrunedPlace* places;
  Node<Real>* to_nodes;
  Real* to_reaches;
  Point<Real>* to_bodies;

  LAPLACE_PORTABLE void operator()(std::int64_t index) const {
    const auto [place, first] = places[index];
    if (place < 0) return;
    Node<Real> node = nodes[index];
    const auto [range, child, next] = node.links;
    const bool is_open = first >= 0;
    node.links = {{0, range.size()}, is_open && child != 0 ? first : 0, places[next].node};
    if (is_open && child == 0) {
      node.links.bodies = {first, first + range.size()};
      for (int k = 0; k < range.size(); ++k) to_bodies[first + k] = bodies[range.begin + k];
    }
    // What has not been sent must never be asked for.
    if (!is_open) node.too_near = -1, node.links.bodies = {};
    to_nodes[place] = node;
    to_reaches[place] = is_open && reaches != nullptr ? reaches[index] : 0;
  }
};

// Without its links. One that has children gets its strictness from them later.
template <class Real>
struct SetTargetBox {
  const Node<Real>* nodes;
  const Extent<Real>* extents;
  const Real* strictness;  // null for opening by angle
  const PrunedPlace* places;
  TargetBox<Real>* boxes;

  LAPLACE_PORTABLE void operator()(std::int64_t index) const {
    const auto [place, first] = places[index];
    if (place < 0) return;
    const Links links = nodes[index].links;
    TargetBox<Real> box{extents[index].low, extents[index].high, 0, 0, 0};
    if (strictness != nullptr && (first < 0 || links.child == 0)) {
      for (int i = links.bodies.begin; i < links.bodies.end; ++i)
        box.strictness = std::max(box.strictness, strictness[i]);
    }
    boxes[place] = box;
  }
};

}  // namespace laplace::gravity::tree
