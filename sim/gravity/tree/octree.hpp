// Builds an octree on any backend. The host only learns how many nodes each level has.
#pragma once

#include <bit>
#include <numeric>
#include <vector>

#include "sim/gravity/tree/error_loops.hpp"
#include "sim/gravity/tree/shape_loops.hpp"

namespace laplace::gravity::tree {

// Keys and their points' numbers, with room for a sort to work in.
template <class Backend>
struct SortArrays {
  typename Backend::template Buffer<Key> keys, spare_keys;
  typename Backend::template Buffer<int> order, spare_order;
  int count = 0;

  void resize(int size) {
    count = size;
    for (auto* array : {&keys, &spare_keys}) make_room(*array, size);
    for (auto* array : {&order, &spare_order}) make_room(*array, size);
  }

  Keyed current() { return {keys.data(), order.data()}; }
  Keyed spare() { return {spare_keys.data(), spare_order.data()}; }
  void swap() {
    std::swap(keys, spare_keys);
    std::swap(order, spare_order);
  }
};

// A Platform is a backend that also has a stable sort(SortArrays&).
template <class Platform, class Real>
class Octree {
 public:
  explicit Octree(Platform& platform) : platform_(platform), nodes_(1), growth_(1) {}

  // The largest coordinate, or infinity if one is not finite.
  double find_reach(const Point<Real>* points, int count) {
    const std::vector<Reach> reaches =
        platform_.chunk_sums(divide_up(count, chunk_size), FindReach<Real>{points, count});
    return std::accumulate(reaches.begin(), reaches.end(), Reach{}).value;
  }

  // Sorts the points and links the nodes. False if a point is not finite.
  bool shape(const Point<Real>* points, int count) {
    levels_.clear();
    const double reach = find_reach(points, count);
    if (std::isfinite(reach)) shape(points, count, KeyGrid::around(reach));
    return has_shape();
  }

  void shape(const Point<Real>* points, int count, KeyGrid grid) {
    levels_.clear();
    count_ = count;
    exponent_ = grid.exponent;
    sorted_.resize(count);
    make_room(bodies_, count);
    platform_.for_each(count_, KeyPoint<Real>{points, grid, sorted_.current()});
    platform_.sort(sorted_);
    plant_root();
    for (int crowded = split_levels(points, 1); crowded > 0;) {
      grid = grid.finer(key_bits - static_cast<int>(std::bit_width(unsigned(count_))));
      platform_.for_each(
          count_, KeyCrowdAgain<Real>{points, count_, grid, sorted_.current(), sorted_.spare()});
      sorted_.swap();
      platform_.sort(sorted_);
      crowded = split_levels(points, crowded);
    }
    platform_.for_each(count_, GatherPoint<Real>{points, order(), bodies_.data()});
  }

  // After shape(). This and then one of the next two ready the nodes for a walk.
  void measure() {
    make_room(extents_, nodes_.size());
    for (auto level = levels_.rbegin(); level != levels_.rend(); ++level) {
      platform_.for_each(level->size(), MeasureNode<Real>{bodies_.data(), nodes_.data(),
                                                          extents_.data(), level->begin});
    }
  }

  void open_by_angle(double theta, Real softening_squared, int all_bodies = 0,
                     double all_mass = 0) {
    platform_.for_each(
        node_count(), SetOpening<Real>{nodes_.data(), extents_.data(), static_cast<Real>(theta),
                                       softening_squared, all_bodies, static_cast<Real>(all_mass)});
  }

  void open_by_error(double force_error) {
    make_room(reaches_, nodes_.size());
    platform_.for_each(node_count(),
                       SetReach<Real>{nodes_.data(), extents_.data(), reaches_.data(),
                                      static_cast<Real>(tolerance_for(force_error)), exponent_});
  }

  // Of its bodies as targets. Both trees must have been measured.
  void find_strictness(const Octree& sources, Real softening_squared,
                       const Node<Real>* other_sources = nullptr) {
    make_room(strictness_, count_);
    platform_.for_each(
        std::int64_t{8} * node_count(),
        SetStrictness<Real>{sources.nodes(), other_sources, nodes(), extents(), softening_squared,
                            sources.exponent_, strictness_.data()});
  }

  bool has_shape() const { return !levels_.empty(); }
  int count() const { return count_; }
  int node_count() const { return levels_.empty() ? 0 : levels_.back().end; }
  // Children are in a later one than their parent.
  const std::vector<Range>& levels() const { return levels_; }
  const Point<Real>* bodies() const { return bodies_.data(); }
  const int* order() const { return sorted_.order.data(); }
  const Node<Real>* nodes() const { return nodes_.data(); }
  const Extent<Real>* extents() const { return extents_.data(); }
  const Real* reaches() const { return reaches_.data(); }
  const Real* strictness() const { return strictness_.data(); }

 private:
  template <class T>
  using Buffer = typename Platform::template Buffer<T>;

  void plant_root() {
    Node<Real> root{};
    root.links.bodies = {0, count_};
    platform_.copy(nodes_.data(), &root, 1);
    levels_.push_back({0, 1});
  }

  // Splits the nodes that wait, then their children, and so on. Returns how many need new keys.
  int split_levels(const Point<Real>* points, int waiting) {
    Growth growth{.nodes = node_count(), .to_split = waiting};
    platform_.copy(growth_.data(), &growth, 1);
    for (Range parents{0, node_count()}; waiting > 0;) {
      reserve(node_count() + std::size_t{8} * waiting);
      platform_.for_each(parents.size(), SplitNode<Real>{points, sorted_.current(), nodes_.data(),
                                                         parents.begin, growth_.data()});
      const int known = growth.to_split;
      platform_.copy(&growth, growth_.data(), 1);
      waiting = growth.to_split - known;
      parents = {node_count(), growth.nodes};
      if (parents.size() > 0) levels_.push_back(parents);
    }
    return growth.crowded;
  }

  void reserve(std::size_t nodes) {
    if (nodes <= nodes_.size()) return;
    extents_ = {};
    Buffer<Node<Real>> larger(nodes + nodes / 8);
    platform_.copy(larger.data(), nodes_.data(), node_count());
    nodes_ = std::move(larger);
  }

  Platform& platform_;
  int count_ = 0;
  int exponent_ = 0;  // of the root cube's side
  SortArrays<Platform> sorted_;
  Buffer<Point<Real>> bodies_;
  Buffer<Node<Real>> nodes_;
  Buffer<Extent<Real>> extents_;
  Buffer<Real> reaches_, strictness_;  // only for opening by error
  Buffer<Growth> growth_;
  std::vector<Range> levels_;  // of nodes
};

}  // namespace laplace::gravity::tree
