#include "sim/run/state.hpp"

#include "sim/core/text.hpp"
#include "sim/scene/scene.hpp"

namespace laplace {

std::string describe_size(const Scene& scene, const State& state) {
  if (scene.heat() != nullptr) return describe_size(scene);
  const int count = count_bodies(state);
  return format_count(count) + (count == 1 ? " body" : " bodies");
}

}  // namespace laplace
