#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/core/error.hpp"
#include "sim/heat/general/general_stepper.hpp"
#include "sim/io/export.hpp"
#include "sim/io/files.hpp"
#include "sim/io/hdf5.hpp"
#include "sim/io/snapshot/event_log.hpp"
#include "sim/io/snapshot/slabs.hpp"
#include "sim/io/snapshot/snapshot.hpp"
#include "sim/scene/scene_file.hpp"

namespace laplace::io {
namespace {

using hdf5::Group;

void write_bodies(const Group& file, const gravity::Bodies& bodies, const SnapshotExtras& extras) {
  const Group group = write_particle_group(file, 1, bodies);
  if (!extras.accelerations.empty()) add_vectors(group, "Acceleration", extras.accelerations);
}

// Calls `visit` with the name, the shape and the rank's rows of each of the bodies' datasets.
template <class Visit>
void for_each_column(const State& state, const Visit& visit) {
  const auto& slab = std::get<gravity::Bodies>(state.matter);
  const auto count = static_cast<std::uint64_t>(count_bodies(state));
  for (const auto& [name, vectors] :
       {std::pair{"Coordinates", &slab.position}, {"Velocities", &slab.velocity}})
    visit(name, {count, 3},
          std::span(reinterpret_cast<const double*>(vectors->data()), 3 * vectors->size()));
  const auto visit_if_any = [&](const char* name, const auto& values) {
    if (!values.empty()) visit(name, {count}, std::span(values));
  };
  visit_if_any("Masses", slab.mass);
  visit_if_any("ParticleIDs", slab.id);
  visit_if_any("Potential", slab.potential);
  visit_if_any("Radius", slab.radius);
  visit_if_any("Type", slab.type);
}

// Names are few, and so come all at once, to the first rank.
std::vector<std::string> collect_names(const gravity::Bodies& slab, const Ranks& ranks) {
  std::vector<std::string> lists(ranks.count());
  for (const std::string& name : slab.name) (lists[0] += name.c_str()) += '\0';
  std::vector<std::string> names;
  for (const std::vector<char>& list : ranks.deal(lists)) {
    for (std::size_t first = 0; first < list.size(); first += names.back().size() + 1)
      names.emplace_back(&list[first]);
  }
  return names;
}

void send_bodies(const State& state, const Ranks& ranks) {
  for_each_column(state, [&](const char* /*name*/, const hdf5::Shape& shape, auto rows) {
    send_slab(shape, rows, ranks);
  });
  collect_names(std::get<gravity::Bodies>(state.matter), ranks);
}

void write_divided_bodies(const Group& file, const State& state, const Ranks& ranks) {
  const Group group = file.add_group("PartType1");
  for_each_column(state, [&](const char* name, const hdf5::Shape& shape, auto rows) {
    write_slabs(group, name, shape, rows, ranks);
  });
  const std::vector<std::string> names =
      collect_names(std::get<gravity::Bodies>(state.matter), ranks);
  if (!names.empty()) group.add_texts("Name", names);
}

// Calls `visit` with the name and the rank's cells of each dataset of /Heat. All ranks call it.
template <class Visit>
void for_each_grid(const heat::Settings& settings, const State& state, const Ranks& ranks,
                   const Visit& visit) {
  const auto& field = std::get<heat::Field>(state.matter);
  std::vector<std::vector<double>> flux;
  if (settings.stores_flux) flux = heat::conducted_flux(field, settings, state.clock.time, ranks);
  if (!field.regions.empty()) visit("Region", std::span(field.regions), false);
  if (!field.solid.empty()) visit("Solid", std::span(field.solid), false);
  if (!field.liquid.empty()) visit("Liquid", std::span(field.liquid), false);
  if (!field.peak.empty()) visit("Peak", std::span(field.peak), false);
  for (std::size_t axis = 0; axis < flux.size(); ++axis)
    visit(flux_name(axis), std::span<const double>(flux[axis]), false);
  for (int k = 0; k < field.field_count(); ++k)
    field.visit_field(k, [&](auto cells) { visit(field.dataset_names()[k], cells, true); });
}

void send_field(const heat::Settings& settings, const State& state, const Ranks& ranks) {
  for_each_grid(settings, state, ranks,
                [&](const std::string& /*name*/, auto cells, bool /*has_scales*/) {
                  send_slab(settings.array_shape<std::uint64_t>(), cells, ranks);
                });
}

void write_field(const Group& file, const heat::Settings& settings, const State& state,
                 const Ranks& ranks) {
  const Group group = file.add_group("Heat");
  const hdf5::Shape shape = settings.array_shape<std::uint64_t>();
  if (!settings.fields.empty())
    group.set_text("Fields", fmt::format("{}", fmt::join(settings.field_names(), " ")));
  std::vector<hdf5::Dataset> scaled;
  for_each_grid(settings, state, ranks, [&](const std::string& name, auto cells, bool has_scales) {
    hdf5::Dataset dataset = write_slabs(group, name, shape, cells, ranks);
    if (has_scales) scaled.push_back(std::move(dataset));
  });
  for (const auto& [place, triangles] : std::get<heat::Field>(state.matter).meshes)
    group.add_dataset(fmt::format("Mesh{}", place), *triangles);
  for (unsigned index = 0; index < shape.size(); ++index) {
    const std::string name(1, "xyz"[index]);
    const hdf5::Dataset centres = group.add_dataset(name, settings.axes[index].centres());
    if (settings.axes[index].is_graded())
      group.add_dataset(name + "_edges", settings.axes[index].edges);
    for (const hdf5::Dataset& dataset : scaled)
      dataset.attach_scale(centres, name, shape.size() - 1 - index);
  }
}

void write_run(const Group& file, const std::string& scene_text, std::uint32_t checksum,
               const State& state, const SnapshotExtras& extras) {
  const Group run = file.add_group("Run");
  run.set_number("FormatVersion", std::int32_t{format_version});
  run.set_number("Step", state.clock.step);
  run.set_number("Time", state.clock.time);
  run.set_number("OriginStep", state.clock.origin.step);
  run.set_number("OriginTime", state.clock.origin.time);
  if (state.initial_energy) run.set_number("InitialEnergy", *state.initial_energy);
  if (state.initial_energy && state.own_energy) run.set_number("OwnEnergy", *state.own_energy);
  if (extras.snapshots_before) run.set_number("SnapshotsBefore", *extras.snapshots_before);
  for (const auto& [name, values] : state.integrator_memory)
    run.add_dataset(std::string(integrator_memory_prefix) + name, values);
  run.set_text("Scene", scene_text);
  run.set_number("Checksum", checksum);
}

}  // namespace

void write_snapshot(const std::filesystem::path& file, const Scene& scene, const State& state,
                    const SnapshotExtras& extras, const Ranks& ranks) {
  if (!ranks.leads()) {
    state_checksum(state, "", ranks);  // the first rank needs this slab's part of it
    return scene.heat() != nullptr ? send_field(*scene.heat(), state, ranks)
                                   : send_bodies(state, ranks);
  }
  PendingFile pending(file);
  write_snapshot(pending, scene, state, extras, ranks);
  pending.commit();
}

void write_snapshot(const PendingFile& file, const Scene& scene, const State& state,
                    const SnapshotExtras& extras, const Ranks& ranks) {
  const std::string text = stored_scene_text(scene);
  const std::uint32_t checksum = state_checksum(state, text, ranks);
  try {
    Group root = hdf5::create_file(file.temporary(), scene.output.gzip);
    write_run(root, text, checksum, state, extras);
    if (const auto* bodies = std::get_if<gravity::Bodies>(&state.matter)) {
      const auto count = static_cast<std::uint32_t>(count_bodies(state));
      write_gadget_header(root, scene.gravity()->units, {0, count, 0, 0, 0, 0}, state.clock.time);
      state.bodies_elsewhere > 0 ? write_divided_bodies(root, state, ranks)
                                 : write_bodies(root, *bodies, extras);
      write_events(root, state.events);
    } else {
      write_field(root, *scene.heat(), state, ranks);
    }
    root.close();
  } catch (const hdf5::Error& error) {
    throw RunError(fmt::format("cannot write {}: {}", file.target().string(), error.what()));
  }
}

}  // namespace laplace::io
