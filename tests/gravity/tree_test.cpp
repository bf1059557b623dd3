// The trees where they approximate. kernels_test.cpp has them at theta 0.
#include <algorithm>
#include <cmath>

#include "sim/core/random.hpp"
#include "sim/gravity/models/models.hpp"
#include "tests/gravity/reference.hpp"
#include "tests/support/kernels.hpp"
#include "tests/support/simulate.hpp"

namespace laplace::gravity {
namespace {

struct Errors {
  double median, percentile_99, worst, worst_potential;
};

template <class Place>
Bodies scatter(int count, const Place& place) {
  Random random(7);
  Bodies bodies;
  for (int i = 0; i < count; ++i)
    bodies.add((0.5 + random.uniform()) / count, place(i, random), {});
  return bodies;
}

class Tree : public test::EachKernel {
 protected:
  // Of about `sample` bodies, from `first` on.
  static Errors errors_of(const Bodies& bodies, Law law, int sample = 400, int first = 0) {
    const Influences found = sum_forces(bodies, law, usual_placement());
    std::vector<double> errors;
    double worst_potential = 0;
    for (int i = first; i < bodies.size(); i += std::max(1, (bodies.size() - first) / sample)) {
      const Influence right = reference(bodies, i, law);
      const double miss = length(found[i].acceleration - right.acceleration);
      errors.push_back(miss == 0 ? 0 : miss / length(right.acceleration));
      const double potential_error = std::abs(found[i].potential / right.potential - 1);
      if (!std::isfinite(errors.back() + potential_error)) return {NAN, NAN, NAN, NAN};
      worst_potential = std::max(worst_potential, potential_error);
    }
    std::ranges::sort(errors);
    return {errors[errors.size() / 2], errors[errors.size() * 99 / 100], errors.back(),
            worst_potential};
  }

