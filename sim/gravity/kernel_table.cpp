#include "sim/gravity/kernel_table.hpp"

#include "sim/core/build.hpp"
#include "sim/gravity/work_models.hpp"

namespace laplace::gravity {

// Each is defined in the file of its name in kernels/, or in plain_launch.cu there.
LaunchPass launch_direct, launch_tiled, launch_prefetch, launch_thrust, launch_cpu_scalar,
    launch_cpu_simd;
MakePairSum make_registers, make_symmetric, make_tree, make_cpu_tree;

namespace {

// Runs a plain kernel over a few tiles of sources at a time.
class SlicedSum final : public PairSum {
 public:
  SlicedSum(std::function<LaunchPass> kernel, Launch launch)
      : kernel_(std::move(kernel)), launch_(std::move(launch)) {}

  void run(const AnyPass& any_pass, Pacer& pacer) override {
    std::visit(
        [&](const auto& whole) {
          const auto pass = whole.own_part();
          if (pass.targets.size() == 0) return;
          pacer.in_slices(divide_up(pass.sources.end, tile_size),
                          [&](LongRange tiles) { kernel_(pass.over(tiles, tile_size), launch_); });
        },
        any_pass);
  }

 private:
  std::function<LaunchPass> kernel_;
  Launch launch_;
};

std::vector<Kernel> built_in_kernels() {
  return {
      with_opencl_twin(Kernel{{"direct",
                               "One thread a body, reading every source from global memory.",
                               BlockShape::line,
                               Block{256},
                               {source_shared_by<warp_size>, bodies_side_by_side}},
                              sliced(LAPLACE_IF_CUDA(launch_direct))}),
      with_opencl_twin(Kernel{{"tiled",
                               "A block stages each tile of sources in shared memory.",
                               BlockShape::line,
                               Block{256},
                               {source_shared_by_block, bodies_side_by_side}},
                              sliced(LAPLACE_IF_CUDA(launch_tiled))}),
      with_opencl_twin(Kernel{{"registers",
                               "Four bodies a thread, so each source is read once for four pairs.",
                               BlockShape::line,
                               Block{128},
                               {source_shared_by_block, bodies_side_by_side, 4}},
                              LAPLACE_IF_CUDA(make_registers)}),
      Kernel{{"symmetric",
              "Newton's third law: each pair is computed once, for both bodies.",
              BlockShape::warps,
              Block{128},
              {cost_of_tile_pairs, bodies_dealt_round, 8}},
             LAPLACE_IF_CUDA(make_symmetric)},
      Kernel{{.name = "cpu-scalar",
              .idea = "One core, one pair at a time.",
              .work_model = {source_shared_by<1>}},
             sliced(launch_cpu_scalar)},
      Kernel{{.name = "cpu-simd",
              .idea = "Every core, one body a vector lane.",
              .work_model = {source_shared_by<16>},
              .threaded = true},
             sliced(launch_cpu_simd)},
      Kernel{{"prefetch",
              "The next tile is copied into shared memory while this one is in use.",
              BlockShape::line,
              Block{256},
              {source_shared_by_block, bodies_side_by_side}},
             sliced(LAPLACE_IF_CUDA(launch_prefetch))},
      Kernel{{"thrust",
              "No kernel of ours: Thrust calls a function for each body.",
              BlockShape::library,
              Block{},
              {source_shared_by<warp_size>}},
             sliced(LAPLACE_IF_CUDA(launch_thrust))},
      Kernel{{.name = "tree",
              .idea = "Far bodies pull as one cell, so N² becomes N log N. Not exact.",
              .shape = BlockShape::warps,
              .default_block = Block{128},
              .work_model = {cost_of_tree_walk, nullptr, 2},
              .is_tree = true},
             LAPLACE_IF_CUDA(make_tree)},
      Kernel{{.name = "cpu-tree",
              .idea = "The same tree on every core, one body a vector lane.",
              .work_model = {cost_of_tree_walk},
              .threaded = true,
              .is_tree = true},
             make_cpu_tree},
  };
}

}  // namespace

Registry<Kernel>& kernel_table() {
  static Registry<Kernel> registry("kernel", built_in_kernels());
  return registry;
}

std::function<MakePairSum> sliced(std::function<LaunchPass> kernel) {
  return [own = std::move(kernel)](const Launch& launch, int /*bodies*/) {
    return std::make_unique<SlicedSum>(own, launch);
  };
}

// The bounds come from `laplace bench --sweep`.
Recommendation recommend_kernels(int bodies, Precision precision) {
  const bool is_single = precision == Precision::float32;
  return {.cpu_kernel = bodies < 8 ? "cpu-scalar" : "cpu-simd",
          .for_gpu =
              [=](const Device& gpu) {
                if (gpu.is_opencl()) return GpuChoice{"registers"};
                // Small blocks share few bodies out more evenly.
                const bool fills_gpu = is_single && bodies / gpu.multiprocessors > 90;
                return GpuChoice{"symmetric", Block{fills_gpu ? 128 : 64}};
              },
          .too_small_for_a_gpu = bodies < (is_single ? 200 : 145)};
}

// From `laplace bench` on Plummer spheres. It grows as log N, which matters little here.
double tree_cost_in_pairs(Processor processor, int bodies) {
  if (processor == Processor::cpu) return 1e6 + 1e4 * bodies;
  return 2e9 + 2e4 * bodies;
}

double cost_in_pairs(const KernelInfo& kernel, int bodies) {
  return kernel.is_tree ? tree_cost_in_pairs(kernel.processor(), bodies)
                        : static_cast<double>(bodies) * bodies;
}

std::string_view tree_kernel_on(Processor processor) {
  return processor == Processor::cpu ? "cpu-tree" : "tree";
}

}  // namespace laplace::gravity
