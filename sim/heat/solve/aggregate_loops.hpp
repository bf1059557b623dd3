// The loops of Aggregation, for the host and the device.
//
// Every level is a graph whose nodes lie in the blocks of a grid. The finest has one node a block.
#pragma once

#include "sim/heat/general/stencil_loops.hpp"
#include "sim/heat/solve/level.hpp"

namespace laplace::heat {

// The finest level as such a graph. A node's number is its index in the Level.
struct CellGraph {
  Level level;

  constexpr const Cell& blocks() const { return level.cells; }
  constexpr int nodes() const { return static_cast<int>(level.size); }
  constexpr Range nodes_in(const Cell& block) const {
    const auto i = static_cast<int>(level.index(block));
    return {i, i + 1};
  }

  // Calls visit(weight, neighbour) for each link, and returns what else the node loses for each
  // kelvin.
  template <class Visit>
  LAPLACE_PORTABLE double links_of(int node, const Visit& visit) const {
    Cell cell{};
    auto rest = static_cast<int>(node - level.first);
    for (int axis = level.dimensions - 1; axis >= 0; --axis) {
      cell[axis] = rest / static_cast<int>(level.stride[axis]);
      rest -= cell[axis] * static_cast<int>(level.stride[axis]);
    }
    double anchor = level.mass[node];
    int wall = 0;
    level.around(cell, node, [&](double weight, std::ptrdiff_t other) {
      const int axis = wall / 2;
      if (!level.wraps[axis] && cell[axis] == wall % 2 * (level.cells[axis] - 1)) {
        anchor += weight;
      } else if (weight > 0) {
        visit(weight, static_cast<int>(other));
      }
      ++wall;
    });
    return anchor;
  }
};

// The symmetric part of the general stepper's matrix, of one field.
struct MatrixGraph {
  MatrixView matrix;

  constexpr const Cell& blocks() const { return matrix.lattice.cells; }
  constexpr int nodes() const { return matrix.lattice.size(); }
  constexpr Range nodes_in(const Cell& block) const {
    const int i = matrix.lattice.index(block);
    return {i, i + 1};
  }

  // What a node loses and no neighbour gains is its anchor.
  template <class Visit>
  LAPLACE_PORTABLE double links_of(int node, const Visit& visit) const {
    const Lattice& lattice = matrix.lattice;
    const Cell cell = lattice.cell_of(node);
    double anchor = matrix.diagonal[node];
    for (int wall = 0; wall < 2 * lattice.dimensions; ++wall) {
      const int other = lattice.beyond(wall, node, cell[wall / 2]);
      if (other < 0 || other == node) continue;
      const double gained = matrix.coupling[wall ^ 1][other];
      anchor -= gained;
      if (const double weight = (matrix.coupling[wall][node] + gained) / 2; weight > 0)
        visit(weight, other);
    }
    return anchor > 1e-14 * matrix.diagonal[node] ? anchor : 0;
  }
};

struct NodeGraph {
  Cell block_counts;
  int node_count;
  const int* first_nodes;  // of each block
  const int* first_links;  // of each node
  int* neighbours;
  double* weights;
  double* anchors;
  double* inverse_diagonals;

  constexpr const Cell& blocks() const { return block_counts; }
  constexpr int nodes() const { return node_count; }
  constexpr Range nodes_in(const Cell& block) const {
    const int k = block[0] + block_counts[0] * (block[1] + block_counts[1] * block[2]);
    return {first_nodes[k], first_nodes[k + 1]};
  }

  template <class Visit>
  LAPLACE_PORTABLE double links_of(int node, const Visit& visit) const {
    for (int k = first_links[node]; k < first_links[node + 1]; ++k)
      visit(weights[k], neighbours[k]);
    return anchors[node];
  }
};

template <class Graph>
LAPLACE_PORTABLE double apply_graph(const Graph& graph, const double* values, int node) {
  double sum = 0;
  const double anchor = graph.links_of(
      node, [&](double weight, int other) { sum += weight * (values[node] - values[other]); });
  return sum + anchor * values[node];
}

// Calls visit(node) for those in the up to eight blocks that make one of the next level.
template <class Graph, class Visit>
LAPLACE_PORTABLE void for_each_node_under(const Graph& graph, const Cell& coarse,
                                          const Visit& visit) {
  const auto end = [&](int axis) { return std::min(2 * coarse[axis] + 2, graph.blocks()[axis]); };
  for (int z = 2 * coarse[2]; z < end(2); ++z) {
    for (int y = 2 * coarse[1]; y < end(1); ++y) {
      const int past = graph.nodes_in({end(0) - 1, y, z}).end;
      for (int node = graph.nodes_in({2 * coarse[0], y, z}).begin; node < past; ++node) visit(node);
    }
  }
}

// Of a node that is in no aggregate, since smoothing alone settles it.
inline constexpr int no_parent = -1;

// The first of the steps that group the nodes of each coarse block.
template <class Graph>
struct SurveyNodes {
  Graph graph;
  float* strongest;  // link of each node
  int* blocks;       // the coarse one that each node is under, or no_parent

  LAPLACE_PORTABLE void operator()(int block, const Cell& place) const {
    for_each_node_under(graph, place, [&](int node) {
      double largest = 0;
      double sum = 0;
      const double anchor = graph.links_of(node, [&](double weight, int /*other*/) {
        largest = std::max(largest, weight);
        sum += weight;
      });
      // As a logarithm, it has a double's range.
      strongest[node] = static_cast<float>(std::log2(largest));
      blocks[node] = anchor >= 4 * sum ? no_parent : block;
    });
  }
};

// Nodes join where their link is strong for both. So a good conductor never joins another across a
// poor one. One that is left alone then joins its strongest neighbour.
template <class Graph>
struct JoinNodes {
  Graph graph;
  const float* strongest;
  const int* blocks;
  int* roots;
  int* counts;  // of the aggregates in each coarse block

