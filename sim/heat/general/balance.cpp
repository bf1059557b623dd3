#include "sim/heat/general/balance.hpp"

#include <numeric>

#include "sim/device/cpu/hardware_fma.hpp"
#include "sim/device/cpu/parallel.hpp"

namespace laplace::heat {
namespace {

// The mean of two slopes that makes no new extreme.
double van_leer(double a, double b) {
  return a * b > 0 ? 2 * a * b / (a + b) : 0;
}

// Of Gains. The last two may be null.
struct Sums {
  double *heating, *exchange, *by_own, *by_other;
};

void conduct_along(const Conduction& along, Range cells, int step, const Sums& into) {
  with_widest_vectors([&] {
    const Conduction conduction = along;
    const Sums sums = into;
    const auto loop = [=]<bool has_slopes>() {
#pragma omp simd
      for (int i = cells.begin; i < cells.end; ++i) {
        const auto [heating, by_own, by_other, exchange] = conduction.into(i, i + step);
        sums.heating[i] += heating;
        sums.exchange[i] += exchange;
        if constexpr (has_slopes) {
          sums.by_own[i] += by_own;
          sums.by_other[i] = by_other;
        }
      }
    };
    sums.by_own != nullptr ? loop.template operator()<true>() : loop.template operator()<false>();
  });
}

double largest_ratio(const double* above, const double* below, Range cells) {
  double largest = 0;
#pragma omp simd reduction(max : largest)
  for (int i = cells.begin; i < cells.end; ++i) largest = std::max(largest, above[i] / below[i]);
  return largest;
}

}  // namespace

Balance::Balance(const Slab& slab, int threads)
    : cells(slab.settings(), threads),
      heating(cells.lattice.count()),
      slab_(slab),
      grid_(slab.grid()),
      threads_(threads),
      exchanges_(heating),
      row_rates_(cells.lattice.rows()) {
  const Settings& settings = slab.settings();
  for (int field = 0; field < settings.field_count(); ++field) {
    const Settings own = settings.of_field(field);
    for (int wall = 0; wall < 2 * settings.dimensions(); ++wall) surfaces_.emplace_back(own, wall);
  }
  for (int axis = 0; axis < grid_.dimensions; ++axis) {
    for (int i = 0; i < cells.lattice.count(); ++i) {
      const std::vector<BatchFormula>& formulas = cells.substance(i).conductivity;
      media_.at(axis).push_back(formulas[axis % formulas.size()].uses_space() ? -1 - i
                                                                              : cells.number_of(i));
    }
  }
  for (const Formula& formula : settings.velocity)
    velocity_.emplace_back(settings.expression(formula).term());
}

bool Balance::is_linear() const {
  return !has_flow() && std::ranges::all_of(cells.substances, &Substance::is_linear) &&
         std::ranges::all_of(surfaces_, &Surface::is_linear);
}

bool Balance::is_anchored(int field) const {
  for (int wall = 0; wall < 2 * grid_.dimensions; ++wall) {
    if (surface(field, wall).sets_temperature()) return true;
  }
  const auto reacts = [](const Substance& own) {
    return own.source && own.source->uses_temperature();
  };
  return cells.lattice.fields == 1 ? std::ranges::any_of(cells.substances, reacts)
                                   : reacts(cells.substances[field]);
}

// The two ends of a periodic axis are one face.
double Balance::place_of_face(int wall, const Cell& cell) const {
  const int axis = wall / 2;
  const int count = slab_.settings().axes[axis].cells;
  const int first = axis == grid_.last_axis() ? grid_.first_layer : 0;
  const bool wraps = grid_.wraps[axis] || first < 0 || first + grid_.cells[axis] > count;
  const int face = first + cell[axis] + wall % 2;
  return grid_.origin[axis] + grid_.spacing[axis] * (wraps ? wrap(face, count) : face);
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
    lattice.for_each([&](int i, const Cell& cell) { faces[i][axis] = place_of_face(wall, cell); });
    speeds_[wall].resize(all.size());
    velocity_[axis].evaluate(all, {faces.data(), nullptr, speeds_[wall].data(), nullptr}, time,
                             threads_);
    for (const int i : all) {
      if (!std::isfinite(speeds_[wall][i]))
        throw BadValue{"heat.velocity is not finite" + cells.describe(faces[i], i)};
    }
  }
  velocity_time_ = time;
}

Conduction Balance::conduction(int axis) const {
  return {cells.conductivity(axis).data(),
          cells.conductivity_slope(axis).data(),
          cells.temperature.data(),
          cells.temperature_slope.data(),
          media_[axis].data(),
          1 / (grid_.spacing[axis] * grid_.spacing[axis])};
}

