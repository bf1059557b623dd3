// [[heat.regions]] and [[heat.probes]].
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "sim/core/log.hpp"
#include "sim/io/scene/heat_parts.hpp"

namespace laplace::io {
namespace {

constexpr std::size_t max_probes = 200;

heat::Region read_region(const TableReader& table, const heat::Settings& settings) {
  table.allow_only({"name", "where", "conductivity", "density", "specific_heat", "diffusivity",
                    "initial", "source"});
  for (const char* key : {"conductivity", "density", "specific_heat"})
    table.forbid_both("diffusivity", key);
  const auto where = formula_of_place(table, "where", settings);
  if (!where && settings.regions_file.empty())
    table.fail("where", R"(missing: write where = "x < 0.1")");
  heat::Region region{table.text("name").value_or(""),
                      where.value_or(0.0),
                      table.number("conductivity", Sign::positive),
                      table.number("density", Sign::positive),
                      table.number("specific_heat", Sign::positive),
                      formula_of_place(table, "initial", settings),
                      formula_of_event(table, "source", settings)};
  if (const auto diffusivity = table.number("diffusivity", Sign::positive)) {
    region.conductivity = *diffusivity * settings.density * settings.specific_heat;
  }
  const double capacity = region.density.value_or(settings.density) *
                          region.specific_heat.value_or(settings.specific_heat);
  if (const double diffusivity = region.conductivity.value_or(settings.conductivity) / capacity;
      !std::isnormal(diffusivity)) {
    table.fail("conductivity", fmt::format("the region's diffusivity would be {}", diffusivity));
  }
  return region;
}

heat::Probe read_probe(const TableReader& table, const heat::Settings& settings) {
  table.allow_only({"name", "at"});
  heat::Probe probe{table.text("name").value_or("")};
  const auto is_control = [](unsigned char letter) { return letter < ' '; };
  if (probe.name.empty() || std::ranges::any_of(probe.name, is_control))
    table.fail("name", "a probe needs a name, on one line");
  if (std::ranges::count(settings.probes, probe.name, &heat::Probe::name) > 0)
    table.fail("name", "another probe has that name");
  const std::vector<double> at = table.numbers("at", Sign::any);
  if (at.size() != settings.axes.size())
    table.fail("at", fmt::format("expected {} coordinates, as in cells", settings.axes.size()));
  for (std::size_t k = 0; k < at.size(); ++k) {
    const heat::Axis& axis = settings.axes[k];
    const double rounding = 1e-9 * axis.size;
    if (at[k] < axis.origin - rounding || at[k] > axis.origin + axis.size + rounding) {
      table.fail("at", fmt::format("{} = {} is outside the body, which spans {} to {:.15g}",
                                   "xyz"[k], at[k], axis.origin, axis.origin + axis.size));
    }
    probe.at.at(k) = at[k];
  }
  return probe;
}

}  // namespace

void read_regions(const TableReader& heat, heat::Settings& settings) {
  settings.regions_file = heat.text("regions_file").value_or("");
  for (const TableReader& table : heat.tables("regions", heat::max_regions)) {
    settings.regions.push_back(read_region(table, settings));
    if (heat.has("diffusivity") && table.has("conductivity")) {
      warn(
          fmt::format("heat.regions.{} has a conductivity, and the rest only a diffusivity, which "
                      "then counts as a conductivity of {}",
                      settings.regions.size() - 1, settings.conductivity));
    }
  }
  if (heat.has("regions_file") && (settings.regions_file.empty() || settings.regions.empty())) {
    heat.fail("regions_file",
              "it needs a snapshot's name, and the [[heat.regions]] that it numbers");
  }
}

void read_probes(const TableReader& heat, heat::Settings& settings) {
  for (const TableReader& table : heat.tables("probes", max_probes))
    settings.probes.push_back(read_probe(table, settings));
}

toml::array regions_to_array(const heat::Settings& settings) {
  toml::array all;
  for (const heat::Region& region : settings.regions) {
    toml::table table;
    if (!region.name.empty()) table.insert("name", region.name);
    if (settings.regions_file.empty()) insert_formula(table, "where", region.where);
    if (region.conductivity) table.insert("conductivity", *region.conductivity);
    if (region.density) table.insert("density", *region.density);
    if (region.specific_heat) table.insert("specific_heat", *region.specific_heat);
    if (region.initial) insert_formula(table, "initial", *region.initial);
    if (region.source) insert_formula(table, "source", *region.source);
    all.push_back(table);
  }
  return all;
}

toml::array probes_to_array(const heat::Settings& settings) {
  toml::array all;
  for (const heat::Probe& probe : settings.probes) {
    toml::array at;
    for (std::size_t k = 0; k < settings.axes.size(); ++k) at.push_back(probe.at.at(k));
    all.push_back(toml::table{{"name", probe.name}, {"at", at}});
  }
  return all;
}

}  // namespace laplace::io
