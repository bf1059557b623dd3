#include "sim/heat/problem/slabs.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "sim/core/error.hpp"
#include "sim/io/source.hpp"
#include "sim/run/planning.hpp"
#include "tests/support/kernels.hpp"
#include "tests/support/simulate.hpp"
#include "tests/support/thread_ranks.hpp"

namespace laplace::test {
namespace {

std::vector<std::string> problems(bool is_3d) {
  const std::string held = "walls.all = { temperature = '3*x - 2*y' }\n";
  const std::string ring = is_3d ? "walls.back = 'periodic'\nwalls.front = 'periodic'\n"
                                 : "walls.bottom = 'periodic'\nwalls.top = 'periodic'\n";
  const std::string last_wall = is_3d ? "walls.front" : "walls.top";
  // The least stable material is in one rank's slab alone.
  const std::string materials = fmt::format(
      "source = '900 * x * ({0} - 0.5)'\n"
      "regions = [{{ where = 'sin(90*x + 70*{0}) > 0.3', conductivity = 3, source = 50 }},\n"
      "           {{ where = '{0} > 0.9', density = 0.2, initial = '{0}' }}]\n",
      is_3d ? "z" : "y");
  return {held + last_wall + " = { convection = 90, ambient = 'x' }\n", held + ring,
          held + materials, held + ring + materials,
          // A plate on every rank but the last.
          last_wall + " = { flux = '7 * sin(9e3 * t + x)' }\n"};
}

class Slabs : public EachKernel {
 protected:
  // Two strides, neither a whole number of passes.
  static void take_steps(Simulation& simulation) {
    for (const int step : {5, 58}) run_to(simulation, {step});
  }

  static void expect_same_readings(const Diagnostics& found, const Diagnostics& expected) {
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t k = 0; k < found.size(); ++k) {
      const std::string& name = expected[k].name;
      const double value = expected[k].value;
      EXPECT_EQ(found[k].name, name);
      if (name == "energy_balance") {
        EXPECT_LT(found[k].value, is_single() ? 1e-6 : 1e-14);
      } else {
        EXPECT_NEAR(found[k].value, value,
                    expected[k].is_column ? 0 : 1e-11 * (1 + std::abs(value)))
            << name;
      }
    }
  }

  static void expect_as_on_one_rank(const std::string& text, std::initializer_list<int> counts) {
    SCOPED_TRACE(text);
    Simulation alone = start_scene(text, choose_kernel());
    take_steps(alone);
    const Diagnostics readings = alone.measure(Detail::summary);
    const auto whole = std::get<heat::Field>(alone.state().matter);
    for (const int count : counts) {
      on_ranks(count, [&](const Ranks& ranks) {
        SCOPED_TRACE(fmt::format("rank {} of {}", ranks.share().rank, count));
        Simulation shared = start_scene(text, choose_kernel(), ranks);
        take_steps(shared);
        const heat::Field expected =
            keep_slab(whole, own_slab(*alone.scene().heat(), ranks.share()));
        EXPECT_EQ(shared.dt(), alone.dt());
        EXPECT_TRUE(std::get<heat::Field>(shared.state().matter).values == expected.values);
        expect_same_readings(shared.measure(Detail::summary), readings);
      });
    }
  }
};

TEST_P(Slabs, GiveTheBitsOfOneRank) {
  for (const std::string_view cells : {"5, 7", "131, 389", "9, 4, 7", "13, 11, 101"}) {
    const bool is_3d = std::ranges::count(cells, ',') == 2;
    for (const std::string& problem : problems(is_3d)) {
      const std::string text = fmt::format(
          "[heat]\ncells = [{0}]\ninitial = 'sin(5e3*x + 7e3*y*y + {1})'\n{2}"
          "probes = [{{ name = 'cut', at = [0.3, 0.5{3}] }}, {{ name = 'end', at = [0.9, 1{4}] }}]",
          cells, is_3d ? "3e3*z" : "1", problem, is_3d ? ", 0.5" : "", is_3d ? ", 1" : "");
      if (why_unsuited(GetParam().kernel.name, io::parse_scene(text, "test")).empty())
        expect_as_on_one_rank(text, {2, 3});
    }
  }
}

// Here the slab takes deep passes and its seams shallow ones, all at once.
TEST_P(Slabs, GiveThemOnAGridThatFillsAGpu) {
  if (!is_cuda()) GTEST_SKIP() << "the CPU kernels work alike at every size";
  expect_as_on_one_rank(
      "[heat]\ncells = [4099, 8191]\ninitial = 'sin(5e3*x + 7e3*y*y)'\n" + problems(false)[1], {2});
}

INSTANTIATE_TEST_SUITE_P(Each, Slabs, testing::ValuesIn(heat_cases(false)), case_name);

TEST(InitialOnGpu, ALargeGridStartsAsOnTheHostOnAnyNumberOfRanks) {
  if (survey_cuda().gpus.empty()) GTEST_SKIP() << survey_cuda().why_none;
  constexpr std::string_view large = R"toml(
    compute.precision = "single"
    [heat]
    cells = [8201, 8195]
    initial = "x < 0.5 ? 3 + sin(40 * x * y) : 2 + y^3"
    regions = [{ where = "x + y > 1.5", initial = "5 + x" }])toml";
  const auto start = [&](const char* device, const Ranks& ranks) {
    return io::load_start({io::parse_scene(large, "test", {{"compute.device", device}})}, ranks);
  };
  const io::Start host = start("cpu", Ranks::alone());
  on_ranks(2, [&](const Ranks& ranks) {
    const heat::Field found = std::get<heat::Field>(start("cuda", ranks).state.matter);
    const heat::Field expected = keep_slab(std::get<heat::Field>(host.state.matter),
                                           own_slab(*host.scene.heat(), ranks.share()));
    // One rounding of a float below 8.
    EXPECT_TRUE(std::ranges::equal(std::get<0>(found.values), std::get<0>(expected.values),
                                   [](float a, float b) { return std::abs(a - b) < 5e-7; }));
  });
}

TEST(SlabPlan, CoversEachLayerOnce) {
  for (int ranks = 1; ranks < 70; ++ranks) {
    int next = 3;
    for (int rank = 0; rank < ranks; ++rank) {
      const Range own = Share{rank, ranks}.of({3, 100'000'000});
      EXPECT_EQ(std::exchange(next, own.end), own.begin);
      EXPECT_NEAR(own.size(), 99'999'997.0 / ranks, 1);
    }
    EXPECT_EQ(next, 100'000'000);
  }
}

TEST(SlabPlan, NamesWhatRanksCannotShare) {
  for (const auto& [keys, reason] :
       {std::pair{"cells = [90]", "a 1D grid"}, {"cells = [90, 5]", "start at most 2"}}) {
    const std::string text = std::string("[heat]\n") + keys;
    EXPECT_THAT([&] { on_ranks(3, [&](const Ranks& ranks) { start_scene(text, {}, ranks); }); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(reason)));
  }
}

TEST(SlabPlan, StillWarnsThatSinglePrecisionStalls) {
  constexpr std::string_view fine = R"toml(
    compute = { precision = "single", device = "cpu" }
    time.dt = 1e-9
    heat = { cells = [8, 600], initial = "300 + sin(pi * y)" })toml";
  ASSERT_TRUE(start_scene(fine).warning(true));
  on_ranks(3, [&](const Ranks& ranks) { EXPECT_TRUE(start_scene(fine, {}, ranks).warning(true)); });
}

}  // namespace
}  // namespace laplace::test
