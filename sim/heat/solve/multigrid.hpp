// A V-cycle down to a single cell, or at a high contrast one by Aggregation. It is symmetric and
// positive, as conjugate gradients needs.
#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "sim/heat/solve/aggregation.hpp"

namespace laplace::heat {

struct Clear {
  double* values;

  LAPLACE_PORTABLE void operator()(std::int64_t i) const { values[i] = 0; }
};

template <class Backend>
class Multigrid {
 public:
  Multigrid(Backend& backend, const Grid& grid, bool has_high_contrast) : backend_(backend) {
    Cell cells = grid.cells;
    std::array<double, 3> spacing = grid.spacing;
    add_level(grid, cells);
    if (has_high_contrast && finest().size <= INT32_MAX / 2) aggregation_.emplace(backend.launch());
    while (!aggregation_ && cells != Cell{1, 1, 1}) {
      // Long cells hardly feel each other along their length, so only the short sides double.
      double shortest = INFINITY;
      for (int axis = 0; axis < 3; ++axis)
        shortest = std::min(shortest, cells[axis] > 1 ? spacing[axis] : INFINITY);
      for (int axis = 0; axis < 3; ++axis) {
        if (cells[axis] == 1 || spacing[axis] > 1.42 * shortest) continue;
        levels_.back().merged[axis] = 2;
        cells[axis] /= 2;
        spacing[axis] *= 2;
      }
      add_level(grid, cells);
    }
  }

  // The caller fills in its operator, and then calls coarsen().
  const Level& finest() const { return levels_.front(); }

  // Zeros, laid out as the finest level's.
  double* make_array() { return make_array(finest().size); }

  void coarsen() {
    if (aggregation_) aggregation_->build(finest());
    for (std::size_t k = 1; k < levels_.size(); ++k)
      backend_.for_each_cell(levels_[k].cells, Coarsen{levels_[k - 1], levels_[k]});
  }

  // From the finest level's right side to its solution, roughly.
  void cycle() {
    backend_.for_each(finest().size, Clear{finest().solution});
    if (aggregation_) {
      smooth(finest(), false);
      aggregation_->correct(finest());
      return smooth(finest(), true);
    }
    for (std::size_t k = 0; k + 1 < levels_.size(); ++k) {
      smooth(levels_[k], false);
      backend_.for_each_cell(levels_[k + 1].cells, Restrict{levels_[k], levels_[k + 1]});
    }
    backend_.for_each_cell(levels_.back().cells, Smooth{levels_.back(), 0});
    for (std::size_t k = levels_.size() - 1; k > 0; --k) {
      backend_.for_each_cell(levels_[k - 1].cells, Prolong{levels_[k - 1], levels_[k]});
      smooth(levels_[k - 1], true);
    }
  }

 private:
  double* make_array(std::int64_t size) {
    double* values = arrays_.emplace_back(size).data();
    backend_.for_each(size, Clear{values});
    return values;
  }

  void add_level(const Grid& grid, const Cell& cells) {
    Level level{grid.dimensions, cells, grid.wraps};
    level.size = 1;
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      level.stride[axis] = level.size;
      level.first += level.size;
      level.size *= cells[axis] + 2;
    }
    for (int axis = 0; axis < grid.dimensions; ++axis)
      level.coupling[axis] = make_array(level.size);
    for (double** array : {&level.mass, &level.right_side, &level.solution})
      *array = make_array(level.size);
    levels_.push_back(level);
  }

  void smooth(const Level& level, bool backwards) {
    const int passes = 2 * level.colours();
    const Cell half{divide_up(level.cells[0], 2), level.cells[1], level.cells[2]};
    for (int pass = 0; pass < passes; ++pass) {
      backend_.for_each_cell(
          half, Smooth{level, (backwards ? passes - 1 - pass : pass) % level.colours()});
    }
  }

  Backend& backend_;
  std::vector<typename Backend::template Buffer<double>> arrays_;
  std::vector<Level> levels_;
  std::optional<Aggregation> aggregation_;
};

}  // namespace laplace::heat
