// One level of the multigrid, and the loops over it, for the host and the device. The operator is
// (A v)ᵢ = massᵢ vᵢ + Σ coupling (vᵢ − vⱼ), which is symmetric and positive. Arrays have a rim of
// zeros, so a wall is just a coupling to a cell that holds 0.
#pragma once

#include <algorithm>

#include "sim/heat/problem/grid.hpp"

namespace laplace::heat {

struct Level {
  int dimensions = 0;
  Cell cells{};
  std::array<bool, 3> wraps{};
  std::array<std::ptrdiff_t, 3> stride{};
  std::ptrdiff_t first = 0;
  std::int64_t size = 0;  // with the rim
  Cell merged{1, 1, 1};   // how many cells along each axis make one of the next level
  // Whether the last axis ends, below and above, at another rank's cells. The rim then holds those.
  std::array<bool, 2> is_cut{};

  std::array<double*, 3> coupling{};  // across each cell's low face, and in the rim the high wall's
  double* mass = nullptr;
  double* right_side = nullptr;
  double* solution = nullptr;

  constexpr std::ptrdiff_t index(const Cell& cell) const {
    return first + cell[0] + cell[1] * stride[1] + cell[2] * stride[2];
  }

  // Calls visit(coupling, the neighbour's index) for each face.
  template <class Visit>
  LAPLACE_PORTABLE void around(const Cell& cell, std::ptrdiff_t i, const Visit& visit) const {
    const auto along = [&](int axis) {
      const int last = cells[axis] - 1;
      visit(coupling[axis][i], i + (wraps[axis] && cell[axis] == 0 ? last : -1) * stride[axis]);
      visit(coupling[axis][i + stride[axis]],
            i + (wraps[axis] && cell[axis] == last ? -last : 1) * stride[axis]);
    };
    along(0);
    if (dimensions > 1) along(1);
    if (dimensions > 2) along(2);
  }

  LAPLACE_PORTABLE double apply(const double* values, const Cell& cell) const {
    const std::ptrdiff_t i = index(cell);
    double sum = mass[i] * values[i];
    around(cell, i,
           [&](double weight, std::ptrdiff_t j) { sum += weight * (values[i] - values[j]); });
    return sum;
  }

  // Neighbours never share a colour: red and black, and two more for the seam of an odd ring.
  constexpr bool has_seam(int axis) const {
    return wraps[axis] && cells[axis] % 2 == 1 && cells[axis] > 1;
  }
  constexpr int colours() const { return has_seam(0) || has_seam(1) || has_seam(2) ? 4 : 2; }
  constexpr int seams_at(const Cell& cell) const {
    const auto is_on = [&](int axis) {
      return has_seam(axis) && cell[axis] == cells[axis] - 1 ? 1 : 0;
    };
    return is_on(0) + is_on(1) + is_on(2);
  }

  // Calls visit(cell) for the cells here that make up a cell of the next level. With an odd count,
  // the last of those has three.
  template <class Visit>
  LAPLACE_PORTABLE void within(const Cell& coarse, const Visit& visit) const {
    const auto span = [&](int axis) {
      const int begin = coarse[axis] * merged[axis];
      return Range{begin,
                   begin + 2 * merged[axis] > cells[axis] ? cells[axis] : begin + merged[axis]};
    };
    const std::array<Range, 3> box{span(0), span(1), span(2)};
    for (int z = box[2].begin; z < box[2].end; ++z) {
      for (int y = box[1].begin; y < box[1].end; ++y) {
        for (int x = box[0].begin; x < box[0].end; ++x) visit(Cell{x, y, z});
      }
    }
  }
};

// Gauss-Seidel on one colour. Call with x running over half the row.
struct Smooth {
  Level level;
  int colour;

  LAPLACE_PORTABLE void operator()(Cell cell) const {
    cell[0] = 2 * cell[0] + ((cell[1] + cell[2] + colour) & 1);
    if (cell[0] >= level.cells[0] || level.seams_at(cell) % 2 != colour / 2) return;
    const std::ptrdiff_t i = level.index(cell);
    double diagonal = level.mass[i];
    double sum = level.right_side[i];
    level.around(cell, i, [&](double weight, std::ptrdiff_t j) {
      diagonal += weight;
      sum += weight * level.solution[j];
    });
    level.solution[i] = sum / diagonal;
  }
};

struct Restrict {
  Level fine;
  Level coarse;

  LAPLACE_PORTABLE void operator()(const Cell& cell) const {
    double residual = 0;
    fine.within(cell, [&](const Cell& part) {
      residual += fine.right_side[fine.index(part)] - fine.apply(fine.solution, part);
    });
    coarse.right_side[coarse.index(cell)] = residual;
    coarse.solution[coarse.index(cell)] = 0;
  }
};

struct Prolong {
  Level fine;
  Level coarse;

  LAPLACE_PORTABLE void operator()(const Cell& cell) const {
    const auto parent = [&](int axis) {
      return std::min(cell[axis] >> (fine.merged[axis] - 1), coarse.cells[axis] - 1);
    };
    fine.solution[fine.index(cell)] +=
        coarse.solution[coarse.index({parent(0), parent(1), parent(2)})];
  }
};

// Couplings side by side add up, so a thin bridge of metal is still there on every level. Where
// cells grow twice as long, the couplings along them halve.
struct Coarsen {
  Level fine;
  Level coarse;

  LAPLACE_PORTABLE void operator()(const Cell& cell) const {
    const std::ptrdiff_t i = coarse.index(cell);
    double mass = 0;
    fine.within(cell, [&](const Cell& part) { mass += fine.mass[fine.index(part)]; });
    coarse.mass[i] = mass;
    for (int axis = 0; axis < fine.dimensions; ++axis) {
      coarse.coupling[axis][i] = across(cell, axis, cell[axis] * fine.merged[axis]);
      if (cell[axis] == coarse.cells[axis] - 1)
        coarse.coupling[axis][i + coarse.stride[axis]] = across(cell, axis, fine.cells[axis]);
    }
  }

 private:
  LAPLACE_PORTABLE double across(const Cell& cell, int axis, int face) const {
    if (fine.wraps[axis] && coarse.cells[axis] == 1) return 0;
    const bool is_high = face == fine.cells[axis];
    const bool is_cut = axis == fine.dimensions - 1 && fine.is_cut[is_high ? 1 : 0];
    const bool is_wall = !fine.wraps[axis] && !is_cut && (face == 0 || is_high);
    double sum = 0;
    fine.within(cell, [&](const Cell& part) {
      if (part[axis] != (is_high ? face - 1 : face)) return;
      const double* low = fine.coupling[axis] + fine.index(part);
      const double own = is_high ? low[fine.stride[axis]] : *low;
      const double inward = is_high ? *low : low[fine.stride[axis]];
      // A wall keeps the resistance of its film, and gains half a cell's.
      const double to_wall = is_wall && own > 0 ? 2 * own * inward / (own + 2 * inward) : 0;
      sum += fine.merged[axis] == 1 ? own : std::max(own / 2, to_wall);
    });
    return sum;
  }
};

}  // namespace laplace::heat
