// Heat beyond linear conduction, and coupled fields, on several ranks.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "sim/core/error.hpp"
#include "sim/heat/general/general_stepper.hpp"
#include "sim/heat/problem/slabs.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/thread_ranks.hpp"

namespace laplace::test {
namespace {

// LAST stands for the axis that is cut.
constexpr auto general_problems = std::to_array<const char*>({R"toml(
      temperature_unit = "celsius"
      initial = "40 * rand()"
      conductivity = "1 + T / 50 + LAST"
      specific_heat = "2 + T / 30"
      outputs = ["peak"]
      walls.left = { emissivity = 0.9, convection = 4, ambient = "900 * LAST" }
      regions = [{ where = "sin(9 * x + 7 * LAST) > 0", melting = 20, latent_heat = 50 }])toml",
                                                              R"toml(
      initial = "LAST > 0.4 && x < 0.6"
      diffusivity = 1e-3
      velocity = VELOCITY
      walls.left.temperature = "sin(t + 9 * LAST)")toml",
                                                              R"toml(
      walls.right = { convection = 2, ambient = "LAST" }
      [[heat.fields]]
      name = "u"
      diffusivity = 0.01
      initial = "rand()"
      reaction = "9 * LAST * u * (1 - u) - v + rand() * t"
      [[heat.fields]]
      name = "v"
      diffusivity = 0.002
      reaction = "u - 900 * v^3")toml",
                                                              R"toml(
      [[heat.fields]]
      name = "u"
      diffusivity = "0.01 * (1 + v^2)"
      initial = "rand()"
      reaction = "-u * v"
      [[heat.fields]]
      name = "v"
      diffusivity = 0.002
      initial = "LAST"
      reaction = "u")toml",
                                                              R"toml(
      initial = "rand()"
      conductivity = "1 + T^2"
      source = "LAST * t - T"
      walls.right = { convection = "9 * LAST", ambient = 2 })toml"});

std::string general_scene(std::string problem, std::string_view cells, bool is_ring) {
  const bool is_3d = std::ranges::count(cells, ',') == 2;
  const char* speed = "'0.3 + cos(5 * LAST + x)'";
  const auto replace = [&](std::string_view word, const std::string& with) {
    for (std::size_t at = 0; (at = problem.find(word)) != std::string::npos;)
      problem.replace(at, word.size(), with);
  };
  replace("VELOCITY", fmt::format("[1, {}{}]", is_3d ? "0, " : "", speed));
  replace("LAST", is_3d ? "z" : "y");
  const char* end = is_ring ? "'periodic'" : "{ temperature = 'x' }";
  return fmt::format(
      "[heat]\ncells = [{0}]\nwalls.{1} = {3}\nwalls.{2} = {3}\n"
      "probes = [{{ name = 'cut', at = [0.3, 0.5{4}] }}, {{ name = 'end', at = [0, 1{5}] }}]\n{6}",
      cells, is_3d ? "back" : "bottom", is_3d ? "front" : "top", end, is_3d ? ", 0.5" : "",
      is_3d ? ", 1" : "", problem);
}

// Each field's share of the whole.
std::vector<double> own_part(const std::vector<double>& whole, const Scene& scene,
                             const Ranks& ranks) {
  const heat::Settings& settings = *scene.heat();
  const Range own = own_layers(settings, ranks.share());
  std::vector<double> part;
  for (std::int64_t i = 0; i < std::ssize(whole); ++i) {
    const std::int64_t layer =
        i % settings.cell_count() / (settings.cell_count() / settings.layers());
    if (own.contains(static_cast<int>(layer))) part.push_back(whole[i]);
  }
  return part;
}

