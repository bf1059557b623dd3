// Times the kernels of opencl_ceilings.cl.
#include <bit>

#include "sim/device/opencl/program.hpp"
#include "sim/lab/experiment.hpp"

namespace laplace::lab {
namespace {

constexpr int turns = 4096;
constexpr int chains = 8;

class Bench {
 public:
  Bench(const Setup& setup, const std::string& name, Precision precision)
      : queue(setup.device),
        kernel(queue, source_for(setup.device, precision), name),
        setup_(setup) {}

  // `threads` is a multiple of 256.
  double time(int threads) {
    const auto block = static_cast<int>(std::bit_floor<unsigned>(
        std::min(256, setup_.device.traits.most_threads)));
    const auto stopwatch = queue.make_stopwatch();
    return median_seconds(setup_, [&] {
      stopwatch->start();
      kernel.launch({{threads / block, 1}, {block}});
      return std::max(stopwatch->stop(), 1e-9);
    });
  }

  opencl::Queue queue;
  opencl::Kernel kernel;

 private:
  static opencl::Source source_for(const Device& device, Precision precision) {
    if (precision == Precision::float64 && !device.traits.has_double)
      throw InputError("this device has no double precision");
    opencl::Source source =
        opencl::built_in_source("sim/lab/experiments/opencl_ceilings.cl",
                                device, precision, {{"TURNS", turns}});
    source.options += " -cl-denorms-are-zero";
    return source;
  }

  const Setup& setup_;
};

// Of vectors that are far larger than any cache, where there is room.
Finding time_memory(const Setup& setup, const std::string& name, int vectors) {
  const Device& device = setup.device;
  const std::size_t bytes = std::bit_floor(
      std::min({device.traits.largest_allocation, device.memory_bytes / 8,
                std::size_t{1} << (device.relative_size() < 16 ? 26U : 30U)}));
  Bench bench(setup, name, Precision::float32);
  std::vector<opencl::Buffer> buffers;
  for (int k = 0; k < vectors; ++k)
    bench.kernel.set(k,
                     buffers.emplace_back(bench.queue, bytes, 0, std::byte{1}));
  return {bench.time(static_cast<int>(bytes / 16)),
          static_cast<double>(vectors * bytes), "B"};
}

Finding time_arithmetic(const Setup& setup, const std::string& name,
                        Precision precision, int operations,
                        std::string_view unit) {
  const int threads =
      256 * static_cast<int>(1 + 48 * setup.device.relative_size());
  Bench bench(setup, name, precision);
  const opencl::Buffer out(bench.queue, threads * bytes_of(precision));
  bench.kernel.with(0.5F, out);
  return {bench.time(threads), 1.0 * operations * chains * turns * threads,
          unit};
}

}  // namespace

Finding opencl_memory(const Setup& setup) {
  return time_memory(setup, "add_vectors", 3);
}
Finding opencl_copy(const Setup& setup) {
  return time_memory(setup, "copy_vector", 2);
}
Finding opencl_rsqrt(const Setup& setup) {
  return time_arithmetic(setup, "take_inverse_roots", Precision::float32, 1,
                         "rsqrt");
}
Finding opencl_fma_single(const Setup& setup) {
  return time_arithmetic(setup, "multiply_add", Precision::float32, 2, "FLOP");
}
Finding opencl_fma_double(const Setup& setup) {
  return time_arithmetic(setup, "multiply_add", Precision::float64, 2, "FLOP");
}

}  // namespace laplace::lab
