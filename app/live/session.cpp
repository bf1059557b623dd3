#include "app/live/session.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "app/live/fit.hpp"
#include "sim/heat/walls.hpp"
#include "sim/io/snapshot.hpp"
#include "sim/run/planning.hpp"

namespace laplace::app {
namespace {

constexpr double slice_seconds = 0.004;
constexpr double longest_frame_seconds = 0.04;

// So that the scene's whole span takes about twenty seconds.
std::int64_t default_steps_per_frame(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  if (scene.view.steps_per_frame) return *scene.view.steps_per_frame;
  const auto end = plan_end(scene.time, simulation.clock(), simulation.dt());
  const std::int64_t steps = end ? (end->step - simulation.clock().step) / 1200 : 0;
  return round_up<std::int64_t>(std::clamp<std::int64_t>(steps, 1, 10'000),
                                simulation.best_stride());
}

void resize_grid(Scene& scene, int nx) {
  auto& settings = std::get<heat::Settings>(scene.problem);
  const double old_limit = heat::stability_limit(settings);
  const double ny = std::round(static_cast<double>(settings.ny()) * nx / settings.nx());
  settings.axes[1].cells = static_cast<int>(std::clamp<double>(ny, 1, heat::max_cells_per_axis));
  settings.axes[0].cells = nx;
  if (scene.time.dt) *scene.time.dt *= heat::stability_limit(settings) / old_limit;
}

}  // namespace

gravity::Framing framing_for(const State& state) {
  const auto* bodies = std::get_if<gravity::Bodies>(&state.matter);
  return bodies != nullptr ? frame_bodies(*bodies) : gravity::Framing{};
}

void Session::adopt(const Scene& scene, State state, const Placement& placement) {
  const Pacing pacing{slice_seconds, [this] {
                        turns_.solver.unlock();
                        turns_.solver.lock();
                      }};
  simulation_ = std::make_unique<Simulation>(scene, std::move(state), placement, pacing);
  simulation_->give_way_when([this] { return give_way_.load(); });
  status_.scene = simulation_->scene();
  status_.placement = placement;
  status_.now = simulation_->clock();
  status_.work = simulation_->work_per_step();
  status_.concern.reset();
  status_.step_seconds.reset();
}

void Session::load(io::Source source) {
  fit_to_machine(source.scene);
  if (!simulation_) chosen_device_ = source.scene.compute.device;
  io::Start start = io::load_start(source);
  const gravity::Framing framing = framing_for(start.state);
  const bool is_new_scene = !simulation_ || source.scene.name != source_.scene.name;
  adopt(start.scene, std::move(start.state), start.placement);
  source_ = std::move(source);
  framing_ = framing;
  status_.can_resize = io::input_file(source_).empty();
  status_.readings.clear();
  if (is_new_scene) status_.steps_per_frame = default_steps_per_frame(*simulation_);
  ++status_.loads;
}

void Session::switch_scene(const std::string& name) {
  io::Source next = io::open_source(name);
  next.scene.compute.device = chosen_device_;
  next.scene.compute.threads = source_.scene.compute.threads;
  load(next);
}

void Session::set_compute(const Compute& compute) {
  Scene scene = simulation_->scene();
  scene.compute = compute;
  const Placement placement = place_scene(scene);
  adopt(scene, simulation_->state(), placement);
  source_.scene.compute = compute;
}

void Session::set_size(int size) {
  io::Source resized = source_;
  if (auto* gravity = std::get_if<gravity::Settings>(&resized.scene.problem)) {
    gravity->n = size;
    load(resized);
    return;
  }
  resize_grid(resized.scene, size);
  const Placement placement = place_scene(resized.scene);
  State state = simulation_->state();
  state.matter = resample(std::get<heat::Field>(state.matter), resized.scene.heat()->nx(),
                          resized.scene.heat()->ny(), placement.precision);
  adopt(resized.scene, std::move(state), placement);
  source_ = resized;
}

std::filesystem::path Session::save_snapshot(const std::filesystem::path& folder) {
  measure();
  std::filesystem::create_directories(folder);
  const std::string stem = fmt::format("{}-step{}", status_.scene.name, status_.now.step);
  std::filesystem::path file = folder / (stem + ".h5");
  for (int copy = 2; std::filesystem::exists(file); ++copy) {
    file = folder / fmt::format("{}-{}.h5", stem, copy);
  }
  io::write_snapshot(file, simulation_->scene(), simulation_->state());
  return file;
}

void Session::on_the_device(const std::function<void()>& work) {
  const std::lock_guard turn(turns_.solver);
  try {
    work();
  } catch (const GaveWay&) {
    status_.now = simulation_->clock();
  }
}

void Session::measure() {
  on_the_device([&] { status_.readings = simulation_->measure(); });
}

void Session::play() {
  // Strides are short, so ask how long a step takes and not how long the next stride may be.
  const double fitting = longest_frame_seconds / std::max(status_.step_seconds.value_or(1), 1e-9);
  auto steps = static_cast<std::int64_t>(
      std::clamp(fitting, 1.0, static_cast<double>(status_.steps_per_frame)));
  if (steps < status_.steps_per_frame && steps > simulation_->best_stride()) {
    steps -= steps % simulation_->best_stride();
  }
  advance(steps);
}

void Session::advance(std::int64_t steps) {
  on_the_device([&] {
    const End goal{simulation_->clock().step + steps};
    double seconds = 0;
    while (simulation_->clock().step < goal.step) {
      // The CPU does not take turns with the display, so it needs no short strides.
      const double stride =
          status_.placement.device.is_cuda() ? slice_seconds : longest_frame_seconds;
      seconds += simulation_->advance(goal, stride, true).kernel_seconds;
      turns_.solver.unlock();
      turns_.solver.lock();
    }
    status_.readings = simulation_->measure();
    status_.concern = simulation_->concern();
    status_.now = simulation_->clock();
    status_.steps_taken += steps;
    status_.step_seconds = seconds / static_cast<double>(steps);
  });
}

void Session::draw(Frame& frame) {
  const std::lock_guard turn(turns_.solver);
  simulation_->draw(frame, framing_);
}

}  // namespace laplace::app
