#include <algorithm>
#include <cmath>

#include "sim/core/messages.hpp"
#include "sim/scene/tables.hpp"

namespace laplace::io {
namespace {

bool awaits_cells(const TableReader& table) {
  return !table.has("cells") && !table.has("edges") &&
         (table.has("initial_file") || table.has("regions_file"));
}

std::vector<heat::Axis> read_axes(const TableReader& table,
                                  const std::array<std::vector<double>, 3>& edges) {
  std::vector<std::int64_t> cells = table.integers("cells", 1, heat::max_cells_per_axis);
  // The file gives the counts, and `size` says how many axes they are for, if not two.
  if (awaits_cells(table))
    cells.assign(table.has("size") ? table.numbers("size", Sign::any).size() : 2, 1);
  for (std::size_t k = 0; !table.has("cells") && k < 3 && !edges.at(k).empty(); ++k)
    cells.push_back(std::ssize(edges.at(k)) - 1);
  if (cells.empty() || cells.size() > 3) {
    table.fail("cells", "a grid needs one to three counts: cells = [512, 512], or --cells 512x512");
  }
  if (cells.size() == 3 && cells[1] * cells[2] > heat::max_cells_per_axis) {
    table.fail("cells", fmt::format("ny times nz is past the limit of {}",
                                    format_count(heat::max_cells_per_axis)));
  }
  const auto for_each_axis = [&](std::string_view key, Sign sign, double fallback) {
    if (!table.has(key)) return std::vector<double>(cells.size(), fallback);
    std::vector<double> values = table.numbers(key, sign);
    if (values.size() != cells.size()) {
      table.fail(key, fmt::format("expected as many numbers as cells has: {}", cells.size()));
    }
    return values;
  };
  const std::vector<double> size = for_each_axis("size", Sign::positive, 1);
  const std::vector<double> origin = for_each_axis("origin", Sign::any, 0);
  std::vector<heat::Axis> axes(cells.size());
  for (std::size_t k = 0; k < axes.size(); ++k) {
    axes[k] = {static_cast<int>(cells[k]), size[k], origin[k]};
  }
  for (std::size_t k = 0; k < 3; ++k) {
    const std::vector<double>& given = edges.at(k);
    if (given.empty()) continue;
    if (k >= axes.size())
      table.fail("edges",
                 fmt::format("a {}D grid has no {}: give `cells`, or the edges of every axis",
                             axes.size(), "xyz"[k]));
    const double length = given.back() - given.front();
    const auto differs = [&](const char* key, double own, double other) {
      return table.has(key) && std::abs(own - other) > 1e-9 * length;
    };
    if (differs("size", size[k], length) || differs("origin", origin[k], given.front()))
      table.fail("edges",
                 fmt::format("along {} they span {} to {}, and `origin` and `size` say otherwise",
                             "xyz"[k], given.front(), given.back()));
    axes[k] = {axes[k].cells, length, given.front()};
  }
  return axes;
}

// These three are read together, before the rest.
template <class Value>
Key axes_key(const std::string& name, const heat::Settings& settings, Value heat::Axis::* part,
             std::string help) {
  return custom_key(
      name, "a number for each axis", std::move(help), [](const TableReader& /*table*/) {},
      [name, &settings, part](toml::table& table) {
        toml::array values;
        for (const heat::Axis& axis : settings.axes) values.push_back(axis.*part);
        table.insert(name, values);
      });
}

Key initial_range_key(heat::Settings& settings) {
  return custom_key(
      "initial_range", "two numbers", "The temperatures of black and white in a picture.",
      [&settings](const TableReader& table) {
        if (!table.has("initial_file"))
          table.fail("initial_range", "it needs a PNG or TIFF as initial_file");
        const std::vector<double> range = table.numbers("initial_range", Sign::any);
        if (range.size() != 2)
          table.fail("initial_range",
                     "expected the temperatures of black and white, as in [20, 100]");
        settings.initial_range = {range[0], range[1]};
      },
      [&settings](toml::table& table) {
        if (const auto& range = settings.initial_range)
          table.insert("initial_range", toml::array{range->front(), range->back()});
      });
}

Key outputs_key(heat::Settings& settings) {
  return custom_key(
      "outputs", "names", "More for snapshots to hold: flux, peak or liquid.",
      [&settings](const TableReader& table) {
        const std::vector<std::string> known{"flux", "peak", "liquid"};
        for (const toml::node* node : table.elements("outputs")) {
          const std::string name = node->value_or(to_toml(*node));
          if (std::ranges::count(known, name) == 0)
            table.fail("outputs", unknown_name_message("output", name, known));
          if (name == "liquid" && !settings.melts())
            table.fail("outputs", "nothing here has a `melting`, so nothing is liquid");
          if (name == "peak" && settings.method == heat::Method::steady)
            table.fail("outputs", "a steady state has no history, and so no peak");
          settings.stores_flux = settings.stores_flux || name == "flux";
          settings.stores_peak = settings.stores_peak || name == "peak";
        }
      },
      [&settings](toml::table& table) {
        toml::array names;
        if (settings.stores_flux) names.push_back("flux");
        if (settings.stores_peak) names.push_back("peak");
        if (!names.empty()) table.insert("outputs", names);
      });
}

// A real material given by its diffusivity would be wrong by a factor of some millions.
void warn_of_mixed_units(const heat::Settings& settings) {
  const bool convects =
      std::ranges::count(settings.walls, heat::WallKind::convection, &heat::Wall::kind) > 0;
  if (settings.conductivity == 1 || !convects) return;
  warn(
      "heat.diffusivity stands for the conductivity, with ρc = 1, so convection is not in W/m²K. "
      "For a real material give conductivity, density and specific_heat");
}

}  // namespace

Formula read_formula(const TableReader& table, std::string_view key, const toml::node& node,
                     const heat::Settings& settings, Inputs inputs) {
  Variables variables{
      settings.dimensions(), inputs >= Inputs::time, inputs >= Inputs::temperature,
      inputs >= Inputs::liquid && (table.has("melting") || settings.formulas.melting)};
  if (inputs >= Inputs::tables) {
    variables.seed = settings.seed;
    variables.tables = &settings.tables;
  }
  if (!settings.fields.empty()) {
    variables.has_temperature = false;
    if (inputs == Inputs::fields) variables.fields = settings.field_names();
    if (inputs == Inputs::temperature && settings.own_field)
      variables.fields = {settings.fields[*settings.own_field].name};
  }
  Formula formula = table.formula(key, node, settings.parameters, variables);
  if (settings.method == heat::Method::steady && settings.expression(formula).term().uses_time())
    table.fail(key, "it varies with t, so there is no steady state: use method = \"implicit\"");
  return formula;
}

Keys heat_keys(heat::Settings& settings) {
  const bool has_file = !settings.initial_file.empty();
  const bool solves = settings.method != heat::Method::forward_euler;
  Keys keys{axes_key("cells", settings, &heat::Axis::cells, "How many cells the grid has.")
                .written_if(!settings.awaits_cells),
            axes_key("size", settings, &heat::Axis::size, "The body's lengths."),
            axes_key("origin", settings, &heat::Axis::origin, "The body's low corner."),
            number_key("diffusivity", settings.conductivity, Sign::positive,
                       "Stands for the conductivity, with ρc = 1.")
                .excluding({"conductivity", "density", "specific_heat"})
                .replacing({"conductivity", "density", "specific_heat"})
                .written_if(false),
            formula_key("initial", settings.initial, settings, Inputs::tables,
                        "The temperature at the start.")
                .replacing({"initial_file", "initial_range"})
                .written_if(!has_file && settings.fields.empty()),
            path_key("initial_file", settings.initial_file, "The same, from a file.")
                .excluding({"initial"})
                .replacing({"initial"}),
            initial_range_key(settings).written_if(has_file),
            choice_key("method", settings.method, "method", {"explicit", "implicit", "steady"},
                       "How time is stepped."),
            choice_key("wall_position", settings.wall_position, "position", {"face", "ghost"},
                       "Where a wall's temperature holds."),
            choice_key("temperature_unit", settings.temperature_unit, "unit",
                       {"unknown", "celsius", "kelvin"}, "Radiation needs it.")
                .written_if(settings.temperature_unit != heat::TemperatureUnit::unknown),
            integer_key("seed", settings.seed, 0, 1'000'000'000, "Of rand().")
                .written_if(settings.seed != 1),
            integer_key("order", settings.order, 1, 2,
                        "Of explicit steps: forward Euler, or Heun's method."),
            velocity_key(settings),
            walls_key(settings),
            coupled_fields_key(settings).written_if(!settings.fields.empty()),
            formula_key("source", settings.source, settings, Inputs::liquid, "In W/m³.")
                .written_if(settings.source != Formula(0.0)),
            regions_key(settings).written_if(!settings.regions.empty()),
            path_key("regions_file", settings.regions_file,
                     "A grid of the regions' labels, or a snapshot whose /Heat/Region takes the "
                     "place of every where.")
                .then([&settings](const TableReader& table) {
                  if (settings.regions.empty())
                    table.fail("regions_file",
                               "it needs a file's name, and the [[heat.regions]] that it numbers");
                }),
            probes_key(settings).written_if(!settings.probes.empty()),
            outputs_key(settings),
            number_key("tolerance", settings.tolerance, Sign::positive, "Of a solve.")
                .then([&settings](const TableReader& table) {
                  if (settings.tolerance >= 1) table.fail("tolerance", "it must be below 1");
                })
                .written_if(solves),
            integer_key("max_iterations", settings.max_iterations, 1, 1'000'000, "Of a solve.")
                .written_if(solves)};
  Keys material =
      material_keys(std::array{&settings.conductivity, &settings.density, &settings.specific_heat},
                    settings.formulas, settings);
  for (Key& key : material) key = std::move(key).written_if(settings.fields.empty());
  keys.insert(keys.begin() + 3, material.begin(), material.end());
  std::ranges::move(grid_shape_keys(settings), std::back_inserter(keys));
  return keys;
}

heat::Settings read_heat_table(const TableReader& table, const Parameters& parameters,
                               Tables tables) {
  heat::Settings settings{
      .awaits_cells = awaits_cells(table), .parameters = parameters, .tables = std::move(tables)};
  const Keys keys = heat_keys(settings);
  table.allow_only(names_in(keys));
  settings.given_edges = read_edges(table);
  settings.axes = read_axes(table, settings.given_edges);
  read_field_names(table, settings);
  read_keys(table, keys);
  check_periodic_walls(table, settings);
  finish_shapes(table, settings);
  check_regions_of_fields(table, settings);
  check_melting(table, settings.formulas, settings);
  if (!std::isnormal(settings.diffusivity())) {
    table.fail(table.has("diffusivity") ? "diffusivity" : "conductivity",
               fmt::format("it makes the diffusivity {}", settings.diffusivity()));
  }
  if (table.has("diffusivity")) warn_of_mixed_units(settings);
  return settings;
}

}  // namespace laplace::io
