#include "sim/heat/opencl/passes.hpp"

#include <fmt/format.h>

#include "sim/device/kernel_file.hpp"
#include "sim/heat/opencl/device_medium.hpp"
#include "sim/heat/problem/square_cells.hpp"

namespace laplace::heat {
namespace {

using opencl::Buffer;

template <class Real>
using HostStepper = ExplicitStepper<CpuBackend, Real>;

opencl::Kernel load_heat_kernel(opencl::Queue& queue, std::string_view name, Precision precision,
                                const opencl::Macros& macros = {}) {
  return {queue,
          opencl::built_in_source(fmt::format("sim/heat/kernels/{}.cl", name), queue.device(),
                                  precision, macros),
          std::string(name)};
}

// Over so many rows of a grid, a few rows of blocks at a time. A block covers `cells`.
void launch_in_bands(opencl::Kernel& kernel, int nx, int rows, Block block, Block cells,
                     Pacer& pacer) {
  constexpr std::int64_t most_blocks_in_y = 65535;
  pacer.in_slices(divide_up(rows, cells.y), [&](LongRange band) {
    for (std::int64_t first = band.begin; first < band.end; first += most_blocks_in_y) {
      kernel.launch(
          {{divide_up(nx, cells.x), static_cast<int>(std::min(band.end - first, most_blocks_in_y))},
           block,
           {0, static_cast<int>(first * cells.y)}});
    }
  });
}

// See wall.cl.
template <class Real>
struct OpenClGhosts {
  cl_long first;
  cl_long stride;
  Real gain;
};

template <class Real>
class OpenClWalls {
 public:
  OpenClWalls(opencl::Queue& queue, const Sweep<Real>& sweep) {
    std::vector<Real> all;
    const auto add = [&](const Ghosts<Real>& wall, int count) {
      const OpenClGhosts<Real> ghosts{std::ssize(all), 1, wall.gain};
      all.insert(all.end(), wall.offsets, wall.offsets + count);
      return ghosts;
    };
    walls = {add(sweep.left, sweep.ny), add(sweep.right, sweep.ny), add(sweep.bottom, sweep.nx),
             add(sweep.top, sweep.nx)};
    values = {queue, all};
    // These read the grid itself.
    if (sweep.wraps_x) walls[0] = {sweep.nx - 1, sweep.pitch, 0}, walls[1] = {0, sweep.pitch, 0};
    if (sweep.wraps_y) walls[2] = {(sweep.ny - 1) * sweep.pitch, 1, 0}, walls[3] = {0, 1, 0};
  }

  std::array<OpenClGhosts<Real>, 4> walls{};
  Buffer values;
};

template <class Real>
class PlainPass final : public OpenClPass {
 public:
  PlainPass(opencl::Queue& queue, const Placement& placement, HostStepper<Real>& host)
      : host_(host),
        block_(placement.block),
        cells_(placement.kernel.name == "strided" ? Block{block_.y, block_.x} : block_),
        walls_(queue, host.uniform_sweep(0)),
        kernel_(load_heat_kernel(queue, placement.kernel.name, placement.precision)) {
    if (placement.kernel.name == "tiled")
      kernel_.set(10, opencl::LocalMemory{sizeof(Real) * (block_.x + 2) * (block_.y + 2)});
  }

  int queue(const Buffer& in, const Buffer& out, int /*steps*/, const Timeline& times,
            Pacer& pacer) override {
    const Sweep<Real> sweep = host_.uniform_sweep(times.dt);
    kernel_.with(in, out, sweep.nx, sweep.ny, cl_long{sweep.pitch}, sweep.rate.x, sweep.rate.y,
                 walls_.walls, sweep.wraps_x ? in : walls_.values,
                 sweep.wraps_y ? in : walls_.values);
    launch_in_bands(kernel_, sweep.nx, sweep.ny, block_, cells_, pacer);
    return 1;
  }

 private:
  HostStepper<Real>& host_;
  Block block_;
  Block cells_;
  OpenClWalls<Real> walls_;
  opencl::Kernel kernel_;
};

template <class Real>
class FusedPass final : public OpenClPass {
 public:
  FusedPass(opencl::Queue& queue, const Placement& placement, HostStepper<Real>& host)
      : queue_(queue),
        host_(host),
        placement_(placement),
        depth_(choose_depth(placement)),
        walls_(queue, host.uniform_sweep(0)) {}

