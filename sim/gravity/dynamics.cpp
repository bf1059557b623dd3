#include "sim/gravity/dynamics.hpp"

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/gravity/diagnostics/checks.hpp"
#include "sim/gravity/settings.hpp"

namespace laplace::gravity {

void require_compatible(const Settings& settings) {
  const IntegratorInfo& integrator = *settings.integrator;
  const auto refuse_if = [&](bool is_refused, std::string_view feature) {
    if (!is_refused) return;
    throw InputError(
        fmt::format("the integrator {} cannot go with {}: drop one, or use integrator = \"auto\"",
                    integrator.name, feature));
  };
  refuse_if(settings.softening > 0 && !integrator.takes_softening, "softening");
  refuse_if(!settings.fields.empty() && !integrator.takes_fields, "external fields");
  refuse_if(settings.has_relativity && !integrator.takes_relativity, "relativity");
  refuse_if(settings.removal.has_collisions() && !integrator.takes_collisions, "collisions");
}

void require_fitting_bodies(const Bodies& bodies, const Dynamics& dynamics) {
  // Tracers alone in a field do not meet.
  if (dynamics.fields.is_empty() || bodies.total_mass() > 0)
    refuse_coincident_bodies(bodies, dynamics.law);
  if (dynamics.removal.has_collisions() && bodies.radius.empty())
    throw InputError(
        "collisions need radii: give listed bodies a radius, a table a column of that name, or set "
        "body_radius");
  if (dynamics.has_relativity() &&
      (bodies.mass[0] == 0 || bodies.mass[0] < std::ranges::max(bodies.mass)))
    throw InputError("relativity is about the first body, which must be the heaviest");
}

Dynamics dynamics_of(const Settings& settings, int direction) {
  require_compatible(settings);
  const UnitSystem& units = settings.units;
  Dynamics dynamics{
      .law = settings.law(),
      .fields = {settings.fields, settings.parameters, units, settings.g(), direction},
      .options = settings.options,
      .removal = settings.removal};
  if (!settings.has_relativity) return dynamics;
  if (!settings.light_speed && !units.is_physical())
    throw InputError("relativity needs the speed of light: name physical units, or set gravity.c");
  dynamics.light_speed =
      settings.light_speed ? *settings.light_speed : si::light_speed / units.velocity;
  return dynamics;
}

}  // namespace laplace::gravity
