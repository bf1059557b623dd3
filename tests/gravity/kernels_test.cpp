#include "tests/support/kernels.hpp"

#include <cmath>

#include "sim/core/random.hpp"
#include "tests/gravity/reference.hpp"

namespace laplace::gravity {
namespace {

Bodies random_bodies(int count) {
  Random random(count);
  Bodies bodies;
  for (int i = 0; i < count; ++i) {
    bodies.add(i % 7 == 6 ? 0 : 0.1 + random.uniform(),
               {random.normal(), random.normal(), random.normal()}, {});
  }
  return bodies;
}

// With theta 0, a tree must do all that the exact kernels do.
Influences evaluate(const Bodies& bodies, Law law, const Placement& placement,
                    Want want = Want::both, const Pacing& pacing = {}) {
  law.theta = 0;
  return sum_forces(bodies, law, placement, want, pacing);
}

class GravityKernel : public test::EachKernel {
 protected:
  // Each checked body is within `tolerance` of its own size plus the typical size.
  static void expect_right(const Bodies& bodies, Law law, const std::vector<Placement>& all,
                           double tolerance, int stride = 1) {
    Influences expected;
    double typical = 0;
    for (int i = 0; i < bodies.size(); i += stride) {
      expected.push_back(reference(bodies, i, law));
      typical += length(expected.back().acceleration) * stride / bodies.size();
    }
    for (const Placement& placement : all) {
      SCOPED_TRACE(std::to_string(bodies.size()) + " bodies, " + describe(placement));
      const Influences found = evaluate(bodies, law, placement);
      for (std::size_t k = 0; k < expected.size(); ++k) {
        const Influence& got = found[k * stride];
        ASSERT_LE(length(got.acceleration - expected[k].acceleration),
                  tolerance * (length(expected[k].acceleration) + typical))
            << "body " << k * stride;
        ASSERT_NEAR(got.potential, expected[k].potential, -tolerance * expected[k].potential);
      }
    }
  }

  static double tolerance() { return is_single() ? 5e-6 : 1e-14; }
};

TEST_P(GravityKernel, MatchesTheReferenceAtAwkwardSizesAndBlocks) {
  // On a GPU with 64 KiB of shared memory, the symmetric kernel refuses 1024 threads of doubles.
  const int largest = usual_placement().device.shared_bytes_per_block > 98304 ? 1024 : 640;
  for (const int count : {1, 2, 31, 33, 1000, 4097}) {
    expect_right(random_bodies(count), {2.5, 0.05},
                 placements({{1}, {32}, {100}, {512}, {largest}}), tolerance());
  }
}

// Enough for the symmetric kernel to hold eight bodies a thread and to reuse the pages of its sums.
TEST_P(GravityKernel, MatchesTheReferenceOnManyBodies) {
  if (!is_cuda()) GTEST_SKIP() << "the size is for a GPU";
  expect_right(random_bodies(100'003), {1, 0.05}, placements({{32}, {256}}), tolerance(), 499);
}

TEST_P(GravityKernel, NeedsNoSoftening) {
  for (const int count : {1, 2, 33, 300}) {
    Bodies lattice;
    for (int i = 0; i < count; ++i) {
      lattice.add(1 + i % 3, {1.0 * (i % 7), 1.0 * (i / 7 % 7), std::floor(i / 49.0)}, {});
    }
    expect_right(lattice, {}, placements({{96}}), tolerance());
  }
}

TEST_P(GravityKernel, CopesWithSiValuesFarFromTheOriginAndAnOutlier) {
  Bodies bodies = random_bodies(200);
  for (int i = 0; i < bodies.size(); ++i) {
    bodies.mass[i] *= 2e30;
    bodies.position[i] = 1.5e11 * bodies.position[i] + Vec3{2.5e20, -1e19, 0};
  }
  bodies.position[0].x = 1e21;
  expect_right(bodies, {6.674e-11, 1e10}, {usual_placement()}, tolerance());
}

TEST_P(GravityKernel, GivesAPlanetItsOwnPrecisionBesideTheSun) {
  Bodies bodies;
  bodies.add(1, {}, {});
  bodies.add(7e-9, {40, 0, 0}, {});
  const Influences found = evaluate(bodies, {}, usual_placement());
  EXPECT_NEAR(found[0].acceleration.x / (7e-9 / 1600), 1, tolerance());
  EXPECT_NEAR(found[1].acceleration.x * 1600, -1, tolerance());
}

TEST_P(GravityKernel, RepeatsBitForBitHoweverThePassIsCut) {
  const bool is_large = usual_placement().device.relative_size() > 8;
  const Bodies bodies = random_bodies(is_cuda() || (is_opencl() && is_large) ? 70'001 : 1500);
  const Law law{1, 0.01};
  int slices = 0;
  const Influences whole = evaluate(bodies, law, usual_placement(), Want::both, {1e6, {}});
  const Influences cut =
      evaluate(bodies, law, usual_placement(), Want::both, {0, [&] { ++slices; }});
  if (!GetParam().kernel.is_tree) {
    EXPECT_GT(slices, 3);
  }
  EXPECT_TRUE(same_bits(whole, cut));
  for (const Placement& placement : placements({})) {
    EXPECT_TRUE(same_bits(whole, evaluate(bodies, law, placement))) << describe(placement);
  }
}

TEST_P(GravityKernel, GivesTheSameBitsWhateverElseIsWanted) {
  const Bodies bodies = random_bodies(1500);
  const Law law{1, 0.01};
  Influences apart = evaluate(bodies, law, usual_placement(), Want::acceleration);
  const Influences potentials = evaluate(bodies, law, usual_placement(), Want::potential);
  for (std::size_t i = 0; i < apart.size(); ++i) apart[i].potential = potentials[i].potential;
  EXPECT_TRUE(same_bits(apart, evaluate(bodies, law, usual_placement())));
}

INSTANTIATE_TEST_SUITE_P(Each, GravityKernel, testing::ValuesIn(test::gravity_cases()),
                         test::case_name);

}  // namespace
}  // namespace laplace::gravity
