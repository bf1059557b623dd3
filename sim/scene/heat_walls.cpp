// [heat.walls].
#include "sim/scene/tables.hpp"

namespace laplace::io {
namespace {

using heat::Wall;
using heat::WallKind;

Keys wall_keys(Wall& wall, const heat::Settings& settings) {
  const auto key = [&](const char* name, auto& setting, Inputs inputs, const char* help) {
    return formula_key(name, setting, settings, inputs, help);
  };
  const bool convects = wall.kind == WallKind::convection;
  const bool only_radiates = wall.emissivity && wall.coefficient == Formula(0.0);
  const std::vector<std::string> exchanges{"flux", "convection", "ambient", "emissivity",
                                           "surroundings"};
  const char* flux_help = "In W/m² into the body.";
  return {
      key("temperature", wall.value, Inputs::time, "The wall is held at it.")
          .excluding(exchanges)
          .replacing(exchanges)
          .written_if(wall.kind == WallKind::temperature),
      (convects ? key("flux", wall.flux, Inputs::temperature, flux_help)
                : key("flux", wall.value, Inputs::temperature, flux_help))
          .replacing({"temperature", "convection"})
          .written_if(wall.kind != WallKind::temperature),
      key("convection", wall.coefficient, Inputs::temperature, "The coefficient h, in W/m²K.")
          .replacing({"temperature", "flux"})
          .written_if(convects && !only_radiates),
      key("ambient", wall.value, Inputs::time, "The temperature that it convects and radiates to.")
          .written_if(convects && !(only_radiates && wall.surroundings)),
      key("emissivity", wall.emissivity, Inputs::temperature, "From 0 to 1.")
          .replacing({"temperature"}),
      key("surroundings", wall.surroundings, Inputs::time,
          "What it radiates to, if not the ambient.")};
}

Wall read_wall(const TableReader& walls, std::string_view name, const heat::Settings& settings) {
  constexpr std::string_view forms =
      R"(write { temperature = 20 }, { flux = 0 }, { convection = 10, ambient = 20 }, { emissivity = 0.9, ambient = 20 } or "periodic")";
  if (walls.is_text(name, "periodic")) return {WallKind::periodic};
  if (!walls.find(name)->is_table()) walls.fail(name, forms);
  const TableReader table = walls.table(name);
  const bool radiates = table.has("emissivity");
  Wall wall;
  if (table.has("temperature")) wall.kind = WallKind::temperature;
  if (table.has("convection") || radiates) wall.kind = WallKind::convection;
  read_keys(table, wall_keys(wall, settings));
  const bool needs_ambient = table.has("convection") || (radiates && !wall.surroundings);
  if (table.keys().empty() || (wall.surroundings && !radiates) ||
      (table.has("ambient") ? wall.kind != WallKind::convection : needs_ambient))
    walls.fail(name, forms);
  if (std::holds_alternative<double>(wall.coefficient))
    table.number("convection", Sign::not_negative);
  if (!radiates) return wall;
  if (const auto* share = std::get_if<double>(&*wall.emissivity);
      share != nullptr && (*share < 0 || *share > 1))
    table.fail("emissivity", "it must be from 0 to 1");
  if (settings.temperature_unit == heat::TemperatureUnit::unknown)
    table.fail("emissivity", R"(radiation needs heat.temperature_unit = "celsius" or "kelvin")");
  return wall;
}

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

toml::table write_walls(const heat::Settings& settings) {
  toml::table walls;
  for (std::size_t k = 0; k < 2 * settings.axes.size(); ++k) {
    Wall wall = settings.walls.at(k);
    if (wall.kind == WallKind::periodic) {
      walls.insert(heat::wall_names.at(k), "periodic");
      continue;
    }
    toml::table condition = write_keys(wall_keys(wall, settings));
    condition.is_inline(true);
    walls.insert(heat::wall_names.at(k), condition);
  }
  return walls;
}

}  // namespace

Key walls_key(heat::Settings& settings) {
  Key key = custom_key(
      "walls", "table", "A condition for each wall, or for all. They are insulated by default.",
      [&settings](const TableReader& heat) { read_walls(heat, settings); },
      [&settings](toml::table& heat) { heat.insert("walls", write_walls(settings)); });
  Wall wall;
  key.parts = describe_keys(wall_keys(wall, settings), "walls.*.");
  return key;
}

}  // namespace laplace::io
