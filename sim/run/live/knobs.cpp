#include "sim/run/live/knobs.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/core/text.hpp"
#include "sim/heat/problem/walls.hpp"
#include "sim/run/planning.hpp"

namespace laplace {
namespace {

// Enough to blow up within seconds, and slowly enough to watch.
constexpr double furthest_past_limit = 1.1;

RangeOf<double> range_of_dt(const Scene& scene, const Knobs& first) {
  const double limit =
      scene.has_stability_limit() ? heat::stability_limit(*scene.heat()) : INFINITY;
  if (!std::isfinite(limit)) return {first.dt / 100, 10 * first.dt};
  if (scene.permissions.unstable_dt) return {0.7 * limit, furthest_past_limit * limit};
  return {limit / 1000, limit};
}

}  // namespace

Knobs first_knobs(const Scene& scene, double length) {
  return {value_of(Knob::dt, scene), length, value_of(Knob::diffusivity, scene),
          scene.heat() != nullptr ? scene.heat()->parameters : Parameters{}};
}

Editable find_editable(const Scene& scene) {
  Editable found;
  if (!scene.is_beyond_linear()) return found;
  heat::Settings settings = *scene.heat();
  std::set<std::string> used;
  settings.for_each_formula([&](const std::string& key, const Formula& formula) {
    const auto* text = std::get_if<std::string>(&formula);
    const std::vector<std::string_view> parts = split(key, '.');
    const bool is_of_field = parts[1] == "fields";
    const bool shows_number =
        is_of_field ? parts[3] != "walls" : key == "heat.source" && settings.fields.empty();
    if (text == nullptr && !shows_number) return;
    std::string label =
        fmt::format("{}", fmt::join(parts.begin() + (is_of_field ? 3 : 1), parts.end(), " "));
    if (is_of_field) label += " of " + settings.fields[parse_integer(parts[2]).value_or(0)].name;
    found.formulas.push_back(
        {key, label, std::visit([](const auto& own) { return fmt::format("{}", own); }, formula)});
    for (const std::string& name : names_in_formula(found.formulas.back().formula))
      used.insert(name);
  });
  for (const auto& [name, value] : settings.parameters) {
    if (used.contains(name) && !scene.fixed_parameters.contains(name))
      found.parameters.push_back(name);
  }
  return found;
}

double value_of(Knob knob, const Scene& scene) {
  if (knob == Knob::dt) return scene.time.dt.value_or(0);
  if (knob == Knob::softening) return scene.gravity() != nullptr ? scene.gravity()->softening : 0;
  if (knob == Knob::theta) return scene.gravity() != nullptr ? scene.gravity()->theta : 0;
  if (knob == Knob::force_error)
    return scene.gravity() != nullptr ? scene.gravity()->force_error : 0;
  return scene.heat() != nullptr ? scene.heat()->diffusivity() : 0;
}

RangeOf<double> range_of(Knob knob, const Scene& scene, const Knobs& first) {
  if (knob == Knob::dt) return range_of_dt(scene, first);
  if (knob == Knob::softening) return {1e-4 * first.length, 0.5 * first.length};
  if (knob == Knob::theta) return {0.1, 1};
  if (knob == Knob::force_error) return {gravity::least_force_error, gravity::largest_force_error};
  return {first.diffusivity / 100, 100 * first.diffusivity};
}

void turn(Knob knob, double value, Scene& scene, const Knobs& first) {
  const RangeOf<double> range = range_of(knob, scene, first);
  value = std::clamp(value, range.begin, range.end);
  auto* gravity = std::get_if<gravity::Settings>(&scene.problem);
  auto* heat = std::get_if<heat::Settings>(&scene.problem);
  if (knob == Knob::dt) scene.time.dt = value;
  if (knob == Knob::softening && gravity != nullptr) gravity->softening = value;
  if ((knob == Knob::theta || knob == Knob::force_error) && gravity != nullptr) {
    gravity->theta = knob == Knob::theta ? value : gravity::default_theta;
    gravity->force_error = knob == Knob::theta ? 0 : value;
  }
  if (knob == Knob::diffusivity && heat != nullptr) {
    heat->conductivity = value * heat->density * heat->specific_heat;
    if (scene.has_stability_limit())
      scene.time.dt = std::min(value_of(Knob::dt, scene), heat::safe_dt(*heat));
  }
}

void resize_grid(Scene& scene, int nx) {
  auto& settings = std::get<heat::Settings>(scene.problem);
  const double factor = static_cast<double>(nx) / settings.nx();
  for (heat::Axis& axis : settings.axes) {
    axis.cells = static_cast<int>(
        std::clamp<double>(std::round(factor * axis.cells), 1, heat::max_cells_per_axis));
  }
}

void keep_share_of_limit(Scene& scene, const heat::Settings& before) {
  if (!scene.has_stability_limit()) return;
  const double dt = value_of(Knob::dt, scene) / heat::stability_limit(before) *
                    heat::stability_limit(*scene.heat());
  scene.time.dt = std::isnormal(dt) ? std::optional(dt) : std::nullopt;
}

double share_of_limit(const Scene& scene) {
  if (!scene.has_stability_limit()) return 0;
  return value_of(Knob::dt, scene) / heat::stability_limit(*scene.heat());
}

void make_stable(Scene& scene) {
  if (is_unstable(scene)) scene.time.dt = heat::safe_dt(*scene.heat());
}

}  // namespace laplace
