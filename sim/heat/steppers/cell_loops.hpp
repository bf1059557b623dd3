// The loops that look at a grid without changing it, for the host and the device.
#pragma once

#include <numeric>

#include "sim/heat/problem/medium.hpp"
#include "sim/heat/steppers/stepper.hpp"
#include "sim/heat/sweep.hpp"

namespace laplace::heat {

// A reduction's chunk is a square tile of a grid's rows, or in 1D a run of cells.
template <class Term>
struct OverTiles {
  Grid grid;
  Term term;

  constexpr int width_bits() const { return grid.dimensions == 1 ? 12 : 6; }
  constexpr int height() const { return chunk_size >> width_bits(); }
  constexpr int tiles_across() const { return ((grid.cells[0] - 1) >> width_bits()) + 1; }
  constexpr std::int64_t tiles() const {
    return std::int64_t{tiles_across()} * divide_up(grid.rows(), height());
  }

  LAPLACE_PORTABLE auto operator()(std::int64_t tile, int k) const {
    const int within = k >> width_bits();
    const int x = ((static_cast<int>(tile) % tiles_across() - within) * (1 << width_bits())) + k;
    const int row = static_cast<int>(tile) / tiles_across() * height() + within;
    if (x >= grid.cells[0] || row >= grid.rows()) return decltype(term(Cell{})){};
    return term(grid.dimensions < 3 ? Cell{x, row, 0} : grid.cell_in_row(x, row));
  }
};

template <class Backend, class Term>
auto sums_over_tiles(Backend& backend, const Grid& grid, const Term& term) {
  const OverTiles<Term> loop{grid, term};
  return backend.chunk_sums(loop.tiles(), loop);
}

template <class Backend, class Term>
auto sum_over_cells(Backend& backend, const Grid& grid, const Term& term) {
  const auto tiles = sums_over_tiles(backend, grid, term);
  return std::accumulate(tiles.begin(), tiles.end(), decltype(term(Cell{})){});
}

template <class Real>
struct SummariseCell {
  Grid grid;
  const Real* field;

  LAPLACE_PORTABLE Summary operator()(const Cell& cell) const {
    const double value = field[grid.index(cell)];
    return {{value}, value, value};
  }
};

template <class Real>
struct UniformRoundingLoss {
  Sweep<Real> sweep;

  LAPLACE_PORTABLE RoundingLoss operator()(const Cell& cell) const {
    const int x = cell[0];
    const int y = cell[1];
    const Real centre = sweep.at(x, y);
    const Real west = sweep.west(x, y);
    const Real east = sweep.east(x, y);
    const Real south = sweep.south(x, y);
    const Real north = sweep.north(x, y);
    const auto exact =
        update<double>({sweep.rate.x, sweep.rate.y}, false, centre, west, east, south, north);
    return {exact - centre, exact - sweep.next(centre, west, east, south, north)};
  }
};

template <class Real>
struct MediumRoundingLoss {
  MediumSweep<Real> sweep;

  LAPLACE_PORTABLE RoundingLoss operator()(const Cell& cell) const {
    const std::ptrdiff_t i = sweep.medium.grid.index(cell);
    const Real centre = sweep.in[i];
    const Real change = sweep.rate(i) * sweep.medium.heating(sweep.in, cell);
    return {change, double{centre} + change - (centre + change)};
  }
};

// A term that counts only in some layers.
template <class Term>
struct InLayers {
  Term term;
  int axis;
  Range layers;

  LAPLACE_PORTABLE auto operator()(const Cell& cell) const {
    return layers.contains(cell[axis]) ? term(cell) : decltype(term(cell)){};
  }
};

template <class Real>
struct GatherCell {
  const Real* field;
  const std::ptrdiff_t* indices;
  double* values;

  LAPLACE_PORTABLE void operator()(std::int64_t k) const { values[k] = field[indices[k]]; }
};

inline GridLayout layout_of(const Grid& grid, const Summary& range) {
  const int largest_texture = grid.dimensions < 3 ? 2048 : 192;
  // A whole number of cells to a texel, since uneven counts would show as stripes.
  const auto texels = [&](int axis) {
    return grid.cells[axis] / divide_up(grid.cells[axis], largest_texture);
  };
  return {texels(0), texels(1), texels(2), range.min, range.max};
}

// A texel is the mean of the cells under it.
template <class Real>
struct DrawTexel {
  Grid grid;
  const Real* field;
  GridLayout layout;

  LAPLACE_PORTABLE float operator()(std::int64_t texel) const {
    const auto row = static_cast<int>(texel / layout.width);
    const Range columns =
        cells_under(texel - std::int64_t{row} * layout.width, layout.width, grid.cells[0]);
    const Range rows = cells_under(row % layout.height, layout.height, grid.cells[1]);
    const Range layers = cells_under(row / layout.height, layout.depth, grid.cells[2]);
    double sum = 0;
    for (int z = layers.begin; z < layers.end; ++z) {
      for (int y = rows.begin; y < rows.end; ++y) {
        for (int x = columns.begin; x < columns.end; ++x) sum += field[grid.index({x, y, z})];
      }
    }
    const double span = layout.high - layout.low;
    const double mean = sum / (static_cast<double>(columns.size()) * rows.size() * layers.size());
    return span > 0 ? static_cast<float>((mean - layout.low) / span) : 0;
  }

 private:
  static LAPLACE_PORTABLE Range cells_under(std::int64_t texel, int texels, int cells) {
    if (texels == cells) return {static_cast<int>(texel), static_cast<int>(texel) + 1};
    return {static_cast<int>(texel * cells / texels),
            static_cast<int>((texel + 1) * cells / texels)};
  }
};

}  // namespace laplace::heat
