// A star and two planets, for 500 orbits of the inner one. A step needs the
// step before it, so one system has work for only two threads. Systems do not
// need each other, so thousands of them fill the GPU.
#include <numbers>

#include "sim/core/stopwatch.hpp"
#include "sim/gravity/elements.hpp"
#include "sim/gravity/ensemble/member.hpp"
#include "sim/lab/experiment.hpp"

namespace laplace::lab {

// The amount is the number of systems. The time includes setting them up,
// on one core. The error is the largest in the energy.
Finding many_systems(const Setup& setup) {
  constexpr int steps = 20'000;
  std::vector<gravity::Member> members(static_cast<int>(setup.amount));
  double phase = 0;
  for (gravity::Member& member : members) {
    const auto [x, v] = gravity::motion_on_orbit(
        {.a = 1.7, .mean_anomaly = phase += 360 / setup.amount}, 1);
    member.bodies.add(1, {}, {});
    member.bodies.add(1e-5, {1, 0, 0}, {0, 1, 0});
    member.bodies.add(1e-5, x, v);
    member.dynamics.options.corrector = 0;
    member.integrator = &gravity::integrators().find("wisdom-holman");
    member.span = 500 * 2 * std::numbers::pi;
    member.steps = steps;
  }

  double error = 0;
  const gravity::MemberRun run{
      .placement = {.device = setup.device},
      .may_go_on = [] { return true; },
      .report =
          [&](std::size_t /*member*/, const gravity::MemberResult& result) {
            if (!(result.energy_error <= error)) error = result.energy_error;
          }};
  const double seconds = median_seconds(setup, [&] {
    std::vector<gravity::Member> copy = members;
    const WallStopwatch stopwatch;
    run_members(std::move(copy), run);
    return stopwatch.seconds();
  });
  return {seconds, steps * std::floor(setup.amount), "system steps", error};
}

}  // namespace laplace::lab
