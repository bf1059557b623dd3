// The sources of a linear problem that vary in both space and time, compiled
// for a GPU. In double precision they have the interpreter's bits. In single
// they are evaluated in floats, but for the parts that depend on t alone.
#pragma once

#include <functional>

#include "sim/core/timeline.hpp"
#include "sim/heat/problem/medium.hpp"
#include "sim/heat/problem/settings.hpp"

namespace laplace {
struct KernelSource;
}

namespace laplace::heat {

// Queues what SetSource does to the sources that vary in their cells.
template <class Real>
using SetMovingSources =
    std::function<void(const std::uint8_t* regions, Real* values, double time)>;

// Queues a pass of up to so many steps, and returns how many it takes.
template <class Real>
struct MovingSourcePass {
  std::function<int(const MediumSweep<Real>&, int steps, const Timeline&)>
      queue;
  int best_steps = 1;
};

// These give nothing on the CPU, or where the formulas must be interpreted.
template <class Real>
SetMovingSources<Real> compile_moving_sources(const Settings& settings,
                                              const Launch& launch);
// For Settings::has_only_a_moving_source.
template <class Real>
MovingSourcePass<Real> compile_moving_source_pass(const Settings& settings,
                                                  const Launch& launch);

// The kernels behind those two. They throw InputError for too long a formula.
std::vector<KernelSource> write_moving_source_kernels(const Settings& settings,
                                                      Precision precision);

}  // namespace laplace::heat
