// A scene's external fields, on the host.
#pragma once

#include <span>

#include "sim/core/expr/expression.hpp"
#include "sim/gravity/fields/field_settings.hpp"
#include "sim/gravity/fields/field_sum.hpp"
#include "sim/gravity/units.hpp"

namespace laplace::gravity {

class ExternalFields {
 public:
  ExternalFields() = default;
  // A formula's t is `direction` times the time that is asked for. Throws InputError.
  ExternalFields(std::span<const FieldSettings> fields, const Parameters& parameters,
                 const UnitSystem& units, double g, int direction);

  bool is_empty() const { return analytic.empty() && formulas.empty(); }
  bool varies_in_time() const { return varies_in_time_; }

  double potential(Vec3 at, double time) const;
  Vec3 acceleration(Vec3 at, double time) const;
  Vec3 jerk(Vec3 at, Vec3 velocity, double time) const;
  // The size of the tidal tensor there: about the square of an orbit's frequency.
  double tide(Vec3 at, double time) const;

  FieldSum sum() const {
    return {analytic.data(), static_cast<int>(analytic.size()), formulas.data(),
            static_cast<int>(formulas.size()), steps.data()};
  }

  // What a FieldSum points to.
  std::vector<AnalyticField> analytic;
  std::vector<FieldFormula> formulas;
  std::vector<TapeStep> steps;

 private:
  void add_formula(const Term& potential, int direction);
  template <FieldQuantity quantity>
  Vec3 evaluate(Vec3 at, Vec3 velocity, double time) const;

  bool varies_in_time_ = false;
};

}  // namespace laplace::gravity
