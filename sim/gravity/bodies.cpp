#include "sim/gravity/bodies.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

namespace laplace::gravity {
namespace {

double quantile(std::vector<double>& values, double share) {
  const auto rank = static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
  const auto chosen = values.begin() + std::min(rank, std::ssize(values) - 1);
  std::nth_element(values.begin(), chosen, values.end());
  return *chosen;
}

}  // namespace

double Bodies::total_mass() const {
  return std::accumulate(mass.begin(), mass.end(), 0.0);
}

Bodies Bodies::select(const std::vector<int>& places) const {
  const auto pick = [&]<class T>(const std::vector<T>& all) {
    std::vector<T> some(all.empty() ? 0 : places.size());
    for (std::size_t k = 0; k < some.size(); ++k) some[k] = all[places[k]];
    return some;
  };
  return {pick(position),  pick(velocity), pick(mass), pick(id),
          pick(potential), pick(radius),   pick(type), pick(name)};
}

Bodies Bodies::select(Range places) const {
  std::vector<int> listed(places.size());
  std::iota(listed.begin(), listed.end(), places.begin);
  return select(listed);
}

int count_sources(const Bodies& bodies) {
  const auto tracers = static_cast<int>(std::ranges::count(bodies.mass, 0.0));
  return tracers == bodies.size() ? tracers : bodies.size() - tracers;
}

Vec3 median_position(const Bodies& bodies) {
  Vec3 median;
  std::vector<double> values(bodies.size());
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::transform(bodies.position, values.begin(), [&](Vec3 at) { return at[axis]; });
    median[axis] = quantile(values, 0.5);
  }
  return median;
}

double radius_holding(const Bodies& bodies, Vec3 centre, double share) {
  std::vector<double> radii(bodies.size());
  std::ranges::transform(bodies.position, radii.begin(), [&](Vec3 at) {
    return std::hypot(at.x - centre.x, at.y - centre.y, at.z - centre.z);
  });
  std::erase(radii, 0.0);
  return radii.empty() ? 1 : quantile(radii, share);
}

Framing frame_bodies(const Bodies& bodies, bool are_in_field) {
  if (are_in_field) return {{}, radius_holding(bodies, {}, 0.9)};
  // The median may sit in one of two galaxies, so centre on the mean of the bodies around it.
  const Vec3 median = median_position(bodies);
  const double reach = 1.001 * radius_holding(bodies, median, 0.95);
  Vec3 sum;
  int count = 0;
  for (const Vec3& position : bodies.position) {
    if (length(position - median) > reach) continue;
    sum = sum + (position - median);
    ++count;
  }
  const Vec3 centre = median + (1.0 / std::max(count, 1)) * sum;
  return {centre, radius_holding(bodies, centre, 0.9)};
}

std::string describe_body(const Bodies& bodies, int index) {
  const bool is_named = !bodies.name.empty() && !bodies.name[index].empty();
  return fmt::format("body {}{}", bodies.id[index],
                     is_named ? " (" + bodies.name[index] + ")" : "");
}

}  // namespace laplace::gravity
