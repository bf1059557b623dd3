// Laplace as a library: what its commands do, as calls. Link laplace_sim.
//
// The library prints nothing and installs no signal handler. Bad input is an InputError, and a
// failure on the way a RunError. Its other entrances are:
//
//   sim/api/scripted_simulation.hpp, forces.hpp   what Python and C are faces on
//   sim/api/conductivity.hpp     the effective conductivity of a labelled volume
//   sim/api/ensemble.hpp         an ensemble with its results
//   sim/api/diff.hpp, check.hpp  comparing results, and checking a student's kernel
//   sim/run/live/worker.hpp      a run that takes commands while it goes
//   sim/run/simulation.hpp       the run loop itself
//   sim/*/kernel_table.hpp, sim/gravity/integrators/integrator.hpp   adding kernels and integrators
#pragma once

#include <optional>
#include <vector>

#include "sim/gravity/engine.hpp"
#include "sim/io/files.hpp"
#include "sim/io/source.hpp"
#include "sim/run/batch/request.hpp"

namespace laplace {

// Runs a scene to its end, or resumes it, and writes its folder.
RunResult run(const RunRequest& request, const RunCallbacks& callbacks = {});

// Runs a heat scene on so many grids, each with twice the cells along every axis. The result and
// the folder are the finest's, and the summary also has the `refinement` of each reading.
RunResult refine(const RunRequest& request, int grids, const RunCallbacks& callbacks = {});

struct PotentialRequest : SceneRequest {
  bool only_potential = false;
};

struct PotentialResult {
  io::Start start;
  std::vector<gravity::Influence> influences;  // one a body
  Json summary;
};

// One force pass. If `out` is set, it is written as .csv or .h5.
PotentialResult compute_potential(const PotentialRequest& request, MessageSink messages = {});
void write_potential_table(io::OutputStream out, const PotentialResult& result,
                           bool only_potential);

struct ExportRequest : SceneRequest {
  bool as_elements = false;  // in place of positions and velocities
};

// Writes the source's first state, or its steady state, to `out` as .csv, .txt or .hdf5. Returns
// the problem, step and time.
Json export_state(const ExportRequest& request, MessageSink messages = {});

}  // namespace laplace
