// What the window knows of the simulation.
#pragma once

#include <optional>
#include <vector>

#include "sim/bench/trial.hpp"
#include "sim/run/ensemble/ensemble_map.hpp"
#include "sim/run/live/knobs.hpp"
#include "sim/run/live/orbit_chart.hpp"
#include "sim/run/live/profile.hpp"
#include "sim/run/live/trails.hpp"
#include "sim/run/own/kernel_watcher.hpp"
#include "sim/run/solver.hpp"

namespace laplace {

struct ReplayPlace {
  int index = 0;
  int count = 0;
};

// For Status.
std::vector<int> find_heavy_bodies(const State& state);
gravity::Framing framing_of(const Scene& scene, const State& state);

struct Status {
  Scene scene;
  Machine machine;
  Placement placement;
  // The kernel that was asked for. Where there is no GPU for it, `placement` stands in.
  Placement subject;
  std::optional<LaunchFacts> launch;
  Work work;
  bool can_resize = false;
  std::int64_t steps_per_frame = 1;
  Knobs first_knobs;  // as the scene was opened
  Editable editable;
  gravity::Framing framing;
  std::vector<int> heavy_bodies;  // a few that far outweigh the rest
  std::optional<ReplayPlace> replay;
  Trails trails;                             // of a small system
  std::shared_ptr<const EnsembleMap> map;    // of an ensemble, whose steps are its members
  std::shared_ptr<const OrbitChart> orbits;  // if it is shown
  // Of each user's file that has run or been saved. Its row keeps the last version that may run.
  std::vector<SavedKernel> kernel_files;

  Moment now;
  Diagnostics readings;  // empty until the first force pass has ended
  std::optional<std::string> warning;

  int openings = 0;  // counts the scenes
  int loads = 0;     // counts the times that the simulation began anew
  std::int64_t steps_taken = 0;
  std::optional<double> step_seconds;  // of the last frame's steps, if this kernel took them
  Profile profile;

  bool is_gravity() const { return scene.gravity() != nullptr; }
  bool has_stand_in() const { return subject.kernel.name != placement.kernel.name; }
  // As describe_size, with the bodies that are left.
  std::string size_text() const;
  // Null if there is none in kernel_files.
  const SavedKernel* newest_version_of(const KernelInfo& kernel) const;
  std::optional<double> reading(std::string_view name) const {
    const auto found = std::ranges::find(readings, name, &Reading::name);
    return found == readings.end() ? std::nullopt : std::optional(found->value);
  }
  // Of heat. `of_temperature` is for a scene with no coupled fields.
  std::string shown_name(const std::string& of_temperature = "T") const {
    const std::vector<heat::CoupledField>& fields = scene.heat()->fields;
    return fields.empty() ? of_temperature : fields[scene.view.field].name;
  }
  // Of heat: with coupled fields, that of the one that is shown.
  std::optional<double> shown_reading(const std::string& name) const {
    return reading(scene.heat()->reading_name(name, scene.view.field));
  }
};

}  // namespace laplace