void expect_bits_of_one_rank(const std::string& text, int count, const io::Overrides& overrides) {
  const auto take_steps = [](Simulation& simulation) {
    for (const int step : {3, 22}) run_to(simulation, {step});
    return std::get<heat::Field>(simulation.state().matter);
  };
  Simulation alone = start_scene(text, overrides);
  const Scene& scene = alone.scene();
  const heat::Field whole = take_steps(alone);
  const Diagnostics readings = alone.measure(Detail::summary);
  const auto flux_of = [&](const heat::Field& field, const heat::Settings& settings,
                           const Ranks& ranks) {
    return settings.fields.empty() ? conducted_flux(field, settings, 1, ranks).back()
                                   : std::vector<double>();
  };
  const std::vector<double> flux = flux_of(whole, *scene.heat(), Ranks::alone());
  on_ranks(count, [&](const Ranks& ranks) {
    Simulation shared = start_scene(text, overrides, ranks);
    const heat::Field own = take_steps(shared);
    EXPECT_EQ(shared.dt(), alone.dt());
    EXPECT_TRUE(std::get<1>(own.values) == own_part(std::get<1>(whole.values), scene, ranks));
    EXPECT_TRUE(own.liquid == own_part(whole.liquid, scene, ranks));
    EXPECT_TRUE(own.peak == own_part(whole.peak, scene, ranks));
    EXPECT_TRUE(flux_of(own, *shared.scene().heat(), ranks) == own_part(flux, scene, ranks));
    const Diagnostics found = shared.measure(Detail::summary);
    ASSERT_EQ(found.size(), readings.size());
    for (std::size_t k = 0; k < found.size(); ++k)
      EXPECT_NEAR(found[k].value, readings[k].value, found[k].is_column ? 0 : 1e-12)
          << found[k].name;
  });
}

class FormulaSlabs : public EachDevice {};
LAPLACE_ON_EACH_DEVICE(FormulaSlabs);

TEST_P(FormulaSlabs, HaveTheBitsOfOneRank) {
  for (const char* problem : general_problems) {
    for (const std::string_view cells : {"5, 7", "6, 101", "4, 3, 8"}) {
      for (const bool is_ring : {false, true}) {
        const std::string text = general_scene(problem, cells, is_ring);
        SCOPED_TRACE(text);
        for (const int count : {2, 3})
          expect_bits_of_one_rank(text, count, {{"compute.device", GetParam()}});
      }
    }
  }
}

TEST_P(FormulaSlabs, HaveThemInPassesOfSeveralSteps) {
  for (const bool is_ring : {false, true}) {
    for (const char* problem : {general_problems[2], general_problems.back()})
      expect_bits_of_one_rank(general_scene(problem, "130, 200", is_ring), 3,
                              {{"compute.kernel", GetParam() == "cpu" ? "cpu-simd" : "fused"}});
  }
}

// To the solver's tolerance, and in not many more iterations.
void expect_solution_of_one_rank(const std::string& text, int count,
                                 const io::Overrides& overrides) {
  const auto solve = [](Simulation& simulation) {
    if (!simulation.scene().is_steady()) run_to(simulation, {3});
    return simulation.measure(Detail::summary);
  };
  Simulation alone = start_scene(text, overrides);
  const Diagnostics readings = solve(alone);
  const auto whole = std::get<heat::Field>(alone.state().matter);
  on_ranks(count, [&](const Ranks& ranks) {
    Simulation shared = start_scene(text, overrides, ranks);
    const Diagnostics found = solve(shared);
    const auto own = std::get<heat::Field>(shared.state().matter);
    EXPECT_THAT(std::get<1>(own.values),
                testing::Pointwise(testing::DoubleNear(2e-7),
                                   own_part(std::get<1>(whole.values), alone.scene(), ranks)));
    ASSERT_EQ(found.size(), readings.size());
    for (std::size_t k = 0; k < found.size(); ++k) {
      const double expected = readings[k].value;
      if (found[k].name.ends_with("iterations")) {
        EXPECT_LE(found[k].value, 2 * expected + 5);
      } else {
        EXPECT_NEAR(found[k].value, expected, 1e-6 * (1 + std::abs(expected))) << found[k].name;
      }
    }
  });
}

