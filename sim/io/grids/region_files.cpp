#include "sim/io/grids/region_files.hpp"

#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"
#include "sim/heat/problem/regions.hpp"
#include "sim/heat/problem/slabs.hpp"
#include "sim/io/grids/initial_field.hpp"
#include "sim/io/grids/mesh_file.hpp"
#include "sim/io/grids/readers.hpp"
#include "sim/io/hdf5.hpp"
#include "sim/io/snapshot/snapshot.hpp"

namespace laplace::io {
namespace {

using std::filesystem::path;

bool names_a_snapshot(const path& file) {
  return std::filesystem::is_regular_file(file) && hdf5::is_hdf5(file) && is_snapshot(file);
}

heat::Field field_in_snapshot(const path& file, const Ranks& ranks) {
  State state = read_snapshot(file, Verify::values, ranks);
  auto* field = std::get_if<heat::Field>(&state.matter);
  return field != nullptr ? std::move(*field) : heat::Field();
}

// A value that no region has is the body's.
heat::RegionMap number_labels(const heat::Field& labels, const heat::Settings& settings,
                              const path& file) {
  std::map<double, int> numbers;
  for (int number = 1; number <= std::ssize(settings.regions); ++number) {
    if (const auto label = settings.regions[number - 1].label) numbers[*label] = number;
  }
  heat::RegionMap map{labels.cells()};
  std::set<double> found;
  double last = NAN;
  std::uint8_t number = 0;
  for (const double label : std::get<std::vector<double>>(labels.values)) {
    if (label != std::exchange(last, label)) {
      found.insert(label);
      number = numbers.contains(label) ? numbers.at(label) : 0;
    }
    map.numbers.push_back(number);
  }
  for (const auto& [label, region] : numbers) {
    if (found.contains(label)) continue;
    std::vector<double> some(
        found.begin(), std::next(found.begin(), std::min<std::ptrdiff_t>(std::ssize(found), 12)));
    warn(fmt::format("{} has the label {}, and {} has only {}{}", settings.region_key(region),
                     label, file.string(), fmt::join(some, ", "),
                     some.size() < found.size() ? " and more" : ""));
  }
  return map;
}

heat::Triangles stored_mesh(const heat::Field& field, int place, const path& file) {
  if (!field.meshes.contains(place))
    throw InputError(fmt::format("the snapshot has no copy of {}, the mesh of heat.regions.{}",
                                 file.string(), place));
  return field.meshes.at(place);
}

}  // namespace

heat::Field read_labels(const path& file) {
  heat::Settings any{.axes = {{}, {}}, .awaits_cells = true};
  const GridLocation location = locate_grid(file);
  if (std::filesystem::is_regular_file(location.file)) {
    constexpr std::size_t place_of_bit_depth = 24;
    if (const InputFile start = peek_input(location.file); start.kind == FileKind::png)
      any.initial_range = {
          0, start.bytes.size() > place_of_bit_depth && start.bytes[place_of_bit_depth] == 16
                 ? 65535.0
                 : 255.0};
  }
  // What suits temperatures says nothing of labels.
  const MessageScope quiet({});
  heat::Field field = read_initial_field(file, any, Precision::float64);
  for (double& value : std::get<std::vector<double>>(field.values)) {
    if (std::abs(value - std::round(value)) > 1e-6)
      throw InputError(
          fmt::format("{} has the value {:.6g}, and labels are whole numbers. Save a picture in "
                      "grey, and not in colour or with a palette",
                      file.string(), value));
    value = std::round(value);
  }
  return field;
}

void read_label_file(heat::Settings& settings, const path& folder) {
  if (settings.regions_file.empty()) return;
  const path file = folder / settings.regions_file;
  if (names_a_snapshot(file) || !settings.has_labels()) {
    if (settings.awaits_cells && settings.initial_file.empty())
      throw InputError("heat.cells is missing, and only a grid of labels can stand in for it");
    return;
  }
  heat::RegionMap map = number_labels(read_labels(file), settings, file);
  if (settings.dimensions() == 1 && map.cells[0] == 1) std::swap(map.cells[0], map.cells[1]);
  if (std::exchange(settings.awaits_cells, false)) {
    for (int axis = 0; axis < settings.dimensions(); ++axis)
      settings.axes[axis].cells = map.cells.at(axis);
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (settings.cells().at(axis) % map.cells.at(axis) == 0) continue;
    throw InputError(
        fmt::format("{} has {} cells, and the scene's {}D grid has {}: give a `size` with as many "
                    "axes, and leave `cells` out or make it a multiple",
                    file.string(), fmt::join(map.cells, "×"), settings.dimensions(),
                    fmt::join(settings.cells(), "×")));
  }
  settings.labels = std::make_shared<heat::RegionMap>(
      heat::RegionMap{settings.cells(), heat::stretch_regions(map, settings.cells())});
}

void load_regions(heat::Settings& settings, const path& folder, const heat::Field* stored,
                  const Placement& placement) {
  const Ranks& ranks = *placement.ranks;
  for (int place = 0; place < std::ssize(settings.regions); ++place) {
    heat::Region& region = settings.regions[place];
    if (region.mesh.empty()) continue;
    const path file = folder / region.mesh;
    if (stored != nullptr) {
      region.triangles = stored_mesh(*stored, place, region.mesh);
    } else {
      region.triangles = names_a_snapshot(file)
                             ? stored_mesh(field_in_snapshot(file, ranks), place, file)
                             : read_mesh(file);
    }
  }
  if (settings.regions_file.empty()) return locate_regions(settings, placement.threads, ranks);
  const path file = folder / settings.regions_file;
  std::vector<std::uint8_t> numbers;
  if (stored == nullptr && settings.labels) {
    settings.region_map = settings.labels;
    numbers = region_numbers(settings, own_layers(settings, ranks.share()));
  } else {
    heat::Field field = stored != nullptr ? *stored : field_in_snapshot(file, ranks);
    if (field.regions.empty() || field.cells() != own_slab(settings, ranks.share()).grid().cells)
      throw InputError(fmt::format("heat.regions_file: {} has no /Heat/Region of {} cells",
                                   file.string(), fmt::join(settings.shape(), "×")));
    numbers = std::move(field.regions);
  }
  settings.labels.reset();
  if (!settings.is_shaped()) return set_regions(settings, std::move(numbers), ranks);
  settings.labels =
      std::make_shared<heat::RegionMap>(heat::RegionMap{settings.cells(), std::move(numbers)});
  locate_regions(settings, placement.threads);
}

}  // namespace laplace::io
