#include <fmt/format.h>

#include "sim/io/scene/heat_parts.hpp"

namespace laplace::io {
namespace {

using heat::Wall;
using heat::WallKind;

Wall read_wall(const TableReader& walls, std::string_view name, const heat::Settings& settings) {
  constexpr std::string_view forms =
      R"(write { temperature = 20 }, { flux = 0 }, { convection = 10, ambient = 20 } or "periodic")";
  if (walls.is_text(name, "periodic")) return {WallKind::periodic};
  if (!walls.find(name)->is_table()) walls.fail(name, forms);
  const TableReader wall = walls.table(name);
  wall.allow_only({"temperature", "flux", "convection", "ambient"});
  wall.forbid_both("temperature", "flux");
  for (const char* key : {"temperature", "flux"}) {
    wall.forbid_both(key, "convection");
    wall.forbid_both(key, "ambient");
  }
  if (auto value = formula_of_event(wall, "temperature", settings))
    return {WallKind::temperature, *value};
  if (auto value = formula_of_event(wall, "flux", settings)) return {WallKind::flux, *value};
  const auto coefficient = formula_of_event(wall, "convection", settings);
  const auto ambient = formula_of_event(wall, "ambient", settings);
  if (!coefficient || !ambient) walls.fail(name, forms);
  if (std::holds_alternative<double>(*coefficient)) wall.number("convection", Sign::not_negative);
  return {WallKind::convection, *ambient, *coefficient};
}

}  // namespace

void read_walls(const TableReader& heat, heat::Settings& settings) {
  const TableReader walls = heat.table("walls");
  std::vector<std::string> known(heat::wall_names.begin(), heat::wall_names.end());
  known.emplace_back("all");
  walls.allow_only(known);
  const std::size_t count = 2 * settings.axes.size();
  for (std::size_t k = 0; k < settings.walls.size(); ++k) {
    if (k >= count && walls.has(known[k]))
      walls.fail(known[k], fmt::format("a {}D grid has no such wall", settings.dimensions()));
    if (k < count && walls.has("all")) settings.walls.at(k) = read_wall(walls, "all", settings);
    if (walls.has(known[k])) settings.walls.at(k) = read_wall(walls, known[k], settings);
  }
  for (std::size_t k = 0; k < count; ++k) {
    const std::size_t opposite = k ^ 1U;
    if (settings.walls.at(k).kind == WallKind::periodic &&
        settings.walls.at(opposite).kind != WallKind::periodic) {
      walls.fail(known[k], fmt::format("it is periodic, so {} must be too", known[opposite]));
    }
  }
}

toml::table walls_to_table(const heat::Settings& settings) {
  toml::table walls;
  for (std::size_t k = 0; k < 2 * settings.axes.size(); ++k) {
    const Wall& wall = settings.walls.at(k);
    if (wall.kind == WallKind::periodic) {
      walls.insert(heat::wall_names.at(k), "periodic");
      continue;
    }
    toml::table condition;
    condition.is_inline(true);
    if (wall.kind == WallKind::convection) {
      insert_formula(condition, "convection", wall.coefficient);
      insert_formula(condition, "ambient", wall.value);
    } else {
      insert_formula(condition, wall.kind == WallKind::flux ? "flux" : "temperature", wall.value);
    }
    walls.insert(heat::wall_names.at(k), condition);
  }
  return walls;
}

}  // namespace laplace::io
