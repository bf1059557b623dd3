#include <gtest/gtest.h>

#include "sim/gravity/engine.hpp"
#include "sim/gravity/models/models.hpp"
#include "tests/support/kernels.hpp"
#include "tests/support/thread_ranks.hpp"

namespace laplace::gravity {
namespace {

using SharedForces = test::EachKernel;

// The second pass shows that nothing is left over from the first.
std::vector<Influence> after_two_passes(const Bodies& bodies, const Placement& placement) {
  const auto engine = make_engine(bodies, {.g = 1, .softening = 0.01, .theta = 0.5}, placement);
  engine->timed([&] {
    engine->evaluate(Want::both);
    engine->drift(0.1, 1);
    engine->evaluate(Want::both);
  });
  return engine->influences();
}

TEST_P(SharedForces, AreThoseOfOneRank) {
  // The symmetric kernel adds the same tiles' sums in another order. The rest change no bit.
  const double tolerance = GetParam().kernel.name == "symmetric" ? 1e-13 : 0;
  for (const int count : {1, 2, 130, is_cuda() ? 70'001 : 1001}) {
    Bodies bodies = make_model("plummer", count, 3);
    for (int i = 5; i < count; i += 7) bodies.mass[i] = 0;
    const std::vector<Influence> expected = after_two_passes(bodies, usual_placement());
    for (const int ranks_in_all : {2, 3, 7}) {
      test::on_ranks(ranks_in_all, [&](const Ranks& ranks) {
        Placement placement = usual_placement();
        placement.ranks = &ranks;
        const std::vector<Influence> found = after_two_passes(bodies, placement);
        for (int i = 0; i < count; ++i) {
          ASSERT_LE(length(found[i].acceleration - expected[i].acceleration), tolerance)
              << "body " << i << " of " << count << " on " << ranks_in_all;
          ASSERT_NEAR(found[i].potential, expected[i].potential, tolerance);
        }
      });
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Each, SharedForces, testing::ValuesIn(test::gravity_cases(false)),
                         test::case_name);

}  // namespace
}  // namespace laplace::gravity
