// Changes to a running simulation.
#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/core/error.hpp"
#include "sim/heat/problem/regions.hpp"
#include "sim/heat/problem/walls.hpp"
#include "sim/io/snapshot/snapshot.hpp"
#include "sim/run/live/edits.hpp"
#include "sim/run/live/session.hpp"
#include "sim/run/opencl_planning.hpp"

namespace laplace {

Compute Session::compute() const {
  Scene scene = status_.scene;
  pin_placement(scene, status_.subject);
  if (status_.has_stand_in()) scene.compute.device.reset();
  return scene.compute;
}

void Session::adopt_edit(const Scene& scene, State state) {
  // A wrong kernel's energy is nothing to measure an error from.
  if (!io::have_same_energy(scene, status_.scene) || status_.placement.kernel.is_wrong)
    state.initial_energy.reset();
  adopt(scene, std::move(state), place_scene(scene));
  is_untouched_ = is_untouched_ && status_.now.step == 0;
}

void Session::set_compute(const Compute& compute, bool is_for_lesson) {
  require_live();
  Scene scene = status_.scene;
  scene.compute = compute;
  const bool rounds_cells =
      scene.heat() != nullptr && compute.precision != status_.placement.precision;

  Machine machine = status_.machine;
  const bool wants_gpu =
      !is_for_lesson && compute.kernel && *compute.kernel != status_.subject.kernel.name &&
      !names_kernel_file(*compute.kernel) &&
      find_kernel(kernels_for(scene), *compute.kernel).processor() == Processor::cuda;
  if (wants_gpu && (!survey_cuda().gpus.empty() || machine.takes_opencl) &&
      !machine.why_no_gpu().empty())
    machine.device.reset();
  if (const std::string reason = why_unsuited(compute.kernel.value_or("direct"), scene);
      !reason.empty()) {
    throw InputError("that kernel cannot run this: " + reason);
  }
  stand_in_for_gpu(scene, machine);
  adopt_edit(scene, state());
  status_.machine = machine;
  note_subject(compute);
  source_.scene.compute = compute;
  if (rounds_cells) is_untouched_ = false;
}

void Session::turn(Knob knob, double value) {
  require_live();
  require_one_system();
  Scene scene = status_.scene;
  laplace::turn(knob, value, scene, status_.first_knobs);
  adopt_edit(scene, state());

  source_.scene.time.dt = scene.time.dt;
  if (auto* gravity = std::get_if<gravity::Settings>(&source_.scene.problem)) {
    gravity->softening = scene.gravity()->softening;
    gravity->theta = scene.gravity()->theta;
    gravity->force_error = scene.gravity()->force_error;
  } else {
    std::get<heat::Settings>(source_.scene.problem).conductivity = scene.heat()->conductivity;
  }
}

void Session::change(const io::Override& setting) {
  require_live();
  const auto changed = [&](const Scene& before) {
    Scene scene = io::change_scene(before, {setting});
    scene.permissions = before.permissions;
    return scene;
  };
  Scene for_reset = changed(source_.scene);
  io::Start start = io::start_from(changed(status_.scene), state(), "the simulation");
  make_stable(start.scene);
  adopt(start.scene, std::move(start.state), start.placement);
  source_.scene = std::move(for_reset);
  is_untouched_ = is_untouched_ && status_.now.step == 0;
}

void Session::show_field(int field) {
  if (status_.is_gravity() || !Range{0, status_.scene.heat()->field_count()}.contains(field))
    return;
  // A range of colours was meant for another field.
  for (ViewSettings* view : {&status_.scene.view, &source_.scene.view}) {
    if (std::exchange(view->field, field) != field) view->range.reset();
  }
  const std::lock_guard turn(turns_.solver);
  simulation_->show_field(field);
}

void Session::paint(const heat::Stroke& stroke) {
  require_live();
  const std::lock_guard turn(turns_.solver);
  simulation_->paint(stroke);
  is_untouched_ = false;
}

void Session::paint_material(const heat::Stroke& stroke, const std::string& material) {
  require_live();
  if (status_.is_gravity() || status_.scene.is_volume() || !status_.scene.heat()->fields.empty() ||
      status_.scene.heat()->is_shaped() || status_.scene.heat()->has_labels())
    return;
  Scene scene = status_.scene;
  auto& settings = std::get<heat::Settings>(scene.problem);
  laplace::paint_material(settings, stroke, material);
  if (scene.has_stability_limit())
    scene.time.dt = std::min(simulation_->dt(), heat::safe_dt(settings));
  Compute asked = compute();
  const bool is_on_opencl = status_.placement.device.is_opencl();
  if (!(is_on_opencl ? why_unsuited_on_opencl : why_unsuited)(status_.subject.kernel.name, scene)
           .empty()) {
    asked.kernel = "direct";
    asked.block.reset();
    scene.compute = asked;
    stand_in_for_gpu(scene, status_.machine);
  }
  adopt_edit(scene, state());
  note_subject(asked);
  is_untouched_ = false;
}

void Session::throw_body(double share_of_mass, Vec3 place, Vec3 velocity) {
  require_live();
  if (!status_.is_gravity()) return;
  require_one_system();
  State now = state();
  auto& bodies = std::get<gravity::Bodies>(now.matter);
  const double total = bodies.total_mass();
  if (total == 0) throw InputError("these bodies have no mass to take a share of");
  const gravity::Framing& framing = status_.framing;
  const double orbital_speed = std::sqrt(status_.scene.gravity()->g() * total / framing.radius);
  std::uint64_t id = std::ranges::max(bodies.id) + 1;
  for (const gravity::BodyEvent& event : now.events) id = std::max(id, event.id + 1);
  bodies.add(share_of_mass * total, framing.centre + framing.radius * place,
             orbital_speed * velocity);
  bodies.id.back() = id;
  bodies.potential.clear();
  if (!bodies.type.empty()) bodies.type.push_back(bodies.type.back());
  if (!bodies.radius.empty()) bodies.radius.push_back(std::ranges::max(bodies.radius));
  if (!bodies.name.empty()) bodies.name.emplace_back("thrown");
  now.initial_energy.reset();
  now.integrator_memory.clear();

  Scene scene = status_.scene;
  auto& settings = std::get<gravity::Settings>(scene.problem);
  ++settings.n;
  // A snapshot must hold as many bodies as its scene lists.
  if (settings.lists_its_bodies()) settings.start_from("thrown");
  if (settings.n > Trails::most_bodies) status_.trails = {};
  adopt_edit(scene, std::move(now));
  is_untouched_ = false;
}

void Session::set_size(int size) {
  require_live();
  if (!status_.can_resize) throw InputError("a scene from a file keeps its size");
  io::Source resized = source_;
  if (auto* gravity = std::get_if<gravity::Settings>(&resized.scene.problem)) {
    gravity->n = size;
    load(resized);
  } else {
    // The running scene may have been painted, and a reset goes back to the one that was not.
    Scene scene = status_.scene;
    const heat::Settings before = *scene.heat();
    for (Scene* each : {&scene, &resized.scene}) resize_grid(*each, size);
    const Placement placement = place_scene(scene);
    refit_regions(std::get<heat::Settings>(scene.problem), placement.threads);
    keep_share_of_limit(scene, before);
    resized.scene.time.dt.reset();
    if (scene.heat()->regions_file.empty()) resized.scene.time.dt = scene.time.dt;
    State now = state();
    now.matter =
        resample(std::get<heat::Field>(now.matter), scene.heat()->cells(), placement.precision);
    adopt(scene, std::move(now), placement);
    source_ = resized;
    is_untouched_ = false;
  }
}

void Session::set_steps_per_frame(std::int64_t steps) {
  status_.steps_per_frame = steps;
  try {
    status_.launch = simulation_->inspect(steps);
  } catch (const RunError&) {
    status_.launch.reset();  // the simulation can do without
  }
}

}  // namespace laplace
