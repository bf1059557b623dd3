#include "sim/run/region_readings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace laplace {
namespace {

void add_nested(Diagnostics& readings, std::vector<std::string> place, double value) {
  readings.push_back({.name = fmt::format("{}", fmt::join(place, ".")),
                      .value = value,
                      .is_column = false,
                      .may_be_missing = true,
                      .place = std::move(place)});
}

}  // namespace

void add_void_readings(Diagnostics& readings, const heat::Settings& settings,
                       const std::vector<heat::VoidReading>& voids) {
  std::map<std::string, heat::VoidReading> by_name;
  for (const heat::VoidReading& own : voids) {
    const auto [entry, is_new] = by_name.emplace(
        settings.reading_name(settings.region_name(own.region), settings.own_field.value_or(0)),
        own);
    if (is_new) continue;
    entry->second.power += own.power;
    for (const int end : {0, 1}) {
      auto& best = entry->second.extremes.at(end);
      const double rise = own.extremes.at(end).temperature - best.temperature;
      if (std::isnan(best.temperature) || (end == 0 ? rise < 0 : rise > 0))
        best = own.extremes.at(end);
    }
  }
  for (const auto& [name, own] : by_name) {
    readings.push_back(
        {.name = std::string(heat_flow_prefix) + name, .value = own.power, .may_be_missing = true});
    for (const int end : {0, 1}) {
      const std::string which = end == 0 ? "min" : "max";
      const auto& [temperature, place] = own.extremes.at(end);
      readings.push_back({.name = fmt::format("surface_{}_{}", which, name),
                          .value = temperature,
                          .may_be_missing = true,
                          .place = {"surfaces", name, which}});
      for (int axis = 0; axis < settings.dimensions(); ++axis)
        add_nested(readings, {"surfaces", name, which + "_at", {"xyz"[axis]}}, place.at(axis));
    }
  }
}

void add_region_readings(Diagnostics& readings, const heat::Settings& settings,
                         const std::vector<heat::RegionReading>& regions) {
  for (const auto& [name, mean, min, max, stored_heat] : regions) {
    for (const auto& [key, value] : {std::pair{"mean", mean},
                                     {"min", min},
                                     {"max", max},
                                     {settings.own_field ? "total" : "stored_heat", stored_heat}})
      add_nested(readings,
                 {"regions", name, settings.reading_name(key, settings.own_field.value_or(0))},
                 value);
  }
}

}  // namespace laplace
