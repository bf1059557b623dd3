// Where ranks divide the bodies, each needs of the others' trees only the cells that its own walk
// could reach: the locally essential tree of Salmon and Warren.
//
// Each rank tells all where its bodies are, by the boxes of its tree's top. Then each prunes its
// tree once for every other, by their boxes.
#pragma once

#include <utility>

#include "sim/gravity/tree/octree.hpp"
#include "sim/gravity/tree/pruning_loops.hpp"

namespace laplace::gravity::tree {

// On the host. Node 0 is its root, and the links of several roots may follow each other.
template <class Real>
struct PrunedTree {
  std::vector<Node<Real>> nodes;
  std::vector<Real> reaches;
  std::vector<Point<Real>> bodies;

  // A walk then goes on from the end of this one to the other.
  void append(const PrunedTree& other) {
    const int first_node = static_cast<int>(nodes.size());
    const int first_body = static_cast<int>(bodies.size());
    for (int k = last_root_; k < first_node; ++k) {
      if (nodes[k].links.next == 0) nodes[k].links.next = first_node;
    }
    last_root_ = first_node;
    for (Node<Real> node : other.nodes) {
      auto& [range, child, next] = node.links;
      range = {first_body + range.begin, first_body + range.end};
      child += child != 0 ? first_node : 0;
      next += next != 0 ? first_node : 0;
      nodes.push_back(node);
    }
    reaches.insert(reaches.end(), other.reaches.begin(), other.reaches.end());
    bodies.insert(bodies.end(), other.bodies.begin(), other.bodies.end());
  }

 private:
  int last_root_ = 0;
};

// All ranks make the same calls.
template <class Platform, class Real>
class EssentialTrees {
 public:
  explicit EssentialTrees(Platform& platform)
      : platform_(platform), ranks_(*platform.launch().ranks), size_(1) {}

  // Afterwards nodes() has the tops of the others' trees. The tree must have been measured.
  void exchange_tops(const Octree<Platform, Real>& tree) {
    constexpr int parts = 256;
    top_ = prune(tree, nullptr,
                 OpenTop<Real>{tree.nodes(), std::max(tree.count() / parts, leaf_size)});
    exchange([&](int /*rank*/) { return top_; });
  }

  // After that. Now nodes() has all of the others' trees that a walk may need.
  void exchange_cells(const Octree<Platform, Real>& tree, bool opens_by_error,
                      Real softening_squared) {
    const auto all_boxes =
        ranks_.gather_lists(find_boxes(tree, opens_by_error ? tree.strictness() : nullptr));
    const Real* reaches = opens_by_error ? tree.reaches() : nullptr;
    exchange([&](int rank) {
      fill(boxes_, all_boxes[rank]);
      return prune(tree, reaches,
                   OpenIfNear<Real>{tree.nodes(), reaches, boxes_.data(), softening_squared});
    });
  }

  const Node<Real>* nodes() const { return nodes_.data(); }
  const Real* reaches() const { return reaches_.data(); }
  const Point<Real>* bodies() const { return bodies_.data(); }

 private:
  template <class T>
  using Buffer = typename Platform::template Buffer<T>;

  template <class T>
  void fill(Buffer<T>& buffer, const std::vector<T>& values) {
    make_room(buffer, values.size());
    platform_.copy(buffer.data(), values.data(), values.size());
  }

  template <class Opens>
  PrunedTree<Real> prune(const Octree<Platform, Real>& tree, const Real* reaches,
                         const Opens& opens) {
    make_room(places_, tree.node_count());
    platform_.for_each(tree.node_count(), Fill<PrunedPlace>{places_.data(), {}});
    platform_.for_each(1, Fill<PrunedSize>{size_.data(), {}});
    for (const Range level : tree.levels()) {
      platform_.for_each(level.size(), PlaceChildren<Real, Opens>{tree.nodes(), opens, level.begin,
                                                                  places_.data(), size_.data()});
    }
    const PrunedSize size = download(platform_, size_.data(), 1)[0];
    make_room(nodes_, size.nodes);
    make_room(reaches_, size.nodes);
    make_room(bodies_, size.bodies);
    platform_.for_each(tree.node_count(),
                       CopyPruned<Real>{tree.nodes(), reaches, tree.bodies(), places_.data(),
                                        nodes_.data(), reaches_.data(), bodies_.data()});
    PrunedTree<Real> pruned;
    pruned.nodes = download(platform_, nodes(), size.nodes);
    pruned.reaches = download(platform_, this->reaches(), size.nodes);
    pruned.bodies = download(platform_, bodies(), size.bodies);
    return pruned;
  }

  // The places are still those of the top. Each body of a leaf there becomes a box of its own.
  std::vector<TargetBox<Real>> find_boxes(const Octree<Platform, Real>& tree,
                                          const Real* strictness) {
    make_room(boxes_, top_.nodes.size());
    platform_.for_each(tree.node_count(),
                       SetTargetBox<Real>{tree.nodes(), tree.extents(), strictness, places_.data(),
                                          boxes_.data()});
    std::vector<TargetBox<Real>> boxes = download(platform_, boxes_.data(), top_.nodes.size());
    for (auto k = std::ssize(top_.nodes) - 1; k >= 0; --k) {
      const auto [range, child, next] = top_.nodes[k].links;
      boxes[k].child = child == 0 && range.size() > 0 ? static_cast<int>(boxes.size()) : child;
      boxes[k].next = next;
      for (int part = child; child != 0 && part != next; part = boxes[part].next)
        boxes[k].strictness = std::max(boxes[k].strictness, boxes[part].strictness);
      for (int i = range.begin; child == 0 && i < range.end; ++i) {
        const auto [x, y, z, mass] = top_.bodies[i];
        const int after = i + 1 < range.end ? static_cast<int>(boxes.size()) + 1 : next;
        boxes.push_back({{x, y, z}, {x, y, z}, boxes[k].strictness, 0, after});
      }
    }
    return boxes;
  }

  void exchange(const std::function<PrunedTree<Real>(int)>& tree_for) {
    const int own = ranks_.share().rank;
    std::vector<PrunedTree<Real>> trees(ranks_.count());
    for (int rank = 0; rank < ranks_.count(); ++rank) {
      if (rank != own) trees[rank] = tree_for(rank);
    }
    const auto deal = [&](auto part) {
      std::vector<std::remove_reference_t<decltype(top_.*part)>> lists;
      for (PrunedTree<Real>& tree : trees) lists.push_back(std::move(tree.*part));
      lists = ranks_.deal(lists);
      for (int rank = 0; rank < ranks_.count(); ++rank) trees[rank].*part = std::move(lists[rank]);
    };
    deal(&PrunedTree<Real>::nodes);
    deal(&PrunedTree<Real>::reaches);
    deal(&PrunedTree<Real>::bodies);
    PrunedTree<Real> all;
    for (int rank = 0; rank < ranks_.count(); ++rank) {
      if (rank != own) all.append(std::exchange(trees[rank], {}));
    }
    fill(nodes_, all.nodes);
    fill(reaches_, all.reaches);
    fill(bodies_, all.bodies);
  }

  Platform& platform_;
  const Ranks& ranks_;
  PrunedTree<Real> top_;
  Buffer<PrunedPlace> places_;
  Buffer<PrunedSize> size_;
  Buffer<TargetBox<Real>> boxes_;
  // A pruned tree on its way out, and then all that have come in.
  Buffer<Node<Real>> nodes_;
  Buffer<Real> reaches_;
  Buffer<Point<Real>> bodies_;
};

}  // namespace laplace::gravity::tree
