#include "sim/bench/shapes_bench.hpp"

#include <numbers>

#include <fmt/format.h>

#include "sim/core/parallel.hpp"
#include "sim/core/random.hpp"
#include "sim/device/array_view.hpp"
#include "sim/heat/problem/regions.hpp"
#include "sim/heat/solve/effective_conductivity.hpp"
#include "sim/io/source.hpp"
#include "sim/run/planning.hpp"
#include "sim/run/simulation.hpp"

namespace laplace {
namespace {

// Noise, smoothed by a Gaussian of four cells. The half above zero conducts.
heat::Composite make_porous_volume(int side, int threads) {
  constexpr int width = 4;
  constexpr int reach = 3 * width;
  const std::int64_t layer = std::int64_t{side} * side;
  const std::int64_t count = layer * side;
  std::vector<float> values(count + (1 + side + layer) * 2 * reach);
  Random random(1);
  std::ranges::generate(values, [&] { return static_cast<float>(random.uniform() - 0.5); });
  for (const std::int64_t stride : {std::int64_t{1}, std::int64_t{side}, layer}) {
    std::vector<float> smooth(values.size() - stride * 2 * reach);
    for_each_run(std::ssize(smooth), threads, [&](LongRange run) {
      for (int k = 0; k <= 2 * reach; ++k) {
        const auto weight =
            static_cast<float>(std::exp(-std::pow(k - reach, 2) / (2 * width * width)));
        for (std::int64_t i = run.begin; i < run.end; ++i)
          smooth[i] += weight * values[i + k * stride];
      }
    });
    values = std::move(smooth);
  }
  heat::Composite composite{3, {side, side, side}, std::vector<std::uint8_t>(count), {0, 1}};
  std::ranges::transform(values, composite.phases.begin(),
                         [](float value) { return value > 0 ? 1 : 0; });
  return composite;
}

// A ring with bumps, which fills a third of the unit cube.
heat::Triangles make_million_triangles() {
  constexpr int along = 1000;
  constexpr int around = 500;
  auto corners = std::make_shared<std::vector<float>>();
  const auto add_corner = [&](int i, int j) {
    const double u = 2 * std::numbers::pi * (i % along) / along;
    const double v = 2 * std::numbers::pi * (j % around) / around;
    const double thickness = 0.14 * (1 + 0.15 * std::sin(12 * u) * std::cos(5 * v));
    const double radius = 0.32 + thickness * std::cos(v);
    for (const double part :
         {radius * std::cos(u), radius * std::sin(u), 2.5 * thickness * std::sin(v)})
      corners->push_back(static_cast<float>(0.5 + part));
  };
  for (int i = 0; i < along; ++i) {
    for (int j = 0; j < around; ++j) {
      for (const auto& [di, dj] : {std::pair{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}})
        add_corner(i + di, j + dj);
    }
  }
  return corners;
}

Scene make_ring_scene(int side, io::Overrides overrides) {
  overrides.push_back({"heat.cells", fmt::format("[{0}, {0}, {0}]", side)});
  Scene scene = io::parse_scene(R"([heat]
    method = "steady"
    regions = [{ box = [[0, 0, 0], [1, 1, 1]], void = true, surface = { convection = 1, ambient = 0 } },
               { mesh = "ring.stl", source = 1 }])",
                                "the benchmark", overrides);
  std::get<heat::Settings>(scene.problem).regions[1].triangles = make_million_triangles();
  return scene;
}

// With the solver's set-up.
double time_solve(io::Start start) {
  WallStopwatch stopwatch;
  stopwatch.start();
  Simulation(start.scene, std::move(start.state), start.placement).measure(Detail::glance);
  return stopwatch.seconds();
}

}  // namespace

void time_shapes(int side, const io::Overrides& compute,
                 const std::function<void(const ShapeTiming&)>& report) {
  Scene ring = make_ring_scene(side, compute);
  auto& settings = std::get<heat::Settings>(ring.problem);
  const Placement placement = place_scene(ring);
  const std::string device = placement.device.id();
  const GpuScope scope(placement.device.place());

  const io::Source balcony = io::open_source("balcony", compute);
  // The first solve also wakes the device.
  time_solve(io::load_start(balcony));
  const io::Start start = io::load_start(balcony);
  report({"ISO 10211 case 3", start.scene.heat()->cell_count(), start.placement.device.id(),
          time_solve(start)});

  const heat::Composite porous = make_porous_volume(side, placement.threads);
  report({"porous volume, to 1e-4", settings.cell_count(), device,
          find_effective_conductivity(porous, {2}, 1e-4, placement, [] {})[0].seconds});

  WallStopwatch stopwatch;
  stopwatch.start();
  locate_regions(settings, placement.threads);
  report({"a million triangles: cut", settings.cell_count(), "cpu", stopwatch.seconds()});
  report(
      {"a million triangles: solve", settings.cell_count(), device,
       time_solve({ring, {.matter = heat::make_initial_field(settings, placement)}, placement})});
}

}  // namespace laplace
