// Walls and sources as programs, and the loops that evaluate them on the host or the device.
#pragma once

#include <vector>

#include "sim/heat/problem/medium.hpp"
#include "sim/heat/problem/settings.hpp"

namespace laplace::heat {

struct WallProgram {
  WallLaw law;
  Range value;
  Range coefficient;
  bool varies = false;          // in time
  bool gives_heat = false;      // a flux, and not just 0
  std::int64_t first_face = 0;  // among those of all walls
};

// A source is its value in a cell times its gain. Where it is f(x, y, z) · g(t), those are f and g,
// and the cells are evaluated only once. Any other is evaluated in every cell at every step.
struct SourceProgram {
  Range in_cell;
  Range gain;
  bool varies_in_cell = false;
};

struct Forcing {
  explicit Forcing(const Settings& settings);

  std::vector<Instruction> code;
  std::array<WallProgram, most_walls> walls{};
  std::int64_t faces = 0;
  std::vector<SourceProgram> sources;  // by material; empty if all are 0
  std::vector<Term> in_cells;          // what each of their `in_cell` was compiled from
  bool faces_or_gains_vary = false;
  bool couplings_vary = false;
  bool cells_vary = false;
};

// What SetSource does to the sources that vary in their cells, on the CPU and a row at a time.
template <class Real>
void update_sources_by_rows(const Forcing& forcing, const Medium<Real>& medium, Real* values,
                            double time, int threads);

// For Medium::couplings.
std::vector<double> couplings_between_kinds(const Settings& settings, int axis);

// Call for each face of each wall, and then for each material with a source: one launch for all.
template <class Real>
struct SetFaceOrGain {
  Medium<Real> medium;
  const Instruction* code;
  std::array<WallProgram, most_walls> walls;
  std::int64_t faces;
  const SourceProgram* sources;
  const double* conductivities;  // by material
  Real* couplings;
  Real* values;
  Real* gains;
  double time;
  bool only_varying;

  LAPLACE_PORTABLE void operator()(std::int64_t index) const {
    if (index >= faces) {
      gains[index - faces] =
          static_cast<Real>(evaluate(code, sources[index - faces].gain, {{}, time}));
      return;
    }
    int wall = most_walls - 1;
    while (walls[wall].first_face > index) --wall;
    const WallProgram& program = walls[wall];
    if (only_varying && !program.varies) return;
    const Grid& grid = medium.grid;
    const Cell cell = grid.cell_at(wall, index - program.first_face);
    const Event at = program.law.event(grid, wall, cell, time);
    const double spacing = grid.spacing[wall / 2];
    const double conductivity = conductivities[medium.material(grid.index(cell))];
    const double value = evaluate(code, program.value, at);
    values[index] = static_cast<Real>(program.law.kind == WallKind::flux ? value / spacing : value);
    couplings[index] = static_cast<Real>(
        program.law.coupling(conductivity, spacing, evaluate(code, program.coefficient, at)) /
        spacing);
  }
};

template <class Real>
struct SetSource {
  Medium<Real> medium;
  const Instruction* code;
  const SourceProgram* sources;
  Real* values;
  double time;
  bool only_varying;

  LAPLACE_PORTABLE void operator()(const Cell& cell) const {
    const std::ptrdiff_t i = medium.grid.index(cell);
    const SourceProgram program = sources[medium.material(i)];
    if (only_varying && !program.varies_in_cell) return;
    values[i] =
        static_cast<Real>(evaluate(code, program.in_cell, {medium.grid.centre(cell), time}));
  }
};

}  // namespace laplace::heat
