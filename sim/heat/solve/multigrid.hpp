// A V-cycle down to a single cell, or at a high contrast one by Aggregation. It is symmetric and
// positive, as conjugate gradients needs.
//
// Several ranks each coarsen their own slab, until that is one layer thick. All then get the whole
// of that small level, and go on alone.
#pragma once

#include <cmath>
#include <numeric>
#include <optional>
#include <vector>

#include "sim/device/backend.hpp"
#include "sim/heat/general/slab.hpp"
#include "sim/heat/solve/aggregation.hpp"

namespace laplace::heat {

struct Clear {
  double* values;

  LAPLACE_PORTABLE void operator()(std::int64_t i) const { values[i] = 0; }
};

// NOLINTBEGIN(misc-no-recursion): the ranks' one has a second, for the whole, and that has none
template <class Backend>
class Multigrid {
 public:
  // With a slab of several ranks, the grid is that of its own layers.
  Multigrid(Backend& backend, Grid grid, bool has_high_contrast, const Slab* slab = nullptr)
      : backend_(backend), slab_(slab != nullptr && slab->ranks().are_several() ? slab : nullptr) {
    add_level(grid);
    if (slab_ != nullptr) messenger_.emplace(backend.launch(), backend.launch().stream);
    if (has_high_contrast && slab_ == nullptr && finest().size <= INT32_MAX / 2)
      aggregation_.emplace(backend.launch());
    while (!aggregation_ && merge_cells(grid)) add_level(grid);
    if (slab_ == nullptr) return;
    const std::vector<int> layers = slab_->ranks().gather(grid.layers());
    first_layer_ = std::accumulate(layers.begin(), layers.begin() + slab_->ranks().share().rank, 0);
    grid.cells[grid.last_axis()] = std::accumulate(layers.begin(), layers.end(), 0);
    grid.wraps[grid.last_axis()] = slab_->is_ring();
    whole_ = std::make_unique<Multigrid>(backend, grid, false);
  }

  // The caller fills in its operator, and then calls coarsen().
  const Level& finest() const { return levels_.front(); }

  // Zeros, laid out as the finest level's.
  double* make_array() { return make_array(finest().size); }

  // Fills the rim of such an array with the neighbouring ranks' values.
  void exchange(double* values) { exchange(finest(), values); }

  template <class Sum>
  Sum total(const Sum& own) const {
    return slab_ != nullptr ? slab_->total(own) : own;
  }

  void coarsen() {
    if (aggregation_) aggregation_->build(finest());
    for (std::size_t k = 1; k < levels_.size(); ++k)
      backend_.for_each_cell(levels_[k].cells, Coarsen{levels_[k - 1], levels_[k]});
    if (!whole_) return;
    const Level& own = levels_.back();
    gather(own.mass, whole_->finest().mass);
    for (int axis = 0; axis < own.dimensions; ++axis)
      gather(own.coupling[axis], whole_->finest().coupling[axis]);
    whole_->coarsen();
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
      if (k > 0) clear_halos(levels_[k]);
      smooth(levels_[k], false);
      backend_.for_each_cell(levels_[k + 1].cells, Restrict{levels_[k], levels_[k + 1]});
    }
    solve_coarsest();
    for (std::size_t k = levels_.size() - 1; k > 0; --k) {
      backend_.for_each_cell(levels_[k - 1].cells, Prolong{levels_[k - 1], levels_[k]});
      smooth(levels_[k - 1], true);
    }
    clear_halos(finest());
  }

 private:
  static std::ptrdiff_t layer_size(const Level& level) {
    return level.stride[level.dimensions - 1];
  }
  static std::ptrdiff_t own_size(const Level& level) { return level.size - 2 * layer_size(level); }

  double* make_array(std::int64_t size) {
    double* values = arrays_.emplace_back(size).data();
    backend_.for_each(size, Clear{values});
    return values;
  }

