#include "sim/io/source.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "assets/embedded.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/device/kernel_file.hpp"
#include "sim/heat/problem/regions.hpp"
#include "sim/heat/problem/slabs.hpp"
#include "sim/io/bodies/first_bodies.hpp"
#include "sim/io/files.hpp"
#include "sim/io/grids/initial_field.hpp"
#include "sim/io/grids/named_arrays.hpp"
#include "sim/io/grids/region_files.hpp"
#include "sim/io/hdf5.hpp"
#include "sim/io/series/run_folder.hpp"
#include "sim/io/snapshot/snapshot.hpp"
#include "sim/io/text/table_file.hpp"
#include "sim/run/planning.hpp"

namespace laplace::io {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_scene_file = std::size_t{1} << 20U;

Source open_snapshot(const path& file, const Overrides& overrides) {
  return {read_snapshot_scene(file, overrides), file};
}

Source open_file(const path& file, const Overrides& overrides) {
  if (fs::is_directory(file)) {
    const std::vector<path> snapshots = list_snapshots(file);
    if (snapshots.empty()) {
      throw InputError(fmt::format("{} is a folder with no snapshots in it", file.string()));
    }
    Source source;
    try {
      source = open_snapshot(snapshots.back(), overrides);
    } catch (const InputError&) {
      // A replay can show the rest. Whatever needs the last one will fail when it reads it.
      source = {open_snapshot(snapshots.front(), overrides).scene, snapshots.back()};
    }
    source.run_folder = file;
    return source;
  }
  require_readable(file);
  if (names_kernel_file(file.native())) {
    throw InputError(fmt::format(
        "{0} is a kernel, and not a scene: name a scene, and add --kernel {0}", file.string()));
  }
  if (lower_case(file.extension().string()) == ".toml") {
    Scene scene = parse_scene(read_file(file, largest_scene_file), file.string(), overrides);
    scene.folder = file.parent_path();
    if (std::optional<std::string>& kernel = scene.compute.kernel;
        kernel && names_kernel_file(*kernel))
      kernel = fs::absolute(scene.folder / *kernel);
    return {scene};
  }
  if (hdf5::is_hdf5(file) && is_snapshot(file)) return open_snapshot(file, overrides);
  Scene scene = parse_scene("[gravity]\nfile = '-'", file.string(), overrides);
  auto& gravity = std::get<gravity::Settings>(scene.problem);
  if (gravity.file == "-") gravity.file = file;
  return {scene};
}

// A scene's n stays what it was when bodies leave.
int first_count(const State& state) {
  return count_bodies(state) + count_removed(state.events);
}

// A snapshot's state cannot be made to fit another size.
void require_same_size(const Scene& scene, const State& state, const path& snapshot) {
  const auto* bodies = std::get_if<gravity::Bodies>(&state.matter);
  const auto* field = std::get_if<heat::Field>(&state.matter);
  const auto* gravity = scene.gravity();
  const auto* heat = scene.heat();
  if (gravity != nullptr
          ? bodies != nullptr && (gravity->n == 0 || gravity->n == first_count(state))
          : field != nullptr && field->whole_cells() == heat->cells()) {
    return;
  }
  throw InputError(fmt::format("{} does not hold {}: a snapshot keeps its size", snapshot.string(),
                               describe_size(scene)));
}

// `stored` is the state of a snapshot of this very scene, or null.
void load_heat_files(Scene& scene, const State* stored, const Placement& placement) {
  auto* heat = std::get_if<heat::Settings>(&scene.problem);
  if (heat == nullptr) return;
  read_table_files(heat->tables, scene.folder);
  load_regions(*heat, scene.folder,
               stored != nullptr ? &std::get<heat::Field>(stored->matter) : nullptr, placement);
}

void require_same_fields(const Scene& scene, const State& state, const path& file) {
  if (scene.heat() == nullptr) return;
  const auto& field = std::get<heat::Field>(state.matter);
  if (field.names == scene.heat()->field_names()) return;
  const auto describe = [](const std::vector<std::string>& names) {
    return names.empty() ? "a temperature" : fmt::format("the fields {}", fmt::join(names, ", "));
  };
  throw InputError(fmt::format("{} holds {}, and the scene has {}", file.string(),
                               describe(field.names), describe(scene.heat()->field_names())));
}

Start place_state(Scene scene, State state, const path& file, bool is_snapshot,
                  const Ranks& ranks) {
  require_same_size(scene, state, file);
  require_same_fields(scene, state, file);
  if (scene.is_steady()) state.clock = {};
  if (auto* gravity = std::get_if<gravity::Settings>(&scene.problem)) {
    gravity->n = first_count(state);
    settle_integrator(scene, std::get<gravity::Bodies>(state.matter), ranks);
  }
  const Placement placement = place_scene(scene, ranks);
  load_heat_files(scene, is_snapshot ? &state : nullptr, placement);
  if (auto* field = std::get_if<heat::Field>(&state.matter); field != nullptr && !is_snapshot) {
    field->peak.clear();  // it was another run's
    apply_regions_initial(*field, own_slab(*scene.heat(), ranks.share()), placement.threads);
  }
  return {std::move(scene), std::move(state), placement};
}

}  // namespace

std::vector<std::string> built_in_scenes() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_scenes()) names.push_back(path(file.name).stem());
  std::ranges::sort(names);
  return names;
}

