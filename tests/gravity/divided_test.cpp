// compute.divide, with threads for ranks.
#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/gravity/diagnostics/checks.hpp"
#include "sim/gravity/divided/domains.hpp"
#include "sim/gravity/models/models.hpp"
#include "tests/gravity/reference.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/kernels.hpp"
#include "tests/support/thread_ranks.hpp"

namespace laplace::gravity {
namespace {

class DividedTree : public test::EachKernel {
 protected:
  // After a long drift, so that many bodies have changed their rank.
  static Influences after_a_drift(Bodies& bodies, Law law, int count) {
    Influences all(bodies.size());
    const Bodies start = bodies;
    test::on_ranks(count, [&](const Ranks& ranks) {
      Placement placement = usual_placement();
      placement.ranks = &ranks;
      placement.divides_bodies = true;
      const Range kept = BodySlab::of(start.size(), ranks).kept;
      Bodies slab = start.select(kept);
      const auto engine = make_engine(slab, law, placement);
      engine->timed([&] {
        engine->evaluate(Want::acceleration);
        engine->drift(0.25, 1);
        engine->evaluate(Want::both);
      });
      std::ranges::copy(engine->influences(), all.begin() + kept.begin);
      engine->read_motion(slab);
      std::ranges::copy(slab.position, bodies.position.begin() + kept.begin);
    });
    for (int i = 0; i < bodies.size(); ++i)
      EXPECT_EQ(bodies.position[i], start.position[i] + 0.25 * start.velocity[i]) << i;
    return all;
  }

