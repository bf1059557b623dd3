// A thread's cells as it streams through a box: the same small patch of every
// layer. It loads a layer one turn before that is needed.
//
// Past a wall only the nearest cells matter. So a patch loads whole vectors
// from the nearest place in the grid, and the walls' temperatures then replace
// some rows or columns of them.
#pragma once

#include "sim/device/cuda/intrinsics.cuh"
#include "sim/heat/kernels/cells.cuh"
#include "sim/heat/kernels/places.cuh"

namespace laplace::heat {

template <class Real, int rows, int columns>
class BoxColumn : public PatchOf<Real, rows, columns> {
 public:
  using Shape = PatchOf<Real, rows, columns>;

  // (x, y) is the patch's lower left cell.
  __device__ BoxColumn(const MediumSweep<Real>& sweep, int x, int y)
      : sweep(sweep), x_(x), y_(y) {
    const int first_column = column(0).cell & -columns;
    Place side{};
#pragma unroll
    for (int j = -1; j <= rows; ++j) {
      const Place at = row(j);
      offsets_[j + 1] = at.cell * int(grid().pitch) + first_column;
      if (j >= 0 && j < rows && at.beyond != 0) side = at, outer_ |= 1U << j;
    }
#pragma unroll
    for (int k = 0; k < columns; ++k)
      outer_ |= unsigned(column(k).beyond != 0) << (rows + k);
    // A patch is aligned, so it hangs over one end of its rows at most.
    beside_ = temperatures_beyond(sweep.medium, 0, column(columns - 1));
    side_ = temperatures_beyond(sweep.medium, 1, side);
    is_along_wall_ = __any_sync(~0U, outer_ != 0);
    const auto [nx, ny, nz] = grid().cells;
    const int first_row = grid().wraps[1] ? row(0).cell : y;
    const bool holds_seam = grid().wraps[1] && first_row + rows > ny;
    is_regular_ = ny >= rows && (!grid().wraps[0] || nx % columns == 0) &&
                  !(holds_seam && beside_ != nullptr);
    is_regular_ = __all_sync(~0U, is_regular_);
    constexpr unsigned all_rows = (1U << rows) - 1;
    held_ = ~outer_ & ((beside_ != nullptr ? all_rows : 0) |
                       (side_ != nullptr ? ~all_rows : 0));
    beside_ += first_row;
    side_ += first_column;
  }

  const MediumSweep<Real>& sweep;
  __device__ const Grid& grid() const { return sweep.medium.grid; }

  // These are too slow for the inner loop.
  __device__ Place column(int k) const {
    return place_on(grid(), 0, cuda::afresh(x_) + k);
  }
  __device__ Place row(int j) const {
    return place_on(grid(), 1, cuda::afresh(y_) + j);
  }
  __device__ Place layer(int z) const { return place_on(grid(), 2, z); }

  // Whether any lane's patch touches a wall across x or y.
  __device__ bool touches_a_side() const {
    return __any_sync(~0U, x_ < 1 || x_ + columns >= grid().cells[0] ||
                               y_ < 1 || y_ + rows >= grid().cells[1]);
  }

  // Whether whole vectors will do. They will not where a periodic axis ends
  // within one, or a patch may hang over both walls across y.
  __device__ bool is_regular() const { return is_regular_; }

  // Of an array that is laid out as the grid is.
  template <class Value>
  __device__ Value* layer_in(Value* array, int z) const {
    return cuda::afresh(array + std::ptrdiff_t{z} *
                                    (int(grid().pitch) * grid().cells[1]));
  }
  // Where in a layer the vector for row j is, from -1 to `rows`.
  __device__ unsigned offset(int j) const { return offsets_[j + 1]; }

  __device__ void request(int z) {
    const Place at = layer(z);
    if (is_regular() && at.beyond == 0) return request_vectors(at.cell);
    Shape::for_each_cell([&](int j, int k) {
      cells_[j].at[k] = __ldg(address_of(column(k), row(j), at));
    });
    lacks_walls_ = false;
  }

  // For a regular patch, and a layer inside the grid.
  __device__ void request_vectors(int z) {
    const Real* in = layer_in(sweep.in, z);
#pragma unroll
    for (int j = 0; j < rows; ++j) cells_[j].load(in + offset(j));
    lacks_walls_ = is_along_wall_;
    if (is_along_wall_) request_walls(z);
  }

  // The layer that was last requested.
  __device__ typename Shape::Patch take() {
    if (!lacks_walls_) return cells_;
    const unsigned outer = cuda::afresh(outer_);
    Shape::for_each_cell([&](int j, int k) {
      if (outer >> j & 1) cells_[j].at[k] = wall_row_.at[k];
      if (outer >> (rows + k) & 1) cells_[j].at[k] = wall_column_[j];
    });
    return cells_;
  }

 private:
  __device__ void request_walls(int z) {
    const auto [nx, ny, nz] = grid().cells;
    const Real* column = cuda::afresh(beside_ + std::ptrdiff_t{ny} * z);
    const Real* row = cuda::afresh(side_ + std::ptrdiff_t{nx} * z);
    const unsigned held = cuda::afresh(held_);
#pragma unroll
    for (int j = 0; j < rows; ++j) {
      if (held >> j & 1) wall_column_[j] = __ldg(column + j);
    }
#pragma unroll
    for (int k = 0; k < columns; ++k) {
      if (held >> (rows + k) & 1) wall_row_.at[k] = __ldg(row + k);
    }
  }

  __device__ const Real* address_of(Place x, Place y, Place z) const {
    const Cell cell{x.cell, y.cell, z.cell};
    const Real* address = sweep.in + grid().index(cell);
    const auto look_past = [&](int axis, Place at) {
      const Real* wall = temperatures_beyond(sweep.medium, axis, at);
      if (wall != nullptr) address = wall + grid().face_of(axis, cell);
    };
    look_past(0, x), look_past(1, y), look_past(2, z);
    return address;
  }

  int x_, y_;
  int offsets_[rows + 2];
  const Real *beside_, *side_;  // the temperatures of walls across x and y
  unsigned outer_ = 0;  // a bit for each row and column that is past a wall
  unsigned held_;       // and for each that has a temperature on such a wall
  bool is_along_wall_, is_regular_;
  bool lacks_walls_ = false;
  typename Shape::Patch cells_;
  typename Shape::Row wall_row_ = {};
  Real wall_column_[rows] = {};
};

}  // namespace laplace::heat
