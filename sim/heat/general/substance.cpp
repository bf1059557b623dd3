#include "sim/heat/general/substance.hpp"

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/heat/general/terms.hpp"
#include "sim/heat/shape/cut_cells.hpp"

namespace laplace::heat {
namespace {

void add_table_points(const Term& term, const Phase& phase, std::vector<double>& levels) {
  if (term.op == Op::table && term.operands[0].op == Op::temperature) {
    for (const double point : term.table->x) levels.push_back(phase.level(point));
  }
  for (const Term& operand : term.operands) add_table_points(operand, phase, levels);
}

// Of the whole grid, so that all ranks agree.
Event middle_of(const Settings& settings) {
  Event middle;
  for (int axis = 0; axis < settings.dimensions(); ++axis)
    middle.place.at(axis) = settings.axes[axis].centre(settings.axes[axis].cells / 2);
  return middle;
}

std::string key_of(const Settings& settings, int region_number, std::string_view name) {
  if (settings.own_field)
    return settings.key_prefix() + (name == "source" ? "reaction" : "diffusivity");
  return fmt::format("heat.{}{}",
                     region_number > 0 ? fmt::format("regions.{}.", region_number - 1) : "", name);
}

// By the level, the sensible heat grows as the temperature does and the latent as the liquid.
std::vector<Product> capacity_by_level(const Phase& phase, const Term& density,
                                       const Term& specific_heat, double latent_heat) {
  std::vector<Product> products;
  const auto add_heat = [&](const Term& per_volume, double outside, double within) {
    const Term level{Op::temperature};
    const Term weight = phase.shift == 0
                            ? number(outside)
                            : if_less(number(phase.solidus), level,
                                      if_less(level, number(phase.solidus + phase.width()),
                                              number(within), number(outside)),
                                      number(outside));
    const std::vector<Product> own = as_products(per_volume);
    if (own.empty()) {
      throw InputError(
          "density and specific_heat must be sums of products of a function of the place and "
          "one of the temperature, such as 1 + x * T. Or give each part a region");
    }
    for (const Product& product : own)
      products.push_back({product.of_place, weight * phase.in_level(product.of_state)});
  };
  add_heat(density * specific_heat, 1, phase.range / phase.width());
  if (phase.shift > 0) add_heat(density, 0, latent_heat / phase.width());
  return products;
}

double positive_or(double value, double fallback) {
  return std::isfinite(value) && value > 0 ? value : fallback;
}

}  // namespace

Term Phase::in_level(const Term& term) const {
  if (term.op != Op::temperature && term.op != Op::liquid) {
    Term copy{term.op, term.value, {}, term.table};
    for (const Term& operand : term.operands) copy.operands.push_back(in_level(operand));
    return copy;
  }
  const Term level{Op::temperature};
  const bool is_share = term.op == Op::liquid;
  if (std::isinf(solidus)) return is_share ? number(0) : level;
  const Term share = (level - number(solidus)) / number(width());
  return if_less(number(solidus), level,
                 if_less(level, number(solidus + width()),
                         is_share ? share : number(solidus) + number(range) * share,
                         is_share ? number(1) : level - number(shift)),
                 is_share ? number(0) : level);
}

Substance::Substance(const Settings& settings, int region_number) {
  if (settings.is_void(region_number)) {
    *this = Substance({.axes = settings.axes}, 0);
    return;
  }
  const Region none;
  const Region& region = region_number > 0 ? settings.regions[region_number - 1] : none;
  const MaterialFormulas& own = region.formulas;
  const MaterialFormulas& body = settings.formulas;
  const auto key = [&](bool is_own, std::string_view name) {
    return key_of(settings, is_own ? region_number : 0, name);
  };
  const auto read = [&](const Formula& formula) { return settings.expression(formula).term(); };
  const auto choose = [&](const std::optional<Formula>& formula, std::optional<double> value,
                          const std::optional<Formula>& fallback, double last) {
    return read(formula ? *formula : (value ? *value : fallback.value_or(last)));
  };
  const Term density = choose(own.density, region.density, body.density, settings.density);
  const Term specific_heat =
      choose(own.specific_heat, region.specific_heat, body.specific_heat, settings.specific_heat);
  capacity_key = key(own.density || own.specific_heat, "density times specific_heat");

  const Event middle = middle_of(settings);
  const double latent_heat = own.latent_heat.value_or(body.latent_heat.value_or(0));
  if (const auto melting = own.melting ? own.melting : body.melting) {
    const double solid =
        BatchFormula(phase.in_level(specific_heat)).at(middle.place, 0, melting->front()).value;
    phase = {melting->front(), melting->back() - melting->front(),
             latent_heat / positive_or(solid, 1000)};
  }

  const bool has_own_conductivity = !own.conductivity.empty() || region.conductivity;
  conductivity_key = key(has_own_conductivity, "conductivity");
  std::vector<Formula> along = has_own_conductivity ? own.conductivity : body.conductivity;
  along.resize(std::max<std::size_t>(along.size(), 1),
               region.conductivity.value_or(settings.conductivity));
  for (const Formula& formula : along) conductivity.emplace_back(phase.in_level(read(formula)));
  source_key = key(region.source || region.power, region.power ? "power" : "source");
  Term generated = read(settings.sources()[region_number]);
  if (region.power && settings.cut_cells)
    generated = generated / number(settings.cut_cells->region_volumes[region_number]);
  source_term = phase.in_level(generated);
  if (!generated.is_zero()) source.emplace(source_term);
  may_have_pole = divides_by_state(generated);

  const std::vector<Product> products =
      capacity_by_level(phase, density, specific_heat, latent_heat);
  std::vector<double> breaks;
  if (std::isfinite(phase.solidus)) breaks = {phase.solidus, phase.solidus + phase.width()};
  add_table_points(density * specific_heat, phase, breaks);
  // Near the temperatures of the run, where the formulas are sure to hold.
  const double first = settings.expression(region.initial.value_or(settings.initial))(middle);
  const double anchor = phase.level(std::isfinite(first) ? first : 0);
  first_level = anchor;
  const auto at_first = [&](const BatchFormula& formula) {
    return settings.fields.empty() ? positive_or(formula.at(middle.place, 0, anchor).value, 1e-30)
                                   : 1;
  };
  for (std::size_t axis = 0; axis < 3; ++axis)
    first_conductivity.at(axis) = at_first(conductivity[axis % conductivity.size()]);
  first_capacity = at_first(BatchFormula(phase.in_level(density * specific_heat)));
  if (phase.shift > 0)
    first_latent_heat = latent_heat * at_first(BatchFormula(phase.in_level(density)));
  Term uniform = number(0);
  for (const auto& [of_place, of_state] : products) {
    has_fixed_capacity = has_fixed_capacity && !of_state.uses_state();
    if (!of_place.uses_space()) {
      uniform = uniform + of_place * of_state;
      continue;
    }
    parts.push_back({BatchFormula(of_place), integrate(of_state, anchor, breaks)});
  }
  parts.push_back({std::nullopt, integrate(uniform, anchor, breaks)});
  is_linear = has_fixed_capacity &&
              std::ranges::none_of(conductivity, &BatchFormula::uses_temperature) &&
              !(source && source->uses_temperature());
}

}  // namespace laplace::heat
