// How wrong a solution can be, from the heat that it leaves unaccounted for in each cell.
//
// A small residual proves little where conductivities differ widely, since a poor conductor turns
// a trickle of heat into a large difference of temperature. But stray heat cannot change any flow
// by more than its own amount, nor any temperature by more than that amount times the resistance
// of some path out of the body.
#pragma once

#include <algorithm>

#include "sim/core/wide_sum.hpp"
#include "sim/heat/general/own_part.hpp"
#include "sim/heat/solve/implicit_loops.hpp"

namespace laplace::heat {

// base + change + correction. Kept apart, they hold differences that their sum would round off,
// such as those within a block of copper at 293 K.
struct Solution {
  Equation equation;
  Level level;
  const double* base;
  const double* change;
  const double* correction;  // may be null

  LAPLACE_PORTABLE double correction_at(const Cell& cell) const {
    return correction != nullptr ? correction[level.index(cell)] : 0;
  }

  // In W/m³, through the cell's face that looks towards a wall: what base + change bring in, and
  // what the correction adds.
  LAPLACE_PORTABLE std::array<double, 2> inflow(int wall, const Cell& cell) const {
    const Medium<double>& medium = equation.medium;
    const Grid& grid = medium.grid;
    const int axis = wall / 2;
    const double own_base = base[grid.index(cell)];
    const double own_change = change[level.index(cell)];
    if (medium.is_at(wall, cell) && !grid.wraps[axis]) {
      const std::int64_t face = grid.face_of(axis, cell);
      const WallFaces<double>& faces = medium.walls[wall];
      if (faces.coupling == nullptr) return {faces.value[face], 0};
      return {faces.coupling[face] * ((faces.value[face] - own_base) - own_change),
              -faces.coupling[face] * correction_at(cell)};
    }
    Cell next = cell;
    next[axis] = inside(cell[axis] + (wall % 2 == 0 ? -1 : 1), grid.cells[axis], true);
    const double coupling = medium.coupling(axis, grid.index(cell), grid.index(next));
    return {
        coupling * ((base[grid.index(next)] - own_base) + (change[level.index(next)] - own_change)),
        coupling * (correction_at(next) - correction_at(cell))};
  }
};

// Heat is in W/m³, summed over the cells.
struct Defect {
  double stray_heat = 0;      // the sizes of the residuals
  double throughput = 0;      // the sizes of what walls, sources and storage give and take
  double corrected_heat = 0;  // how much of that the correction accounts for
  double worst_warming = 0;   // the largest residual over its cell's mass term
  double best_anchor = 0;     // the largest RowSum
  double largest_change = 0;  // these three are in kelvins
  double largest_correction = 0;
  double magnitude = 0;
  double min = std::numeric_limits<double>::infinity();
  double max = -std::numeric_limits<double>::infinity();

  constexpr Defect operator+(const Defect& other) const {
    return {stray_heat + other.stray_heat,
            throughput + other.throughput,
            corrected_heat + other.corrected_heat,
            std::max(worst_warming, other.worst_warming),
            std::max(best_anchor, other.best_anchor),
            std::max(largest_change, other.largest_change),
            std::max(largest_correction, other.largest_correction),
            std::max(magnitude, other.magnitude),
            std::min(min, other.min),
            std::max(max, other.max)};
  }
};

// Also leaves each cell's residual as the level's right side.
struct MeasureDefect {
  Solution solution;

  LAPLACE_PORTABLE Defect operator()(const Cell& cell) const {
    const Medium<double>& medium = solution.equation.medium;
    const std::ptrdiff_t i = medium.grid.index(cell);
    const double mass = solution.equation.mass(i);
    const double correction = solution.correction_at(cell);
    const double uncorrected = solution.change[solution.level.index(cell)];
    const double change = uncorrected + correction;
    // A flow rounds alike on both sides of its face, and the sum does not round, so no heat is
    // lost.
    WideSum large = WideSum{medium.generated(i)} + WideSum{-mass * uncorrected};
    double small = -mass * correction;
    double throughput = std::abs(medium.generated(i)) + std::abs(mass * change);
    for (int wall = 0; wall < 2 * medium.grid.dimensions; ++wall) {
      const std::array<double, 2> inflow = solution.inflow(wall, cell);
      large = large + WideSum{inflow[0]};
      small += inflow[1];
      if (medium.is_at(wall, cell) && !medium.grid.wraps[wall / 2])
        throughput += std::abs(inflow[0] + inflow[1]);
    }
    const double residual = (large.high + large.low) + small;
    solution.level.right_side[solution.level.index(cell)] = residual;
    const double anchor = RowSum{solution.equation}(cell);
    const double temperature = solution.base[i] + change;
    return {std::abs(residual),
            throughput,
            anchor * std::abs(correction),
            mass > 0 ? std::abs(residual) / mass : std::numeric_limits<double>::infinity(),
            anchor,
            std::abs(change),
            std::abs(correction),
            std::max(std::abs(temperature), std::abs(solution.base[i])),
            temperature,
            temperature};
  }
};

// The net heat left over, in which what passes between cells cancels.
struct NetResidual {
  Level level;

  LAPLACE_PORTABLE double operator()(const Cell& cell) const {
    return level.right_side[level.index(cell)];
  }
};

struct SolvedFlowThroughWall {
  Solution solution;
  OwnPart own;
  int wall;

  LAPLACE_PORTABLE double operator()(std::int64_t chunk, int k) const {
    const Grid& grid = solution.equation.medium.grid;
    const std::int64_t face = chunk * chunk_size + k;
    if (face >= grid.faces(wall / 2)) return 0;
    const Cell cell = own.cell_beside(wall, static_cast<int>(face));
    if (!own.owns(cell)) return 0;
    const std::array<double, 2> inflow = solution.inflow(wall, cell);
    return inflow[0] + inflow[1];
  }
};

class ErrorBound {
 public:
  // `row_sums` is the total of RowSum, and `resistance` that of the worst straight path from one
  // corner of the grid to the opposite one.
  ErrorBound(const Defect& defect, double row_sums, double resistance, bool is_steady)
      : defect_(defect),
        kelvins_(std::min(defect.worst_warming,
                          defect.stray_heat * (resistance + 1 / defect.best_anchor))),
        span_(is_steady ? defect.max - defect.min
                        : std::max(defect.largest_change, 1e-6 * (defect.max - defect.min))),
        rounding_(std::numeric_limits<double>::epsilon() * defect.magnitude + underflow),
        heat_rounding_(0.01 * rounding_ * row_sums + underflow) {}

  bool is_finite() const { return std::isfinite(defect_.stray_heat + defect_.throughput); }
  // No temperature is further than this from the exact solution on this grid.
  double kelvins() const { return kelvins_; }
  double largest_correction() const { return defect_.largest_correction; }

  // At most 1 if no error is more than this share of the span of the temperatures or of the heat
  // that flows, or else is lost in the rounding of the field.
  double excess(double share) const { return excess(kelvins_, defect_.stray_heat, share); }
  double excess_of_correction(double share) const {
    return excess(defect_.largest_correction, defect_.corrected_heat, share);
  }

 private:
  static constexpr double underflow = 1e-250;

  double excess(double kelvins, double heat, double share) const {
    return std::max(kelvins / std::max(share * span_, rounding_),
                    heat / std::max(share * defect_.throughput, heat_rounding_));
  }

  Defect defect_;
  double kelvins_;
  double span_;
  double rounding_;
  double heat_rounding_;
};

}  // namespace laplace::heat
