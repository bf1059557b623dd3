#include "sim/run/doubts.hpp"

#include <algorithm>

#include "sim/run/planning.hpp"

namespace laplace {
namespace {

bool is_forced_in_time(const heat::Settings& settings) {
  std::vector<Formula> formulas = settings.sources();
  for (const heat::Wall& wall : settings.walls)
    formulas.insert(formulas.end(), {wall.value, wall.coefficient});
  return std::ranges::any_of(
      formulas, [&](const Formula& formula) { return settings.term(formula).uses_time(); });
}

}  // namespace

std::optional<std::string> doubt_automatic_dt(const Scene& scene, const State& start) {
  constexpr double few_steps = 10;
  if (scene.time.dt || scene.is_adaptive()) return std::nullopt;
  if (const auto* bodies = std::get_if<gravity::Bodies>(&start.matter)) {
    if (scene.gravity()->softening > 0 || count_sources(*bodies) == bodies->size())
      return std::nullopt;
    return "the automatic dt misses close passes, and energy_error does not see tracers. Use --set "
           "gravity.integrator=ias15, or compare two values of --dt";
  }
  if (!scene.has_stability_limit()) {
    if (!is_forced_in_time(*scene.heat())) return std::nullopt;
    return "the automatic dt does not look at how walls and sources vary with t. Give a --dt that "
           "resolves them";
  }
  const double span = scene.time.until.value_or(0) - start.clock.time;
  if (span <= 0 || span >= few_steps * choose_dt(scene, start)) return std::nullopt;
  return "the automatic dt is stable, but reaches the end in too few steps to be accurate. Give a "
         "smaller --dt";
}

}  // namespace laplace
