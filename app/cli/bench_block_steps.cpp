// `laplace bench --block-steps`: what an energy error costs, with block steps and without.
#include <fmt/format.h>

#include "app/cli/bench_output.hpp"
#include "app/cli/commands.hpp"
#include "app/console/failure.hpp"
#include "sim/bench/plan.hpp"
#include "sim/core/text.hpp"
#include "sim/io/source.hpp"
#include "sim/run/report.hpp"

namespace laplace::app {
namespace {

constexpr const char* cuspy_galaxy = R"toml(
[gravity]
model = "hernquist"
n = 2
softening = 0.001
force_error = 2e-4
integrator = "block-leapfrog"
[time]
until = 2
[compute]
precision = "single"
)toml";

struct Steps {
  const char* integrator;
  int in_a_time_unit;
  int levels = 1;
  double angle = 0;
};

constexpr std::array raced_steps{Steps{"leapfrog", 32},
                                 Steps{"leapfrog", 64},
                                 Steps{"leapfrog", 128},
                                 Steps{"leapfrog", 400},
                                 Steps{"block-leapfrog", 16, 2, 0.25},
                                 Steps{"block-leapfrog", 32, 2, 0.2},
                                 Steps{"block-leapfrog", 16, 3, 0.25},
                                 Steps{"block-leapfrog", 16, 6, 0.25}};

// Long steps heat the bodies that cross the cusp, and so flatten it.
double mass_in_cusp(const gravity::Bodies& bodies) {
  constexpr double radius = 0.01;
  double mass = 0;
  for (int i = 0; i < bodies.size(); ++i)
    mass += length(bodies.position[i]) < radius ? bodies.mass[i] : 0;
  return mass;
}

Json time_galaxy(const io::Start& start, const Steps& steps) {
  Scene scene = start.scene;
  auto& settings = std::get<gravity::Settings>(scene.problem);
  settings.integrator = &gravity::integrators().find(steps.integrator);
  settings.options.step_levels = steps.levels;
  settings.options.step_angle = steps.angle;
  scene.time.dt = 1.0 / steps.in_a_time_unit;
  Simulation simulation(scene, start.state, start.placement);
  const End end = simulation.end_for(scene.time).value_or(End{});
  double seconds = 0;
  while (!end.is_reached_by(simulation.clock()))
    seconds += simulation.advance(end, 1, false).kernel_seconds;
  const Diagnostics readings = simulation.measure();
  const double first_mass = mass_in_cusp(std::get<gravity::Bodies>(start.state.matter));
  return {{"integrator", steps.integrator},
          {"size", settings.n},
          {"dt", simulation.dt()},
          {"step_levels", steps.levels},
          {"step_angle", steps.angle},
          {"seconds", seconds},
          {"energy_error", std::ranges::find(readings, "energy_error", &Reading::name)->value},
          {"cusp_kept",
           first_mass == 0
               ? 1
               : mass_in_cusp(std::get<gravity::Bodies>(simulation.state().matter)) / first_mass},
          {"precision", name_of(start.placement.precision)},
          {"device", start.placement.device.id()},
          {"device_name", start.placement.device.name}};
}

}  // namespace

int bench_block_steps_command(const BenchOptions& options) {
  constexpr std::string_view line = "{:<16}{:>9}{:>8}{:>8}{:>7}{:>11}{:>10}{:>11}\n";
  ResultPrinter results(options, fmt::format(line, "integrator", "size", "dt", "levels", "angle",
                                             "time", "ΔE/E", "cusp kept"));
  for (const std::string& n : split_sizes("--n", options.n.empty() ? "16384" : options.n)) {
    io::Overrides settings = compute_settings(options);
    settings.push_back({"gravity.n", n});
    if (!options.precision.empty()) settings.push_back({"compute.precision", options.precision});
    const io::Start start = io::load_start({io::parse_scene(cuspy_galaxy, "the galaxy", settings)});
    for (const Steps& steps : raced_steps) {
      const Json row = time_galaxy(start, steps);
      results.add(row,
                  fmt::format(line, steps.integrator, n, fmt::format("1/{}", steps.in_a_time_unit),
                              steps.levels, steps.angle > 0 ? fmt::format("{}", steps.angle) : "",
                              format_duration(row["seconds"]),
                              fmt::format("{:.1e}", row["energy_error"].get<double>()),
                              fmt::format("{:.0f}%", 100 * row["cusp_kept"].get<double>())));
    }
  }
  results.finish();
  return exit_success;
}

}  // namespace laplace::app
