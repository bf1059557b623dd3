#include <algorithm>
#include <vector>

#include "app/bench/bench.hpp"

namespace laplace::app {

Timing time_steps(Simulation& simulation) {
  constexpr double sample_seconds = 0.05;
  constexpr double warm_up_seconds = 0.15;
  constexpr double enough_seconds = 1.5;
  constexpr std::size_t fewest_samples = 3;
  constexpr std::size_t most_samples = 11;

  const auto take = [&](std::int64_t steps) {
    const End goal{simulation.clock().step + steps};
    double seconds = 0;
    while (simulation.clock().step < goal.step) {
      seconds += simulation.advance(goal, 1e6, false).kernel_seconds;
    }
    return seconds;
  };
  const auto steps_per_sample = [&] {
    return std::max<std::int64_t>(simulation.steps_within(sample_seconds),
                                  simulation.best_stride());
  };
  for (double spent = 0; spent < warm_up_seconds;) spent += take(steps_per_sample());

  const std::int64_t steps = steps_per_sample();
  std::vector<double> samples;
  for (double spent = 0; samples.size() < fewest_samples ||
                         (spent < enough_seconds && samples.size() < most_samples);) {
    samples.push_back(take(steps));
    spent += samples.back();
  }
  std::ranges::sort(samples);
  const double median = samples[samples.size() / 2];
  return {median / static_cast<double>(steps), (samples.back() - samples.front()) / median};
}

}  // namespace laplace::app
