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

// `walls` has a Wall, or an optional one, for each side.
template <class Walls>
void read_walls(const TableReader& table, Walls& walls, const heat::Settings& settings) {
  std::vector<std::string> known(heat::wall_names.begin(), heat::wall_names.end());
  known.emplace_back("all");
  table.allow_only(known);
  const std::size_t count = 2 * settings.axes.size();
  for (std::size_t k = 0; k < walls.size(); ++k) {
    if (k >= count && table.has(known[k]))
      table.fail(known[k], fmt::format("a {}D grid has no such wall", settings.dimensions()));
    if (k < count && table.has("all")) walls.at(k) = read_wall(table, "all", settings);
    if (table.has(known[k])) walls.at(k) = read_wall(table, known[k], settings);
  }
}

Wall read_surface(const TableReader& table, std::string_view key, const heat::Settings& settings) {
  const Wall surface = read_wall(table, key, settings);
  if (surface.kind == WallKind::periodic) table.fail(key, "only a wall can be periodic");
  return surface;
}

toml::table write_condition(Wall wall, const heat::Settings& settings) {
  toml::table condition = write_keys(wall_keys(wall, settings));
  condition.is_inline(true);
  return condition;
}

template <class Walls>
toml::table write_walls(const Walls& walls, const heat::Settings& settings) {
  toml::table table;
  for (std::size_t k = 0; k < 2 * settings.axes.size(); ++k) {
    const std::optional<Wall> wall = walls.at(k);
    if (!wall) continue;
    if (wall->kind == WallKind::periodic) {
      table.insert(heat::wall_names.at(k), "periodic");
      continue;
    }
    table.insert(heat::wall_names.at(k), write_condition(*wall, settings));
  }
  return table;
}

template <class Walls>
Key key_of_walls(Walls& walls, const heat::Settings& settings, std::string help) {
  Key key = custom_key(
      "walls", "table", std::move(help),
      [&](const TableReader& owner) { read_walls(owner.table("walls"), walls, settings); },
      [&](toml::table& owner) {
        if (const toml::table table = write_walls(walls, settings); !table.empty())
          owner.insert("walls", table);
      });
  Wall wall;
  key.parts = describe_keys(wall_keys(wall, settings), "walls.*.");
  return key;
}

}  // namespace

Key walls_key(heat::Settings& settings) {
  return key_of_walls(settings.walls, settings,
                      "A condition for each wall, or for all. They are insulated by default.");
}

Key field_walls_key(heat::CoupledField& field, const heat::Settings& settings) {
  return key_of_walls(field.walls, settings, "Its own, in place of those of [heat.walls].");
}

Key field_surfaces_key(heat::CoupledField& field, const heat::Settings& settings) {
  Key key = custom_key(
      "surfaces", "table", "Its own at voids, by their names, in place of their `surface`.",
      [&](const TableReader& owner) {
        const TableReader table = owner.table("surfaces");
        for (const std::string& name : table.keys())
          field.surfaces[name] = read_surface(table, name, settings);
      },
      [&](toml::table& owner) {
        toml::table table;
        for (const auto& [name, surface] : field.surfaces)
          table.insert(name, write_condition(surface, settings));
        if (!table.empty()) owner.insert("surfaces", table);
      });
  Wall wall;
  key.parts = describe_keys(wall_keys(wall, settings), "surfaces.*.");
  return key;
}

Key surface_key(heat::Region& region, const heat::Settings& settings) {
  Key key = custom_key(
      "surface", "table", "A void's condition, as of a wall. It is insulated by default.",
      [&](const TableReader& table) {
        if (!region.is_void) table.fail("surface", "it needs void = true");
        region.surface = read_surface(table, "surface", settings);
      },
      [&](toml::table& table) {
        if (region.is_void) table.insert("surface", write_condition(region.surface, settings));
      });
  Wall wall;
  key.parts = describe_keys(wall_keys(wall, settings), "surface.");
  return key;
}

void check_periodic_walls(const TableReader& table, const heat::Settings& settings) {
  const auto wraps = [&](int field, int wall) {
    return settings.wall_of(field, wall).kind == WallKind::periodic;
  };
  for (int field = 0; field < settings.field_count(); ++field) {
    for (int wall = 0; wall < 2 * settings.dimensions(); ++wall) {
      const bool is_own = !settings.fields.empty() && settings.fields[field].walls.at(wall);
      const TableReader walls =
          (is_own ? table.tables("fields", most_fields)[field] : table).table("walls");
      const std::string_view name = heat::wall_names.at(wall);
      if (wraps(field, wall) && !wraps(field, wall ^ 1))
        walls.fail(name,
                   fmt::format("it is periodic, so {} must be too", heat::wall_names.at(wall ^ 1)));
      if (wraps(field, wall) != wraps(0, wall))
        walls.fail(name,
                   "the fields share one grid, so a wall is periodic for all of them or for none");
    }
  }
}

}  // namespace laplace::io
