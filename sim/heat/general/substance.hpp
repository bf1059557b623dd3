// One material of a general problem, or one coupled field, with its formulas in the level.
#pragma once

#include "sim/heat/general/integral.hpp"
#include "sim/heat/general/phase.hpp"
#include "sim/heat/problem/settings.hpp"

namespace laplace::heat {

struct Substance {
  // The enthalpy, in J/m³, is a sum of these products. Only the last has no factor of the place.
  struct EnthalpyPart {
    std::optional<BatchFormula> of_place;
    std::vector<IntegralPanel> of_level;
  };

  // `region_number` is a region's, or 0 for the rest. Throws InputError.
  Substance(const Settings& settings, int region_number);

  // "heat.regions.0.source", by where that is set.
  std::string conductivity_key;
  std::string capacity_key;
  std::string source_key;
  Phase phase;
  std::vector<BatchFormula> conductivity;  // one, or one for each axis
  Term source_term;
  std::optional<BatchFormula> source;
  std::vector<EnthalpyPart> parts;
  // In the middle of the grid, at the start.
  double first_level = 0;
  std::array<double, 3> first_conductivity{};
  double first_capacity = 0;
  double first_latent_heat = 0;  // in J/m³
  bool has_fixed_capacity = true;
  bool is_linear = false;
  bool may_have_pole = false;  // in its source
};

}  // namespace laplace::heat
