// `laplace bench --formulas`: explicit steps of physics that is written as formulas.
#include <fmt/format.h>

#include "app/cli/bench_output.hpp"
#include "app/cli/commands.hpp"
#include "app/console/failure.hpp"
#include "sim/bench/bench.hpp"
#include "sim/bench/plan.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/io/source.hpp"
#include "sim/run/report.hpp"

namespace laplace::app {
namespace {

constexpr std::string_view formula_row_format = "{:<28}{:>10}{:>8}{:>12}{:>20}\n";

struct Physics {
  std::string_view name;
  io::Overrides settings;
};

std::vector<Physics> list_physics() {
  const io::Override gray_scott{"heat.fields", R"toml([
    { name = "u", diffusivity = 2e-5, initial = "1 - 0.5 * rand()", reaction = "-u * v^2 + 0.037 * (1 - u)" },
    { name = "v", diffusivity = 1e-5, initial = "0.25 * rand()", reaction = "u * v^2 - 0.097 * v" }])toml"};
  const io::Override ring{"heat.walls.all", "periodic"};
  return {{"Gray-Scott", {gray_scott, ring, {"heat.order", "1"}}},
          {"Gray-Scott, Heun's method", {gray_scott, ring}},
          {"k linear in T", {{"heat.conductivity", "1 + T / 2"}, {"heat.initial", "x"}}},
          {"a moving Gaussian source",
           {{"heat.source", "exp(-((x - cos(t)/4)^2 + (y - sin(t)/4)^2) / 0.01)"}}}};
}

}  // namespace

int bench_formulas_command(const BenchOptions& options) {
  if (split_sizes("--cells", options.cells).size() > 1)
    throw InputError("--formulas takes one size in --cells, and not a list");
  const Effort effort = parse_effort(options.seconds);
  ResultPrinter results(
      options, fmt::format(formula_row_format, "", "precision", "device", "ms a step", "rate"));
  for (const Physics& physics : list_physics()) {
    for (const std::string& precision : precisions_of(options)) {
      io::Overrides settings = compute_settings(options);
      settings.push_back(
          {"heat.cells", square_if_bare(options.cells.empty() ? "512" : options.cells)});
      settings.push_back({"compute.precision", precision});
      settings.insert(settings.end(), physics.settings.begin(), physics.settings.end());
      const Scene scene = io::parse_scene("[heat]", "the benchmark", settings);
      io::Start start = io::load_start({scene});
      Simulation simulation(start.scene, std::move(start.state), start.placement);
      const double seconds = time_steps(simulation, effort).timing.median;
      const double rate = simulation.work_per_step().amount / seconds;
      Json fields{{"physics", physics.name},
                  {"size", scene.heat()->cell_count()},
                  {"median_ms", 1e3 * seconds},
                  {"rate", rate}};
      fields.update(placement_json(start.placement));
      results.add(
          fields,
          fmt::format(formula_row_format, physics.name, precision, start.placement.device.id(),
                      fmt::format("{:.4g}", 1e3 * seconds), format_rate(rate, "cells")));
    }
  }
  results.finish();
  return exit_success;
}

}  // namespace laplace::app
