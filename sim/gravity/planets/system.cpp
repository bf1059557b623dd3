#include "sim/gravity/planets/system.hpp"

#include "sim/core/parallel.hpp"
#include "sim/device/cpu/hardware_fma.hpp"
#include "sim/gravity/dynamics.hpp"

namespace laplace::gravity {

PlanetarySystem describe_system(const Bodies& bodies, int star, const std::vector<int>& planets,
                                const Dynamics& dynamics) {
  const auto describe = [&](int i) {
    return Planet{dynamics.law.g * bodies.mass[i],
                  dynamics.removal.has_collisions() ? bodies.radius_of(i) : 0,
                  std::cbrt(bodies.mass[i] / (3 * bodies.mass[star]))};
  };
  PlanetarySystem system{.star = describe(star),
                         .relativistic_length = dynamics.relativistic_length(bodies.mass[star]),
                         .tolerance = dynamics.options.tolerance};
  std::ranges::transform(planets, std::back_inserter(system.planets), describe);
  return system;
}

Motion centre_of_mass(const PlanetarySystem& system, std::span<const Motion> planets) {
  Motion sum;
  double gm = system.star.gm;
  for (int i = 0; i < system.size(); ++i) {
    sum = sum + system.planets[i].gm * planets[i];
    gm += system.planets[i].gm;
  }
  return (1 / gm) * sum;
}

PlanetLanes::PlanetLanes(std::span<const Motion> motions)
    : count(static_cast<int>(motions.size())), blocks(divide_up(count, lane_count)) {
  for (int i = 0; i < round_up(count, lane_count); ++i)
    set(i, i < count ? motions[i] : vacant_motion);
}

std::vector<Motion> PlanetLanes::all() const {
  std::vector<Motion> motions(count);
  for (int i = 0; i < count; ++i) motions[i] = get(i);
  return motions;
}

void sum_mutual_pulls(const PlanetarySystem& system, const PlanetLanes& at,
                      std::vector<Lanes<Vec3>>& pulls) {
  const int threads = threads_for(std::int64_t{at.count} * at.count, system.threads);
  parallel_for(std::ssize(at.blocks), threads, [&](std::int64_t block) {
    with_widest_vectors([&] {
      const Lanes<Vec3> targets = at.blocks[block].position;
      Lanes<Vec3> sum;
      // The roots come first, in a loop so short that the core works on many at once.
      for (int first = 0; first < at.count; first += lane_count) {
        const Lanes<Vec3>& sources = at.blocks[first / lane_count].position;
        const int count = std::min(lane_count, at.count - first);
        std::array<NumberLanes, lane_count> strengths;
        std::fill(strengths.begin() + count, strengths.end(), NumberLanes{});
        for (int j = 0; j < count; ++j) {
          const double gm = system.planets[first + j].gm;
          for_each_lane([&](int lane) {
            strengths[j][lane] = strength_of_pull(sources.get(j) - targets.get(lane), gm);
          });
        }
        for_each_lane([&](int lane) {
          Vec3 part = sum.get(lane);
#pragma GCC unroll 8
          for (int j = 0; j < lane_count; ++j)
            part = part + strengths[j][lane] * (sources.get(j) - targets.get(lane));
          sum.set(lane, part);
        });
      }
      pulls[block] = sum;
    });
  });
}

}  // namespace laplace::gravity
