// One row of a comparison: a kernel or an experiment to time and check, and what came of it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "sim/bench/machine.hpp"
#include "sim/lab/experiment.hpp"

namespace laplace {

struct Result;
struct Scene;

struct ProblemSize {
  bool is_gravity = true;
  int nx = 1;  // bodies, or cells
  int ny = 1;

  bool operator==(const ProblemSize&) const = default;
};

struct Trial {
  std::string label;

  const lab::Experiment* experiment = nullptr;
  double amount = 0;

  // Or else the kernel that `compute` names.
  Compute compute;
  ProblemSize size;
  bool keeps_size = false;  // and is skipped where that would be slow
  // Of heat: the problem itself, in place of the benchmark's of that size. Of gravity: the tree's
  // accuracy.
  std::shared_ptr<const Scene> scene;
  // Of other charts. One that is of the same run gives this row its figures, so that they agree.
  std::vector<Result> known;
};

struct Result {
  std::string label;
  std::string skipped;  // the reason, if there are no figures
  bool on_gpu = false;
  double seconds = 0;  // a step, or one run of an experiment
  double rate = 0;     // units a second
  std::string unit;
  std::optional<double> error;
  std::optional<LaunchFacts> launch;

  // Of a kernel.
  std::string kernel;
  Precision precision = Precision::float64;
  std::string size;
  int bodies = 0;  // where that is what the comparison varies
  bool is_wrong = false;
  Cost cost;

  std::string outcome;  // of an experiment that shows what a call returns
  std::string trial;    // as describe_trial() gives it; empty in older recordings
  // The kernel, block, precision, size and threads that really ran. Empty if those do not say all.
  std::string run;
};

// The kernel's row, for a trial that is no experiment.
KernelInfo kernel_of(const Trial& trial);

// That row's name, without opening a file. A file that has no row yet keeps its path.
std::string kernel_name(const Trial& trial);

// All that the trial asks for but its label: "direct, 32x8, single, 8192x8192".
std::string describe_trial(const Trial& trial);

// "needs a GPU" or "needs CUDA"; empty if the machine has what the trial runs on.
std::string why_machine_cannot(const Trial& trial, const Machine& machine);

// A size that would keep this device for long is halved until it will not; the result says what it
// was. A trial that cannot run is skipped. `pause` is called often, and may throw.
Result run_trial(const Trial& trial, const Machine& machine, const std::function<void()>& pause);

}  // namespace laplace