  static std::vector<double> sorted_errors(const Bodies& bodies, const Influences& found, Law law) {
    std::vector<double> errors;
    for (int i = 0; i < bodies.size(); i += divide_up(bodies.size(), 400)) {
      const Influence right = reference(bodies, i, law);
      const double error =
          length(found[i].acceleration - right.acceleration) / length(right.acceleration);
      errors.push_back(std::isnan(error + found[i].potential)
                           ? INFINITY
                           : std::max(error, std::abs(found[i].potential / right.potential - 1)));
    }
    std::ranges::sort(errors);
    return errors;
  }
};

TEST_P(DividedTree, IsExactAtThetaZero) {
  const Law law{.softening = 0.01, .theta = 0};
  for (const auto& [count, ranks] : {std::pair{2, 2}, {7, 7}, {130, 3}, {1500, 5}}) {
    Bodies bodies = make_model("plummer", count, 3);
    for (int i = 5; i < count; i += 7) bodies.mass[i] = 0;
    // More than a rank's share are at one point.
    for (int i = count / 2; count > 100 && i < count; ++i)
      bodies.position[i] = bodies.velocity[i] = {0.5, 0, 0};
    const Influences found = after_a_drift(bodies, law, ranks);
    EXPECT_LT(sorted_errors(bodies, found, law).back(), is_single() ? 2e-5 : 1e-13) << count;
  }
}

TEST_P(DividedTree, IsAsExactAsOneRanks) {
  for (const char* model : {"hernquist", "collision"}) {
    for (const Law law : {Law{.softening = 0.001}, Law{.softening = 0.001, .force_error = 1e-4}}) {
      Bodies bodies = make_model(model, 40'000, 2);
      bodies.position[777] = {1e7, -1e6, 0};
      const Influences found = after_a_drift(bodies, law, law.force_error > 0 ? 4 : 3);
      const std::vector<double> errors = sorted_errors(bodies, found, law);
      const std::vector<double> alone =
          sorted_errors(bodies, sum_forces(bodies, law, usual_placement()), law);
      EXPECT_LT(errors[errors.size() / 2], 1.3 * alone[alone.size() / 2]) << model;
      EXPECT_LT(errors.back(), 4 * alone.back()) << model;
      EXPECT_GT(errors[errors.size() / 2], 1e-6) << model << " was summed exactly";
    }
  }
}

TEST_P(DividedTree, MovesMostBodiesAtOnceInBatches) {
  Bodies bodies = make_model("cube", 300'000, 1);
  const Law law{.softening = 0.01, .theta = 0.9};
  const Influences found = after_a_drift(bodies, law, 2);
  EXPECT_LT(sorted_errors(bodies, found, law)[200], 3e-3);
}

std::vector<test::KernelCase> divided_cases() {
  std::vector<test::KernelCase> cases = test::gravity_cases(false);
  std::erase_if(cases, [](const test::KernelCase& which) { return !which.kernel.is_tree; });
  return cases;
}

INSTANTIATE_TEST_SUITE_P(Each, DividedTree, testing::ValuesIn(divided_cases()), test::case_name);

TEST(Domains, HaveEqualWorkAndNeverNoBody) {
  std::vector<CurvePlace> sample(12);
  for (int k = 0; k < 12; ++k) sample[k] = {tree::Key(11 - k), k};
  const auto cuts = [&](const std::vector<double>& work, int ranks) {
    std::vector<tree::Key> keys;
    for (const CurvePlace& cut : cut_curve(sample, work, ranks)) keys.push_back(cut.key);
    return keys;
  };
  EXPECT_THAT(cuts(std::vector(12, 1.0), 3), testing::ElementsAre(4, 8));
  EXPECT_THAT(cuts({1, 1, 1, 1, 1, 1, 1, 1, 1, 3, 3, 3}, 2), testing::ElementsAre(3));
  EXPECT_THAT(cuts({99, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}, 3), testing::ElementsAre(10, 11));
  EXPECT_THAT(cuts({1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 99}, 3), testing::ElementsAre(1, 2));
}

class DividedRun : public test::EachDevice {
 protected:
  static io::Overrides settings() {
    return {{"compute.device", GetParam()}, {"compute.divide", "true"}};
  }
};
LAPLACE_ON_EACH_DEVICE(DividedRun);

TEST_P(DividedRun, StartsFromTheBodiesOfOneRank) {
  std::vector<std::string> sources{
      "model = 'king'\nn = 501\nmasses = 'kroupa'\nmass = 3\nradius = 2\nvirial_ratio = "
      "0.9\nposition = [1, 2, 3]",
      "barycentric = true\ncomponents = [{ model = 'plummer', n = 40, radius = 0.1, masses = "
      "'salpeter' },"
      "{ model = 'galaxy', n = 400, velocity = [1, 0, 0] }, { model = 'cube', n = 9, body_radius = "
      "1 }]"};
  for (const Model& model : models())
    sources.push_back(fmt::format("model = '{}'\nn = 701", model.name));
  for (const std::string& source : sources) {
    const std::string text = "[gravity]\nsoftening = 0.01\n" + source;
    Simulation alone = test::start_scene(text, settings());
    const auto all = std::get<Bodies>(alone.state().matter);
    test::on_ranks(3, [&](const Ranks& ranks) {
      Simulation divided = test::start_scene(text, settings(), ranks);
      EXPECT_EQ(divided.dt(), alone.dt());
      const auto slab = std::get<Bodies>(divided.state().matter);
      const Bodies expected = all.select(ranks.share().of({0, all.size()}));
      ASSERT_EQ(slab.id, expected.id) << source;
      EXPECT_EQ(slab.type, expected.type);
      EXPECT_EQ(slab.radius, expected.radius);
      double worst = 0;
      for (int i = 0; i < slab.size(); ++i)
        worst += length(slab.position[i] - expected.position[i]) +
                 length(slab.velocity[i] - expected.velocity[i]) +
                 std::abs(slab.mass[i] - expected.mass[i]);
      EXPECT_LT(worst / slab.size(), 1e-13) << source;
      EXPECT_NEAR(half_mass_radius(slab, ranks), half_mass_radius(all), 1e-12) << source;
    });
  }
}

TEST_P(DividedRun, HasTheReadingsOfOneRankInAField) {
  const char* text = R"toml(
      time.dt = 0.01
      [gravity]
      model = "plummer"
      n = 900
      softening = 0.05
      theta = 0
      integrator = "yoshida4"
      fields = [{ potential = "x^2 * (1 + sin(t))" }])toml";
  Simulation alone = test::start_scene(text, settings());
  test::run_to(alone, {7});
  const Diagnostics expected = alone.measure(Detail::summary);
  test::on_ranks(4, [&](const Ranks& ranks) {
    Simulation divided = test::start_scene(text, settings(), ranks);
    test::run_to(divided, {7});
    const Diagnostics found = divided.measure(Detail::summary);
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t k = 0; k < found.size(); ++k)
      EXPECT_NEAR(found[k].value, expected[k].value, 1e-12) << found[k].name;
  });
}

TEST_P(DividedRun, EndsOnAllRanksWhenABodyIsNotFinite) {
  test::on_ranks(2, [](const Ranks& ranks) {
    Simulation divided = test::start_scene(R"toml(
        time.dt = 1e160
        gravity.bodies = [{ mass = 1 }, { mass = 1, position = [1, 0] }, { mass = 1, position = [0, 1] }])toml",
                                           settings(), ranks);
    EXPECT_THAT([&] { test::run_to(divided, {3}); },
                testing::ThrowsMessage<RunError>(testing::HasSubstr("non-finite")));
  });
}

}  // namespace
}  // namespace laplace::gravity
