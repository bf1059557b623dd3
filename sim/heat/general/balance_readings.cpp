// What a Balance tells of its last update.
#include "sim/heat/general/balance.hpp"
#include "sim/heat/general/reading_loops.hpp"

namespace laplace::heat {

double Balance::safe_rate() const {
  double rate = 0;
  for (int field = 0; field < cells.lattice.fields; ++field) {
    rate = std::max(rate, cells.backend
                              .sum(slab_.own_cells(field),
                                   DivideValues{exchanges_.data(), cells.capacity.data()})
                              .value);
  }
  if (slab_.ranks().are_several()) rate = slab_.ranks().max(rate);
  return cells.lattice.fields == 1 ? rate
                                   : rate + cross_slopes().coupling_rate(cells.lattice.fields);
}

JacobianBounds Balance::cross_slopes() const {
  JacobianBounds slopes;
  for (int field = 0; field < std::ssize(cells.reaction_slopes); ++field) {
    for (int by = 0; by < cells.lattice.fields; ++by)
      slopes.at(field, by) = own_bounds(cells.reaction_slopes[field], by);
  }
  return slab_.total(slopes);
}

Bounds Balance::own_bounds(const CellValues& values, int field) const {
  const Extent own = extent_of(values, slab_.own_cells(field));
  return Bounds{} + Bounds{own.low, own.high};
}

double Balance::noise_in(int field, double inertia) const {
  if (cells.lattice.fields == 1) return 0;
  const Push found = slab_.total(cells.backend.sum(
      heating.all(), FindPush{cells.reaction_slopes[field].data(), cells.level.data()}));
  const double pushed = found.push.value;
  const double largest = found.level.value;
  return 1e-14 * (pushed < inertia * largest ? pushed / inertia : largest);
}

bool Balance::may_pass_a_pole(const CellValues& before, const CellValues& after) const {
  if (std::ranges::none_of(cells.substances, &Substance::may_have_pole)) return false;
  for (int field = 0; field < cells.lattice.fields; ++field) {
    const Bounds start = slab_.total(own_bounds(before, field));
    if (dives_below_zero(start, slab_.total(own_bounds(after, field)))) return true;
  }
  return false;
}

// Enthalpies count from T = 0.
Powers Balance::powers(int field) const {
  Powers powers;
  const auto add_up = [&](Range range, const auto& term) {
    const Flow sum = slab_.total(cells.backend.sum(range, term));
    powers.gross += sum.gross;
    return sum.net.value();
  };
  powers.source = add_up(slab_.own_cells(field), ScaleValue{cells.source.data(), volume()});
  const OwnPart own = slab_.own_part();
  for (int wall = 0; wall < 2 * grid_.dimensions; ++wall)
    powers.walls.at(wall) = add_up(own.faces(wall), FindWallPower{view(), own, field, wall});
  powers.voids = read_voids(field);
  for (const VoidReading& each : powers.voids) powers.gross += each.gross;
  return powers;
}

std::vector<VoidReading> Balance::read_voids(int field) const {
  const Settings& settings = slab_.settings();
  std::vector<VoidReading> readings;
  for (int region = 1; region <= std::ssize(settings.regions); ++region) {
    if (!settings.is_void(region)) continue;
    const std::vector<SurfacePatch>& patches = settings.cut_cells->patches;
    const SurfaceSum sum =
        cells.backend.sum({0, static_cast<int>(patches.size())}, ReadPatch{view(), field, region});
    VoidReading& own =
        readings.emplace_back(VoidReading{region, sum.flow.net.value(), sum.flow.gross});
    if (sum.coldest.patch < 0) continue;
    const auto locate = [&](const SurfaceSum::Point& point) {
      const SurfacePatch& patch = patches[point.patch];
      VoidReading::Point found{point.temperature, patch.place};
      for (int wall = 0; wall < most_walls; ++wall) {
        if (((point.edges >> wall) & 1) == 1)
          found.place.at(wall / 2) +=
              (wall % 2 == 0 ? -1 : 1) * double{patch.widths.at(wall / 2)} / 2;
      }
      return found;
    };
    own.extremes = {locate(sum.coldest), locate(sum.hottest)};
  }
  return readings;
}

std::vector<double> Balance::read_probes(int field) const {
  std::vector<double> readings;
  for (const std::vector<ProbeTerm>& terms : slab_.settings().cut_cells->probes) {
    double& sum = readings.emplace_back();
    for (const auto& [cell, weight, lengths] : terms) {
      const int i = cells.lattice.part(field).begin + cell;
      sum += weight * cells.backend.sum({i, i + 1}, ExtendTemperature{view(), lengths});
    }
  }
  return readings;
}

double Balance::stored_heat() const {
  return slab_.total(cells.backend.sum(slab_.own_cells(), FindHeat{cells.view()})).value() *
         volume();
}

CellValues Balance::conducted_flux(int axis) const {
  CellValues flux = cells.zeros();
  cells.backend.for_each_cell(flux.size(), grid_.cells, FindFlux{view(), axis, flux.data()});
  return flux;
}

}  // namespace laplace::heat
