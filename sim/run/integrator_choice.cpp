#include <fmt/format.h>

#include "sim/core/messages.hpp"
#include "sim/device/kernel_file.hpp"
#include "sim/gravity/diagnostics/checks.hpp"
#include "sim/gravity/planets/time_scales.hpp"
#include "sim/run/opencl_planning.hpp"

namespace laplace {
namespace {

struct IntegratorChoice {
  std::string_view name;
  std::string_view reason;
};

bool suits_wisdom_holman(const Scene& scene, const gravity::Bodies& bodies) {
  const gravity::Settings& settings = *scene.gravity();
  const auto star = gravity::find_star(bodies);
  if (!star || bodies.mass[*star] < 0.9 * bodies.total_mass() || !settings.fields.empty())
    return false;
  if (scene.time.dt) return !check_planetary_dt(bodies, settings.law(), *scene.time.dt);
  // A near fall into the star would set the step of the whole run.
  return suggest_planetary_dt(bodies, settings.law()) >=
             gravity::suggest_dt(bodies, settings.law()) / 32 ||
         bodies.size() > 64;
}

IntegratorChoice choose_integrator(const Scene& scene, const gravity::Bodies& bodies,
                                   const Ranks& ranks) {
  const gravity::Settings& settings = *scene.gravity();
  if (names_tree(scene) || names_kernel_file(scene.compute.kernel.value_or("")))
    return {"leapfrog", "it suits this kernel"};
  const bool is_double = scene.compute.precision == Precision::float64;
  const std::string kernel = scene.compute.kernel.value_or("symmetric");
  const bool may_sum_itself = (!asks_for_gpu(scene) || kernel == "symmetric") &&
                              !asks_for_opencl(scene) && (!ranks.are_several() || scene.ensemble);
  const bool are_few = bodies.size() <= 16 || scene.ensemble;
  if (settings.softening > 0 && !(are_few && is_double))
    return {"leapfrog", "the forces are softened"};
  if (settings.softening == 0 && is_double && may_sum_itself && suits_wisdom_holman(scene, bodies))
    return {"wisdom-holman", "the others orbit one heavy body"};
  if (are_few && is_double) return {"ias15", "there are few bodies"};
  if (may_sum_itself && !settings.has_relativity) return {"hermite", "many bodies may come close"};
  if (is_double && bodies.size() <= 4096)
    return {"ias15", "bodies may come close, and hermite cannot run this"};
  return {"leapfrog", "no other can run this"};
}

}  // namespace

void settle_integrator(Scene& scene, const gravity::Bodies& bodies, const Ranks& ranks) {
  auto& settings = std::get<gravity::Settings>(scene.problem);
  if (settings.integrator->make) return;
  const auto [name, reason] = choose_integrator(scene, bodies, ranks);
  settings.integrator = &gravity::integrators().find(name);
  note(fmt::format("the integrator is {}, since {}", name, reason));
}

}  // namespace laplace
