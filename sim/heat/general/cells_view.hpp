// A CellStates as a device sees it, and the loops that keep it up to date.
#pragma once

#include "sim/heat/general/cell_values.hpp"
#include "sim/heat/general/integral.hpp"
#include "sim/heat/general/lattice.hpp"
#include "sim/heat/general/phase.hpp"
#include "sim/heat/general/shape_view.hpp"

namespace laplace::heat {

struct SubstanceView {
  Phase phase;
  Integral uniform_part;        // of the enthalpy
  const Integral* local_parts;  // which each have a factor of the place
  int local_part_count;
  bool has_fixed_capacity;
  std::array<FormulaView, 3> conductivity;
  double void_level;  // which nothing reads, but the measures of all cells
};

// Slopes are by the level. The arrays of enthalpy, capacity and source hold those of a cell over
// the volume of a mean one.
struct CellsView {
  Lattice lattice;
  ShapeView shape;
  const SubstanceView* substances;
  const std::uint8_t* numbers;  // of each cell's region, or of its field
  const Coordinates* places;
  const double* const* factors;  // of the local parts
  int* hints;                    // for the uniform part
  double *level, *temperature, *temperature_slope, *enthalpy, *capacity, *source, *source_slope;
  std::array<double*, 3> conductivity, conductivity_slope;

  constexpr const SubstanceView& substance(int i) const { return substances[numbers[i]]; }
  constexpr const Phase& phase(int i) const { return substance(i).phase; }
  // For a formula at cell i alone.
  constexpr FieldValues fields_at(int i) const {
    return {level + i % lattice.size(), lattice.size()};
  }

  constexpr ValueAndSlope add_local_parts(int i, double its_level, ValueAndSlope sum) const {
    const SubstanceView& own = substance(i);
    for (int k = 0; k < own.local_part_count; ++k) {
      if (factors[k][i] == 0) continue;
      const ValueAndSlope part = own.local_parts[k].at(its_level);
      sum = {sum.value + factors[k][i] * part.value, sum.slope + factors[k][i] * part.slope};
    }
    return sum;
  }
  constexpr ValueAndSlope enthalpy_at(int i, double its_level) const {
    return add_local_parts(i, its_level, substance(i).uniform_part.at(its_level));
  }
  // As the arrays have it. Only for the thread whose cell it is.
  LAPLACE_PORTABLE ValueAndSlope own_enthalpy_at(int i, double its_level) const {
    const ValueAndSlope found =
        add_local_parts(i, its_level, substance(i).uniform_part.at(its_level, hints[i]));
    if (!shape.is_cut()) return found;
    const double extra = shape.of(i).extra_latent_heat;
    const Phase& own = phase(i);
    return {shape.weight(i) * found.value + extra * own.liquid(its_level),
            shape.weight(i) * found.slope + (own.is_melting(its_level) ? extra / own.width() : 0)};
  }
  // These, and the next two, are for each m³ of the cell's material.
  constexpr double unit_enthalpy(int i) const {
    return shape.is_cut() ? enthalpy[i] / shape.weight(i) : enthalpy[i];
  }
  constexpr double unit_capacity(int i) const {
    return shape.is_cut() ? capacity[i] / shape.weight(i) : capacity[i];
  }
  // That of cell j, as if it were of the material at i.
  LAPLACE_PORTABLE double enthalpy_seen_from(int i, int j) const {
    if (numbers[i] == numbers[j] && substance(i).local_part_count == 0) return unit_enthalpy(j);
    return enthalpy_at(i, phase(i).level(temperature[j], phase(j).liquid(level[j]))).value;
  }
  // Counted from T = 0.
  LAPLACE_PORTABLE double heat_in(int i) const {
    const double zero = phase(i).level(0);
    const double extra = shape.is_cut() ? shape.of(i).extra_latent_heat / shape.weight(i) : 0;
    return unit_enthalpy(i) - enthalpy_at(i, zero).value - extra * phase(i).liquid(zero);
  }
};

struct UpdateEnthalpy {
  CellsView cells;
  const double* levels;

