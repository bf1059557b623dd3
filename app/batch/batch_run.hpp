#pragma once

#include "app/batch/run_output.hpp"
#include "app/report.hpp"
#include "sim/run/simulation.hpp"

namespace laplace::app {

// Runs a simulation to its end, stopping on the way for snapshots and diagnostics.
class BatchRun {
 public:
  // Throws InputError if the scene has no end, or asks for output between steps.
  BatchRun(Simulation& simulation, bool wants_snapshots);

  // `output` may be null. Returns the summary.
  Json run(RunOutput* output);

 private:
  End next_stop() const;
  void observe(RunOutput* output, bool is_first);
  void pass_on_concern(bool look_now);
  Json summary(double seconds) const;

  Simulation& simulation_;
  bool wants_snapshots_;
  End end_;
  std::optional<std::int64_t> snapshot_period_;
  std::optional<std::int64_t> row_period_;
  Diagnostics readings_;
  Stride total_;
  bool has_warned_ = false;
};

}  // namespace laplace::app