  int best_steps() const override { return depth_; }

  int queue(const Buffer& in, const Buffer& out, int steps, const Timeline& times,
            Pacer& pacer) override {
    const Sweep<Real> sweep = host_.uniform_sweep(times.dt);
    const int halo = round_up(depth_, 4);
    const int width = 4 * placement_.block.x - 2 * halo;
    std::optional<opencl::Kernel>& kernel = kernels_.at(sweep.rate.is_square() ? 1 : 0);
    if (!kernel)
      kernel = load_heat_kernel(queue_, "fused", placement_.precision,
                                {{"BLOCK", placement_.block.x},
                                 {"DEPTH", depth_},
                                 {"HALO", halo},
                                 {"IS_SQUARE", sweep.rate.is_square()},
                                 {"WRAPS_X", sweep.wraps_x},
                                 {"WRAPS_Y", sweep.wraps_y}});
    const int height = choose_height(sweep);
    steps = std::min(steps, depth_);
    kernel->with(in, out, sweep.nx, sweep.ny, cl_long{sweep.pitch}, sweep.rate.x, sweep.rate.y,
                 walls_.walls, walls_.values, steps, height);
    launch_in_bands(*kernel, sweep.nx, sweep.ny, placement_.block, {width, height}, pacer);
    return steps;
  }

 private:
  // As many steps as registers and local memory have room for.
  static int choose_depth(const Placement& placement) {
    const int threads = placement.block.x;
    const std::size_t bytes_a_step = 4 * sizeof(Real) * (threads + 1);
    const auto fitting =
        static_cast<int>((placement.device.shared_bytes_per_block - 64) / bytes_a_step);
    if (fitting == 0 || threads < 8)
      throw InputError(fmt::format("{} has too little local memory for fused in blocks of {}",
                                   placement.device.name, threads));
    return std::min(fitting, sizeof(Real) == sizeof(float) ? 8 : 4);
  }

  // A strip takes 2 · depth turns more than it has rows, but there must be enough strips.
  int choose_height(const Sweep<Real>& sweep) const {
    const double threads_wanted = 2048 * placement_.device.relative_size();
    const double rows = sweep.nx / 4.0 * sweep.ny / threads_wanted;
    return static_cast<int>(std::clamp<double>(rows, 2 * depth_, 16 * depth_));
  }

  opencl::Queue& queue_;
  HostStepper<Real>& host_;
  Placement placement_;
  int depth_;
  OpenClWalls<Real> walls_;
  std::array<std::optional<opencl::Kernel>, 2> kernels_;  // the second for square cells
};

template <class Real>
class MediumPass final : public OpenClPass {
 public:
  MediumPass(opencl::Queue& queue, const StepperSetup& setup, HostStepper<Real>& host,
             const Medium<Real>& first)
      : host_(host),
        block_(setup.placement.block),
        medium_(queue, setup.settings, first),
        kernel_(load_heat_kernel(queue, "direct_medium", setup.placement.precision,
                                 {{"DIMENSIONS", first.grid.dimensions},
                                  {"HAS_REGIONS", first.regions != nullptr},
                                  {"HAS_SOURCE", first.source != nullptr},
                                  {"WRAPS", medium_.wraps},
                                  {"COUPLED", medium_.coupled},
                                  {"GIVES_HEAT", medium_.gives_heat}})) {}

  int queue(const Buffer& in, const Buffer& out, int /*steps*/, const Timeline& times,
            Pacer& pacer) override {
    const MediumSweep<Real> sweep = host_.medium_sweep(times);
    const Grid& grid = sweep.medium.grid;
    medium_.update(sweep.medium);
    kernel_.with(in, out, cl_int4{{grid.cells[0], grid.cells[1], grid.cells[2]}},
                 cl_long{grid.pitch}, sweep.dt, sweep.medium.kinds, medium_.regions,
                 medium_.couplings, medium_.inverse_capacities, medium_.wall_couplings,
                 medium_.wall_values, medium_.source, medium_.source_gains);
    launch_in_bands(kernel_, grid.cells[0], grid.rows(), block_, block_, pacer);
    return 1;
  }

