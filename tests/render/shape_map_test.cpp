#include "app/gui/stage/shape_map.hpp"

#include <gtest/gtest.h>

#include "sim/heat/problem/regions.hpp"
#include "sim/io/source.hpp"

namespace laplace::app {
namespace {

TEST(ShapeMap, ARayStopsAtTheBodyOrAtTheSliceThroughIt) {
  Scene scene = io::parse_scene(R"(
[heat]
cells = [12, 12, 12]
grading = "auto"
regions = [{ where = 1, void = true }, { box = [[0.1, 0.3, 0.2], [0.4, 0.9, 0.8]] }]
)",
                                "a test", {});
  auto& settings = std::get<heat::Settings>(scene.problem);
  heat::locate_regions(settings, 1);
  const render::ShapeMap map = map_shape(settings);
  const auto depth = [&](double x, double from) {
    return first_solid_along(map, {x, -1, 0.5}, {0, 1, 0}, from).value_or(glm::dvec3(-1)).y;
  };
  EXPECT_NEAR(depth(0.2, 0), 0.3, 0.01);
  EXPECT_NEAR(depth(0.2, 1.5), 0.5, 0.01);
  EXPECT_EQ(depth(0.2, 1.95), -1);
  EXPECT_EQ(depth(0.6, 0), -1);
}

}  // namespace
}  // namespace laplace::app
