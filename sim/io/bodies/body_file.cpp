#include "sim/io/bodies/body_file.hpp"

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"
#include "sim/io/bodies/body_checks.hpp"
#include "sim/io/bodies/file_units.hpp"
#include "sim/io/bodies/gadget_parts.hpp"
#include "sim/io/bodies/readers.hpp"
#include "sim/io/snapshot/snapshot.hpp"
#include "sim/scene/scene_file.hpp"

namespace laplace::io {
namespace {

// The stored scene has the real units: /Units cannot say that a run had none, nor give its G.
gravity::Bodies read_snapshot_bodies(const std::filesystem::path& file, gravity::Settings& settings,
                                     const Ranks& ranks) {
  const Scene scene = parse_scene(read_snapshot_header(file).scene, file.string());
  State state = read_snapshot(file, Verify::values, ranks, ranks.are_several());
  const gravity::Settings* stored = scene.gravity();
  auto* bodies = std::get_if<gravity::Bodies>(&state.matter);
  if (stored == nullptr || bodies == nullptr) {
    throw InputError(fmt::format("{} holds a grid, not bodies", file.string()));
  }
  const gravity::UnitSystem& units = stored->units;
  if (!settings.names_units && !settings.custom_g) {
    settings.units = units;
    settings.custom_g = stored->custom_g;
    note(fmt::format("{}: using its units, {} with G = {}", file.string(), units.name,
                     settings.g()));
  } else if (units.is_physical()) {
    honour_units({units.length, units.mass, units.velocity}, *bodies, settings, file.string());
  } else if (settings.g() != stored->g()) {
    warn(fmt::format("{} was run with G = {}, and the scene has G = {}", file.string(), stored->g(),
                     settings.g()));
  }
  return std::move(*bodies);
}

gravity::Bodies read_foreign_bodies(InputFile input, gravity::Settings& settings,
                                    const Ranks& ranks) {
  switch (input.kind) {
    case FileKind::text:
      return parse_body_table(std::move(input), settings);
    case FileKind::npy:
      return parse_body_array(input, settings);
    case FileKind::hdf5:
      return read_gadget(input.name, settings, ranks);
    case FileKind::gadget:
      return parse_binary_gadget(std::move(input), settings);
    case FileKind::tipsy:
      return parse_tipsy(input);
    default:
      refuse_kind(input, "bodies: it can be a heat.initial_file");
  }
}

}  // namespace

gravity::Bodies read_body_file(const std::filesystem::path& file, gravity::Settings& settings,
                               const Ranks& ranks) {
  InputFile input = read_input(file);
  const FileKind kind = input.kind;
  // In these, type 0 is gas.
  const bool has_families =
      kind == FileKind::hdf5 || kind == FileKind::gadget || kind == FileKind::tipsy;
  if (has_families && !settings.columns.empty()) {
    refuse_kind(input, "a text table: leave out --columns");
  }
  if (kind == FileKind::hdf5 && is_snapshot(file))
    return read_snapshot_bodies(file, settings, ranks);
  gravity::Bodies bodies = read_foreign_bodies(std::move(input), settings, ranks);
  const gravity::Bodies sample =
      ranks.are_several() ? sample_bodies(bodies, ranks).weighted() : gravity::Bodies{};
  warn_of_unlikely_g(ranks.are_several() ? sample : bodies, settings,
                     has_families && bodies.type.front() == 0, file.string());
  return bodies;
}

std::vector<std::filesystem::path> files_read_with(const std::filesystem::path& file) {
  // Looking into a pipe would use up its content.
  if (!std::filesystem::is_regular_file(file)) return {file};
  try {
    const FileKind kind = peek_input(file).kind;
    if (kind != FileKind::hdf5 && kind != FileKind::gadget) return {file};
    const auto read_header =
        kind == FileKind::hdf5 ? read_gadget_header : read_binary_gadget_header;
    std::vector<std::filesystem::path> files;
    for (const GadgetPart& part : find_gadget_parts(file, read_header(file), read_header)) {
      files.push_back(part.file);
    }
    return files;
  } catch (const InputError&) {
    return {file};
  }
}

}  // namespace laplace::io
