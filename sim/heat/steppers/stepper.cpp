#include "sim/heat/steppers/stepper.hpp"

#include <fmt/format.h>

#include "sim/core/build.hpp"
#include "sim/core/registry.hpp"
#include "sim/device/cpu/backend.hpp"
#include "sim/heat/general/general_stepper.hpp"
#include "sim/heat/opencl/opencl_stepper.hpp"
#include "sim/heat/problem/walls.hpp"
#include "sim/heat/steppers/backend_stepper.hpp"

namespace laplace::heat {

void require_convergence(const Convergence& reached, const Settings& settings, double time) {
  if (reached.residual <= settings.tolerance) return;
  const std::string solve = settings.method == Method::steady
                                ? "the steady solve"
                                : fmt::format("the solve at t = {:.6g}", time);
  try {
    check_walls(settings, time);
  } catch (const InputError& error) {
    throw RunError(fmt::format("{} failed to converge: {}", solve, error.what()));
  }
  if (!std::isfinite(reached.residual)) {
    throw RunError(solve +
                   " failed to converge: it met a value that is not finite. Look at the walls and "
                   "the sources");
  }
  throw RunError(
      fmt::format("{} failed to converge: after {} iterations its residual is {:.1e} of the first, "
                  "and heat.tolerance is {:.1e}. Raise that, or heat.max_iterations",
                  solve, reached.iterations, reached.residual, settings.tolerance));
}

bool has_high_contrast(const Settings& settings) {
  const auto [poorest, best] =
      std::ranges::minmax(settings.materials(), {}, &Material::conductivity);
  // Past this, the rounding of a good conductor's flows outweighs all that joins it to the rest.
  // An aggregate of its own would magnify that, and the solve might never end.
  constexpr double most_contrast = 1e14;
  const double contrast = best.conductivity / poorest.conductivity;
  return contrast >= 1e4 && contrast <= most_contrast;
}

double corner_to_corner_resistance(const Settings& settings) {
  const double poorest =
      std::ranges::min(settings.materials(), {}, &Material::conductivity).conductivity;
  double resistance = 0;
  for (const Axis& axis : settings.axes)
    resistance += (axis.cells - 1) * axis.spacing() * axis.spacing() / poorest;
  return resistance;
}

std::unique_ptr<Stepper> make_stepper(const Field& field, const Settings& settings,
                                      const Placement& placement, double time,
                                      const Pacing& pacing) {
  const Kernel& kernel = kernel_table().find(placement.kernel.name);
  if (!settings.beyond_linear.empty())
    return make_formula_stepper(field, settings, placement, time, pacing);
  check_walls(settings, time);
  const StepperSetup setup{
      field, settings, placement, kernel, time, pacing, settings.is_uniform_2d()};
  if (placement.device.is_opencl()) return make_opencl_stepper(setup);
  const auto make = placement.device.is_cuda() ? LAPLACE_IF_CUDA(make_cuda_stepper)
                                               : make_backend_stepper<CpuBackend>;
  return make(setup);
}

}  // namespace laplace::heat
