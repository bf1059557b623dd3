// How much memory a scene will take.
#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/device/device.hpp"
#include "sim/device/kernel_file.hpp"
#include "sim/heat/problem/slabs.hpp"
#include "sim/run/planning.hpp"
#include "sim/run/refusals.hpp"

namespace laplace {
namespace {

struct Footprint {
  double solver;  // on its device
  double host;    // for the state on its way in, or out to a snapshot
};

// Of one rank.
Footprint footprint(const Scene& scene, int ranks, bool on_gpu) {
  if (const auto* gravity = scene.gravity()) {
    const bool is_double_tree = names_tree(scene) && scene.compute.precision == Precision::float64;
    const bool is_file = names_kernel_file(scene.compute.kernel.value_or(""));
    const double own = gravity->integrator->is_self_contained ? 300 : 0;
    const double held = 1.0 * gravity->n / (scene.compute.divides ? ranks : 1);
    return {(own + (is_double_tree || is_file ? 250.0 : 190.0)) * held,
            (200 + gravity->integrator->host_bytes_per_body) * held};
  }
  const heat::Settings& heat = *scene.heat();
  const double own_cells = static_cast<double>(heat.cell_count()) / ranks;
  const double fields = heat.field_count();
  // On a grid of equal cells, few have a shape of their own.
  const double shapes = heat.has_equal_cells() ? 0 : 200 * own_cells;
  const double general =
      shapes + (300 + 70 * heat.dimensions() + 40 * (fields - 1)) * fields * own_cells;
  const double flux = heat.stores_flux ? general : 0;
  if (heat.has_simple_formulas())
    return {(on_gpu ? 4.1 : 3.1) * state_bytes(scene) / ranks,
            2 * state_bytes(scene) / ranks + flux};
  if (!heat.beyond_linear.empty()) {
    const double to_start =
        on_gpu && !scene.time.dt && !scene.is_steady() && !finds_dt_on_its_device(heat) ? general
                                                                                        : 0;
    return {general,
            (on_gpu ? 64 : 24) * fields * own_cells + 2 * shapes + std::max(flux, to_start)};
  }
  const auto real_bytes = static_cast<double>(bytes_of(scene.compute.precision));
  // Two seams and their mailboxes weigh as much as eight halos.
  const double seams = ranks > 1 ? 8.0 * deepest_halo(heat, ranks) / heat.layers() : 0;
  const double rows = static_cast<double>(heat.ny()) * heat.nz() * (1.0 / ranks + seams);
  const double padded = rows * round_up(heat.nx(), heat::row_alignment);
  // Two grids; then a source and the regions; then the multigrid, whose levels may halve one axis
  // at a time.
  double solver = 2 * real_bytes * padded;
  if (names_kernel_file(scene.compute.kernel.value_or(""))) solver *= 2;
  if (!heat.is_uniform_2d()) solver += (real_bytes + 1) * padded;
  if (on_gpu && heat.has_only_a_moving_source()) solver += real_bytes * padded;
  if (heat.method != heat::Method::forward_euler) {
    double rimmed = 1;
    for (const heat::Axis& axis : heat.axes) rimmed *= axis.cells + 2;
    solver += real_bytes * (padded + rimmed * (2 * (heat.dimensions() + 3) + 3));
  }
  return {solver, (real_bytes + (heat.regions.empty() ? 0 : 1)) * rows * heat.nx() + flux};
}

void require_largest_array(const Scene& scene, const Device& device) {
  const heat::Settings* heat = scene.heat();
  const double bytes =
      heat != nullptr
          ? static_cast<double>(bytes_of(scene.compute.precision) * heat->grid().pitch) *
                heat->ny() * heat->nz()
          : 32.0 * scene.gravity()->n;
  const auto most = static_cast<double>(device.traits.largest_allocation);
  if (bytes > most)
    throw InputError(
        fmt::format("{} would need an array of {}, and {} allows {} in one: use a smaller size",
                    describe_size(scene), format_bytes(bytes), device.name, format_bytes(most)));
}

}  // namespace

void require_room(const Scene& scene, const Placement& placement) {
  const Ranks& ranks = *placement.ranks;
  const bool on_gpu = placement.device.is_cuda();
  const Footprint bytes = footprint(scene, ranks.count(), on_gpu);
  if (!placement.device.is_cpu())
    require_memory(placement.device, bytes.solver, describe_size(scene));
  if (placement.device.is_opencl()) require_largest_array(scene, placement.device);
  // OpenCL's solvers keep a copy on the host.
  require_memory(cpu_device(), bytes.host + (on_gpu ? 0 : bytes.solver), describe_size(scene),
                 ranks.seat().local_ranks);
}

}  // namespace laplace
