// Opening scenes and replays. session_edits.cpp changes them, and session_steps.cpp runs them.
#include "sim/run/live/session.hpp"

#include <algorithm>

#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"
#include "sim/core/text.hpp"
#include "sim/io/series/diagnostics_file.hpp"
#include "sim/io/series/run_folder.hpp"
#include "sim/io/snapshot/snapshot.hpp"
#include "sim/run/live/edits.hpp"
#include "sim/run/own/kernel_files.hpp"
#include "sim/run/planning.hpp"

namespace laplace {

std::vector<int> find_heavy_bodies(const State& state) {
  const auto* bodies = std::get_if<gravity::Bodies>(&state.matter);
  if (bodies == nullptr) return {};
  const double total = bodies->total_mass();
  const double heavy = total * std::max(0.004, 8.0 / bodies->size());
  std::vector<int> found;
  for (int i = 0; i < bodies->size(); ++i) {
    if (bodies->mass[i] > heavy) found.push_back(i);
  }
  return found;
}

gravity::Framing framing_of(const Scene& scene, const State& state) {
  const auto* bodies = std::get_if<gravity::Bodies>(&state.matter);
  if (bodies == nullptr) return {};
  return frame_bodies(*bodies, scene.gravity()->is_barycentric || !scene.gravity()->fields.empty());
}

Session::Session(GpuTurns& turns, const std::atomic<bool>& give_way, const Machine& machine)
    : turns_(turns), give_way_(give_way), status_{.machine = machine} {}

void Session::adopt(const Scene& scene, State state, const Placement& placement) {
  std::vector<int> heavy_bodies = find_heavy_bodies(state);
  const Pacing pacing{slice_seconds, [this] { let_the_display_draw(); }};
  const WallStopwatch stopwatch;
  auto ensemble = scene.ensemble ? std::make_unique<EnsembleRun>(scene, placement) : nullptr;
  Scene one_system = scene;
  one_system.ensemble.reset();
  simulation_ =
      std::make_unique<Simulation>(std::move(one_system), std::move(state), placement, pacing);
  ensemble_ = std::move(ensemble);
  // Times for another size would not compare.
  if (simulation_->work_per_step() != status_.work) clear_profile();
  if (!placement.device.is_cpu()) {
    status_.profile.add(Activity::copy, "Allocating, and copying to the GPU", stopwatch.seconds());
  }
  simulation_->give_way_when([this] { return give_way_.load(); });
  status_.scene = simulation_->scene();
  status_.scene.ensemble = scene.ensemble;
  status_.editable = find_editable(status_.scene);
  status_.map = ensemble_ ? std::make_shared<EnsembleMap>(*scene.ensemble, *ensemble_) : nullptr;
  status_.placement = placement;
  status_.heavy_bodies = std::move(heavy_bodies);
  status_.now = simulation_->clock();
  status_.work = simulation_->work_per_step();
  set_steps_per_frame(status_.steps_per_frame);
  status_.warning.reset();
  scene_warning_.reset();
  status_.step_seconds.reset();
  note_kernel_file();
}

void Session::note_subject(const Compute& asked) {
  status_.subject = status_.placement;
  if (!asked.kernel || *asked.kernel == status_.placement.kernel.name) return;
  status_.subject.kernel = find_kernel(kernels_for(status_.scene), *asked.kernel);
  status_.subject.block = choose_block(status_.subject.kernel, asked.block);
}

void Session::load(const io::Source& source) {
  io::Source runnable = source;
  if (is_watched_) stand_in_for_gpu(runnable.scene, status_.machine);
  std::vector<std::filesystem::path> snapshots;
  if (!source.run_folder.empty()) snapshots = io::list_snapshots(source.run_folder);
  // A replay shows the energy as it was, whatever kernel is here.
  io::Start start =
      snapshots.empty()
          ? io::load_start(runnable)
          : io::start_from(runnable.scene, io::read_snapshot(snapshots.front()), snapshots.front());
  start.state.is_replayed = !snapshots.empty();
  // So that a colour means one temperature all through a replay.
  if (!snapshots.empty() && start.scene.heat() != nullptr && !start.scene.view.range)
    start.scene.view.range =
        io::temperature_range(source.run_folder / io::diagnostics_name, start.scene.view.field);
  const gravity::Framing framing = framing_of(start.scene, start.state);

  const std::vector<std::string> warnings =
      snapshots.empty() ? settle_dt(start.scene, start.state) : std::vector<std::string>();
  adopt(start.scene, std::move(start.state), start.placement);
  for (const std::string& warning : warnings) warn(warning);
  if (!warnings.empty()) status_.warning = scene_warning_ = warnings.front();
  note_subject(source.scene.compute);
  source_ = source;
  snapshots_ = std::move(snapshots);
  status_.replay.reset();
  if (!snapshots_.empty()) status_.replay = {0, static_cast<int>(snapshots_.size())};
  since_seek_.start();
  status_.framing = framing;
  is_untouched_ = io::input_file(source_).empty() && io::component_files(source_).empty() &&
                  (status_.is_gravity() || status_.scene.heat()->regions_file.empty());
  status_.can_resize = is_untouched_ && !ensemble_ &&
                       (status_.is_gravity() || !status_.scene.heat()->is_shaped()) &&
                       (!status_.is_gravity() || !status_.scene.gravity()->lists_its_bodies());
  status_.trails = {};
  extend_trails();
  status_.readings.clear();
  status_.orbits.reset();

  first_magnitude_ = 0;
  ++status_.loads;
}

void Session::open(io::Source source) {
  add_kernel_file(source.scene);
  load(source);
  shows_potential_ = source.scene.view.well;
  shows_cells_ = source.scene.view.cells;
  shows_orbits_ = source.scene.view.orbits;
  status_.first_knobs = first_knobs(status_.scene, status_.framing.radius);
  constexpr int frames_of_a_map = 240;
  set_steps_per_frame(ensemble_ ? divide_up(source.scene.ensemble->size(), frames_of_a_map)
                                : default_steps_per_frame(*simulation_));
  ++status_.openings;
}

void Session::open_to_watch(io::Source source) {
  source.scene.permissions.wrong_kernels = true;
  is_watched_ = true;
  add_kernel_file(source.scene);
  fit_to_machine(source.scene, status_.machine);
  open(std::move(source));
}

void Session::reset() {
  io::Source again = source_;
  // Only a lesson can have left it unstable, and the limit of a scene with regions is not yet
  // known.
  if (again.scene.permissions.unstable_dt) make_stable(again.scene);
  load(again);
}

void Session::seek(int snapshot) {
  if (!status_.replay) return;
  const int before = status_.replay->index;
  // The place moves even if the file is damaged, so that one can get past it.
  status_.replay->index = std::clamp(snapshot, 0, status_.replay->count - 1);
  since_seek_.start();
  const std::filesystem::path& file = snapshots_[status_.replay->index];
  io::Start start = io::start_from(status_.scene, io::read_snapshot(file), file);
  start.state.is_replayed = true;
  adopt(start.scene, std::move(start.state), start.placement);
  if (snapshot != before + 1) status_.trails = {};
  extend_trails();
  measure();
}

void Session::leave_replay() {
  if (!status_.replay) return;
  io::Source from_here = source_;
  from_here.run_folder.clear();
  from_here.snapshot = snapshots_[status_.replay->index];
  const gravity::Framing framing = status_.framing;
  load(from_here);
  status_.framing = framing;
}

void Session::require_live() const {
  if (status_.replay)
    throw InputError("a replay computes nothing: choose Simulate from here first");
}

void Session::require_one_system() const {
  if (ensemble_)
    throw InputError(
        "this is an ensemble, and not one system: edit its scene, or use `laplace run` to keep its "
        "results");
}

// The places of those that are left have moved.
void Session::follow_removals() {
  if (simulation_->work_per_step() == status_.work || !status_.is_gravity() ||
      !status_.scene.gravity()->removal.are_in_use())
    return;
  status_.work = simulation_->work_per_step();
  status_.heavy_bodies = find_heavy_bodies(simulation_->state());
}

std::string Status::size_text() const {
  const auto left = reading("bodies");
  if (!left || scene.ensemble) return describe_size(scene);
  return format_count(std::llround(*left)) + (*left == 1 ? " body" : " bodies");
}

State Session::state() {
  const WallStopwatch stopwatch;
  State state = simulation_->state();
  if (!status_.placement.device.is_cpu()) {
    status_.profile.add(Activity::copy, "Copying the state to the host", stopwatch.seconds());
  }
  return state;
}

}  // namespace laplace
