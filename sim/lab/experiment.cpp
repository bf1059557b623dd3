#include "sim/lab/experiment.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "sim/core/build.hpp"
#include "sim/core/random.hpp"

namespace laplace::lab {

// Each is defined in the file that its row names.
Run time_allocate, time_copy_in, time_launch, time_copy_out, time_free, copy_every_step,
    managed_every_step, managed_left_alone, keep_on_gpu, diverge, copy_one_at_a_time,
    copy_sixteen_at_a_time, reduce_by_atomics, reduce_in_shared, reduce_by_cub, gpu_memory,
    gpu_copy, gpu_rsqrt, gpu_fma_single, gpu_fma_double, host_add, host_sum, host_memory, host_copy,
    host_fma_single, host_fma_double, push_the_limit, time_with_events, time_without_waiting,
    time_first_launch, time_with_copies, launch_rightly, launch_too_many_threads, allocate_too_much,
    launch_at_bad_address, wait_after_bad_address, copy_after_bad_address, read_across_banks,
    stream_pageable, stream_pinned, one_step_for_all, individual_steps, many_systems,
    interpret_source, compile_source, fuse_source, opencl_memory, opencl_copy, opencl_rsqrt,
    opencl_fma_single, opencl_fma_double;

namespace {

constexpr Processor cuda = Processor::cuda;
constexpr Processor cpu = Processor::cpu;

constexpr Experiment in_own_process(Experiment experiment) {
  experiment.needs_own_process = true;
  return experiment;
}

constexpr auto table = std::to_array<Experiment>({
    {"add-allocate", "vector_add.cu", cuda, LAPLACE_IF_CUDA(time_allocate)},
    {"add-copy-in", "vector_add.cu", cuda, LAPLACE_IF_CUDA(time_copy_in)},
    {"add-launch", "vector_add.cu", cuda, LAPLACE_IF_CUDA(time_launch)},
    {"add-copy-out", "vector_add.cu", cuda, LAPLACE_IF_CUDA(time_copy_out)},
    {"add-free", "vector_add.cu", cuda, LAPLACE_IF_CUDA(time_free)},
    {"add-cpu", "host_loops.cpp", cpu, host_add},
    {"timing-events", "timing.cu", cuda, LAPLACE_IF_CUDA(time_with_events)},
    {"timing-no-wait", "timing.cu", cuda, LAPLACE_IF_CUDA(time_without_waiting)},
    in_own_process({"timing-first", "timing.cu", cuda, LAPLACE_IF_CUDA(time_first_launch)}),
    {"timing-copies", "timing.cu", cuda, LAPLACE_IF_CUDA(time_with_copies)},
    {"error-none", "errors.cu", cuda, LAPLACE_IF_CUDA(launch_rightly)},
    {"error-block", "errors.cu", cuda, LAPLACE_IF_CUDA(launch_too_many_threads)},
    {"error-memory", "errors.cu", cuda, LAPLACE_IF_CUDA(allocate_too_much)},
    in_own_process({"fault-launch", "errors.cu", cuda, LAPLACE_IF_CUDA(launch_at_bad_address)}),
    in_own_process({"fault-wait", "errors.cu", cuda, LAPLACE_IF_CUDA(wait_after_bad_address)}),
    in_own_process({"fault-after", "errors.cu", cuda, LAPLACE_IF_CUDA(copy_after_bad_address)}),
    {"banks", "bank_conflicts.cu", cuda, LAPLACE_IF_CUDA(read_across_banks), 0, 64},
    {"streams-pageable", "streams.cu", cuda, LAPLACE_IF_CUDA(stream_pageable), 1, 64},
    {"streams-pinned", "streams.cu", cuda, LAPLACE_IF_CUDA(stream_pinned), 1, 64},
    {"copy-every-step", "transfers.cu", cuda, LAPLACE_IF_CUDA(copy_every_step)},
    {"managed-every-step", "transfers.cu", cuda, LAPLACE_IF_CUDA(managed_every_step)},
    {"managed-left-alone", "transfers.cu", cuda, LAPLACE_IF_CUDA(managed_left_alone)},
    {"keep-on-card", "transfers.cu", cuda, LAPLACE_IF_CUDA(keep_on_gpu)},
    {"divergence", "divergence.cu", cuda, LAPLACE_IF_CUDA(diverge), 1, 1024},
    {"occupancy", "occupancy.cu", cuda, LAPLACE_IF_CUDA(copy_one_at_a_time), 1, 100},
    {"occupancy-batched", "occupancy.cu", cuda, LAPLACE_IF_CUDA(copy_sixteen_at_a_time), 1, 100},
    {"reduce-atomics", "reduce_atomics.cu", cuda, LAPLACE_IF_CUDA(reduce_by_atomics)},
    {"reduce-shared", "reduce_shared.cu", cuda, LAPLACE_IF_CUDA(reduce_in_shared)},
    {"reduce-cub", "reduce_cub.cu", cuda, LAPLACE_IF_CUDA(reduce_by_cub)},
    {"reduce-cpu", "host_loops.cpp", cpu, host_sum},
    {"stability", "stability.cpp", std::nullopt, push_the_limit, 0.1, 1.05},
    {"one-step-for-all", "individual_steps.cpp", cuda, one_step_for_all, 64, 16384},
    {"individual-steps", "individual_steps.cpp", cuda, individual_steps},
    {"individual-steps-cpu", "individual_steps.cpp", cpu, individual_steps},
    {"systems", "many_systems.cpp", cuda, many_systems, 1, 65536},
    {"systems-cpu", "many_systems.cpp", cpu, many_systems, 1, 256},
    {"source-interpreted", "formulas.cpp", cuda, interpret_source},
    {"source-compiled", "formulas.cpp", cuda, compile_source},
    {"source-fused", "formulas.cpp", cuda, fuse_source},
    {"cuda-memory", "gpu_ceilings.cu", cuda, LAPLACE_IF_CUDA(gpu_memory)},
    {"cuda-copy", "gpu_ceilings.cu", cuda, LAPLACE_IF_CUDA(gpu_copy)},
    {"cuda-rsqrt", "gpu_ceilings.cu", cuda, LAPLACE_IF_CUDA(gpu_rsqrt)},
    {"cuda-fma-single", "gpu_ceilings.cu", cuda, LAPLACE_IF_CUDA(gpu_fma_single)},
    {"cuda-fma-double", "gpu_ceilings.cu", cuda, LAPLACE_IF_CUDA(gpu_fma_double)},
    {"opencl-memory", "opencl_ceilings.cl", Processor::opencl, opencl_memory},
    {"opencl-copy", "opencl_ceilings.cl", Processor::opencl, opencl_copy},
    {"opencl-rsqrt", "opencl_ceilings.cl", Processor::opencl, opencl_rsqrt},
    {"opencl-fma-single", "opencl_ceilings.cl", Processor::opencl, opencl_fma_single},
    {"opencl-fma-double", "opencl_ceilings.cl", Processor::opencl, opencl_fma_double},
    {"cpu-memory", "host_ceilings.cpp", cpu, host_memory},
    {"cpu-copy", "host_ceilings.cpp", cpu, host_copy},
    {"cpu-fma-single", "host_ceilings.cpp", cpu, host_fma_single},
    {"cpu-fma-double", "host_ceilings.cpp", cpu, host_fma_double},
});

}  // namespace

std::span<const Experiment> experiments() {
  return table;
}

double median_seconds(const Setup& setup, const std::function<double()>& sample) {
  std::array<double, 5> samples{};
  sample();
  for (double& seconds : samples) {
    if (setup.pause) setup.pause();
    seconds = sample();
  }
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

std::vector<float> random_floats(int count, int seed) {
  Random random(seed);
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(random.uniform());
  return values;
}

double sampled_error(const std::vector<float>& found, const std::function<double(int)>& expected) {
  constexpr std::size_t sample = 1001;
  double error = 0;
  double size = 0;
  for (std::size_t k = 0; k < sample; ++k) {
    const auto i = static_cast<int>(k * (found.size() - 1) / (sample - 1));
    const double right = expected(i);
    error += std::pow(found[i] - right, 2);
    size += right * right;
  }
  return std::sqrt(error / size);
}

}  // namespace laplace::lab
