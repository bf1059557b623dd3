#include <fmt/format.h>

#include "sim/api/ensemble.hpp"
#include "sim/api/laplace.hpp"
#include "sim/gravity/diagnostics/checks.hpp"
#include "sim/run/batch/folder_run.hpp"
#include "sim/run/opencl_planning.hpp"

namespace laplace {

RunResult run(const RunRequest& request, const RunCallbacks& callbacks) {
  const MessageScope scope(callbacks.messages);
  if (const auto ensemble = open_ensemble(request)) {
    RunRequest with_folder = request;
    if (request.out.empty()) with_folder.out = ensemble->run_folder;
    if (with_folder.out.empty() && !request.no_snapshots)
      with_folder.out = std::filesystem::path("out") / ensemble->scene.name;
    return run_ensemble(*ensemble, with_folder, callbacks);
  }
  RunPlan plan(request);
  if (const auto& summary = plan.finished_summary())
    return {RunEnd::was_finished, *summary, plan.folder()};

  io::Start start = plan.take_start();
  for (const std::string& warning : settle_dt(start.scene, start.state, *start.placement.ranks))
    warn(warning);
  const auto* bodies = std::get_if<gravity::Bodies>(&start.state.matter);
  const bool could_use_tree =
      bodies != nullptr && !start.scene.gravity()->integrator->needs_exact_forces;
  const auto advice = could_use_tree ? suggest_tree(*bodies, start.placement) : std::nullopt;
  const auto opencl_advice = suggest_opencl(start.scene, start.placement);
  const std::string size = describe_size(start.scene, start.state);
  Simulation simulation(start.scene, std::move(start.state), start.placement);
  BatchRun batch(simulation, plan.writes_snapshots(), plan.is_resumed());
  note(fmt::format("{}: {}, {}", plan.requested_scene().name, size,
                   simulation.scene().is_steady()
                       ? "steady"
                       : fmt::format("dt = {:.6g}{}", simulation.dt(),
                                     simulation.is_adaptive() ? " at first" : "")));
  if (const auto* gravity = simulation.scene().gravity(); gravity && gravity->units.is_physical())
    note(describe_time_unit(gravity->units));
  note(describe(simulation.placement()));
  if (advice) note(*advice);
  if (opencl_advice) note(*opencl_advice);
  // Earlier output goes only once the new run is known to start.
  batch.check_start();
  if (const Json first = batch.summary(false); describe_force_error(first)) {
    note(describe_tree(simulation.scene().gravity()->law(),
                       {first["force_error_median"], first["force_error_p99"]}));
  }
  callbacks.on_start(simulation.clock(), batch.end());
  const bool is_finished = plan.writes() ? run_into_folder(plan, simulation, batch, callbacks)
                                         : batch.run(nullptr, callbacks);
  return {is_finished ? RunEnd::finished : RunEnd::stopped, batch.summary(is_finished),
          plan.location(), simulation.work_per_step().unit};
}

}  // namespace laplace