  static void expect_usual(const Errors& errors) {
    EXPECT_LT(errors.median, 1e-3);
    EXPECT_LT(errors.percentile_99, 1e-2);
    EXPECT_LT(errors.worst_potential, 1e-3);
  }
};

// A resumed run may scale its lengths by another power of two.
TEST_P(Tree, OpensTheSameCellsHoweverItScalesLengths) {
  const Bodies bodies = make_model("hernquist", 100'000, 1);
  const Law law{.softening = 0.001, .force_error = 2e-4};
  Bodies wider = bodies;
  for (Vec3& position : wider.position) position = 2 * position;
  const auto engine = make_engine(wider, law, usual_placement());
  engine->place(bodies.position, {});
  engine->timed([&] { engine->evaluate(Want::both); });
  EXPECT_TRUE(same_bits(engine->influences(), sum_forces(bodies, law, usual_placement())));
}

TEST_P(Tree, MeetsItsStatedErrorAtAMillionBodies) {
  if (!is_single()) GTEST_SKIP() << "the figure is for single precision";
  for (const char* model : {"plummer", "cube"}) {
    const Errors errors = errors_of(make_model(model, 1 << 20, 1), {1, 0.01}, 250);
    EXPECT_LT(errors.median, 2.8e-4) << model;
    EXPECT_LT(errors.percentile_99, 1.3e-3) << model;
    EXPECT_GT(errors.median, 1e-6) << model << " was summed exactly";
  }
}

std::vector<std::pair<std::string, Bodies>> bodies_of_many_shapes() {
  const auto sheet = [](int, Random& random) {
    return Vec3{random.uniform(), random.uniform(), 0};
  };
  const auto rod = [](int, Random& random) {
    return random.uniform() * Vec3{1, -2, 3} + 0.01 * random.direction();
  };
  return {{"sphere", make_model("plummer", 20'000, 1)},
          {"cusp", make_model("hernquist", 20'000, 1)},
          {"cube", make_model("cube", 20'000, 1)},
          {"galaxies", make_model("collision", 20'000, 1)},
          {"sheet", scatter(40'000, sheet)},
          {"rod", scatter(20'000, rod)}};
}

TEST_P(Tree, HasTheErrorAskedForWhateverTheShape) {
  for (const auto& [shape, bodies] : bodies_of_many_shapes()) {
    for (const double asked : {3e-3, 2e-4, 1e-5}) {
      const Errors errors = errors_of(bodies, {.softening = 0.01, .force_error = asked}, 300);
      EXPECT_LT(errors.median, asked) << shape;
      EXPECT_LT(errors.percentile_99, 10 * asked) << shape << asked;
      // The estimate is cautious for thin shapes, which cost little anyway.
      if (shape == "sheet" || shape == "rod") continue;
      EXPECT_GT(errors.median, asked / 5) << shape << " took needless work";
    }
  }
}

TEST_P(Tree, HasTheErrorAskedForInHardCases) {
  const Law law{.force_error = 2e-4};
  const auto expect_met = [&](const Bodies& bodies, int first, const char* name) {
    const Errors errors = errors_of(bodies, law, 300, first);
    EXPECT_LT(errors.median, 2e-4) << name;
    EXPECT_LT(errors.percentile_99, 2e-3) << name;
  };
  const Bodies cluster = make_model("plummer", 8000, 4);
  Bodies changed = cluster;
  changed.position[7] = {1e9, -3e8, 2e8};
  expect_met(changed, 0, "a very far body");
  changed = cluster;
  changed.mass[0] = 1e8;
  expect_met(changed, 0, "dust");
  EXPECT_LT(errors_of(changed, law, 1).worst, 2e-3) << "the star among it";
  changed = cluster;
  for (const Vec3& place : make_model("cube", 3000, 7).position) changed.add(0, 3 * place, {});
  expect_met(changed, cluster.size(), "tracers");
  expect_met(make_model("plummer", 3, 1), 0, "three bodies");
  const Bodies heap = scatter(5000, [](int, Random&) { return Vec3{1, 2, 3}; });
  EXPECT_EQ(errors_of(heap, {.softening = 0.05, .force_error = 2e-4}).worst, 0);
}

TEST_P(Tree, RepeatsBitForBitByError) {
  const Bodies bodies = make_model("plummer", is_cuda() ? 600'001 : 10'001, 8);
  const Law law{.softening = 0.01, .force_error = 1e-3};
  const Influences whole = sum_forces(bodies, law, usual_placement());
  for (const Placement& placement : placements({{32}, {1024}})) {
    EXPECT_TRUE(same_bits(whole, sum_forces(bodies, law, placement, Want::both, {0, {}})))
        << describe(placement);
  }
}

TEST_P(Tree, GainsThreeOrdersAsThetaFalls) {
  const Bodies bodies = make_model("plummer", 10'000, 2);
  const double wide = errors_of(bodies, {1, 0, 0.8}).median;
  const double narrow = errors_of(bodies, {1, 0, 0.4}).median;
  EXPECT_GT(wide / narrow, 8);
  EXPECT_LT(wide, 5e-3);
}

// An unsoftened far field would be wrong by a factor, and a traceless quadrupole by a second order.
TEST_P(Tree, SoftensTheFarFieldToThirdOrder) {
  const auto error_at = [](double size) {
    Bodies bodies = scatter(12, [&](int, Random& random) {
      return size * Vec3{random.normal(), 0.5 * random.normal(), 2 * random.uniform()};
    });
    bodies.add(0, {0.6, -0.3, 0.5}, {});
    return errors_of(bodies, {1, 1, 1}, 1, 12);
  };
  const Errors coarse = error_at(0.08);
  const Errors fine = error_at(0.04);
  EXPECT_NEAR(std::log2(coarse.worst / fine.worst), 3.5, 0.8);
  EXPECT_LT(fine.worst, 1e-4);
  EXPECT_LT(fine.worst_potential, 1e-5);
}

TEST_P(Tree, ReportsTheErrorThatItHas) {
  for (const int tracer_every : {1'000'000, 2}) {
    Bodies bodies = make_model("plummer", 2000, 3);
    for (int i = 1; i < bodies.size(); ++i) bodies.mass[i] *= i % tracer_every == 0 ? 0 : 1;
    const Law law{1, 0, 0.9};
    const Errors right = errors_of(bodies, law, bodies.size());
    const ForceError told = make_engine(bodies, law, usual_placement())->force_error().value();
    EXPECT_NEAR(told.median / right.median, 1, 0.02);
    EXPECT_NEAR(told.percentile_99 / right.percentile_99, 1, 0.02);
  }
}

TEST_P(Tree, ChecksASampleFromAllOverTheBodies) {
  Bodies bodies = make_model("plummer", 12'000, 3);
  std::ranges::sort(bodies.position, {}, length);
  const ForceError told = make_engine(bodies, {}, usual_placement())->force_error().value();
  EXPECT_NEAR(told.median / errors_of(bodies, {}, 1500).median, 1, 0.15);
}

TEST_P(Tree, SurvivesThousandsOfBodiesAtOnePoint) {
  const Bodies among_others = scatter(8000, [](int i, Random& random) {
    return i % 3 > 0 ? Vec3{0.25, -0.5, 0.125}
                     : random.normal() * random.direction() + Vec3{2, 0, 0};
  });
  expect_usual(errors_of(among_others, {1, 0.05}));

  const Bodies alone = scatter(5000, [](int, Random&) { return Vec3{1, 2, 3}; });
  const Errors errors = errors_of(alone, {1, 0.05});
  EXPECT_EQ(errors.worst, 0);
  EXPECT_LT(errors.worst_potential, 2e-6);
}

TEST_P(Tree, SurvivesLinesAndPlanes) {
  const auto on_axis = [](int, Random& random) { return Vec3{random.uniform(), 0, 0}; };
  const auto slanted = [](int, Random& random) { return random.uniform() * Vec3{1, -2, 3}; };
  const auto flat = [](int, Random& random) { return Vec3{random.normal(), 0, random.normal()}; };
  expect_usual(errors_of(scatter(8000, flat), {1, 0.01}));
  // Along a line the pulls nearly cancel, and the series converges at its slowest: a cell at half a
  // radian misses 0.5^4 / 5 of its potential.
  for (const Bodies& line : {scatter(8000, on_axis), scatter(8000, slanted)}) {
    const Errors errors = errors_of(line, {1, 0.01});
    EXPECT_LT(errors.median, 1e-2);
    EXPECT_LT(errors.worst_potential, 5e-3);
  }
}

TEST_P(Tree, KeepsItsAccuracyBesideAVeryFarBody) {
  Bodies bodies = make_model("plummer", 8000, 4);
  const Errors before = errors_of(bodies, {});
  for (const double mass : {1e-4, 1e12}) {
    bodies.position[7] = {1e9, -3e8, 2e8};
    bodies.mass[7] = mass;
    const Errors after = errors_of(bodies, {});
    EXPECT_NEAR(after.median / before.median, 1, 0.5) << mass;
    expect_usual(after);
  }
}

TEST_P(Tree, ServesAStarAmongDust) {
  Bodies bodies = make_model("plummer", 8000, 5);
  bodies.mass[0] *= 1e12;
  const Errors errors = errors_of(bodies, {});
  EXPECT_LT(errors.percentile_99, 1e-5);
  EXPECT_LT(errors.worst, 1e-2) << "the star itself";
}

TEST_P(Tree, MovesTracersAndIsNotMovedByThem) {
  const Bodies massive = make_model("plummer", 5000, 6);
  Bodies all = massive;
  for (const Vec3& place : make_model("cube", 3000, 7).position) all.add(0, place, {});
  for (int k = 0; k < 100; ++k) all.add(0, {0.5, 0.5, 0.5}, {});
  expect_usual(errors_of(all, {}, 400, massive.size()));
  if (is_single()) return;  // where floats are measured from depends on all bodies
  Influences with = sum_forces(all, {}, usual_placement());
  with.resize(massive.size());
  EXPECT_TRUE(same_bits(with, sum_forces(massive, {}, usual_placement())));
}

TEST_P(Tree, FindsNoForceWithoutAnotherMass) {
  Bodies one;
  one.add(2, {1, 2, 3}, {});
  Bodies massless = make_model("plummer", 500, 1);
  std::ranges::fill(massless.mass, 0);
  for (const Bodies& bodies : {one, massless}) {
    const auto engine = make_engine(bodies, {}, usual_placement());
    EXPECT_EQ(engine->force_error().value().percentile_99, 0);
    EXPECT_TRUE(same_bits(engine->influences(), Influences(bodies.size())));
  }
}

TEST_P(Tree, PassesOnAPositionThatIsNotFinite) {
  const Bodies bodies = make_model("plummer", 300, 1);
  const auto engine = make_engine(bodies, {}, usual_placement());
  for (const double broken : {double{NAN}, HUGE_VAL}) {
    std::vector<Vec3> positions = bodies.position;
    positions[200].y = broken;
    engine->place(positions, {});
    engine->timed([&] { engine->evaluate(Want::both); });
    EXPECT_FALSE(is_finite(engine->influences()[0].acceleration));
  }
}

TEST_P(Tree, RepeatsBitForBit) {
  const Bodies bodies = make_model("plummer", is_cuda() ? 1'200'001 : 10'001, 8);
  const Law law{1, 0.01};
  int slices = 0;
  const Influences whole = sum_forces(bodies, law, usual_placement(), Want::both, {1e6, {}});
  EXPECT_TRUE(same_bits(
      whole, sum_forces(bodies, law, usual_placement(), Want::both, {0, [&] { ++slices; }})));
  EXPECT_GT(slices, 3);
  for (const Placement& placement : placements({{32}, {1024}})) {
    EXPECT_TRUE(same_bits(whole, sum_forces(bodies, law, placement))) << describe(placement);
  }
  Influences apart = sum_forces(bodies, law, usual_placement(), Want::acceleration);
  const Influences potentials = sum_forces(bodies, law, usual_placement(), Want::potential);
  for (std::size_t i = 0; i < apart.size(); ++i) apart[i].potential = potentials[i].potential;
  EXPECT_TRUE(same_bits(whole, apart));
}

TEST_P(Tree, ShowsCellsThatHoldItsBodies) {
  Bodies bodies = make_model("plummer", 5000, 9);
  for (Vec3& at : bodies.position) at = 1e3 * at + Vec3{5e3, 0, 0};
  const Framing framing{.centre = {4e3, 0, 0}, .radius = 2e3};
  const auto engine = make_engine(bodies, {}, usual_placement());
  EXPECT_TRUE(engine->tree_cells(framing).empty());
  engine->timed([&] { engine->evaluate(Want::both); });
  const std::vector<Cube> cubes = engine->tree_cells(framing);
  EXPECT_GT(cubes.size(), 50);
  for (const Cube& cube : cubes) {
    const auto holds = [&](Vec3 body) {
      const Vec3 at = (1 / framing.radius) * (body - framing.centre) - Vec3{cube.x, cube.y, cube.z};
      return std::max({std::abs(at.x), std::abs(at.y), std::abs(at.z)}) <= 1.0001 * cube.half_side;
    };
    ASSERT_GT(std::ranges::count_if(bodies.position, holds), 16);
  }
}

// The CPU has time for one crossing of a smaller cluster.
TEST_P(Tree, KeepsTheEnergyOfAPlummerSphereForTenCrossings) {
  io::Overrides settings = choose_kernel();
  settings.push_back({"gravity.theta", "0.5"});
  settings.push_back({"gravity.n", is_cuda() ? "65536" : "2048"});
  settings.push_back({"gravity.softening", is_cuda() ? "0.01" : "0.05"});
  Simulation simulation =
      test::start_scene("gravity.model = 'plummer'\ntime.dt = 0.0078125", settings);
  constexpr std::int64_t steps_a_crossing = 363;
  for (int crossing = 1; crossing <= (is_cuda() ? 10 : 1); ++crossing) {
    test::run_to(simulation, {crossing * steps_a_crossing});
    EXPECT_LT(test::reading(simulation, "energy_error"), 3e-4) << crossing;
  }
}

std::vector<test::KernelCase> tree_cases() {
  std::vector<test::KernelCase> cases = test::gravity_cases();
  std::erase_if(cases, [](const test::KernelCase& which) { return !which.kernel.is_tree; });
  return cases;
}

INSTANTIATE_TEST_SUITE_P(Each, Tree, testing::ValuesIn(tree_cases()), test::case_name);

}  // namespace
}  // namespace laplace::gravity
