// The loops that give the tree its shape, for the host and the device.
#pragma once

#include "sim/device/backend.hpp"
#include "sim/gravity/pass.hpp"
#include "sim/gravity/tree/keys.hpp"
#include "sim/gravity/tree/node.hpp"

namespace laplace::gravity::tree {

// The largest coordinate, or infinity if one is not finite.
struct Reach {
  double value = 0;

  constexpr Reach operator+(Reach other) const { return {std::max(value, other.value)}; }
};

template <class Real>
struct FindReach {
  const Point<Real>* points;
  int count;

  LAPLACE_PORTABLE Reach operator()(std::int64_t chunk, int k) const {
    const std::int64_t i = chunk * chunk_size + k;
    if (i >= count) return {};
    const Point<Real> at = points[i];
    const auto of = [](Real value) {
      return Reach{std::isnan(value) ? HUGE_VAL : std::abs(value)};
    };
    return of(at.x) + of(at.y) + of(at.z);
  }
};

// Keys, and for each the number of its point.
struct Keyed {
  Key* keys;
  int* order;
};

template <class Real>
struct KeyPoint {
  const Point<Real>* points;
  KeyGrid grid;
  Keyed out;

  LAPLACE_PORTABLE void operator()(std::int64_t i) const {
    out.keys[i] = grid.key_of(points[i]);
    out.order[i] = static_cast<int>(i);
  }
};

// For each of `wanted`, the first place in `range` whose key is not less. Searching side by side
// lets the loads overlap.
template <std::size_t count>
LAPLACE_PORTABLE std::array<int, count> find_keys(const Key* keys, Range range,
                                                  const std::array<Key, count>& wanted) {
  std::array<int, count> found;
  for (int& place : found) place = range.begin;
  for (int left = range.size(); left > 0; left /= 2) {
    for (std::size_t k = 0; k < count; ++k) {
      if (keys[found[k] + left / 2] < wanted[k]) found[k] += (left + 1) / 2;
    }
  }
  return found;
}

// Keys run out of digits where more than a leaf of points share one, as a whole cluster does beside
// a very far body. Such a run gets keys from a finer grid. The high bits hold the place where each
// run begins, so one sort orders all runs and moves nothing else.
template <class Real>
struct KeyCrowdAgain {
  const Point<Real>* points;
  int count;
  KeyGrid grid;
  Keyed in, out;

  LAPLACE_PORTABLE void operator()(std::int64_t index) const {
    const auto i = static_cast<int>(index);
    const Key key = in.keys[i];
    const bool follows_its_like = i > 0 && in.keys[i - 1] == key;
    const int begin = follows_its_like ? find_keys(in.keys, {0, i}, std::array{key})[0] : i;
    const bool is_crowded = begin + leaf_size < count && in.keys[begin + leaf_size] == key;
    out.keys[i] =
        Key(begin) << (3 * grid.levels) | (is_crowded ? grid.key_of(points[in.order[i]]) : 0);
    out.order[i] = in.order[i];
  }
};

struct Growth {
  int nodes = 0;
  int to_split = 0;  // among the nodes just added
  int crowded = 0;   // nodes that wait for new keys
};

// Gives a node that is too full its children. Nodes are numbered as threads happen to arrive, but a
// walk follows links, so no result depends on that.
template <class Real>
struct SplitNode {
  const Point<Real>* points;
  Keyed sorted;
  Node<Real>* nodes;
  int first_node;
  Growth* growth;

  LAPLACE_PORTABLE void operator()(std::int64_t index) const {
    Links& links = nodes[first_node + index].links;
    const Range bodies = links.bodies;
    if (bodies.size() <= leaf_size || links.child > 0) return;
    const Key first = sorted.keys[bodies.begin];
    const Key last = sorted.keys[bodies.end - 1];
    if (links.child == at_one_point || (first == last && seem_to_coincide(bodies))) {
      add_children(links, equal_parts(bodies), at_one_point);
    } else if (first == last) {
      fetch_add(growth->crowded, 1);
    } else {
      add_children(links, octants(bodies, first, last), 0);
    }
  }

 private:
  using Borders = std::array<int, 7>;

  // In place of a child: no keys would ever part these bodies.
  static constexpr int at_one_point = -1;

  // A wrong guess costs time and no accuracy, since cells are measured from their bodies.
  LAPLACE_PORTABLE bool seem_to_coincide(Range bodies) const {
    const Point<Real> first = points[sorted.order[bodies.begin]];
    bool coincide = true;
    for (std::int64_t k = 1; k <= leaf_size; ++k) {
      const Point<Real> other =
          points[sorted.order[bodies.begin + (bodies.size() - 1) * k / leaf_size]];
      coincide &= other.x == first.x && other.y == first.y && other.z == first.z;
    }
    return coincide;
  }

  static LAPLACE_PORTABLE Borders equal_parts(Range bodies) {
    Borders borders;
    for (int k = 0; k < 7; ++k) borders[k] = bodies.begin + bodies.size() / 8 * (k + 1);
    return borders;
  }

  // By the first digit that differs, so that no node has a single child.
  LAPLACE_PORTABLE Borders octants(Range bodies, Key first, Key last) const {
    int shift = key_bits - 3;
    while ((first ^ last) >> shift == 0) shift -= 3;
    std::array<Key, 7> starts;
    for (unsigned k = 0; k < 7; ++k) starts[k] = ((first >> shift & ~Key{7}) + k + 1) << shift;
    return find_keys(sorted.keys, bodies, starts);
  }

  // Neighbouring parts that fit in one leaf share it: a cell of few bodies costs more than they do.
  LAPLACE_PORTABLE void add_children(Links& parent, const Borders& borders, int mark) const {
    std::array<Range, 8> parts;
    int count = 0;
    for (int k = 0, begin = parent.bodies.begin; k < 8; ++k) {
      const int end = k < 7 ? borders[k] : parent.bodies.end;
      if (end == begin) continue;
      if (count == 0 || end - parts[count - 1].begin > leaf_size) parts[count++].begin = begin;
      parts[count - 1].end = begin = end;
    }
    parent.child = fetch_add(growth->nodes, count);
    int to_split = 0;
    for (int k = 0; k < count; ++k) {
      const bool is_leaf = parts[k].size() <= leaf_size;
      to_split += is_leaf ? 0 : 1;
      nodes[parent.child + k].links = {parts[k], is_leaf ? 0 : mark,
                                       k + 1 < count ? parent.child + k + 1 : parent.next};
    }
    if (to_split > 0) fetch_add(growth->to_split, to_split);
  }
};

template <class Real>
struct GatherPoint {
  const Point<Real>* points;
  const int* order;
  Point<Real>* sorted;

  LAPLACE_PORTABLE void operator()(std::int64_t i) const { sorted[i] = points[order[i]]; }
};

}  // namespace laplace::gravity::tree
