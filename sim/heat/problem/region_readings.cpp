#include "sim/heat/problem/region_readings.hpp"

#include "sim/core/wide_sum.hpp"
#include "sim/heat/general/substance.hpp"
#include "sim/heat/problem/regions.hpp"
#include "sim/heat/problem/slabs.hpp"
#include "sim/heat/shape/cut_cells.hpp"

namespace laplace::heat {
namespace {

bool is_named_solid(const Region& region) {
  return !region.name.empty() && !region.is_void;
}

// Over volumes in mean cells.
struct RegionSums {
  WideSum volume, temperature, heat;
  double min = HUGE_VAL, max = -HUGE_VAL;

  RegionSums operator+(const RegionSums& other) const {
    return {volume + other.volume, temperature + other.temperature, heat + other.heat,
            std::min(min, other.min), std::max(max, other.max)};
  }
};

// In J/m³, counted from T = 0.
double heat_in(const Substance& substance, const Coordinates& place, double temperature,
               double liquid) {
  double sum = 0;
  for (const auto& [of_place, panels] : substance.parts) {
    const Integral integral{panels.data(), static_cast<int>(panels.size())};
    sum += (of_place ? of_place->at(place, 0, 0).value : 1) *
           (integral.at(substance.phase.level(temperature, liquid)).value -
            integral.at(substance.phase.level(0)).value);
  }
  return sum;
}

// By the region's number.
std::vector<std::optional<Substance>> named_substances(const Settings& settings) {
  std::vector<std::optional<Substance>> substances(settings.regions.size() + 1);
  for (int number = 1; number < std::ssize(substances); ++number) {
    if (is_named_solid(settings.regions[number - 1])) substances[number].emplace(settings, number);
  }
  return substances;
}

}  // namespace

bool has_named_solids(const Settings& settings) {
  return std::ranges::any_of(settings.regions, is_named_solid);
}

std::vector<RegionReading> read_regions(const Settings& settings, const Field& field,
                                        const Ranks& ranks) {
  const Grid grid = own_slab(settings, ranks.share()).grid();
  const std::vector<std::optional<Substance>> substances = named_substances(settings);
  const std::int64_t first = settings.own_field.value_or(0) * grid.count();
  std::vector<RegionSums> sums(substances.size());
  const auto add = [&](int number, std::int64_t i, double volume) {
    if (!substances[number]) return;
    const Cell cell =
        grid.cell_in_row(static_cast<int>(i % grid.cells[0]), static_cast<int>(i / grid.cells[0]));
    const double temperature =
        std::visit([&](const auto& values) -> double { return values[first + i]; }, field.values);
    const double heat = heat_in(
        *substances[number],
        settings.cut_cells ? settings.cut_cells->place(i, grid.centre(cell)) : grid.centre(cell),
        temperature, field.liquid.empty() ? 0 : field.liquid[i]);
    sums[number] =
        sums[number] +
        RegionSums{{volume}, {volume * temperature}, {volume * heat}, temperature, temperature};
  };
  if (settings.cut_cells) {
    for (int number = 1; number < std::ssize(sums); ++number) {
      if (!substances[number]) continue;
      const RegionPart part = settings.cut_cells->part(number);
      for (std::size_t k = 0; k < part.cells.size(); ++k)
        add(number, part.cells[k], part.volumes[k]);
    }
  } else {
    const std::vector<std::uint8_t> numbers =
        region_numbers(settings, own_layers(settings, ranks.share()));
    for (std::int64_t i = 0; i < std::ssize(numbers); ++i) add(numbers[i], i, 1);
  }

  std::map<std::string, RegionSums> by_name;
  for (int number = 1; number < std::ssize(sums); ++number) {
    if (!substances[number]) continue;
    RegionSums& all = by_name[settings.region_name(number)];
    for (const RegionSums& part : ranks.gather(sums[number])) all = all + part;
  }
  std::vector<RegionReading> readings;
  readings.reserve(by_name.size());
  for (const auto& [name, all] : by_name) {
    const double volume = all.volume.value();
    readings.push_back({name, all.temperature.value() / volume, volume > 0 ? all.min : NAN,
                        volume > 0 ? all.max : NAN, all.heat.value() * grid.volume()});
  }
  return readings;
}

}  // namespace laplace::heat
