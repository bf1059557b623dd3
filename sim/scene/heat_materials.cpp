// The keys of a material, and of the flow that carries it.
#include "sim/scene/tables.hpp"

namespace laplace::io {
namespace {

toml::array formulas_as_toml(const std::vector<Formula>& formulas) {
  toml::array list;
  for (const Formula& formula : formulas)
    std::visit([&](const auto& value) { list.push_back(value); }, formula);
  return list;
}

// Nothing for a number, or an expression in the parameters alone.
std::optional<Formula> read_property(const TableReader& table, std::string_view key,
                                     const toml::node& node, const heat::Settings& settings) {
  if (!node.is_string()) return std::nullopt;
  Formula formula = read_formula(table, key, node, settings, Inputs::liquid);
  const Term term = settings.expression(formula).term();
  if (term.uses_time())
    table.fail(key, "a material may depend on the place and on T, but not on t");
  return term.is_plain() && !term.uses_space() ? std::nullopt : std::optional(formula);
}

template <class Number>
Key property_key(const std::string& name, Number& number, std::optional<Formula>& formula,
                 const heat::Settings& settings, std::string help) {
  Key key = number_key(name, number, Sign::positive, std::move(help));
  key.type = "formula of x, y, z, T";
  key.read = [name, &formula, &settings, read_number = key.read](const TableReader& table) {
    formula = read_property(table, name, *table.find(name), settings);
    if (!formula) read_number(table);
  };
  if (formula)
    key.write = [name, text = std::get<std::string>(*formula)](toml::table& table) {
      table.insert(name, text);
    };
  return key;
}

template <class Number>
Key conductivity_key(Number& number, std::vector<Formula>& formulas,
                     const heat::Settings& settings) {
  static constexpr const char* name = "conductivity";
  Key key = number_key(name, number, Sign::positive,
                       "In W/mK. It may be a list, with one for each axis.");
  key.type = "formula of x, y, z, T";
  key.read = [&formulas, &settings, read_number = key.read](const TableReader& table) {
    const bool is_list = table.find(name)->is_array();
    if (is_list && table.elements(name).size() != settings.axes.size())
      table.fail(name, fmt::format("expected one value, or one for each of the {} axes",
                                   settings.axes.size()));
    for (const toml::node* node : table.elements(name)) {
      if (const auto formula = read_property(table, name, *node, settings)) {
        formulas.push_back(*formula);
      } else if (is_list) {
        formulas.emplace_back(table.to_number(name, *node, Sign::not_negative));
      }
    }
    if (formulas.empty()) read_number(table);
  };
  if (formulas.empty()) return key;
  key.write = [list = formulas_as_toml(formulas)](toml::table& table) {
    if (list.size() == 1 && list[0].is_string()) {
      table.insert(name, list[0]);
    } else {
      table.insert(name, list);
    }
  };
  return key;
}

Key melting_key(heat::MaterialFormulas& formulas) {
  return custom_key(
      "melting", "one or two numbers", "The melting point, or the solidus and the liquidus.",
      [&formulas](const TableReader& table) {
        const std::vector<double> ends = table.numbers("melting", Sign::any);
        if (ends.empty() || ends.size() > 2 || ends.front() > ends.back())
          table.fail("melting", "expected a temperature, or the solidus and then the liquidus");
        formulas.melting = {ends.front(), ends.back()};
      },
      [&formulas](toml::table& table) {
        if (const auto& ends = formulas.melting)
          table.insert("melting", toml::array{ends->front(), ends->back()});
      });
}

}  // namespace

template <class Number>
Keys material_keys(std::array<Number*, 3> numbers, heat::MaterialFormulas& formulas,
                   const heat::Settings& settings) {
  return {
      conductivity_key(*numbers[0], formulas.conductivity, settings).replacing({"diffusivity"}),
      property_key("density", *numbers[1], formulas.density, settings, "In kg/m³."),
      property_key("specific_heat", *numbers[2], formulas.specific_heat, settings, "In J/kgK."),
      number_key("latent_heat", formulas.latent_heat, Sign::not_negative, "Of melting, in J/kg."),
      melting_key(formulas)};
}

template Keys material_keys(std::array<double*, 3>, heat::MaterialFormulas&, const heat::Settings&);
template Keys material_keys(std::array<std::optional<double>*, 3>, heat::MaterialFormulas&,
                            const heat::Settings&);

void check_melting(const TableReader& table, const heat::MaterialFormulas& formulas,
                   const heat::Settings& settings) {
  if (formulas.latent_heat > 0 && !formulas.melting && !settings.formulas.melting)
    table.fail("latent_heat", "it needs `melting`, the temperature at which it is taken up");
}

Key velocity_key(heat::Settings& settings) {
  return custom_key(
      "velocity", "a formula for each axis", "Of a flow that carries the heat, in m/s.",
      [&settings](const TableReader& table) {
        if (table.elements("velocity").size() != settings.axes.size())
          table.fail("velocity", fmt::format("expected one value for each of the {} axes",
                                             settings.axes.size()));
        for (const toml::node* node : table.elements("velocity"))
          settings.velocity.push_back(
              read_formula(table, "velocity", *node, settings, Inputs::time));
      },
      [&settings](toml::table& table) {
        if (!settings.velocity.empty())
          table.insert("velocity", formulas_as_toml(settings.velocity));
      });
}

}  // namespace laplace::io
