#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <fmt/format.h>

#include "sim/gravity/body_loops.hpp"
#include "sim/gravity/diagnostics/checks.hpp"

namespace laplace::gravity {
namespace {

// Two bodies closer than this share of their distance from the centre are fewer than 512 roundings
// apart, and their force errs by about half a percent or more.
constexpr double unresolved_share = 0x1p-15;
// In scaled lengths, the cube of one over this is about the smallest normal float.
constexpr double farthest = 4e12;

Vec3 kernels_centre(const Bodies& bodies) {
  Vec3 centre;
  const FindCentre find{bodies.position.data(), bodies.size(), &centre};
  for (int index = 0; index < 3 * find.sample_size(); ++index) find(index);
  return centre;
}

// Sorts the bodies into boxes a few times the unresolved distance wide, and compares neighbours in
// that order. `shift` moves the boxes' walls, which may part a pair.
std::optional<std::pair<int, int>> find_close_pair(const Bodies& bodies, Law law, Vec3 centre,
                                                   double shift) {
  std::vector<std::pair<std::array<double, 4>, int>> boxed;
  for (int i = 0; i < bodies.size(); ++i) {
    const Vec3 offset = bodies.position[i] - centre;
    const double unresolved = unresolved_share * max_norm(offset);
    if (unresolved <= law.softening) continue;
    const double width = std::exp2(std::floor(std::log2(unresolved) + shift) + 4);
    const auto box = [&](int axis) { return std::floor(offset[axis] / width + shift); };
    boxed.push_back({{width, box(0), box(1), box(2)}, i});
  }
  std::ranges::sort(boxed);
  for (std::size_t k = 1; k < boxed.size(); ++k) {
    const int first = boxed[k - 1].second;
    const int second = boxed[k].second;
    const double apart =
        std::hypot(length(bodies.position[first] - bodies.position[second]), law.softening);
    if (apart < unresolved_share * max_norm(bodies.position[first] - centre) &&
        bodies.mass[first] + bodies.mass[second] > 0) {
      return std::pair(first, second);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> find_precision_warning(const Bodies& bodies, Law law) {
  const Vec3 centre = kernels_centre(bodies);
  for (const double shift : {0.29, 0.61}) {
    const auto pair = find_close_pair(bodies, law, centre, shift);
    if (!pair) continue;
    const Vec3 at = bodies.position[pair->first];
    return fmt::format(
        "single precision cannot resolve {} and {}, which are {:.3g} apart and {:.3g} from the "
        "centre. Use --precision double",
        describe_body(bodies, pair->first), describe_body(bodies, pair->second),
        length(at - bodies.position[pair->second]), length(at - centre));
  }
  const double scale = choose_scaling(bodies, law).length;
  for (int i = 0; i < bodies.size(); ++i) {
    if (scale * max_norm(bodies.position[i] - centre) < farthest) continue;
    return fmt::format("{} is too far from the others for single precision. Use --precision double",
                       describe_body(bodies, i));
  }
  return std::nullopt;
}

}  // namespace laplace::gravity