  // Makes the grid that of the next level, if there is one.
  bool merge_cells(Grid& grid) {
    const auto is_long = [&](int axis) {
      return grid.cells[axis] > 1 || (slab_ != nullptr && axis == grid.last_axis());
    };
    // Long cells hardly feel each other along their length, so only the short sides double.
    double shortest = INFINITY;
    for (int axis = 0; axis < 3; ++axis)
      shortest = std::min(shortest, is_long(axis) ? grid.spacing[axis] : INFINITY);
    const auto doubles = [&](int axis) {
      return is_long(axis) && grid.spacing[axis] <= 1.42 * shortest;
    };
    if (grid.cells == Cell{1, 1, 1} && slab_ == nullptr) return false;
    if (slab_ != nullptr && doubles(grid.last_axis()) && slab_->ranks().any(grid.layers() == 1))
      return false;
    for (int axis = 0; axis < 3; ++axis) {
      if (!doubles(axis)) continue;
      levels_.back().merged[axis] = 2;
      grid.cells[axis] /= 2;
      grid.spacing[axis] *= 2;
    }
    return true;
  }

  void add_level(const Grid& grid) {
    Level level{grid.dimensions, grid.cells, grid.wraps};
    if (slab_ != nullptr) level.is_cut = {slab_->is_cut(0), slab_->is_cut(1)};
    level.size = 1;
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      level.stride[axis] = level.size;
      level.first += level.size;
      level.size *= grid.cells[axis] + 2;
    }
    for (int axis = 0; axis < grid.dimensions; ++axis)
      level.coupling[axis] = make_array(level.size);
    for (double** array : {&level.mass, &level.right_side, &level.solution})
      *array = make_array(level.size);
    levels_.push_back(level);
  }

  void exchange(const Level& level, double* values) {
    if (!messenger_) return;
    slab_->exchange(*messenger_,
                    std::as_writable_bytes(std::span(values + layer_size(level), own_size(level))),
                    layer_size(level) * sizeof(double));
  }

  void clear_halos(const Level& level) {
    if (slab_ == nullptr) return;
    for (const std::ptrdiff_t first : {std::ptrdiff_t{0}, level.size - layer_size(level)})
      backend_.for_each(layer_size(level), Clear{level.solution + first});
  }

  // From the last level here to the first of the whole. The last rank's rim has the high wall.
  void gather(const double* own, double* whole) {
    const Level& level = levels_.back();
    const Share& share = slab_->ranks().share();
    const std::ptrdiff_t size =
        own_size(level) + (share.rank + 1 == share.ranks ? layer_size(level) : 0);
    std::vector<double> all;
    for (const auto& part :
         slab_->ranks().gather_lists(download(backend_, own + layer_size(level), size)))
      all.insert(all.end(), part.begin(), part.end());
    backend_.copy(whole + layer_size(level), all.data(), all.size());
  }

  void solve_coarsest() {
    const Level& level = levels_.back();
    if (!whole_) return backend_.for_each_cell(level.cells, Smooth{level, 0});
    gather(level.right_side, whole_->finest().right_side);
    whole_->cycle();
    backend_.copy(level.solution + layer_size(level),
                  whole_->finest().solution + (1 + first_layer_) * layer_size(level),
                  own_size(level));
  }

  // Within a sweep over all colours, a slab sees its neighbours as they were before it.
  void smooth(const Level& level, bool backwards) {
    const int colours = level.colours();
    const Cell half{divide_up(level.cells[0], 2), level.cells[1], level.cells[2]};
    for (int sweep = 0; sweep < 2; ++sweep) {
      if (backwards) exchange(level, level.solution);
      for (int colour = 0; colour < colours; ++colour)
        backend_.for_each_cell(half, Smooth{level, backwards ? colours - 1 - colour : colour});
      if (!backwards) exchange(level, level.solution);
    }
  }

  Backend& backend_;
  const Slab* slab_;  // null for a single rank
  std::optional<AnyBackend> messenger_;
  std::vector<typename Backend::template Buffer<double>> arrays_;
  std::vector<Level> levels_;
  std::optional<Aggregation> aggregation_;
  std::unique_ptr<Multigrid> whole_;
  int first_layer_ = 0;  // of this rank's, there
};
// NOLINTEND(misc-no-recursion)

}  // namespace laplace::heat
