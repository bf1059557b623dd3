#include "sim/heat/general/balance.hpp"

#include <numeric>

#include "sim/device/cpu/parallel.hpp"

namespace laplace::heat {
namespace {

// The mean of two slopes that makes no new extreme.
double van_leer(double a, double b) {
  return a * b > 0 ? 2 * a * b / (a + b) : 0;
}

}  // namespace

Balance::Balance(const Settings& settings, int threads)
    : cells(settings, threads),
      heating(cells.lattice.count()),
      grid_(settings.grid()),
      threads_(threads),
      rates_(heating) {
  for (int wall = 0; wall < 2 * settings.dimensions(); ++wall)
    surfaces.emplace_back(settings, wall);
  for (const Formula& formula : settings.velocity)
    velocity_.emplace_back(settings.expression(formula).term());
}

bool Balance::is_linear() const {
  return !has_flow() && std::ranges::all_of(cells.substances, &Substance::is_linear) &&
         std::ranges::all_of(surfaces, &Surface::is_linear);
}

void Balance::update_velocity(double time) {
  if (velocity_time_ &&
      (time == velocity_time_ || std::ranges::none_of(velocity_, &BatchFormula::uses_time)))
    return;
  velocity_time_.reset();
  const Lattice& lattice = cells.lattice;
  std::vector<int> all(lattice.count());
  std::iota(all.begin(), all.end(), 0);
  for (int wall = 0; wall < 2 * std::ssize(velocity_); ++wall) {
    const int axis = wall / 2;
    std::vector<BatchFormula::Place> faces = cells.places;
    lattice.for_each([&](int i, const Cell& cell) {
      const int face = cell[axis] + wall % 2;
      faces[i][axis] =
          grid_.origin[axis] +
          grid_.spacing[axis] * (lattice.wraps[axis] ? face % lattice.cells[axis] : face);
    });
    speeds_[wall].resize(all.size());
    velocity_[axis].evaluate(all, {faces.data(), nullptr, speeds_[wall].data(), nullptr}, time,
                             threads_);
    for (const int i : all) {
      if (!std::isfinite(speeds_[wall][i]))
        throw BadValue{"heat.velocity is not finite" +
                       cells.describe(faces[i], cells.temperature[i])};
    }
  }
  velocity_time_ = time;
}

// The harmonic mean is exact for layers, and the plain one for a conductivity that is linear in T.
Balance::Gain Balance::conduct(int axis, int i, int j) const {
  const CellValues& k = cells.conductivity(axis);
  const Substance& substance = cells.substance(i);
  const BatchFormula& formula =
      substance.conductivity[std::min<std::size_t>(axis, substance.conductivity.size() - 1)];
  const double per_area = 1 / (grid_.spacing[axis] * grid_.spacing[axis]);
  const bool is_plain_mean =
      k[i] == k[j] || (cells.number_of(i) == cells.number_of(j) && !formula.uses_space());
  const double own_share = is_plain_mean ? 0.5 : k[j] / (k[i] + k[j]);
  const double conductance = per_area * (is_plain_mean ? (k[i] + k[j]) / 2 : 2 * k[i] * own_share);
  const double rise = cells.temperature[j] - cells.temperature[i];
  // A derivative of the wrong sign would make the solver unstable.
  const auto slope = [&](int cell, double share, double towards) {
    const double own = cells.temperature_slope[cell];
    const double change = 2 * share * share * per_area * cells.conductivity_slope(axis)[cell];
    return std::max(conductance * own - towards * change, 0.0);
  };
  return {conductance * rise, slope(i, own_share, rise), slope(j, 1 - own_share, -rise),
          conductance};
}

// What the flow carries through a wall: the cell's own, unless the wall is held. Flow that leaves
// takes as much of a held wall's as conduction can make up for.
double Balance::enthalpy_at_wall(int wall, int i, const Cell& cell) const {
  const double own = cells.enthalpy[i];
  if (!surfaces[wall].is_held()) return own;
  const Surface::Face& face = surfaces[wall].beside(cell);
  const Phase& phase = cells.substance(i).phase;
  const double held =
      cells.enthalpy_at(i, phase.level(face.temperature, phase.liquid(cells.level[i]))).value;
  const double carried = outward(wall, i) * (held - own);
  return outward(wall, i) > 0 && std::abs(carried) > std::abs(face.inflow)
             ? own + face.inflow / outward(wall, i)
             : held;
}

// The face takes the mean of its cells as far as conduction keeps that bounded, and for the rest a
// limited slope from upstream. The slope is left out of the derivatives.
void Balance::carry(int wall, int i, int j, const Cell& cell, Gain& gain) const {
  const int axis = wall / 2;
  const double rate = outward(wall, i) / grid_.spacing[axis];
  if (rate == 0) return;
  const double own = cells.enthalpy[i];
  const double other = cells.enthalpy_seen_from(i, j);
  const double carried = std::abs(rate * (other - own));
  // Where the two are all but equal, their difference is only rounding.
  const bool are_equal = std::abs(other - own) <=
                         1e-9 * (std::abs(own) + cells.capacity[i] * std::abs(cells.level[i]));
  const double central =
      std::min(1.0, are_equal ? 2 * gain.by_own / (std::abs(rate) * cells.capacity[i])
                              : 2 * std::abs(gain.heating) / carried);
  const bool leaves = rate > 0;
  const double upstream = leaves ? own : other;
  const double ahead = (leaves ? other : own) - upstream;
  double behind = 0;
  if (central < 1) {
    Cell from = cell;
    if (!leaves) from[axis] += (j - i) / cells.lattice.stride(axis);
    const int back = leaves ? wall ^ 1 : wall;
    const int source = leaves ? i : j;
    const int farther = cells.lattice.beyond(back, source, from[axis]);
    behind = farther >= 0 ? upstream - cells.enthalpy_seen_from(i, farther)
                          : 2 * (cells.enthalpy[source] - enthalpy_at_wall(back, source, from));
  }
  const double at_face = upstream + (central * ahead + (1 - central) * van_leer(behind, ahead)) / 2;
  gain.heating -= rate * (at_face - own);
  const double weight = leaves ? -rate * central / 2 : -rate * (1 - central / 2);
  const double other_capacity = cells.capacity[cells.number_of(i) == cells.number_of(j) ? j : i];
  gain.by_own = std::max(gain.by_own + weight * cells.capacity[i], 0.0);
  gain.by_other = std::max(gain.by_other + weight * other_capacity, 0.0);
  gain.exchange += std::abs(rate) * cells.capacity[i];
}

Balance::Gain Balance::through_wall(int wall, int i, const Cell& cell) const {
  const Surface::Face& face = surfaces[wall].beside(cell);
  const double spacing = grid_.spacing[wall / 2];
  Gain gain{face.inflow / spacing, face.conductance / spacing * cells.temperature_slope[i], 0,
            std::abs(face.conductance) / spacing};
  if (!has_flow() || !surfaces[wall].is_held()) return gain;
  const double rate = outward(wall, i) / spacing;
  gain.heating -= rate * (enthalpy_at_wall(wall, i, cell) - cells.enthalpy[i]);
  gain.by_own = std::max(gain.by_own - rate * cells.capacity[i], 0.0);
  gain.exchange += 2 * std::abs(rate) * cells.capacity[i];
  return gain;
}

Balance::Gain Balance::through_face(int wall, int i, const Cell& cell) const {
  const int j = cells.lattice.beyond(wall, i, cell[wall / 2]);
  if (j < 0) return through_wall(wall, i, cell);
  if (j == i) return {};
  Gain gain = conduct(wall / 2, i, j);
  if (has_flow()) carry(wall, i, j, cell, gain);
  return gain;
}

void Balance::update(const CellValues& levels, double time, StencilMatrix* fall) {
  // An explicit substep begins where the last one has ended.
  if (fall == nullptr && time == time_ && levels == cells.level) return;
  time_.reset();
  cells.update(levels, time);
  for (Surface& surface : surfaces) surface.update(cells, time);
  if (has_flow()) update_velocity(time);
  const Lattice& lattice = cells.lattice;
  parallel_for(grid_.rows(), all_threads_or_one(8 * std::ssize(levels), threads_), [&](int row) {
    lattice.for_each_in_row(row, [&](int i, const Cell& cell) {
      Gain sum{cells.source[i], -cells.source_slope[i], 0, std::abs(cells.source_slope[i])};
      for (int wall = 0; wall < 2 * lattice.dimensions; ++wall) {
        const Gain gain = through_face(wall, i, cell);
        sum = {sum.heating + gain.heating, sum.by_own + gain.by_own, 0,
               sum.exchange + gain.exchange};
        if (fall != nullptr) fall->coupling[wall][i] = gain.by_other;
      }
      heating[i] = sum.heating;
      rates_[i] = sum.exchange / cells.capacity[i];
      if (fall != nullptr) fall->diagonal[i] = sum.by_own;
    });
  });
  if (fall == nullptr) time_ = time;
}

double Balance::safe_rate() const {
  return std::ranges::max(rates_);
}

// Enthalpies count from T = 0.
Powers Balance::powers() const {
  Powers powers;
  const double volume = grid_.volume();
  for (const double source : cells.source) {
    powers.source += volume * source;
    powers.gross += volume * std::abs(source);
  }
  for (int wall = 0; wall < std::ssize(surfaces); ++wall) {
    for (std::int64_t face = 0; face < grid_.faces(wall / 2); ++face) {
      const Cell cell = grid_.cell_at(wall, face);
      const int i = cells.lattice.index(cell);
      double inflow = through_face(wall, i, cell).heating * grid_.spacing[wall / 2];
      if (has_flow() && outward(wall, i) != 0) {
        inflow -=
            outward(wall, i) *
            (cells.enthalpy[i] - cells.enthalpy_at(i, cells.substance(i).phase.level(0)).value);
      }
      powers.walls.at(wall) += volume / grid_.spacing[wall / 2] * inflow;
      powers.gross += volume / grid_.spacing[wall / 2] * std::abs(inflow);
    }
  }
  return powers;
}

double Balance::stored_heat() const {
  double sum = 0;
  for (int i = 0; i < cells.lattice.count(); ++i)
    sum += cells.enthalpy[i] - cells.enthalpy_at(i, cells.substance(i).phase.level(0)).value;
  return sum * grid_.volume();
}

}  // namespace laplace::heat
