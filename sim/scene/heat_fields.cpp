// [[heat.fields]].
#include "sim/core/text.hpp"
#include "sim/scene/tables.hpp"

namespace laplace::io {
namespace {

Keys coupled_field_keys(heat::CoupledField& field, const heat::Settings& settings) {
  return {
      text_key("name", field.name, "In formulas, readings and snapshots."),
      formula_key("diffusivity", field.diffusivity, settings, Inputs::fields, "0 or more."),
      formula_key("initial", field.initial, settings, Inputs::tables, "Its values at the start.")
          .written_if(settings.initial_file.empty()),
      formula_key("reaction", field.reaction, settings, Inputs::fields,
                  "What is added to its rate of change."),
      field_walls_key(field, settings),
      field_surfaces_key(field, settings)};
}

void check_field_name(const std::string& name, const heat::Settings& settings) {
  if (name.empty()) throw InputError(R"(missing: write name = "u")");
  check_parameter_name(name, "a field");
  if (is_among(name, "rand pow hypot liquid Region Liquid Peak Solid") || name.starts_with("Mesh"))
    throw InputError(fmt::format("'{}' already has a meaning: rename it", name));
  if (settings.parameters.contains(name) || settings.tables.contains(name) ||
      std::ranges::count(settings.fields, name, &heat::CoupledField::name) > 0)
    throw InputError("a parameter, a table or another field has that name");
}

void refuse_keys_of_temperature(const TableReader& table) {
  for (const auto& [keys, remedy] :
       {std::pair{"conductivity diffusivity density specific_heat", "give each a diffusivity"},
        {"initial initial_range", "give each an initial"},
        {"source", "give each a reaction"},
        {"latent_heat melting outputs", "it is only for a temperature"}}) {
    for (const std::string_view key : split(keys, ' ')) {
      if (table.has(key))
        table.fail(key, fmt::format("it does not combine with [[heat.fields]]: {}", remedy));
    }
  }
  if (!table.has("cells") && !table.has("edges") && !table.has("regions_file"))
    table.fail("cells", "[[heat.fields]] need it");
}

}  // namespace

void read_field_names(const TableReader& table, heat::Settings& settings) {
  for (const TableReader& field : table.tables("fields", most_fields)) {
    const std::string name = field.text("name").value_or("");
    field.about("name", [&] { check_field_name(name, settings); });
    settings.fields.push_back({.name = name});
  }
  if (!settings.fields.empty()) refuse_keys_of_temperature(table);
}

void check_regions_of_fields(const TableReader& table, const heat::Settings& settings) {
  if (settings.fields.empty()) return;
  constexpr std::string_view refusal =
      "it does not combine with [[heat.fields]], whose regions give only the body's form: write "
      "the place into their formulas, as in x < 0.5 ? 1 : 2";
  if (!settings.regions.empty() && !settings.is_shaped()) table.fail("regions", refusal);
  for (const TableReader& region : table.tables("regions", heat::max_regions)) {
    for (const std::string& key : region.keys()) {
      if (!is_among(key, "name where box mesh scale label void surface")) region.fail(key, refusal);
    }
  }
  std::vector<std::string> voids;
  for (int number = 1; number <= std::ssize(settings.regions); ++number) {
    if (settings.is_void(number)) voids.push_back(settings.region_name(number));
  }
  for (const TableReader& field : table.tables("fields", most_fields)) {
    const TableReader surfaces = field.table("surfaces");
    for (const std::string& name : surfaces.keys()) {
      if (std::ranges::count(voids, name) == 0)
        surfaces.fail(name, unknown_name_message("void", name, voids));
    }
  }
}

Key coupled_fields_key(heat::Settings& settings) {
  Key key = custom_key(
      "fields", "tables", "Coupled fields, in place of the temperature.",
      [&settings](const TableReader& heat) {
        heat::Settings own = settings;
        int number = 0;
        for (const TableReader& table : heat.tables("fields", most_fields)) {
          heat::CoupledField& field = settings.fields[number];
          own.own_field = number++;
          read_keys(table, coupled_field_keys(field, own));
          if (table.has("initial") && heat.has("initial_file"))
            table.fail("initial", "heat.initial_file gives every field its start: leave one out");
          if (std::holds_alternative<double>(field.diffusivity))
            table.number("diffusivity", Sign::not_negative);
        }
      },
      [&settings](toml::table& heat) {
        toml::array all;
        for (heat::CoupledField& field : settings.fields)
          all.push_back(write_keys(coupled_field_keys(field, settings)));
        heat.insert("fields", all);
      });
  heat::CoupledField field;
  key.parts = describe_keys(coupled_field_keys(field, settings), "fields.*.");
  return key;
}

}  // namespace laplace::io