 private:
  HostStepper<Real>& host_;
  Block block_;
  OpenClMedium<Real> medium_;
  opencl::Kernel kernel_;
};

// The field is copied into a pair of ringed grids for each pass, which may take many steps.
class FilePass final : public OpenClPass {
 public:
  FilePass(opencl::Queue& queue, const StepperSetup& setup, HostStepper<float>& host,
           const Medium<float>& first)
      : host_(host),
        file_(*setup.placement.kernel.file),
        block_(setup.placement.block),
        cells_(square_cells_of(setup.settings, file_.name)),
        medium_(queue, setup.settings, first),
        in_(queue, sizeof(float) * (cells_.nx + 2) * (cells_.ny + 2), opencl::safety_margin),
        out_(queue, sizeof(float) * (cells_.nx + 2) * (cells_.ny + 2), opencl::safety_margin),
        copy_(load_grid_loop(queue, Precision::float32, "copy_cells")),
        fill_ghosts_(load_grid_loop(queue, Precision::float32, "fill_ghosts")),
        kernel_(opencl::load_users_kernel(queue, file_.text, file_.path, "diffusion",
                                          file_.shared_bytes)) {}

  int queue(const Buffer& in, const Buffer& out, int steps, const Timeline& times,
            Pacer& /*pacer*/) override {
    const MediumSweep<float> sweep = host_.medium_sweep(times);
    medium_.update(sweep.medium);
    const int nx = cells_.nx;
    const int ny = cells_.ny;
    const cl_long pitch = sweep.medium.grid.pitch;
    const cl_long ringed_pitch = nx + 2;
    if (medium_.varies()) steps = 1;
    copy_.with(nx, in, cl_long{0}, pitch, in_, ringed_pitch + 1, ringed_pitch).launch_over(nx, ny);
    for (int step = 0; step < steps; ++step) {
      fill_ghosts_
          .with(nx, ny, in_, medium_.wraps, medium_.coupled, medium_.wall_couplings,
                medium_.wall_values, static_cast<float>(cells_.coupling))
          .launch_over(std::max(nx, ny), 4);
      kernel_.with(nx, ny, cells_.diffusivity, sweep.dt, cells_.spacing, in_, out_)
          .launch({{divide_up(nx, block_.x * file_.per_thread[0]),
                    divide_up(ny, block_.y * file_.per_thread[1])},
                   block_});
      std::swap(in_, out_);
    }
    copy_.with(nx, in_, ringed_pitch + 1, ringed_pitch, out, cl_long{0}, pitch).launch_over(nx, ny);
    return steps;
  }

 private:
  HostStepper<float>& host_;
  const KernelFile& file_;
  Block block_;
  SquareCells cells_;
  OpenClMedium<float> medium_;
  Buffer in_, out_;
  opencl::Kernel copy_, fill_ghosts_, kernel_;
};

}  // namespace

template <class Real>
std::unique_ptr<OpenClPass> make_opencl_pass(opencl::Queue& queue, const StepperSetup& setup,
                                             HostStepper<Real>& host) {
  const auto first_medium = [&] { return host.medium_at(setup.time); };
  if constexpr (std::is_same_v<Real, float>) {
    if (setup.placement.kernel.file != nullptr)
      return std::make_unique<FilePass>(queue, setup, host, first_medium());
  }
  if (!setup.is_uniform_2d)
    return std::make_unique<MediumPass<Real>>(queue, setup, host, first_medium());
  if (setup.placement.kernel.name == "fused")
    return std::make_unique<FusedPass<Real>>(queue, setup.placement, host);
  return std::make_unique<PlainPass<Real>>(queue, setup.placement, host);
}

template std::unique_ptr<OpenClPass> make_opencl_pass(opencl::Queue&, const StepperSetup&,
                                                      HostStepper<float>&);
template std::unique_ptr<OpenClPass> make_opencl_pass(opencl::Queue&, const StepperSetup&,
                                                      HostStepper<double>&);

opencl::Kernel load_grid_loop(opencl::Queue& queue, Precision precision, const std::string& name) {
  return {queue, opencl::built_in_source("sim/heat/opencl/grids.cl", queue.device(), precision),
          name};
}

}  // namespace laplace::heat