TEST_P(FormulaSlabs, SolveImplicitlyAsOneRankDoes) {
  for (const char* problem : general_problems) {
    for (const std::string_view cells : {"5, 7", "24, 37", "4, 3, 13"}) {
      for (const bool is_ring : {false, true}) {
        const std::string text = general_scene(problem, cells, is_ring);
        SCOPED_TRACE(text);
        expect_solution_of_one_rank(
            text, is_ring && cells == "5, 7" ? 2 : 3,
            {{"compute.device", GetParam()}, {"heat.method", "implicit"}, {"time.dt", "0.01"}});
      }
    }
  }
}

constexpr auto steady_problems = std::to_array<const char*>({R"toml(
      initial = "rand()"
      source = "9 * sin(5 * x + 6 * LAST)"
      walls.left = { convection = "3 + LAST", ambient = "LAST" }
      regions = [{ where = "sin(9 * x + 7 * LAST) > 0", conductivity = 30, density = 2 }])toml",
                                                             R"toml(
      conductivity = "1 + T^2"
      source = "9 * sin(5 * x + 6 * LAST)"
      walls.left.temperature = "LAST")toml"});

TEST_P(FormulaSlabs, SolveLinearAndSteadyProblemsAsOneRankDoes) {
  for (const char* problem : steady_problems) {
    for (const auto& [cells, count] :
         {std::pair{"1, 4", 2}, {"150, 9", 3}, {"61, 143", 5}, {"12, 9, 17", 2}}) {
      for (const bool is_ring : {false, true}) {
        const std::string text = general_scene(problem, cells, is_ring);
        SCOPED_TRACE(text);
        expect_solution_of_one_rank(text, count,
                                    {{"compute.device", GetParam()}, {"heat.method", "steady"}});
        expect_solution_of_one_rank(
            text, count,
            {{"compute.device", GetParam()}, {"heat.method", "implicit"}, {"time.dt", "0.01"}});
      }
    }
  }
}

// One rank alone has the wall that sets the level, that varies, or that is not linear.
TEST_P(FormulaSlabs, AgreeOnWhatOnlyOneRanksWallDoes) {
  for (const std::string wall : {"convection = '1 + t', ambient = 2", "convection = 1, ambient = 2",
                                 "emissivity = 1, ambient = 300", "temperature = 1"}) {
    const std::string text =
        "heat = { cells = [9, 20], temperature_unit = 'kelvin', initial = 280, source = 1, "
        "walls.top = {" +
        wall + "} }";
    expect_solution_of_one_rank(
        text, 3, {{"compute.device", GetParam()}, {"heat.method", "implicit"}, {"time.dt", "0.1"}});
    if (wall.starts_with("convection = '")) continue;
    expect_solution_of_one_rank(text, 3,
                                {{"compute.device", GetParam()}, {"heat.method", "steady"}});
  }
}

TEST(GeneralSlabs, MayEndWhereOneRanksFormulaDoes) {
  on_ranks(3, [](const Ranks& ranks) {
    Simulation simulation = start_scene(R"toml(
      time.dt = 0.125
      heat = { cells = [1, 12], diffusivity = 1e-9, source = "y > 0.9 ? sqrt(0.25 - t) - T : 0" })toml",
                                        {}, ranks);
    run_to(simulation, {2});
    EXPECT_THAT(simulation.measure(Detail::summary),
                testing::Contains(testing::Field(&Reading::name, "stored_heat")));
    EXPECT_THAT([&] { run_to(simulation, {3}); },
                testing::ThrowsMessage<RunError>(testing::HasSubstr("y = 0.958")));
  });
}

TEST(GeneralSlabs, NameAFaultInAnyRanksCells) {
  const auto fail = [](const Ranks& ranks) {
    Simulation simulation = start_scene(R"toml(
      time.dt = 0.1
      heat.cells = [1, 8]
      heat.fields = [{ name = "u", diffusivity = 0, reaction = "y > 0.9 ? sqrt(0.25 - t) : 0" }])toml",
                                        {}, ranks);
    EXPECT_THAT([&] { run_to(simulation, {5}); },
                testing::ThrowsMessage<RunError>(testing::HasSubstr("y = 0.9375")));
  };
  on_ranks(3, fail);
}

}  // namespace
}  // namespace laplace::test
