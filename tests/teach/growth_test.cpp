#include "app/teach/growth.hpp"

#include <gtest/gtest.h>

#include "app/teach/lesson.hpp"
#include "app/teach/recording.hpp"

namespace laplace::app {
namespace {

TEST(Growth, FindsWhereTwoPowersCross) {
  std::vector<Result> results;
  for (const int bodies : {100, 1000, 10'000, 100'000}) {
    results.push_back({.label = "square", .seconds = 1.0 * bodies * bodies, .bodies = bodies});
    results.push_back({.label = "line", .seconds = 2500.0 * bodies, .bodies = bodies});
    results.push_back({.label = "absent", .skipped = "needs a GPU"});
  }
  const std::vector<GrowthCurve> curves = growth_curves(results);
  ASSERT_EQ(curves.size(), 3);
  EXPECT_NEAR(find_crossover(curves[0], curves[1]).value_or(0), 2500, 1e-6);
  EXPECT_FALSE(find_crossover(curves[1], curves[0]));
  EXPECT_FALSE(find_crossover(curves[0], curves[2]));
  EXPECT_EQ(curves[2].skipped, "needs a GPU");
}

TEST(Growth, TheRecordedTreeLessonHasItsCrossovers) {
  const Course course = open_course("tree");
  const Comparison& comparison = course.lessons[course.first].comparison;
  EXPECT_EQ(comparison.trials.front().size.nx, 1024);
  EXPECT_EQ(comparison.trials.back().size.nx, 1 << 20);
  const auto curves = growth_curves(open_recording("h100").results.at(comparison.name));
  ASSERT_EQ(curves.size(), 4);
  EXPECT_TRUE(find_crossover(curves[0], curves[1]));
  EXPECT_TRUE(find_crossover(curves[2], curves[3]));
}

}  // namespace
}  // namespace laplace::app
