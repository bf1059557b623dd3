// The loops that look at a grid without changing it, for the host and the device.
#pragma once

#include "sim/heat/stepper.hpp"
#include "sim/heat/sweep.hpp"

namespace laplace::heat {

// A reduction's chunk is a square tile of cells.
inline constexpr int tile_side = 64;
static_assert(tile_side * tile_side == chunk_size);

template <class Real, class Term>
struct OverTiles {
  Sweep<Real> sweep;
  Term term;

  constexpr std::int64_t tiles() const {
    return std::int64_t{divide_up(sweep.nx, tile_side)} * divide_up(sweep.ny, tile_side);
  }

  LAPLACE_PORTABLE auto operator()(std::int64_t tile, int k) const {
    const int tiles_across = divide_up(sweep.nx, tile_side);
    const int x = static_cast<int>(tile) % tiles_across * tile_side + k % tile_side;
    const int y = static_cast<int>(tile) / tiles_across * tile_side + k / tile_side;
    return x < sweep.nx && y < sweep.ny ? term(sweep, x, y) : decltype(term(sweep, x, y)){};
  }
};

struct SummariseCell {
  template <class Real>
  LAPLACE_PORTABLE Summary operator()(const Sweep<Real>& sweep, int x, int y) const {
    const double value = sweep.at(x, y);
    return {value, value, value};
  }
};

struct MeasureRoundingLoss {
  template <class Real>
  LAPLACE_PORTABLE RoundingLoss operator()(const Sweep<Real>& sweep, int x, int y) const {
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

// A texel is the mean of the cells under it.
template <class Real>
struct DrawTexel {
  Sweep<Real> sweep;
  GridLayout layout;

  LAPLACE_PORTABLE float operator()(std::int64_t texel) const {
    const Range columns = cells_under(texel % layout.width, layout.width, sweep.nx);
    const Range rows = cells_under(texel / layout.width, layout.height, sweep.ny);
    double sum = 0;
    for (int y = rows.begin; y < rows.end; ++y) {
      for (int x = columns.begin; x < columns.end; ++x) sum += sweep.at(x, y);
    }
    const double span = layout.high - layout.low;
    const double mean = sum / (static_cast<double>(columns.size()) * rows.size());
    return span > 0 ? static_cast<float>((mean - layout.low) / span) : 0;
  }

 private:
  static LAPLACE_PORTABLE Range cells_under(std::int64_t texel, int texels, int cells) {
    return {static_cast<int>(texel * cells / texels),
            static_cast<int>((texel + 1) * cells / texels)};
  }
};

}  // namespace laplace::heat
