#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/core/text.hpp"
#include "sim/device/device.hpp"
#include "sim/io/hdf5_input.hpp"
#include "sim/io/snapshot/event_log.hpp"
#include "sim/io/snapshot/slabs.hpp"
#include "sim/io/snapshot/snapshot.hpp"
#include "sim/scene/scene_file.hpp"

namespace laplace::io {
namespace {

using hdf5::Dataset;
using hdf5::Group;
using hdf5::Shape;

Group open_run(const Group& root, const path& file) {
  if (!root.has("Run"))
    throw InputError(file.string() + " is not a Laplace snapshot: it has no /Run");
  Group run = root.group("Run");
  if (const double version = run.number("FormatVersion"); version != format_version) {
    throw InputError(
        fmt::format("the snapshot has format {}, and this Laplace reads format {}: upgrade",
                    version, format_version));
  }
  return run;
}

Moment read_moment(const Group& run, const std::string& prefix) {
  const double step = run.number(prefix + "Step");
  const double time = run.number(prefix + "Time");
  if (!std::isfinite(time) || std::isnan(step) || step < 0 ||
      step > static_cast<double>(max_steps)) {
    throw hdf5::Error(fmt::format("step {} at time {} is impossible", step, time));
  }
  return {static_cast<std::int64_t>(step), time};
}

Clock read_clock(const Group& run) {
  return {read_moment(run, ""), read_moment(run, "Origin")};
}

Dataset open_shaped(const Group& group, const std::string& name, const Shape& expected) {
  Dataset dataset = group.dataset(name);
  if (dataset.shape() != expected) {
    throw hdf5::Error(fmt::format("{} has shape ({}), not ({})", name,
                                  fmt::join(dataset.shape(), ", "), fmt::join(expected, ", ")));
  }
  return dataset;
}

template <class Values, class IsGood>
void require_all(const Values& values, std::string_view name, const IsGood& is_good,
                 std::int64_t first_index = 0) {
  const auto bad = std::ranges::find_if_not(values, is_good);
  if (bad == values.end()) return;
  throw hdf5::Error(fmt::format("{} has a non-finite or impossible value at index {}", name,
                                first_index + (bad - values.begin())));
}

// Of the ranks that divide them.
gravity::Bodies read_bodies(const Group& group, const Ranks& ranks, const Seat& seat) {
  const std::uint64_t count = hdf5::element_count(group.dataset("Masses").shape());
  if (count == 0 || count > gravity::max_bodies) {
    throw hdf5::Error(
        fmt::format("it has {} bodies, and the limits are 1 and {}", count, gravity::max_bodies));
  }
  const Range kept = gravity::BodySlab::of(static_cast<int>(count), ranks).kept;
  require_memory(cpu_device(), 72.0 * kept.size(), "the snapshot's bodies", seat.local_ranks);
  const auto read = [&]<class Value>(const std::string& name, std::vector<Value>& values) {
    values.resize(kept.size());
    if constexpr (std::is_same_v<Value, Vec3>) {
      read_rows(open_shaped(group, name, {count, 3}), kept, hdf5::Type::float64, values.data());
      require_all(values, name, is_finite, kept.begin);
    } else {
      read_rows(open_shaped(group, name, {count}), kept, hdf5::type_of<Value>, values.data());
    }
  };
  const auto is_size = [](double size) { return std::isfinite(size) && size >= 0; };
  gravity::Bodies bodies;
  read("Coordinates", bodies.position);
  read("Velocities", bodies.velocity);
  read("Masses", bodies.mass);
  require_all(bodies.mass, "Masses", is_size, kept.begin);
  if (group.has("Radius")) read("Radius", bodies.radius);
  require_all(bodies.radius, "Radius", is_size, kept.begin);
  read("ParticleIDs", bodies.id);
  if (group.has("Potential")) read("Potential", bodies.potential);
  if (group.has("Type")) read("Type", bodies.type);
  if (!group.has("Name")) return bodies;
  const std::vector<std::string> names = open_shaped(group, "Name", {count}).read_texts();
  bodies.name.assign(names.begin() + kept.begin, names.begin() + kept.end);
  return bodies;
}

std::vector<std::string> read_field_names(const Group& group) {
  if (!group.has_attribute("Fields")) return {};
  const std::string text = group.text("Fields");
  const std::vector<std::string_view> names = split(text, ' ');
  if (names.size() > most_fields) throw hdf5::Error("it has too many fields");
  return {names.begin(), names.end()};
}

heat::Field read_field(const Group& group, const Ranks& ranks) {
  const Share& share = ranks.share();
  const std::vector<std::string> names = read_field_names(group);
  const std::string first_name = names.empty() ? "Temperature" : names.front();
  const Dataset temperature = group.dataset(first_name);
  const Shape shape = temperature.shape();
  if (shape.empty() || shape.size() > 3 || std::ranges::min(shape) == 0 ||
      std::ranges::max(shape) > heat::max_cells_per_axis) {
    throw hdf5::Error(
        fmt::format("{} has the impossible shape ({})", first_name, fmt::join(shape, ", ")));
  }
  const Precision precision =
      temperature.type() == hdf5::Type::float32 ? Precision::float32 : Precision::float64;
  require_memory(cpu_device(),
                 static_cast<double>(hdf5::element_count(shape) * bytes_of(precision)) *
                     static_cast<double>(std::max<std::size_t>(names.size(), 1)) / share.ranks,
                 "the snapshot's grid", ranks.seat().local_ranks);
  Cell counts{1, 1, 1};
  std::ranges::transform(shape.rbegin(), shape.rend(), counts.begin(),
                         [](std::uint64_t count) { return static_cast<int>(count); });
  const Range layers = share.of({0, static_cast<int>(shape[0])});
  Cell own_counts = counts;
  own_counts.at(shape.size() - 1) = layers.size();
  heat::Field field(own_counts, precision, names);
  if (share.ranks > 1) field.stored_cells = counts;
  const auto layer_size = static_cast<std::int64_t>(hdf5::element_count(shape) / shape[0]);
  if (group.has("Region")) {
    field.regions.resize(layers.size() * layer_size);
    read_slab(open_shaped(group, "Region", shape), share, hdf5::Type::uint8, field.regions.data());
  }
  if (group.has("Liquid")) {
    field.liquid.resize(layers.size() * layer_size);
    read_slab(open_shaped(group, "Liquid", shape), share, hdf5::Type::float64, field.liquid.data());
    require_all(field.liquid, "Liquid", [](double value) { return value >= 0 && value <= 1; });
  }
  if (group.has("Solid")) {
    field.solid.resize(field.cell_count());
    read_slab(open_shaped(group, "Solid", shape), share, hdf5::Type::float64, field.solid.data());
  }
  for (int place = 0; place < static_cast<int>(heat::max_regions); ++place) {
    const std::string name = fmt::format("Mesh{}", place);
    if (!group.has(name)) continue;
    field.meshes[place] = std::make_shared<std::vector<float>>(group.dataset(name).read<float>());
    require_all(*field.meshes[place], name, [](float value) { return std::isfinite(value); });
  }
  const auto read_finite = [&]<class Real>(const std::string& name, std::span<Real> cells) {
    read_slab(open_shaped(group, name, shape), share, hdf5::type_of<Real>, cells.data());
    require_all(
        cells, name,
        [&](const Real& value) {
          return std::isfinite(value) ||
                 (!field.solid.empty() && field.solid[&value - cells.data()] == 0);
        },
        layers.begin * layer_size);
  };
  if (group.has("Peak")) {
    field.peak.resize(field.cell_count());
    read_finite("Peak", std::span(field.peak));
  }
  for (int k = 0; k < field.field_count(); ++k)
    field.visit_field(k, [&](auto cells) { read_finite(field.dataset_names()[k], cells); });
  return field;
}

void verify_structure(const Group& root, const std::string& text) {
  // Opening an object checks the structure that holds its attributes.
  root.dataset_paths();
  const Scene scene = parse_scene(text, "the stored scene");
  if (scene.heat() == nullptr) {
    root.group("Header").number("Time");
    return;
  }
  for (std::size_t index = 0; index < scene.heat()->axes.size(); ++index) {
    const std::string name = std::string("Heat/") + "xyz"[index];
    const heat::Axis& axis = scene.heat()->axes[index];
    // Another machine may round the logarithms of a graded one otherwise.
    const auto agree = [&](double a, double b) {
      return std::abs(a - b) <= (axis.is_graded() ? 1e-12 * axis.size : 0);
    };
    if (!std::ranges::equal(root.dataset(name).read<double>(), axis.centres(), agree))
      throw hdf5::Error(name + " is not the grid's");
  }
}

State read_state(const Group& root, const path& file, const Ranks& ranks, bool divides_bodies) {
  const Group run = open_run(root, file);
  State state{.clock = read_clock(run)};
  if (run.has_attribute("InitialEnergy")) state.initial_energy = run.number("InitialEnergy");
  if (run.has_attribute("OwnEnergy")) state.own_energy = run.number("OwnEnergy");
  if (root.has("Heat")) {
    state.matter = read_field(root.group("Heat"), ranks);
  } else {
    const Group group = root.group("PartType1");
    const auto& bodies = state.matter.emplace<gravity::Bodies>(
        read_bodies(group, divides_bodies ? ranks : Ranks::alone(), ranks.seat()));
    state.bodies_elsewhere = static_cast<int>(group.dataset("Masses").shape()[0]) - bodies.size();
    state.events = read_events(root);
    for (const std::string& name : run.dataset_paths()) {
      if (!name.starts_with(integrator_memory_prefix)) continue;
      auto& values = state.integrator_memory[name.substr(integrator_memory_prefix.size())];
      values = run.dataset(name).read<double>();
      require_all(values, name, [](double value) { return std::isfinite(value); });
    }
  }
  return state;
}

// Damage in one rank's slab is damage for all.
State read_whole(const path& file, const Ranks& ranks, bool divides_bodies) {
  State state;
  std::string text;
  double checksum = 0;
  std::string own_damage;
  try {
    with_hdf5_input(file, [&](const Group& root) {
      state = read_state(root, file, ranks, divides_bodies);
      text = root.group("Run").text("Scene");
      checksum = root.group("Run").number("Checksum");
    });
  } catch (const MalformedFile& error) {
    own_damage = error.what();
  }
  for (const std::string& damage : ranks.gather_texts(own_damage)) {
    if (!damage.empty()) throw MalformedFile(damage);
  }
  const bool is_intact = checksum == state_checksum(state, text, ranks);
  with_hdf5_input(file, [&](const Group& root) {
    if (!is_intact) throw hdf5::Error("its values do not match their checksum");
    verify_structure(root, text);
  });
  return state;
}

}  // namespace

bool is_snapshot(const path& file) {
  return with_hdf5_input(file, [](const Group& root) {
    return root.has("Run") && root.group("Run").has_attribute("FormatVersion");
  });
}

SnapshotHeader read_snapshot_header(const path& file) {
  return with_hdf5_input(file, [&](const Group& root) {
    const Group run = open_run(root, file);
    SnapshotHeader header{run.text("Scene"), read_clock(run)};
    if (run.has_attribute("SnapshotsBefore"))
      header.snapshots_before = std::llround(run.number("SnapshotsBefore"));
    if (root.has("Events"))
      header.bodies =
          static_cast<int>(hdf5::element_count(root.dataset("PartType1/Masses").shape()));
    if (run.has_attribute("Checksum")) header.checksum = run.number("Checksum");
    return header;
  });
}

State read_snapshot(const path& file, Verify verify, const Ranks& ranks, bool divides_bodies) {
  if (verify == Verify::whole) return read_whole(file, ranks, divides_bodies);
  return with_hdf5_input(
      file, [&](const Group& root) { return read_state(root, file, ranks, divides_bodies); });
}

}  // namespace laplace::io
