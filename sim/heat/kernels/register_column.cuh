// A thread's cells as it streams up a 2D medium: the same few of every row.
#pragma once

#include "sim/heat/kernels/cells.cuh"
#include "sim/heat/kernels/places.cuh"

namespace laplace::heat {

template <class Real, int columns>
class RegisterColumn : public PatchOf<Real, 1, columns> {
 public:
  using Patch = typename PatchOf<Real, 1, columns>::Patch;

  // `x` is the first of its cells.
  __device__ RegisterColumn(const MediumSweep<Real>& sweep, int x)
      : sweep(sweep), x_(x) {
#pragma unroll
    for (int k = -1; k <= columns; ++k) xs_[k + 1] = place_on(grid(), 0, x + k);
    // A patch is aligned, so it hangs over one end of its row at most.
    beside_ = temperatures_beyond(sweep.medium, 0, column(columns - 1));
    is_along_wall_ = __any_sync(~0U, x < 1 || x + columns >= grid().cells[0]);
  }

  const MediumSweep<Real>& sweep;
  __device__ const Grid& grid() const { return sweep.medium.grid; }

  // If not, the patch and its neighbours are inside the grid for every lane.
  __device__ bool is_near_wall(int y) const {
    return is_along_wall_ || y < 1 || y >= grid().cells[1] - 1;
  }

  // This goes one past the patch on either side.
  template <bool near_wall = true>
  __device__ Place column(int k) const {
    return near_wall ? xs_[k + 1] : Place{x_ + k};
  }
  template <bool near_wall = true>
  __device__ Place layer(int y) const {
    return near_wall ? place_on(grid(), 1, y) : Place{y};
  }

  __device__ std::ptrdiff_t row_start(Place y) const {
    return std::ptrdiff_t{y.cell} * int(grid().pitch);
  }
  // Only for a row that is inside the grid.
  __device__ std::ptrdiff_t index(int y) const { return row_start({y}) + x_; }

  __device__ Patch load(int y) const {
    Patch patch;
    if (is_near_wall(y)) {
      load_near_wall(patch, layer(y));
    } else {
      patch[0].load(sweep.in + index(y));
    }
    return patch;
  }

 private:
  // Choosing addresses, and not values, lets all loads be under way at once.
  __device__ void load_near_wall(Patch& patch, Place y) const {
    const Real* end = temperatures_beyond(sweep.medium, 1, y);
    const Real* cells = end != nullptr ? end : sweep.in + row_start(y);
#pragma unroll
    for (int k = 0; k < columns; ++k) {
      const bool is_held = (beside_ != nullptr) & (column(k).beyond != 0);
      patch[0].at[k] =
          __ldg(is_held ? beside_ + y.cell : cells + column(k).cell);
    }
  }

  int x_;
  Place xs_[columns + 2];
  const Real* beside_;
  bool is_along_wall_;
};

}  // namespace laplace::heat
