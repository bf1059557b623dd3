#include <algorithm>

#include <fmt/format.h>

#include "app/cli/bench_output.hpp"
#include "app/cli/commands.hpp"
#include "app/console/failure.hpp"
#include "sim/bench/own_process.hpp"
#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"

namespace laplace::app {
namespace {

std::vector<Placement> placements_in(const std::vector<BenchGroup>& groups) {
  std::vector<Placement> placements;
  for (const BenchGroup& group : groups) {
    for (const BenchCase& planned : group) placements.push_back(planned.placement);
  }
  return placements;
}

}  // namespace

int bench_command(const BenchOptions& options) {
  if (options.ranks->are_several() &&
      (options.forcing || options.formulas || options.dynamics || options.block_steps ||
       options.lessons || options.shapes || options.sweep)) {
    throw InputError(
        "--block-steps, --dynamics, --forcing, --formulas, --lessons, --shapes and --sweep do not "
        "run on several ranks: start only one");
  }
  if (!options.experiment.empty()) {
    print(run_experiment_here(options.experiment, read_machine(compute_settings(options))));
    return exit_success;
  }
  if (options.forcing) return bench_forcing_command(options);
  if (options.formulas) return bench_formulas_command(options);
  if (options.shapes) return bench_shapes_command(options);
  if (options.dynamics) return bench_dynamics_command(options);
  if (options.block_steps) return bench_block_steps_command(options);
  if (options.lessons) return bench_lessons_command(options);
  const Effort effort = parse_effort(options.seconds);
  const std::vector<BenchGroup> groups = plan_bench(options);
  const std::vector<Placement> placements = placements_in(groups);
  if (options.sweep &&
      std::ranges::none_of(placements, &KernelInfo::takes_block, &Placement::kernel)) {
    note("nothing to sweep: none of these kernels takes a block");
  }

  const std::vector<DeviceCeilings> ceilings = measure_ceilings(placements);
  for (const DeviceCeilings& measured : ceilings) {
    note(
        fmt::format("device {}: {}{}", measured.device.id(), measured.device.name,
                    measured.device.is_cpu() ? fmt::format(", {} threads", measured.threads) : ""));
  }

  if (options.ranks->are_several())
    note(fmt::format("{} ranks share each row", options.ranks->count()));

  if (options.json) {
    Json results = Json::array();
    run_bench(groups, ceilings, effort,
              [&](const BenchRow& row) { results.push_back(row_json(row)); });
    print(json_text({{"ceilings", ceilings_json(ceilings)}, {"results", results}}));
  } else if (options.csv) {
    note(ceilings_text(ceilings));
    run_bench(groups, ceilings, effort, [is_first = true](const BenchRow& row) mutable {
      if (is_first) print(csv_header(row_fields(row)));
      is_first = false;
      print(csv_line(row_fields(row)));
    });
  } else {
    print(ceilings_text(ceilings) + "\n\n" + table_header());
    run_bench(groups, ceilings, effort, [](const BenchRow& row) { print(table_line(row)); });
  }
  return exit_success;
}

}  // namespace laplace::app
