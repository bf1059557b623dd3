#include "sim/heat/solve/aggregation.hpp"

#include <numeric>

#include "sim/heat/general/cell_values.hpp"
#include "sim/heat/solve/aggregate_loops.hpp"

namespace laplace::heat {
namespace {

constexpr int most_nodes_to_invert = 128;
// One value for a whole aggregate makes a smooth error seem up to twice as stiff as it is.
constexpr double over_correction = 1.8;
// Chebyshev's, for the upper three quarters of the spectrum.
constexpr std::array relaxation_factors{0.5617, 1.3896};

// In place, from the count of each to the first of each. Returns the total.
int count_up(DeviceArray<int>& counts) {
  std::vector<int> firsts = counts.to_host();
  std::exclusive_scan(firsts.begin(), firsts.end(), firsts.begin(), 0);
  counts.write(0, firsts);
  return firsts.back();
}

// Elimination that only ever adds, so no contrast costs it digits (Grassmann, Taksar and Heyman
// 1985). A part with no anchor gets 0 in one node.
std::vector<double> invert_links(std::vector<double> links, std::vector<double> anchors) {
  const std::size_t count = anchors.size();
  std::vector<double> inverse(count * count);
  std::vector<double> inverse_pivots(count);
  const auto add_row = [&](std::vector<double>& of, std::size_t to, double factor,
                           std::size_t from) {
    for (std::size_t k = 0; k < count; ++k) of[to * count + k] += factor * of[from * count + k];
  };
  for (std::size_t k = 0; k < count; ++k) inverse[k * count + k] = 1;
  for (std::size_t k = 0; k < count; ++k) {
    const double* row = &links[k * count];
    const double pivot = std::accumulate(row + k + 1, row + count, anchors[k]);
    inverse_pivots[k] = pivot > 0 ? 1 / pivot : 0;
    for (std::size_t later = k + 1; later < count; ++later) {
      const double share = row[later] * inverse_pivots[k];
      if (share == 0) continue;
      anchors[later] += share * anchors[k];
      add_row(links, later, share, k);
      add_row(inverse, later, share, k);
    }
  }
  for (std::size_t k = count; k-- > 0;) {
    for (std::size_t later = k + 1; later < count; ++later)
      add_row(inverse, k, links[k * count + later], later);
    for (std::size_t column = 0; column < count; ++column)
      inverse[k * count + column] *= inverse_pivots[k];
  }
  return inverse;
}

}  // namespace

struct NodeLevel {
  Cell blocks;
  // Of the level above.
  DeviceArray<int> parents, first_members, next_members;
  DeviceArray<int> first_nodes, first_links, neighbours;
  CellValues weights, anchors, inverse_diagonals;
  CellValues right, values, first_values, scratch;
  bool is_cycled_twice = false;

  int nodes() const { return anchors.size(); }
  Members members() const { return {parents.data(), first_members.data(), next_members.data()}; }
  NodeGraph graph() const {
    return {blocks,
            nodes(),
            first_nodes.data(),
            first_links.data(),
            neighbours.data(),
            weights.data(),
            anchors.data(),
            inverse_diagonals.data()};
  }
};

class Aggregation::Levels {
 public:
  explicit Levels(const Launch& launch) : backend_(launch, launch.stream) {}

  template <class Graph>
  void build(const Graph& finest) {
    all_.clear();
    all_.push_back(coarsen(finest));
    // A second cycle may be had while the work still falls from level to level.
    double visits = 1;
    double work = finest.nodes();
    for (bool has_shrunk = true; all_.back().nodes() > most_nodes_to_invert && has_shrunk;) {
      NodeLevel& last = all_.back();
      work *= 0.8;
      last.is_cycled_twice = 2 * visits * last.nodes() <= work;
      visits *= last.is_cycled_twice ? 2 : 1;
      NodeLevel next = coarsen(last.graph());
      has_shrunk = next.nodes() < last.nodes() || last.blocks != next.blocks;
      all_.push_back(std::move(next));
    }
    inverse_ = all_.back().nodes() <= most_nodes_to_invert ? invert(all_.back()) : CellValues();
  }

  template <class Graph>
  void correct(const Graph& graph, std::size_t depth, const double* right, double* values) {
    NodeLevel& level = all_[depth];
    if (level.nodes() == 0) return;
    backend_.for_each(level.nodes(), GatherResidual<Graph>{graph, level.members(), right, values,
                                                           level.right.data()});
    cycle(depth);
    if (level.is_cycled_twice) {
      backend_.for_each(level.nodes(),
                        ReduceRightSide{level.graph(), level.values.data(), level.right.data()});
      level.values.swap(level.first_values);
      cycle(depth);
      combine(level.values, {1, level.values}, {1, level.first_values});
    }
    const bool is_bounded = level.is_cycled_twice || depth + 1 == all_.size();
    backend_.for_each(graph.nodes(), SpreadCorrection{level.parents.data(), level.values.data(),
                                                      is_bounded ? over_correction : 1, values});
  }

