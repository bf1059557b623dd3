#include "sim/core/parallel.hpp"

#include <gtest/gtest.h>

#include "sim/core/random.hpp"

namespace laplace {
namespace {

TEST(Parallel, SortsOnAnyNumberOfThreads) {
  Random random(1);
  for (const int count : {0, 1, 5, 1000}) {
    for (int threads = 1; threads < 12; ++threads) {
      std::vector<double> values(count);
      for (double& value : values) value = random.uniform();
      std::vector<double> expected = values;
      std::ranges::sort(expected);
      parallel_sort(values, threads);
      EXPECT_EQ(values, expected) << threads;
    }
  }
}

}  // namespace
}  // namespace laplace
