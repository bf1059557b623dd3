#include "sim/bench/heat_problem.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace laplace {

void pose_heat_problem(Scene& scene, Filling filling) {
  auto& settings = std::get<heat::Settings>(scene.problem);
  for (heat::Axis& axis : settings.axes) axis.size = axis.cells;
  std::fill_n(settings.walls.begin(), 2 * settings.dimensions(),
              heat::Wall{heat::WallKind::temperature, bench_wall_temperature});
  // 60% of the stability limit.
  scene.time.dt = settings.dimensions() == 3 ? 0.1 : 0.15;
  if (filling == Filling::uniform) return;
  for (std::size_t k = 1; k < bench_materials.size(); ++k) {
    settings.regions.push_back({.conductivity = bench_materials.at(k).conductivity,
                                .density = bench_materials.at(k).capacity});
  }
  if (filling != Filling::heated_materials) return;
  settings.source = fmt::format("{} * x / {}", bench_source, settings.nx());
  std::fill_n(settings.walls.begin(), 2 * settings.dimensions(),
              heat::Wall{heat::WallKind::convection, bench_wall_temperature, bench_convection});
}

}  // namespace laplace
