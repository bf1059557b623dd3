#include <algorithm>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"
#include "sim/core/text.hpp"
#include "sim/io/snapshot/snapshot.hpp"
#include "sim/io/text/column_names.hpp"
#include "sim/run/planning.hpp"

namespace laplace::io {
namespace {

using std::filesystem::path;
using SettingTexts = std::map<std::string, std::string>;

bool names_an_input_file(std::string_view key) {
  return key == "gravity.file" || key == "heat.initial_file" || key == "heat.regions_file" ||
         (key.starts_with("heat.regions.") && (key.ends_with(".mesh") || key.ends_with(".label")));
}

bool shapes_only_the_start(std::string_view key) {
  const std::vector<std::string_view> parts = split(key, '.');
  if (parts[0] == "gravity" && parts.size() > 1) {
    return is_among(parts[1],
                    "model seed file columns bodies components belts barycentric w0 mass radius "
                    "virial_ratio masses mass_range position velocity body_radius");
  }
  return names_an_input_file(key) || key == "heat.initial_range" ||
         (parts[0] == "heat" && key.ends_with(".initial"));
}

bool is_parameter_of_the_start(std::string_view key, const SettingTexts& settings) {
  if (!key.starts_with("parameters.")) return false;
  bool is_used = false;
  for (const auto& [user, formula] : settings) {
    const bool is_formula = user.starts_with("heat.") && !user.ends_with(".name");
    if (!is_formula ||
        std::ranges::count(names_in_formula(formula), key.substr(key.find('.') + 1)) == 0)
      continue;
    if (!shapes_only_the_start(user)) return false;
    is_used = true;
  }
  return is_used;
}

[[noreturn]] void refuse_ignored(std::string_view key, std::string_view state) {
  throw InputError(fmt::format(
      "{} would have no effect, since the run starts from {}: leave it out, or start from a scene",
      key, state));
}

void refuse_new_input(const Overrides& overrides, const Scene& stored, std::string_view state) {
  // The stored scene has only a file's name, and has no `where` for painted regions.
  const bool is_painted = stored.heat() != nullptr && !stored.heat()->regions_file.empty() &&
                          !stored.heat()->has_labels();
  for (const Override& change : overrides) {
    if (names_an_input_file(change.key) || (is_painted && change.key.ends_with(".where")))
      refuse_ignored(change.key, state);
  }
}

void refuse_ignored_changes(const Scene& scene, const Scene& stored, std::string_view state) {
  const SettingTexts wanted = stored_settings(scene);
  SettingTexts had = stored_settings(stored);
  for (const auto& [key, value] : wanted) {
    if (value != had[key] && (shapes_only_the_start(key) || is_parameter_of_the_start(key, wanted)))
      refuse_ignored(key, state);
  }
  if (stored.gravity() != nullptr && stored.gravity()->is_barycentric &&
      !scene.gravity()->is_barycentric)
    refuse_ignored("gravity.barycentric", state);
}

void warn_of_new_units(const Scene& scene, const Scene& stored, const std::string& origin) {
  if (scene.gravity() == nullptr) return;
  const gravity::UnitSystem& had = stored.gravity()->units;
  const gravity::UnitSystem& wanted = scene.gravity()->units;
  if (!had.is_physical() || had.name == wanted.name) return;
  warn(fmt::format(
      "{} is in {} units, and its numbers are taken as {} unchanged. As a scene's gravity.file, it "
      "is converted",
      origin, had.name, wanted.name));
}

}  // namespace

Scene read_snapshot_scene(const path& snapshot, const Overrides& overrides) {
  // It may have been written on a machine with other devices.
  const Overrides any_device{{"compute.device", "auto"},
                             {"compute.kernel", "auto"},
                             {"compute.block", "auto"},
                             {"compute.divide", "false"}};
  const std::string text = read_snapshot_header(snapshot).scene;
  Scene stored = parse_scene(text, snapshot.string(), any_device);
  if (overrides.empty()) return stored;

  const std::string state = "the state in the snapshot " + snapshot.string();
  refuse_new_input(overrides, stored, state);
  Overrides all = any_device;
  all.insert(all.end(), overrides.begin(), overrides.end());
  Scene scene = parse_scene(text, snapshot.string(), all);
  refuse_ignored_changes(scene, stored, state);
  warn_of_new_units(scene, stored, snapshot.string());
  return scene;
}

std::string whole_scene_text(const Scene& scene) {
  return with_overrides(scene_text(scene), changeable_settings(scene));
}

Scene change_scene(const Scene& before, const Overrides& overrides) {
  constexpr std::string_view state = "the present state";
  refuse_new_input(overrides, before, state);
  Scene scene = parse_scene(whole_scene_text(before), before.name, overrides);
  refuse_ignored_changes(scene, before, state);
  warn_of_new_units(scene, before, before.name);
  // The text has only the names of these.
  scene.name = before.name;
  scene.folder = before.folder;
  if (auto* gravity = std::get_if<gravity::Settings>(&scene.problem)) {
    gravity->file = before.gravity()->file;
    gravity->components = before.gravity()->components;
  } else {
    std::get<heat::Settings>(scene.problem).initial_file = before.heat()->initial_file;
  }
  return scene;
}

bool have_same_energy(const Scene& a, const Scene& b) {
  if (a.gravity() == nullptr || b.gravity() == nullptr) return false;
  const auto forces = [](const Scene& scene) {
    const gravity::Settings& own = *scene.gravity();
    const bool has_scale = own.has_relativity || !own.fields.empty();
    return std::tuple{own.g(),
                      own.softening,
                      names_tree(scene) ? own.theta : 0,
                      names_tree(scene) ? own.force_error : 0,
                      own.fields,
                      own.parameters,
                      own.has_relativity,
                      own.light_speed,
                      has_scale ? own.units.name : ""};
  };
  return forces(a) == forces(b);
}

void forget_outdated_history(State& state, const Scene& scene, const path& snapshot,
                             const Ranks& ranks) {
  if (!state.initial_energy) return;
  const SnapshotHeader header = read_snapshot_header(snapshot);
  const bool is_edited = header.checksum != state_checksum(state, header.scene, ranks);
  const Scene stored = parse_scene(header.scene, snapshot.string());
  // The next step is part of the memory, and would overrule a new dt.
  if (scene.time.dt != stored.time.dt || scene.is_backward != stored.is_backward)
    state.integrator_memory.clear();
  if (!is_edited && have_same_energy(scene, stored)) return;
  note(fmt::format("{} {}, so energy_error counts from here", snapshot.string(),
                   is_edited ? "has been edited" : "was run with other forces"));
  state.initial_energy.reset();
  state.integrator_memory.clear();
}

}  // namespace laplace::io