// What the flow carries through a wall: the cell's own, unless the wall is held. Flow that leaves
// takes as much of a held wall's as conduction can make up for.
double Balance::enthalpy_at_wall(int wall, int i, const Cell& cell) const {
  const double own = cells.enthalpy[i];
  if (!surface_beside(wall, i).is_held()) return own;
  const Surface::Face& face = surface_beside(wall, i).beside(cell);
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

Gain Balance::through_wall(int wall, int i, const Cell& cell) const {
  const Surface::Face& face = surface_beside(wall, i).beside(cell);
  const double spacing = grid_.spacing[wall / 2];
  Gain gain{face.inflow / spacing, face.conductance / spacing * cells.temperature_slope[i], 0,
            std::abs(face.conductance) / spacing};
  if (!has_flow() || !surface_beside(wall, i).is_held()) return gain;
  const double rate = outward(wall, i) / spacing;
  gain.heating -= rate * (enthalpy_at_wall(wall, i, cell) - cells.enthalpy[i]);
  gain.by_own = std::max(gain.by_own - rate * cells.capacity[i], 0.0);
  gain.exchange += 2 * std::abs(rate) * cells.capacity[i];
  return gain;
}

Gain Balance::through_face(int wall, int i, const Cell& cell) const {
  const int j = cells.lattice.beyond(wall, i, cell[wall / 2]);
  if (j < 0) return through_wall(wall, i, cell);
  if (j == i) return {};
  Gain gain = conduction(wall / 2).into(i, j);
  if (has_flow()) carry(wall, i, j, cell, gain);
  return gain;
}

void Balance::add(const Gain& gain, int wall, int i, StencilMatrix* fall) {
  heating[i] += gain.heating;
  exchanges_[i] += gain.exchange;
  if (fall == nullptr) return;
  fall->diagonal[i] += gain.by_own;
  fall->coupling[wall][i] = gain.by_other;
}

void Balance::update_row(int row, StencilMatrix* fall) {
  const Lattice& lattice = cells.lattice;
  const Cell first = lattice.first_in_row(row);
  const Range all{row * lattice.cells[0], (row + 1) * lattice.cells[0]};
  for (int i = all.begin; i < all.end; ++i) {
    heating[i] = cells.source[i];
    exchanges_[i] = std::abs(cells.source_slope[i]);
  }
  for (int i = all.begin; fall != nullptr && i < all.end; ++i)
    fall->diagonal[i] = -cells.source_slope[i];
  for (int wall = 0; wall < 2 * lattice.dimensions; ++wall) {
    const int axis = wall / 2;
    // The faces that only conduct, to a cell at the usual distance.
    Range plain = axis == 0 ? Range{all.begin + 1 - wall, all.end - wall} : all;
    if (has_flow() || (axis > 0 && first[axis] == wall % 2 * (lattice.cells[axis] - 1)))
      plain = {all.end, all.end};
    const int step = wall % 2 == 0 ? -lattice.stride(axis) : lattice.stride(axis);
    const Sums sums{heating.data(), exchanges_.data(),
                    fall != nullptr ? fall->diagonal.data() : nullptr,
                    fall != nullptr ? fall->coupling[wall].data() : nullptr};
    if (plain.size() > 0) conduct_along(conduction(axis), plain, step, sums);
    for (const Range rest : {Range{all.begin, plain.begin}, Range{plain.end, all.end}}) {
      for (int i = rest.begin; i < rest.end; ++i)
        add(through_face(wall, i, {i - all.begin, first[1], first[2]}), wall, i, fall);
    }
  }
  if (fall == nullptr)
    row_rates_[row] = largest_ratio(exchanges_.data(), cells.capacity.data(), all);
}

void Balance::update(const CellValues& levels, double time, StencilMatrix* fall) {
  const Ranks& ranks = slab_.ranks();
  if (!ranks.are_several()) return update_slab(levels, time, fall);
  std::string fault;
  try {
    update_slab(levels, time, fall);
  } catch (const BadValue& failure) {
    fault = failure.message;
  }
  if (!ranks.any(!fault.empty())) return;
  const std::vector<std::string> faults = ranks.gather_texts(fault);
  throw BadValue{*std::ranges::find_if_not(faults, &std::string::empty)};
}

void Balance::update_slab(const CellValues& levels, double time, StencilMatrix* fall) {
  // An explicit substep begins where the last one has ended.
  if (fall == nullptr && time == time_ && levels == cells.level) return;
  time_.reset();
  cells.update(levels, time);
  for (Surface& each : surfaces_) each.update(cells, time);
  if (has_flow()) update_velocity(time);
  parallel_for(cells.lattice.rows(), all_threads_or_one(8 * std::ssize(levels), threads_),
               [&](int row) { update_row(row, fall); });
  if (fall == nullptr) time_ = time;
  if (fall != nullptr) fall->reaction = cells.reaction_slopes;
}

}  // namespace laplace::heat
