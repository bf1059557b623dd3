#include "sim/io/bodies/gadget_parts.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"
#include "sim/core/text.hpp"
#include "sim/io/bodies/body_checks.hpp"

namespace laplace::io {
namespace {

// "snap_010.3.hdf5" is "snap_010.", 3 and ".hdf5".
struct PartName {
  std::string before;
  std::int64_t number;
  std::size_t digits;  // at least so many
  std::string after;
};

std::optional<PartName> parse_part_name(const std::filesystem::path& file) {
  for (const std::string& after : {std::string(), file.extension().string()}) {
    const std::string name = file.filename();
    const std::string stem = name.substr(0, name.size() - after.size());
    const std::size_t dot = stem.rfind('.');
    if (dot == not_found) continue;
    const std::string digits = stem.substr(dot + 1);
    if (const auto number = parse_integer(digits); number && number >= 0) {
      return PartName{stem.substr(0, dot + 1), *number, digits[0] == '0' ? digits.size() : 1,
                      after};
    }
  }
  return std::nullopt;
}

double bodies_in(const std::vector<GadgetPart>& parts) {
  double count = 0;
  for (const GadgetPart& part : parts) count += part.header.held();
  return count;
}

std::vector<GadgetPart> read_part_headers(const std::filesystem::path& file,
                                          const GadgetHeader& named, GadgetHeaderReader read) {
  const auto name = parse_part_name(file);
  const std::string intro =
      fmt::format("{} is one of a snapshot's {} files", file.string(), named.files);
  if (!name || static_cast<double>(name->number) >= named.files) {
    // Tools that join the parts often keep the header.
    if (named.held() == named.total) return {{file, named}};
    throw InputError(intro +
                     ", but its name does not say which: name them as in snap.0.hdf5, "
                     "snap.1.hdf5, or ics.0, ics.1");
  }
  std::vector<GadgetPart> parts;
  for (std::int64_t k = 0; static_cast<double>(k) < named.files; ++k) {
    const auto part =
        file.parent_path() / fmt::format("{}{:0{}}{}", name->before, k, name->digits, name->after);
    std::error_code unknown;
    if (!std::filesystem::exists(part, unknown)) {
      throw InputError(fmt::format("{}, and {} is missing", intro, part.string()));
    }
    GadgetHeader header = read(part);
    if (header.files != named.files || header.time != named.time) {
      throw InputError(
          fmt::format("{} at time {}, and {} is one of {} at time {}: they are not of one snapshot",
                      intro, named.time, part.string(), header.files, header.time));
    }
    parts.push_back({part, std::move(header)});
  }
  require_body_count(bodies_in(parts), file.string());
  if (named.total > 0 && bodies_in(parts) != named.total) {
    throw InputError(fmt::format("{}, which hold {} bodies, and its header counts {} in all", intro,
                                 bodies_in(parts), named.total));
  }
  return parts;
}

}  // namespace

std::vector<GadgetPart> find_gadget_parts(const std::filesystem::path& file,
                                          const GadgetHeader& header, GadgetHeaderReader read) {
  std::vector<GadgetPart> parts = header.files > 1 ? read_part_headers(file, header, read)
                                                   : std::vector<GadgetPart>{{file, header}};
  std::size_t types = 0;
  for (const GadgetPart& part : parts) types = std::max(types, part.header.counts.size());
  std::size_t next = 0;
  for (std::size_t type = 0; type < types; ++type) {
    for (GadgetPart& part : parts) {
      part.header.counts.resize(types);
      part.first.push_back(std::exchange(next, next + part.header.counts[type]));
    }
  }
  return parts;
}

gravity::Bodies make_room_for(const std::vector<GadgetPart>& parts, const std::string& name,
                              const Ranks& ranks) {
  const double held = bodies_in(parts);
  require_body_count(held, name);
  const auto slab = gravity::BodySlab::of(static_cast<int>(held), ranks);
  const std::size_t count = slab.kept.size();
  gravity::Bodies bodies = reserve_bodies(count, name);
  bodies.position.resize(count);
  bodies.velocity.resize(count);
  bodies.mass.resize(count);
  bodies.id.resize(count);
  bodies.type.resize(count);
  for (const GadgetPart& part : parts) {
    for (std::size_t type = 0; type < part.first.size(); ++type) {
      const auto first = static_cast<int>(part.first[type]);
      const Range kept = slab.from(first).among(static_cast<int>(part.header.counts[type]));
      if (kept.size() == 0) continue;
      std::fill_n(bodies.type.begin() + (first + kept.begin - slab.kept.begin), kept.size(),
                  static_cast<std::int32_t>(type));
    }
  }
  if (parts.size() > 1) {
    note(fmt::format("{}: reading all {} files of its snapshot", name, parts.size()));
  } else if (const double claimed = parts.front().header.total; claimed > held) {
    warn(fmt::format("{} holds {} bodies, and its header counts {} in all: the rest are missing",
                     name, held, claimed));
  }
  return bodies;
}

}  // namespace laplace::io
