#include "sim/bench/own_process.hpp"

#include <exception>

#include "sim/core/error.hpp"
#include "sim/core/registry.hpp"
#include "sim/core/system/process.hpp"
#include "sim/core/text.hpp"
#include "sim/run/report.hpp"

namespace laplace {

void run_in_own_process(const lab::Experiment& experiment, const lab::Setup& setup,
                        Result& result) {
  std::exception_ptr abandoned;
  const ProcessResult ended =
      run_process({.command = {laplace_program().string(), "bench", "--experiment",
                               std::string(experiment.name), "--device", setup.device.id()},
                   // Older toolkits load every kernel at the start, unless they are told to wait.
                   .environment = {"LAPLACE_MPI=off", "CUDA_MODULE_LOADING=LAZY"},
                   .should_stop = [&] {
                     try {
                       if (setup.pause) setup.pause();
                     } catch (...) {
                       abandoned = std::current_exception();
                     }
                     return abandoned != nullptr;
                   }});
  if (abandoned) std::rethrow_exception(abandoned);
  // Anything before the last line is from stderr.
  const std::string_view output = trim(ended.output);
  const std::string last_line(output.substr(output.rfind('\n') + 1));
  if (!ended.succeeded()) throw RunError("its process failed. " + last_line);
  const Json found = Json::parse(last_line);
  result.seconds = found.at("seconds");
  result.rate = found.at("rate");
  result.unit = found.at("unit");
  result.outcome = found.at("outcome");
  if (found.contains("error")) result.error = found.at("error").get<double>();
}

std::string run_experiment_here(const std::string& name, const Machine& machine) {
  const lab::Experiment& experiment = find_row(lab::experiments(), "experiment", name);
  if (!experiment.needs_own_process)
    throw InputError("'" + name + "' is measured as a row of a lesson, with --lessons");
  if (const std::string reason = machine.why_no_cuda(); !reason.empty())
    throw InputError("'" + name + "' needs a GPU: " + reason);
  const lab::Finding found = experiment.run({machine.best_device()});
  Json report{{"seconds", found.seconds},
              {"rate", found.work / found.seconds},
              {"unit", found.unit},
              {"outcome", found.outcome}};
  if (found.error) report["error"] = *found.error;
  return report.dump() + "\n";
}

}  // namespace laplace
