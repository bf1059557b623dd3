#include "sim/io/bodies/first_bodies.hpp"

#include <numeric>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/device/device.hpp"
#include "sim/gravity/models/models.hpp"
#include "sim/io/bodies/body_checks.hpp"
#include "sim/io/bodies/body_file.hpp"
#include "sim/io/hdf5.hpp"

namespace laplace::io {
namespace {

using gravity::Bodies;

Bodies sample_component(const gravity::Component& part, const gravity::Settings& settings,
                        const gravity::BodySlab& slab) {
  Bodies bodies =
      gravity::make_model(part.model, part.n, part.seed, settings.g(), part.shaping.w0, slab);
  std::optional<double> solar_mass;
  if (settings.units.is_physical()) solar_mass = gravity::si::solar_mass / settings.units.mass;
  draw_masses(bodies, part.shaping, part.seed, solar_mass, slab);
  return bodies;
}

Bodies read_component(const gravity::Component& part, gravity::Settings& settings,
                      const std::filesystem::path& folder) {
  gravity::Settings own = settings;
  own.columns = part.columns;
  Bodies bodies = read_body_file(folder / part.file, own);
  settings.units = own.units;
  settings.custom_g = own.custom_g;
  // The first file settles them, so that a later one is converted or refused.
  settings.names_units = true;
  return bodies;
}

void append_bodies(Bodies& all, const Bodies& part, const Ranks& ranks) {
  constexpr std::int32_t usual_type = 1;
  const auto append = [](auto& to, const auto& from) {
    to.insert(to.end(), from.begin(), from.end());
  };
  const auto append_labels = [&](auto& to, const auto& from, const auto& usual) {
    if (!ranks.any(!to.empty() || !from.empty())) return;
    to.resize(all.size(), usual);
    append(to, from);
    to.resize(all.size() + part.size(), usual);
  };
  append_labels(all.type, part.type, usual_type);
  append_labels(all.radius, part.radius, 0.0);
  append_labels(all.name, part.name, std::string());
  append(all.position, part.position);
  append(all.velocity, part.velocity);
  append(all.mass, part.mass);
}

Bodies join_components(gravity::Settings& settings, const std::filesystem::path& folder,
                       const Ranks& ranks) {
  std::vector<Bodies> parts(settings.components.size());
  double count = 0;
  // Files come first, since models need the G that they may bring.
  for (std::size_t k = 0; k < parts.size(); ++k) {
    const gravity::Component& part = settings.components[k];
    if (!part.file.empty()) parts[k] = read_component(part, settings, folder);
    count += part.n + parts[k].size();
  }
  require_body_count(count, "gravity.components");
  const auto slab = gravity::BodySlab::of(static_cast<int>(count), ranks);
  Bodies all = reserve_bodies(slab.kept.size(), "gravity.components");
  int first = 0;
  for (std::size_t k = 0; k < parts.size(); ++k) {
    const gravity::Component& part = settings.components[k];
    Bodies bodies = part.file.empty() ? sample_component(part, settings, slab.from(first))
                                      : std::move(parts[k]);
    first += ranks.total(bodies.size());
    try {
      scale_and_place(bodies, part.shaping, settings.g(), ranks);
    } catch (const InputError& error) {
      throw InputError(fmt::format("gravity.components.{}: {}", k, error.what()));
    }
    append_bodies(all, bodies, ranks);
  }
  all.id.resize(all.size());
  std::iota(all.id.begin(), all.id.end(), slab.kept.begin);
  return all;
}

Bodies make_slab(gravity::Settings& settings, const std::filesystem::path& folder,
                 const Ranks& ranks) {
  Bodies bodies = settings.listed;
  if (!settings.components.empty()) {
    bodies = join_components(settings, folder, ranks);
  } else if (!settings.file.empty()) {
    bodies = read_body_file(folder / settings.file, settings, ranks);
  } else if (bodies.size() == 0) {
    bodies = sample_component(settings, settings, gravity::BodySlab::of(settings.n, ranks));
  }
  shape_first_bodies(bodies, settings, ranks);
  return bodies;
}

// Whether every rank must have all the bodies for a moment. Throws InputError if they are too many.
bool must_make_whole(const gravity::Settings& settings, const std::filesystem::path& folder) {
  constexpr double largest_file = 100e6;
  constexpr int most_bodies = 1'000'000;
  std::string reason = settings.listed.size() > 0 ? "listed bodies" : "";
  double bodies = settings.file.empty() ? settings.n : 0;
  double bytes = 0;
  const auto add_file = [&](const std::filesystem::path& file) {
    for (const std::filesystem::path& part : files_read_with(folder / file)) {
      std::error_code unknown;
      const std::uintmax_t size = std::filesystem::file_size(part, unknown);
      bytes += unknown ? 0 : static_cast<double>(size);
    }
  };
  for (const gravity::Belt& belt : settings.belts) bodies += belt.n, reason = "belts";
  for (const gravity::Component& part : settings.components) {
    bodies += part.n;
    if (!part.file.empty()) add_file(part.file), reason = "components that read files";
  }
  if (!settings.file.empty()) {
    add_file(settings.file);
    if (!hdf5::is_hdf5(folder / settings.file)) reason = "files that are not HDF5";
  }
  if (reason.empty() || (bodies <= most_bodies && bytes <= largest_file)) return !reason.empty();
  throw InputError(
      fmt::format("with compute.divide, {} are limited to 1,000,000 bodies made and 100 MB read, "
                  "since each rank "
                  "needs all of them at first. `laplace run SCENE --steps 0` on one rank turns the "
                  "scene into a snapshot, "
                  "which has no such limit",
                  reason));
}

}  // namespace

void shape_first_bodies(Bodies& bodies, const gravity::Settings& settings, const Ranks& ranks) {
  scale_and_place(bodies, settings.shaping, settings.g(), ranks);
  for (const gravity::Belt& belt : settings.belts) {
    require_body_count(1.0 * bodies.size() + belt.n, "gravity.belts");
    require_memory(cpu_device(), 200.0 * belt.n, "the bodies of a belt");
    add_belt(bodies, belt, settings.g());
  }
  if (settings.is_barycentric) make_barycentric(bodies, ranks);
  if (settings.is_barycentric || settings.shaping != gravity::Shaping{} ||
      !settings.components.empty())
    require_possible_values(bodies, "once scaled and placed");
}

Bodies make_first_bodies(gravity::Settings& settings, const std::filesystem::path& folder,
                         const Ranks& ranks) {
  if (ranks.are_several() && must_make_whole(settings, folder)) {
    const Bodies all = make_slab(settings, folder, Ranks::alone());
    return all.select(gravity::BodySlab::of(all.size(), ranks).kept);
  }
  return make_slab(settings, folder, ranks);
}

}  // namespace laplace::io
