#include <cmath>

#include <fmt/format.h>

#include "sim/core/text.hpp"
#include "sim/io/scene/tables.hpp"

namespace laplace::io {
namespace {

using heat::Wall;
using heat::WallKind;

bool awaits_cells(const TableReader& table) {
  return !table.has("cells") && table.has("initial_file");
}

std::vector<heat::Axis> read_axes(const TableReader& table) {
  std::vector<std::int64_t> cells = table.integers("cells", 1, heat::max_cells_per_axis);
  if (awaits_cells(table)) cells = {1, 1};
  if (cells.size() != 2) {
    table.fail("cells", "a grid needs two counts: cells = [512, 512], or --cells 512x512");
  }
  const auto for_each_axis = [&](std::string_view key, Sign sign, double fallback) {
    if (!table.has(key)) return std::vector<double>(cells.size(), fallback);
    std::vector<double> values = table.numbers(key, sign);
    if (values.size() != cells.size()) {
      table.fail(key, fmt::format("expected {} numbers, as in cells", cells.size()));
    }
    return values;
  };
  const std::vector<double> size = for_each_axis("size", Sign::positive, 1);
  const std::vector<double> origin = for_each_axis("origin", Sign::any, 0);
  std::vector<heat::Axis> axes(cells.size());
  for (std::size_t k = 0; k < axes.size(); ++k) {
    axes[k] = {static_cast<int>(cells[k]), size[k], origin[k]};
  }
  return axes;
}

void read_material(const TableReader& table, heat::Settings& settings) {
  for (const char* key : {"conductivity", "density", "specific_heat"}) {
    table.forbid_both("diffusivity", key);
  }
  const char* conduction = table.has("diffusivity") ? "diffusivity" : "conductivity";
  settings.conductivity = table.number(conduction, Sign::positive).value_or(1);
  settings.density = table.number("density", Sign::positive).value_or(1);
  settings.specific_heat = table.number("specific_heat", Sign::positive).value_or(1);
  if (!std::isnormal(settings.diffusivity())) {
    table.fail(conduction, fmt::format("it makes the diffusivity {}", settings.diffusivity()));
  }
}

void read_initial(const TableReader& table, heat::Settings& settings) {
  table.forbid_both("initial_file", "initial");
  settings.initial = table.formula("initial", settings.parameters).value_or(0.0);
  if (const auto file = table.text("initial_file")) {
    if (file->empty()) table.fail("initial_file", "it is empty");
    settings.initial_file = *file;
    settings.awaits_cells = awaits_cells(table);
  }
  if (!table.has("initial_range")) return;
  if (!table.has("initial_file")) table.fail("initial_range", "it needs a PNG as initial_file");
  const std::vector<double> range = table.numbers("initial_range", Sign::any);
  if (range.size() != 2) {
    table.fail("initial_range", "expected the temperatures of black and white, as in [20, 100]");
  }
  settings.initial_range = {range[0], range[1]};
}

Wall read_wall(const TableReader& walls, std::string_view name, const Parameters& parameters) {
  constexpr std::string_view forms = R"(write { temperature = 20 }, { flux = 0 } or "periodic")";
  if (walls.is_text(name, "periodic")) return {WallKind::periodic};
  if (!walls.find(name)->is_table()) walls.fail(name, forms);
  const TableReader wall = walls.table(name);
  wall.allow_only({"temperature", "flux"});
  wall.forbid_both("temperature", "flux");
  if (auto value = wall.formula("temperature", parameters)) return {WallKind::temperature, *value};
  if (auto value = wall.formula("flux", parameters)) return {WallKind::flux, *value};
  walls.fail(name, forms);
}

void read_walls(const TableReader& walls, heat::Settings& settings) {
  std::vector<std::string> known(heat::wall_names.begin(), heat::wall_names.end());
  known.emplace_back("all");
  walls.allow_only(known);
  if (walls.has("all")) settings.walls.fill(read_wall(walls, "all", settings.parameters));
  for (std::size_t k = 0; k < settings.walls.size(); ++k) {
    if (walls.has(known[k])) settings.walls.at(k) = read_wall(walls, known[k], settings.parameters);
  }
  for (std::size_t k = 0; k < settings.walls.size(); ++k) {
    const std::size_t opposite = k ^ 1U;
    if (settings.walls.at(k).kind == WallKind::periodic &&
        settings.walls.at(opposite).kind != WallKind::periodic) {
      walls.fail(known[k], fmt::format("it is periodic, so {} must be too", known[opposite]));
    }
  }
}

void insert_formula(toml::table& table, std::string_view key, const Formula& formula) {
  std::visit([&](const auto& value) { table.insert(key, value); }, formula);
}

void insert_initial(toml::table& table, const heat::Settings& settings) {
  if (settings.initial_file.empty()) {
    insert_formula(table, "initial", settings.initial);
    return;
  }
  // Only the name, so that the same run from another folder gives the same bytes.
  table.insert("initial_file", settings.initial_file.filename().string());
  if (const auto& range = settings.initial_range) {
    table.insert("initial_range", toml::array{range->front(), range->back()});
  }
  if (settings.awaits_cells) table.erase("cells");
}

toml::table walls_to_table(const heat::Settings& settings) {
  toml::table walls;
  for (std::size_t k = 0; k < settings.walls.size(); ++k) {
    const Wall& wall = settings.walls.at(k);
    if (wall.kind == WallKind::periodic) {
      walls.insert(heat::wall_names.at(k), "periodic");
      continue;
    }
    toml::table condition;
    condition.is_inline(true);
    insert_formula(condition, wall.kind == WallKind::flux ? "flux" : "temperature", wall.value);
    walls.insert(heat::wall_names.at(k), condition);
  }
  return walls;
}

}  // namespace

heat::Settings read_heat_table(const TableReader& table, const Parameters& parameters) {
  table.allow_only({"cells", "size", "origin", "conductivity", "density", "specific_heat",
                    "diffusivity", "initial", "initial_file", "initial_range", "method",
                    "wall_position", "walls"});
  heat::Settings settings{.axes = read_axes(table), .parameters = parameters};
  read_material(table, settings);
  read_initial(table, settings);
  if (const auto method = table.text("method"); method && *method != "explicit") {
    table.fail("method", unknown_name_message("method", *method, {"explicit"}));
  }
  const std::string position = table.text("wall_position").value_or("face");
  if (position != "face" && position != "ghost") {
    table.fail("wall_position", unknown_name_message("position", position, {"face", "ghost"}));
  }
  if (position == "ghost") settings.wall_position = heat::WallPosition::ghost;
  read_walls(table.table("walls"), settings);
  return settings;
}

toml::table to_table(const heat::Settings& settings) {
  toml::array cells;
  toml::array size;
  toml::array origin;
  for (const heat::Axis& axis : settings.axes) {
    cells.push_back(axis.cells);
    size.push_back(axis.size);
    origin.push_back(axis.origin);
  }
  toml::table table{
      {"cells", cells},
      {"size", size},
      {"origin", origin},
      {"conductivity", settings.conductivity},
      {"density", settings.density},
      {"specific_heat", settings.specific_heat},
      {"method", "explicit"},
      {"wall_position", settings.wall_position == heat::WallPosition::face ? "face" : "ghost"},
      {"walls", walls_to_table(settings)}};
  insert_initial(table, settings);
  return table;
}

}  // namespace laplace::io