 private:
  template <class T>
  DeviceArray<T> zeros(int count) const {
    return {backend_, static_cast<std::size_t>(count)};
  }

  template <class Graph>
  void group_nodes(const Graph& graph, NodeLevel& level) const {
    const int blocks = level.blocks[0] * level.blocks[1] * level.blocks[2];
    level.first_nodes = zeros<int>(blocks + 1);
    const DeviceArray<int> roots = zeros<int>(graph.nodes());
    // The rim of a Level is in no block.
    level.parents = roots;
    backend_.fill(level.parents.data(), std::byte{0xff}, graph.nodes() * sizeof(int));
    {
      const DeviceArray<float> strongest = zeros<float>(graph.nodes());
      backend_.for_each_cell(blocks, level.blocks,
                             SurveyNodes<Graph>{graph, strongest.data(), level.parents.data()});
      backend_.for_each_cell(blocks, level.blocks,
                             JoinNodes<Graph>{graph, strongest.data(), level.parents.data(),
                                              roots.data(), level.first_nodes.data()});
    }
    level.first_members = zeros<int>(count_up(level.first_nodes));
    level.next_members = zeros<int>(graph.nodes());
    backend_.for_each_cell(
        blocks, level.blocks,
        NumberAggregates<Graph>{graph, roots.data(), level.first_nodes.data(), level.parents.data(),
                                level.first_members.data(), level.next_members.data()});
  }

  template <class Graph>
  NodeLevel coarsen(const Graph& graph) const {
    NodeLevel level{};
    std::ranges::transform(graph.blocks(), level.blocks.begin(),
                           [](int count) { return divide_up(count, 2); });
    group_nodes(graph, level);
    const int nodes = level.first_members.size();
    for (CellValues* values : {&level.anchors, &level.inverse_diagonals, &level.right,
                               &level.values, &level.first_values, &level.scratch})
      *values = zeros<double>(nodes);
    level.first_links = zeros<int>(nodes + 1);
    backend_.for_each(
        nodes, SumLinks<Graph>{graph, level.members(), level.graph(), level.first_links.data()});
    level.neighbours = zeros<int>(count_up(level.first_links));
    level.weights = zeros<double>(level.neighbours.size());
    backend_.for_each(nodes, SumLinks<Graph>{graph, level.members(), level.graph(), nullptr});
    return level;
  }

  CellValues invert(const NodeLevel& level) const {
    const std::vector<int> first_links = level.first_links.to_host();
    const std::vector<int> neighbours = level.neighbours.to_host();
    const std::vector<double> weights = level.weights.to_host();
    const std::size_t count = level.nodes();
    std::vector<double> links(count * count);
    for (std::size_t node = 0; node < count; ++node) {
      for (int k = first_links[node]; k < first_links[node + 1]; ++k)
        links[node * count + neighbours[k]] += weights[k];
    }
    return {backend_, invert_links(std::move(links), level.anchors.to_host())};
  }

  // From the level's right side to its values.
  void cycle(std::size_t depth) {
    NodeLevel& level = all_[depth];
    const bool is_last = depth + 1 == all_.size();
    double* const values = level.values.data();
    if (is_last && !inverse_.empty())
      return backend_.for_each(level.nodes(), MultiplyByInverse{level.nodes(), inverse_.data(),
                                                                level.right.data(), values});
    const auto relax_twice = [&](const double* from) {
      backend_.for_each(level.nodes(), RelaxNode{level.graph(), relaxation_factors[0],
                                                 level.right.data(), from, level.scratch.data()});
      backend_.for_each(level.nodes(), RelaxNode{level.graph(), relaxation_factors[1],
                                                 level.right.data(), level.scratch.data(), values});
    };
    relax_twice(nullptr);
    if (!is_last) correct(level.graph(), depth + 1, level.right.data(), values);
    relax_twice(values);
  }

  AnyBackend backend_;
  std::vector<NodeLevel> all_;
  CellValues inverse_;  // of the last, if that is small enough
};

Aggregation::Aggregation(const Launch& launch) : levels_(std::make_unique<Levels>(launch)) {}

Aggregation::~Aggregation() = default;

void Aggregation::build(const Level& finest) {
  levels_->build(CellGraph{finest});
}

void Aggregation::build(const MatrixView& finest) {
  levels_->build(MatrixGraph{finest});
}

void Aggregation::correct(const MatrixView& finest, const double* residual, double* correction) {
  levels_->correct(MatrixGraph{finest}, 0, residual, correction);
}

void Aggregation::correct(const Level& finest) {
  levels_->correct(CellGraph{finest}, 0, finest.right_side, finest.solution);
}

}  // namespace laplace::heat
