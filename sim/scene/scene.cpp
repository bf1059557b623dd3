#include "sim/scene/scene.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/core/text.hpp"

namespace laplace {

std::string_view problem_name(const Scene& scene) {
  return scene.gravity() != nullptr ? "gravity" : "heat";
}

int EnsembleSettings::size() const {
  std::size_t count = 1;
  for (const Axis& axis : axes) count *= axis.values.size();
  return static_cast<int>(count);
}

std::vector<double> EnsembleSettings::values_of(int member) const {
  std::vector<double> values(axes.size());
  auto rest = static_cast<std::size_t>(member);
  for (std::size_t k = axes.size(); k-- > 0; rest /= axes[k].values.size())
    values[k] = axes[k].values[rest % axes[k].values.size()];
  return values;
}

std::string describe_size(const Scene& scene) {
  if (scene.ensemble)
    return format_count(scene.ensemble->size()) +
           (scene.ensemble->size() == 1 ? " system" : " systems");
  if (const auto* gravity = scene.gravity()) {
    return format_count(gravity->n) + (gravity->n == 1 ? " body" : " bodies");
  }
  return fmt::format("{} cells", fmt::join(scene.heat()->shape(), "×"));
}

double state_bytes(const Scene& scene) {
  if (const auto* gravity = scene.gravity()) return 72.0 * gravity->n;
  return static_cast<double>(scene.heat()->cell_count() * scene.heat()->field_count() *
                             bytes_of(scene.compute.precision));
}

}  // namespace laplace