bool is_built_in(const std::string& name) {
  return std::ranges::count(embedded_scenes(), name + ".toml", &EmbeddedFile::name) > 0;
}

std::string source_name(const std::string& name) {
  const path file = fs::absolute(name.empty() ? "." : name).lexically_normal();
  return (file.has_filename() ? file : file.parent_path()).stem();
}

path input_file(const Source& source) {
  if (!source.snapshot.empty()) return source.snapshot;
  const Scene& scene = source.scene;
  const path& file =
      scene.gravity() != nullptr ? scene.gravity()->file : scene.heat()->initial_file;
  if (file.empty()) return file;
  return scene.heat() != nullptr ? locate_grid(scene.folder / file).file : scene.folder / file;
}

std::vector<path> component_files(const Source& source) {
  std::vector<path> files;
  if (source.scene.gravity() == nullptr || !source.snapshot.empty()) return files;
  for (const gravity::Component& part : source.scene.gravity()->components) {
    if (!part.file.empty()) files.push_back(source.scene.folder / part.file);
  }
  return files;
}

void refuse_to_replace_input(const Source& source, const path& output) {
  std::error_code missing;
  const heat::Settings* heat = source.scene.heat();
  const bool holds_regions =
      heat != nullptr && source.snapshot.empty() && !heat->regions_file.empty() &&
      fs::equivalent(source.scene.folder / heat->regions_file, output, missing);
  const auto is_output = [&](const path& input) { return fs::equivalent(input, output, missing); };
  const bool holds_table =
      heat != nullptr && std::ranges::any_of(heat->tables, [&](const auto& entry) {
        return !entry.second->file.empty() && is_output(source.scene.folder / entry.second->file);
      });
  const bool holds_mesh =
      heat != nullptr && std::ranges::any_of(heat->regions, [&](const heat::Region& region) {
        return !region.mesh.empty() && is_output(source.scene.folder / region.mesh);
      });
  if (!holds_regions && !holds_table && !holds_mesh && !is_output(input_file(source)) &&
      std::ranges::none_of(component_files(source), is_output))
    return;
  throw InputError(fmt::format(
      "that would replace the command's own input, {}: choose another --out", output.string()));
}

Start start_from(Scene scene, State state, const path& snapshot, const Ranks& ranks) {
  return place_state(std::move(scene), std::move(state), snapshot, true, ranks);
}

Start start_with(Scene scene, State state) {
  return place_state(std::move(scene), std::move(state), "the array", false, Ranks::alone());
}

Source open_source(const std::string& name, const Overrides& overrides) {
  const auto built_in = std::ranges::find(embedded_scenes(), name + ".toml", &EmbeddedFile::name);
  const path file = name;
  Source source;
  if (built_in != embedded_scenes().end()) {
    source.scene = parse_scene(built_in->content, name, overrides);
  } else if (fs::exists(file) || file.has_extension() || file.has_parent_path()) {
    source = open_file(file, overrides);
  } else {
    throw InputError(unknown_name_message("scene", name, built_in_scenes()) +
                     ", or give a file's path");
  }
  source.scene.name = source_name(name);
  if (auto* heat = std::get_if<heat::Settings>(&source.scene.problem))
    read_table_files(heat->tables, source.scene.folder);
  return source;
}

Start load_start(const Source& source, const Ranks& ranks) {
  Scene scene = source.scene;
  auto* gravity = std::get_if<gravity::Settings>(&scene.problem);
  auto* heat = std::get_if<heat::Settings>(&scene.problem);
  if (heat != nullptr && source.snapshot.empty()) read_label_file(*heat, scene.folder);
  if (heat != nullptr) require_slabs(*heat, ranks.count());
  if (heat != nullptr && !heat->awaits_cells && heat->regions.empty()) check_dt(scene);
  State state;
  const auto make_bodies = [&] {
    const Ranks& holders = scene.compute.divides ? ranks : Ranks::alone();
    const int own =
        state.matter.emplace<gravity::Bodies>(make_first_bodies(*gravity, scene.folder, holders))
            .size();
    state.bodies_elsewhere = holders.total(own) - own;
  };
  const path file = input_file(source);
  if (file.empty() && component_files(source).empty()) {
    const Placement placement = place_scene(scene, ranks);
    load_heat_files(scene, nullptr, placement);
    if (gravity != nullptr) {
      make_bodies();
      if (!gravity->integrator->make)
        return place_state(std::move(scene), std::move(state), file, false, ranks);
    } else {
      state.matter = heat::make_initial_field(own_slab(*heat, ranks.share()), placement);
    }
    return {std::move(scene), std::move(state), placement};
  }
  if (!source.snapshot.empty()) {
    state = read_snapshot(file, Verify::values, ranks, scene.compute.divides);
    forget_outdated_history(state, scene, file, ranks);
  } else if (gravity != nullptr) {
    make_bodies();
  } else {
    state.matter = read_initial_field(scene.folder / heat->initial_file, *heat,
                                      scene.compute.precision, ranks);
  }
  return place_state(std::move(scene), std::move(state), file, !source.snapshot.empty(), ranks);
}

Start load_on_cpu(Source source) {
  source.scene.compute = {.device = DeviceRequest{Processor::cpu},
                          .precision = source.scene.compute.precision};
  if (source.snapshot.empty()) return load_start(source);
  return start_from(source.scene, read_snapshot(source.snapshot), source.snapshot);
}

}  // namespace laplace::io
