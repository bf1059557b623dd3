#include "sim/io/input/file_units.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/core/error.hpp"
#include "sim/core/log.hpp"
#include "sim/core/text.hpp"
#include "sim/io/input/body_checks.hpp"

namespace laplace::io {
namespace {

using gravity::UnitSystem;

std::span<const UnitSystem> physical_systems() {
  return gravity::unit_systems().subspan(1);
}

std::string choose_units() {
  return fmt::format("--units {}", fmt::join(names_in(physical_systems()), "|"));
}

// What the file leaves without a unit, as "mass and velocity". Zero needs none.
std::string unnamed_units(const FileUnits& units, const gravity::Bodies& bodies) {
  std::vector<std::string_view> unnamed;
  if (!units.length) unnamed.emplace_back("length");
  if (!units.mass) unnamed.emplace_back("mass");
  if (!units.velocity && std::ranges::any_of(bodies.velocity, [](Vec3 v) { return v != Vec3{}; })) {
    unnamed.emplace_back("velocity");
  }
  return fmt::format("{}", fmt::join(unnamed, " and "));
}

double factor_between(std::optional<double> from, double to) {
  // The same unit by another route, such as centimetres, must change no bit.
  constexpr double rounding = 1e-15;
  const double factor = from.value_or(to) / to;
  return std::abs(factor - 1) < rounding ? 1 : factor;
}

// The nearest in its unit of length; among equals, one with the same unit of velocity.
const UnitSystem& fitting_system(double length, std::optional<double> velocity) {
  const auto distance = [&](const UnitSystem& system) {
    return std::pair{std::abs(std::log(length / system.length)),
                     factor_between(velocity, system.velocity) != 1};
  };
  return *std::ranges::min_element(physical_systems(), {}, distance);
}

void require_agreement(const FileUnits& units, double g, std::string_view file) {
  if (!units.length || !units.mass || !units.velocity) return;
  // Published values of G and of the Sun's mass differ by far less.
  constexpr double tolerance = 0.01;
  const double implied =
      UnitSystem{"", *units.length, *units.mass, *units.velocity}.gravitational_constant();
  if (std::abs(g / implied - 1) <= tolerance) return;
  throw InputError(fmt::format(
      "{} names units in which G is {:.6g}, but the scene has G = {}: leave G out, or say what "
      "units it is in with {}",
      file, implied, g, choose_units()));
}

// Whether anything changed.
bool convert(const FileUnits& from, const UnitSystem& to, gravity::Bodies& bodies) {
  const double length = factor_between(from.length, to.length);
  const double mass = factor_between(from.mass, to.mass);
  const double velocity = factor_between(from.velocity, to.velocity);
  for (Vec3& value : bodies.position) value = length * value;
  for (double& value : bodies.mass) value *= mass;
  for (Vec3& value : bodies.velocity) value = velocity * value;
  return length != 1 || mass != 1 || velocity != 1;
}

}  // namespace

void honour_units(const FileUnits& units, gravity::Bodies& bodies, gravity::Settings& settings,
                  std::string_view file) {
  if (!units.length && !units.mass && !units.velocity) return;
  const std::string unnamed = unnamed_units(units, bodies);
  if (!settings.units.is_physical()) {
    if (settings.custom_g) {
      require_agreement(units, *settings.custom_g, file);
      note(fmt::format("{}: kept in the file's units, with G = {}", file, *settings.custom_g));
      return;
    }
    if (settings.names_units) {
      throw InputError(fmt::format("{} names physical units, and {} units have no scale: use {}",
                                   file, settings.units.name, choose_units()));
    }
    if (!units.length || !unnamed.empty()) {
      throw InputError(fmt::format("{} names units, but not for {}: name them all, or use {}", file,
                                   unnamed, choose_units()));
    }
    settings.units = fitting_system(*units.length, units.velocity);
    note(
        fmt::format("{} names units and the scene does not: using {} for all, dt and softening too",
                    file, settings.units.name));
  }
  if (convert(units, settings.units, bodies)) {
    note(fmt::format("{}: converted to {}", file, settings.units.name));
    require_possible_values(bodies, file);
  }
  if (!unnamed.empty()) {
    note(fmt::format("{} names no unit for {}: taken as {}", file, unnamed, settings.units.name));
  }
}

}  // namespace laplace::io
