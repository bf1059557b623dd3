// The loops that look at a problem with simple formulas, on any device. They interpret them.
#pragma once

#include "sim/core/expr/formula_view.hpp"
#include "sim/heat/general/reading_loops.hpp"
#include "sim/heat/generated/arguments.hpp"

namespace laplace::heat {

// Of one field.
template <class Real>
struct FieldReader {
  Grid grid;
  const Real* values;  // of all
  int fields;
  int field;
  FormulaView conductivity, source;
  double time;

  LAPLACE_PORTABLE double value(int i) const { return values[field * grid.count() + i]; }
  LAPLACE_PORTABLE double conductivity_at(int i) const {
    return conductivity.at({}, 0, value(i)).value;
  }
  LAPLACE_PORTABLE double source_at(int i) const {
    std::array<double, most_fields> all{};
    for (int k = 0; k < fields; ++k) all[k] = values[k * grid.count() + i];
    const Cell cell = grid.cell_in_row(i % grid.cells[0], i / grid.cells[0]);
    return source.at(grid.centre(cell), time, all[field], {all.data(), 1}).value;
  }
};

template <class Real>
struct FindSourcePower {
  FieldReader<Real> reader;

  LAPLACE_PORTABLE Flow operator()(int i) const {
    return Flow::of(reader.grid.volume() * reader.source_at(i));
  }
};

// In W/m².
template <class Real>
struct FindInflow {
  FieldReader<Real> reader;
  OwnPart own;
  int wall;
  const LinearFace* faces;  // null if it is insulated or periodic

  LAPLACE_PORTABLE Flow operator()(int face) const {
    const Grid& grid = reader.grid;
    const int axis = wall / 2;
    Cell cell = own.cell_beside(wall, face);
    if (!own.owns(cell)) return {};
    const auto i = static_cast<int>(grid.index(cell));
    const double conductivity = reader.conductivity_at(i);
    if (faces != nullptr)
      return Flow::of(faces[face].inflow(reader.value(i)) * faces[face].share(conductivity));
    cell[axis] = inside(cell[axis] + 2 * (wall % 2) - 1, grid.cells[axis], grid.wraps[axis]);
    const auto j = static_cast<int>(grid.index(cell));
    return Flow::of((conductivity + reader.conductivity_at(j)) / 2 *
                    (reader.value(j) - reader.value(i)) / grid.spacing[axis]);
  }
};

template <class Real>
struct CheckFormula {
  FieldReader<Real> reader;
  bool is_source;

  LAPLACE_PORTABLE FirstFault operator()(int i) const {
    const auto found = Real(is_source ? reader.source_at(i) : reader.conductivity_at(i));
    return std::isfinite(found) && std::isfinite(reader.value(i)) && (is_source || found >= 0)
               ? FirstFault{}
               : FirstFault{i};
  }
};

}  // namespace laplace::heat
