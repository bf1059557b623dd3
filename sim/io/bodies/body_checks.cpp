#include "sim/io/bodies/body_checks.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"
#include "sim/core/text.hpp"
#include "sim/device/device.hpp"

namespace laplace::io {
namespace {

bool has_repeats(std::vector<std::uint64_t> ids, const Ranks& ranks) {
  if (ranks.are_several()) {
    // Equal ids meet on one rank.
    std::vector<std::vector<std::uint64_t>> lists(ranks.count());
    for (const std::uint64_t id : std::exchange(ids, {}))
      lists[(id * 0x9E3779B97F4A7C15ULL >> 32U) % lists.size()].push_back(id);
    for (const auto& list : ranks.deal(lists)) ids.insert(ids.end(), list.begin(), list.end());
  }
  if (!std::ranges::is_sorted(ids)) std::ranges::sort(ids);
  return ranks.any(std::ranges::adjacent_find(ids) != ids.end());
}

}  // namespace

void require_body_count(double count, std::string_view file) {
  if (count < 1) throw InputError(fmt::format("{} holds no bodies", file));
  if (count <= gravity::max_bodies) return;
  throw InputError(fmt::format("{} claims {:.15g} bodies, and the limit is {}", file, count,
                               format_count(gravity::max_bodies)));
}

gravity::Bodies reserve_bodies(std::size_t count, std::string_view file) {
  constexpr double bytes_a_body = 80;
  require_memory(cpu_device(), bytes_a_body * static_cast<double>(count),
                 fmt::format("the bodies in {}", file));
  gravity::Bodies bodies;
  bodies.position.reserve(count);
  bodies.velocity.reserve(count);
  bodies.mass.reserve(count);
  bodies.id.reserve(count);
  return bodies;
}

void require_possible_values(const gravity::Bodies& bodies, std::string_view file) {
  for (int k = 0; k < bodies.size(); ++k) {
    const char* fault = nullptr;
    if (!is_finite(bodies.velocity[k])) fault = "a velocity that is not finite";
    if (!is_finite(bodies.position[k])) fault = "a position that is not finite";
    if (!std::isfinite(bodies.mass[k])) fault = "a mass that is not finite";
    if (bodies.mass[k] < 0) fault = "a negative mass";
    if (!std::isfinite(bodies.radius_of(k)) || bodies.radius_of(k) < 0)
      fault = "a radius that is negative or not finite";
    if (fault == nullptr) continue;
    throw InputError(
        fmt::format("{}: {} has {}: mend or remove it", file, describe_body(bodies, k), fault));
  }
}

void settle_ids(gravity::Bodies& bodies, bool all_usable, std::string_view file,
                const gravity::BodySlab& slab) {
  all_usable = !slab.ranks->any(!all_usable);
  if (all_usable && !has_repeats(bodies.id, *slab.ranks)) return;
  std::iota(bodies.id.begin(), bodies.id.end(), slab.kept.begin);
  note(fmt::format("{}: ids are {}, so the bodies are numbered from 0", file,
                   all_usable ? "repeated" : "missing or negative"));
}

}  // namespace laplace::io