  LAPLACE_PORTABLE int root_of(int node) const {
    while (roots[node] != node) node = roots[node] = roots[roots[node]];
    return node;
  }

  LAPLACE_PORTABLE void operator()(int block, const Cell& place) const {
    constexpr double weak = 3;  // a link this many halvings below a node's strongest is
    int count = 0;
    for_each_node_under(graph, place, [&](int node) {
      roots[node] = blocks[node] == block ? node : no_parent;
      count += blocks[node] == block ? 1 : 0;
    });
    const auto join = [&](int one, int other) {
      one = root_of(one);
      other = root_of(other);
      if (one != other) --count;
      roots[std::max(one, other)] = std::min(one, other);
    };
    for_each_node_under(graph, place, [&](int node) {
      if (blocks[node] != block) return;
      bool is_alone = true;
      int best = no_parent;
      double best_weight = std::exp2(strongest[node] - weak);
      graph.links_of(node, [&](double weight, int other) {
        if (blocks[other] != block) return;
        if (std::log2(weight) + weak >= std::max(strongest[node], strongest[other])) {
          join(node, other);
          is_alone = false;
        } else if (weight > best_weight) {
          best = other;
          best_weight = weight;
        }
      });
      if (is_alone && best != no_parent) join(node, best);
    });
    counts[block] = count;
  }
};

// Gives each aggregate its number, and the list of its members. A root comes before them.
template <class Graph>
struct NumberAggregates {
  Graph graph;
  const int* roots;
  const int* first_nodes;
  int* parents;
  int* first_members;
  int* next_members;

  LAPLACE_PORTABLE void operator()(int block, const Cell& place) const {
    int next = first_nodes[block];
    for_each_node_under(graph, place, [&](int node) {
      const int root = roots[node];
      const int parent = parents[node] =
          root == node ? next++ : (root == no_parent ? no_parent : parents[root]);
      if (parent == no_parent) return;
      next_members[node] = root == node ? no_parent : first_members[parent];
      first_members[parent] = node;
    });
  }
};

struct Members {
  const int* parents;
  const int* first;
  const int* next;
};

// An aggregate's links are the sums of its members'. Call it to count them, and again to store
// them.
template <class Graph>
struct SumLinks {
  Graph graph;
  Members members;
  NodeGraph coarse;
  int* counts;  // null the second time

  LAPLACE_PORTABLE void operator()(int parent) const {
    // Past this many, a neighbour may get two links, which does no harm.
    constexpr int remembered = 32;
    std::array<int, remembered> known{};
    int count = 0;
    double anchor = 0;
    double total = 0;
    const auto add = [&](double weight, int node) {
      const int other = members.parents[node];
      if (other == no_parent) anchor += weight;
      if (other == no_parent || other == parent) return;
      int k = 0;
      while (k < std::min(count, remembered) && known[k] != other) ++k;
      if (k == count || k == remembered) k = count++;
      if (k < remembered) known[k] = other;
      if (counts != nullptr) return;
      coarse.neighbours[coarse.first_links[parent] + k] = other;
      coarse.weights[coarse.first_links[parent] + k] += weight;
      total += weight;
    };
    for (int node = members.first[parent]; node != no_parent; node = members.next[node]) {
      const double own = graph.links_of(node, add);
      anchor += own;
    }
    if (counts != nullptr) {
      counts[parent] = count;
      return;
    }
    coarse.anchors[parent] = anchor;
    coarse.inverse_diagonals[parent] = anchor + total > 0 ? 1 / (anchor + total) : 0;
  }
};

template <class Graph>
struct GatherResidual {
  Graph graph;
  Members members;
  const double* right;
  const double* values;
  double* coarse_right;

  LAPLACE_PORTABLE void operator()(int parent) const {
    double sum = 0;
    for (int node = members.first[parent]; node != no_parent; node = members.next[node])
      sum += right[node] - apply_graph(graph, values, node);
    coarse_right[parent] = sum;
  }
};

struct SpreadCorrection {
  const int* parents;
  const double* corrections;
  double factor;
  double* values;

  LAPLACE_PORTABLE void operator()(int node) const {
    if (parents[node] != no_parent) values[node] += factor * corrections[parents[node]];
  }
};

// Jacobi's step.
struct RelaxNode {
  NodeGraph graph;
  double factor;
  const double* right;
  const double* values;  // null for zeros
  double* result;

  LAPLACE_PORTABLE void operator()(int node) const {
    const double share = factor * graph.inverse_diagonals[node];
    result[node] = values == nullptr
                       ? share * right[node]
                       : values[node] + share * (right[node] - apply_graph(graph, values, node));
  }
};

// What is left of the right side after the values.
struct ReduceRightSide {
  NodeGraph graph;
  const double* values;
  double* right;

  LAPLACE_PORTABLE void operator()(int node) const {
    right[node] -= apply_graph(graph, values, node);
  }
};

struct MultiplyByInverse {
  int count;
  const double* inverse;  // which is symmetric
  const double* right;
  double* values;

  LAPLACE_PORTABLE void operator()(int node) const {
    double sum = 0;
    for (int k = 0; k < count; ++k) sum += inverse[k * count + node] * right[k];
    values[node] = sum;
  }
};

}  // namespace laplace::heat
