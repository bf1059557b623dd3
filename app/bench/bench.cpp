#include "app/bench/bench.hpp"

#include <algorithm>
#include <vector>

namespace laplace::app {

Scene bench_scene(bool is_gravity, const io::Overrides& overrides) {
  constexpr std::string_view gravity = R"(
gravity = { model = "plummer", n = 1, softening = 0.01 }
time.dt = 0.001)";
  return io::parse_scene(is_gravity ? gravity : "heat.cells = [1, 1]", "bench", overrides);
}

Measurement measure_kernel(const Scene& scene, const Placement& placement, const Effort& effort) {
  return (scene.gravity() != nullptr ? bench_gravity : bench_heat)(scene, placement, effort);
}

Measurement time_steps(Simulation& simulation, const Effort& effort) {
  constexpr std::size_t fewest_samples = 3;
  const auto take = [&](std::int64_t steps) {
    if (effort.pacing.between_slices) effort.pacing.between_slices();
    const End goal{simulation.clock().step + steps};
    double seconds = 0;
    while (simulation.clock().step < goal.step) {
      seconds += simulation.advance(goal, 1e6, false).kernel_seconds;
    }
    return seconds;
  };
  const auto steps_per_sample = [&] {
    return std::max<std::int64_t>(simulation.steps_within(effort.sample_seconds),
                                  simulation.best_stride());
  };
  for (double spent = 0; spent < effort.warm_up_seconds;) spent += take(steps_per_sample());

  const std::int64_t steps = steps_per_sample();
  std::vector<double> samples;
  for (double spent = 0; samples.size() < fewest_samples ||
                         (spent < effort.enough_seconds && samples.size() < effort.most_samples);) {
    samples.push_back(take(steps));
    spent += samples.back();
  }
  std::ranges::sort(samples);
  const double median = samples[samples.size() / 2];
  return {{median / static_cast<double>(steps), (samples.back() - samples.front()) / median},
          simulation.work_per_step(),
          simulation.inspect(std::max<std::int64_t>(steps, 2))};
}

}  // namespace laplace::app
