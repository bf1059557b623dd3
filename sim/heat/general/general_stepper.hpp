// The steppers for what Settings::beyond_linear names.
#pragma once

#include "sim/heat/steppers/stepper.hpp"

namespace laplace::heat {

class FormulaStepper : public Stepper {
 public:
  // Of coupled fields, the one that is read, drawn and painted from now on.
  virtual void select(int field) = 0;
  // One over the longest explicit step that is safe, and that follows the reactions' swings.
  virtual double rate_to_follow(double time) = 0;
};

// As make_stepper. Throws InputError for a value that makes no sense at the start.
std::unique_ptr<FormulaStepper> make_formula_stepper(const Field& field, const Settings& settings,
                                                     const Placement& placement, double time,
                                                     const Pacing& pacing = {});

// The heat that is conducted along each axis at the centres of a rank's own cells, in W/m². It
// takes any problem with a temperature, and gives NaN where that has no valid values at this time.
std::vector<std::vector<double>> conducted_flux(const Field& field, const Settings& settings,
                                                double time, const Ranks& ranks);

}  // namespace laplace::heat
