#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "sim/core/expr/expression.hpp"
#include "sim/gravity/bodies.hpp"
#include "sim/gravity/diagnostics/readings.hpp"
#include "sim/gravity/fields/field_settings.hpp"
#include "sim/gravity/integrators/integrator.hpp"
#include "sim/gravity/models/belt.hpp"
#include "sim/gravity/models/shaping.hpp"
#include "sim/gravity/removal/rules.hpp"
#include "sim/gravity/units.hpp"

namespace laplace::gravity {

// The bodies of one model or file.
struct Component {
  std::string model;
  int n = 0;
  std::int64_t seed = 1;
  std::filesystem::path file;
  std::string columns;
  Shaping shaping;
};

// A scene's [gravity] table. Its bodies are its own model or file, or else listed, or components.
struct Settings : Component {
  Bodies listed;
  std::vector<Component> components;
  std::vector<Belt> belts;  // added to those
  bool is_barycentric = false;

  UnitSystem units = unit_systems().front();
  bool names_units = false;  // if not, and with no G, a body file may set them
  std::optional<double> custom_g;
  double softening = 0;
  double theta = default_theta;
  double force_error = 0;  // see Law
  const IntegratorInfo* integrator = &integrators().find("leapfrog");
  IntegratorOptions options;
  bool has_relativity = false;
  std::optional<double> light_speed;  // in place of that of the units
  std::vector<FieldSettings> fields;
  Parameters parameters;  // those in the fields' formulas
  RemovalRules removal;
  ReadingSettings readings;

  double g() const { return custom_g.value_or(units.gravitational_constant()); }
  Law law() const { return {g(), softening, theta, force_error}; }
  // So that n cannot be chosen.
  bool lists_its_bodies() const { return listed.size() > 0 || !components.empty(); }
  bool reads_a_file() const {
    return !file.empty() || std::ranges::any_of(components, [](const Component& part) {
      return !part.file.empty();
    });
  }

  // The file's bodies, as they are, take the place of any others.
  void start_from(const std::filesystem::path& bodies) {
    file = bodies;
    columns.clear();
    listed = {};
    components.clear();
    belts.clear();
    shaping = {};
    is_barycentric = false;
  }
};

}  // namespace laplace::gravity