  LAPLACE_PORTABLE FirstFault operator()(int i) const {
    const double at = levels[i];
    const ValueAndSlope found = cells.own_enthalpy_at(i, at);
    const Phase phase = cells.phase(i);
    cells.level[i] = at;
    cells.temperature[i] = phase.temperature(at);
    cells.temperature_slope[i] = phase.slope(at);
    cells.enthalpy[i] = found.value;
    cells.capacity[i] = found.slope;
    return found.slope > 0 && std::isfinite(found.value) ? FirstFault{} : FirstFault{i};
  }
};

// See Conduction.
struct FindMedium {
  const std::uint8_t* numbers;
  const std::uint8_t* are_local;  // whether each substance's conductivity depends on the place
  int* media;

  LAPLACE_PORTABLE void operator()(int i) const {
    media[i] = are_local[numbers[i]] == 1 ? -1 - i : numbers[i];
  }
};

struct CheckValue {
  const double* values;
  double least;

  LAPLACE_PORTABLE FirstFault operator()(int i) const {
    return std::isfinite(values[i]) && values[i] >= least ? FirstFault{} : FirstFault{i};
  }
};

// One region's part of the sources, in the cells that it fills some of.
struct AddSource {
  CellsView cells;
  const int* indices;
  const double* volumes;
  const double* values;
  const double* slopes;

  LAPLACE_PORTABLE void operator()(int k) const {
    const int i = indices[k];
    cells.source[i] += volumes[k] * values[i];
    cells.source_slope[i] += volumes[k] * slopes[i];
  }
};

// Newton's method, within a bracket.
struct FindLevel {
  CellsView cells;
  const double* enthalpies;
  double* levels;

  LAPLACE_PORTABLE void operator()(int i) const {
    double low = -HUGE_VAL;
    double high = HUGE_VAL;
    double at = levels[i];
    for (int iteration = 0; iteration < 200; ++iteration) {
      const ValueAndSlope found = cells.own_enthalpy_at(i, at);
      if (!(found.slope > 0)) break;
      const double miss = enthalpies[i] - found.value;
      const double move = miss / found.slope;
      if (cells.substance(i).has_fixed_capacity ||
          !(std::abs(miss) > 1e-14 * (std::abs(at) * found.slope + std::abs(found.value)))) {
        at += move;
        break;
      }
      (miss > 0 ? low : high) = at;
      at = at + move > low && at + move < high ? at + move : (low + high) / 2;
    }
    levels[i] = at;
  }
};

// Between the levels and what a snapshot holds.
struct ConvertCell {
  enum class Task {
    find_level,
    store_level,
    round_level,  // as storing it and finding it again would
    mend_liquid,  // after the temperature has been painted or set
    raise_peak,
  };

  Task task;
  CellsView cells;
  double* levels;
  double* temperatures;
  double* liquid;  // null if nothing melts

  LAPLACE_PORTABLE void operator()(int i) const {
    if (cells.shape.is_void(i)) {
      if (task == Task::find_level) levels[i] = cells.substance(i).void_level;
      if (temperatures != nullptr && temperatures != levels) temperatures[i] = NAN;
      return;
    }
    const Phase phase = cells.phase(i);
    switch (task) {
      case Task::find_level:
        levels[i] = phase.level(temperatures[i], liquid != nullptr ? liquid[i] : 0);
        break;
      case Task::store_level:
        temperatures[i] = phase.temperature(levels[i]);
        if (liquid != nullptr) liquid[i] = phase.liquid(levels[i]);
        break;
      case Task::round_level:
        levels[i] = phase.level(phase.temperature(levels[i]), phase.liquid(levels[i]));
        break;
      case Task::mend_liquid:
        if (const double level = phase.level(temperatures[i], liquid[i]);
            phase.range > 0 || phase.temperature(level) != phase.solidus)
          liquid[i] = phase.liquid(level);
        break;
      case Task::raise_peak:
        temperatures[i] = std::max(temperatures[i], phase.temperature(levels[i]));
        break;
    }
  }
};

}  // namespace laplace::heat
