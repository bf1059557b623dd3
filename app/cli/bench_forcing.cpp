// `laplace bench --forcing`: what walls and sources cost, against a plain step.
#include <fmt/format.h>

#include "app/cli/bench_output.hpp"
#include "app/cli/commands.hpp"
#include "app/console/failure.hpp"
#include "sim/bench/bench.hpp"
#include "sim/bench/plan.hpp"
#include "sim/core/error.hpp"
#include "sim/io/source.hpp"
#include "sim/run/planning.hpp"
#include "sim/run/report.hpp"

namespace laplace::app {
namespace {

constexpr std::string_view row_format = "{:<36}{:>10}{:>12}{:>12}\n";

struct Load {
  std::string_view name;
  io::Overrides settings;
};

std::vector<Load> loads() {
  const io::Override product_wall{"heat.walls.all.temperature", "sin(pi*x + y) * cos(7*t)"};
  const io::Override product_source{"heat.source", "sin(pi*x) * sin(pi*y) * exp(-t)"};
  return {{"constant walls", {}},
          {"walls f(x, y) g(t)", {product_wall}},
          {"source f(x, y) g(t)", {product_source}},
          {"both", {product_wall, product_source}},
          {"walls sin(x - t)", {{"heat.walls.all.temperature", "sin(x - t)"}}},
          {"source sin(x - t)", {{"heat.source", "sin(x - t)"}}},
          {"a moving Gaussian source",
           {{"heat.source", "exp(-((x - cos(t)/4)^2 + (y - sin(t)/4)^2) / 0.01)"}}},
          {"two materials", {{"heat.regions", "[{where = 'x < y', conductivity = 0.1}]"}}}};
}

}  // namespace

int bench_forcing_command(const BenchOptions& options) {
  if (split_sizes("--cells", options.cells).size() > 1) {
    throw InputError("--forcing takes one size in --cells, and not a list");
  }
  const Effort effort = parse_effort(options.seconds);
  io::Overrides common{
      {"heat.cells", square_if_bare(options.cells.empty() ? "2048" : options.cells)},
      {"heat.walls.all.temperature", "1"},
      {"heat.initial", "x"}};
  for (const io::Override& setting : compute_settings(options)) common.push_back(setting);
  // In double precision `auto` may pass over a GPU.
  Scene probe = bench_scene(false, common);
  probe.compute.precision = Precision::float32;
  const bool on_gpu = !place_scene(probe).device.is_cpu();
  common.push_back({"compute.kernel", on_gpu ? "direct" : "cpu-simd"});

  ResultPrinter results(options, fmt::format(row_format, "", "precision", "ms a step", "cost"));
  for (const std::string& precision : precisions_of(options)) {
    double plain_seconds = 0;
    for (const Load& load : loads()) {
      io::Overrides settings = common;
      settings.push_back({"compute.precision", precision});
      settings.insert(settings.end(), load.settings.begin(), load.settings.end());
      io::Start start = io::load_start({bench_scene(false, settings)});
      Simulation simulation(start.scene, std::move(start.state), start.placement);
      const double seconds = time_steps(simulation, effort).timing.median;
      if (plain_seconds == 0) plain_seconds = seconds;
      Json fields{{"forcing", load.name},
                  {"size", start.scene.heat()->cell_count()},
                  {"median_ms", 1e3 * seconds},
                  {"cost", seconds / plain_seconds}};
      fields.update(placement_json(start.placement));
      results.add(fields, fmt::format(row_format, load.name, precision,
                                      fmt::format("{:.4g}", 1e3 * seconds),
                                      fmt::format("{:.2f}", seconds / plain_seconds)));
    }
  }
  results.finish();
  return exit_success;
}

}  // namespace laplace::app
