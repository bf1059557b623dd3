#include <algorithm>

#include <fmt/format.h>

#include "app/batch/batch_run.hpp"
#include "app/commands/commands.hpp"
#include "app/exit_status.hpp"
#include "sim/core/error.hpp"
#include "sim/core/log.hpp"
#include "sim/core/text.hpp"
#include "sim/io/run_folder.hpp"
#include "sim/io/source.hpp"
#include "sim/run/planning.hpp"

namespace laplace::app {
namespace {

namespace fs = std::filesystem;

void refuse_to_lose_files(const fs::path& folder, const io::Source& source, bool may_overwrite) {
  if (fs::exists(folder) && !fs::is_directory(folder)) {
    throw InputError(fmt::format("--out {} is a file, not a folder", folder.string()));
  }
  const std::vector<fs::path> earlier = io::list_run_files(folder);
  if (!earlier.empty() && !may_overwrite) {
    throw InputError(fmt::format(
        "{} already holds a run: choose another --out, or pass --overwrite", folder.string()));
  }
  const auto* gravity = source.scene.gravity();
  const fs::path input = source.snapshot.empty() && gravity != nullptr
                             ? source.scene.folder / gravity->file
                             : source.snapshot;
  std::error_code missing;
  for (const fs::path& file : earlier) {
    if (!fs::equivalent(file, input, missing)) continue;
    throw InputError(fmt::format(
        "--overwrite would remove the run's own input, {}: choose another --out", input.string()));
  }
}

std::string describe_result(const Json& report, std::string_view unit) {
  std::string text = fmt::format("step {}, t = {:.10g}, in {}", report["steps"].get<std::int64_t>(),
                                 report["time"].get<double>(), format_duration(report["seconds"]));
  if (report["rate"] > 0) text += fmt::format(" ({})", format_rate(report["rate"], unit));
  for (const char* key : {"energy", "energy_error", "mean", "min", "max"}) {
    if (report.contains(key)) text += fmt::format(", {} {:.9g}", key, report[key].get<double>());
  }
  return text;
}

}  // namespace

int run_command(const RunOptions& options) {
  const io::Source source = io::open_source(options.source, options.overrides);
  const bool writes = !options.no_snapshots || !options.out.empty();
  const fs::path folder = options.out.empty() ? fs::path("out") / source.scene.name : options.out;
  if (writes) refuse_to_lose_files(folder, source, options.overwrite);

  io::Start start = io::load_start(source);
  Simulation simulation(start.scene, std::move(start.state), start.placement);
  BatchRun batch(simulation, !options.no_snapshots);
  note(fmt::format("{}: {}, dt = {:.6g}", source.scene.name, describe_size(simulation.scene()),
                   simulation.dt()));
  note(describe(simulation.placement()));
  // Earlier output goes only once the new run is known to start.
  simulation.measure();
  std::optional<RunOutput> output;
  if (writes) output.emplace(folder);

  const Json report = batch.run(output ? &*output : nullptr);
  note("finished at " + describe_result(report, simulation.work_per_step().unit));
  if (writes) note("wrote " + folder.string());
  if (options.json) print(json_text(report));
  return exit_success;
}

}  // namespace laplace::app
