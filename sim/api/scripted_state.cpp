// Reading, editing and saving the state of a ScriptedSimulation.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/api/arrays.hpp"
#include "sim/api/scripted_simulation.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/gravity/elements.hpp"
#include "sim/gravity/kernel_table.hpp"
#include "sim/heat/general/general_stepper.hpp"
#include "sim/io/bodies/body_checks.hpp"
#include "sim/io/export.hpp"
#include "sim/io/files.hpp"
#include "sim/io/grids/initial_field.hpp"
#include "sim/io/snapshot/snapshot.hpp"
#include "sim/io/text/column_names.hpp"

namespace laplace {
namespace {

StateArray as_rows(const std::vector<Vec3>& vectors) {
  std::vector<double> numbers;
  numbers.reserve(3 * vectors.size());
  for (const Vec3& vector : vectors) numbers.insert(numbers.end(), {vector.x, vector.y, vector.z});
  return {{std::ssize(vectors), 3}, std::move(numbers)};
}

StateArray as_column(std::vector<double> numbers) {
  return {{std::ssize(numbers)}, std::move(numbers)};
}

int number_of_field(const heat::Field& field, std::string_view name) {
  return field.names.empty()
             ? 0
             : static_cast<int>(std::ranges::find(field.names, name) - field.names.begin());
}

StateArray read_grid(const heat::Settings& settings, State state, std::string_view name) {
  auto& field = std::get<heat::Field>(state.matter);
  StateArray array{settings.array_shape<std::int64_t>()};
  if (!field.names.empty()) {
    field.visit_field(number_of_field(field, name),
                      [&](auto cells) { array.values = std::vector(cells.begin(), cells.end()); });
  } else if (name == "temperature") {
    array.values = std::move(field.values);
  } else if (name == "flux") {
    require_memory(cpu_device(), 500 * static_cast<double>(field.cell_count()), "the flux");
    std::vector<double> all;
    for (const auto& along :
         heat::conducted_flux(field, settings, state.clock.time, Ranks::alone()))
      all.insert(all.end(), along.begin(), along.end());
    array.shape.insert(array.shape.begin(), settings.dimensions());
    array.values = std::move(all);
  } else {
    array.values = std::move(name == "peak" ? field.peak : field.liquid);
  }
  return array;
}

// Throws InputError unless the scene has an array of that name.
void require_array(const Scene& scene, std::string_view name, bool is_assigned) {
  std::vector<std::string> known{"masses", "positions", "velocities", "radii"};
  if (const heat::Settings* heat = scene.heat()) {
    known = heat->fields.empty() ? std::vector<std::string>{"temperature"} : heat->field_names();
    if (!is_assigned && heat->melts()) known.emplace_back("liquid");
    if (!is_assigned && heat->stores_peak) known.emplace_back("peak");
    if (!is_assigned && heat->fields.empty()) known.emplace_back("flux");
  }
  if (!is_assigned && scene.gravity() != nullptr)
    known.insert(known.end(), {"potentials", "elements"});
  for (int axis = 0; !is_assigned && scene.heat() != nullptr && axis < scene.heat()->dimensions();
       ++axis)
    known.emplace_back(1, "xyz"[axis]);
  if (std::ranges::count(known, name) > 0) return;
  throw InputError(fmt::format("this {} simulation has no {}{}: it has {}", problem_name(scene),
                               name, is_assigned ? " to assign" : "", fmt::join(known, ", ")));
}

}  // namespace

State ScriptedSimulation::state() {
  State now = simulation_->state();
  if (auto* bodies = std::get_if<gravity::Bodies>(&now.matter)) bodies->potential.clear();
  return now;
}

Diagnostics ScriptedSimulation::measure(Detail detail) {
  refuse_if_failed();
  Diagnostics readings = simulation_->measure(detail);
  is_settled_ = scene().is_steady();
  is_measured_ = true;
  pass_on_warnings();
  return readings;
}

// With the potential, or the steady state.
State ScriptedSimulation::measured_state() {
  measure(Detail::glance);
  return simulation_->state();
}

gravity::Bodies ScriptedSimulation::bodies() {
  const GpuScope scope = enter();
  require_array(scene(), "masses", false);
  return std::get<gravity::Bodies>(state().matter);
}

gravity::EventLog ScriptedSimulation::events() {
  const GpuScope scope = enter();
  require_array(scene(), "masses", false);
  return state().events;
}

StateArray ScriptedSimulation::read(std::string_view name) {
  const GpuScope scope = enter();
  require_array(scene(), name, false);
  if (is_among(name, "x y z")) return as_column(scene().heat()->axes[name[0] - 'x'].centres());
  State now = name == "potentials" || scene().is_steady() ? measured_state() : state();
  if (scene().heat() != nullptr) return read_grid(*scene().heat(), std::move(now), name);
  auto& bodies = std::get<gravity::Bodies>(now.matter);
  if (name == "masses") return as_column(std::move(bodies.mass));
  if (name == "radii") {
    bodies.radius.resize(bodies.size());
    return as_column(std::move(bodies.radius));
  }
  if (name == "elements") {
    std::vector<double> rows;
    for (const gravity::Elements& orbit : elements_about_first(bodies, scene().gravity()->g()))
      std::ranges::copy(orbit.as_row(), std::back_inserter(rows));
    return {{bodies.size(), std::ssize(gravity::element_names)}, std::move(rows)};
  }
  if (name == "potentials") return as_column(std::move(bodies.potential));
  return as_rows(name == "positions" ? bodies.position : bodies.velocity);
}

void ScriptedSimulation::assign(std::string_view name, const ArrayView& values) {
  const GpuScope scope = enter();
  refuse_if_failed();
  require_array(scene(), name, true);
  State now = state();
  if (auto* field = std::get_if<heat::Field>(&now.matter)) {
    heat::Settings settings = *scene().heat();
    require_shape(name, values, settings.array_shape<std::int64_t>());
    const heat::Field given =
        io::fit_initial_field(read_temperatures(values, name, field->solid), std::string(name),
                              settings, placement().precision);
    field->visit_field(number_of_field(*field, name), [&]<class Real>(std::span<Real> cells) {
      std::ranges::copy(std::get<std::vector<Real>>(given.values), cells.begin());
    });
    // Before the first step, this is the start itself.
    if (now.clock.step == 0) field->peak.clear();
    return adopt_edit(std::move(now));
  }
  auto& bodies = std::get<gravity::Bodies>(now.matter);
  const std::array<std::int64_t, 2> shape{bodies.size(), 3};
  const bool is_column = name == "masses" || name == "radii";
  require_shape(name, values, std::span(shape).first(is_column ? 1 : 2));
  if (is_column) {
    (name == "masses" ? bodies.mass : bodies.radius) = read_to_host(values);
  } else {
    (name == "positions" ? bodies.position : bodies.velocity) = read_vectors(values);
  }
  io::require_possible_values(bodies, name);
  adopt_edit(std::move(now));
}

void ScriptedSimulation::adopt_edit(State state) {
  state.initial_energy.reset();
  state.integrator_memory.clear();
  const std::uint32_t checksum = io::state_checksum(state, "", Ranks::alone());
  adopt({source_.scene, std::move(state), placement()});
  checksum_of_arrays_ = checksum;
}

Json ScriptedSimulation::diagnostics() {
  const GpuScope scope = enter();
  const Diagnostics readings = measure(Detail::summary);
  return summarise_run(*simulation_, readings, cost_, is_finished_ || is_settled_);
}

void ScriptedSimulation::save(const std::filesystem::path& file, bool overwrite) {
  const GpuScope scope = enter();
  io::require_new(file, overwrite);
  const State now = measured_state();
  const std::string format = lower_case(file.extension().string());
  io::PendingFile pending(file, overwrite);
  if (format == ".csv" || format == ".txt") {
    io::OutputStream out(pending.temporary(), io::OutputStream::Mode::replace);
    io::write_as_text(out, scene(), now, format == ".csv" ? ',' : ' ');
  } else {
    io::write_snapshot(pending, scene(), now);
  }
  pending.commit();
}

Frame ScriptedSimulation::draw(const gravity::Framing& framing) {
  const GpuScope scope = enter();
  refuse_if_failed();
  // The colours of a picture are not worth a wait of seconds.
  const double most_pairs = placement().device.is_cuda() ? 1e11 : 1e9;
  if (scene().heat() != nullptr ||
      gravity::cost_in_pairs(placement().kernel, scene().gravity()->n) < most_pairs)
    measure(Detail::glance);
  Frame frame;
  simulation_->draw(frame, framing);
  if (!frame.gpu) return frame;
  // Both kinds of frame are all floats.
  const std::size_t count = frame.bytes / sizeof(float);
  ArrayView floats =
      ArrayView::of(frame.memory.get(), std::array{static_cast<std::int64_t>(count)}, *frame.gpu);
  floats.type = NumberType::float32;
  const std::vector<double> values = read_to_host(floats);
  const auto on_the_host = std::make_shared<std::vector<float>>(values.begin(), values.end());
  return {frame.layout, {on_the_host, on_the_host->data()}, frame.bytes};
}

}  // namespace laplace
