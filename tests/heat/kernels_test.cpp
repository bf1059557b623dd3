#include "tests/support/kernels.hpp"

#include <cmath>

#include "sim/core/random.hpp"
#include "sim/heat/kernels/tiles.hpp"
#include "sim/heat/problem/walls.hpp"
#include "sim/heat/steppers/stepper.hpp"
#include "sim/run/planning.hpp"
#include "tests/heat/reference.hpp"

namespace laplace::heat {
namespace {

using test::ReferencePlate;
using Kind = ReferencePlate::Kind;
using WallKinds = std::array<Kind, 4>;

constexpr std::array wall_sets{
    WallKinds{Kind::face_temperature, Kind::flux, Kind::flux, Kind::face_temperature},
    WallKinds{Kind::flux, Kind::ghost_temperature, Kind::ghost_temperature, Kind::flux},
    WallKinds{Kind::periodic, Kind::periodic, Kind::face_temperature, Kind::flux},
    WallKinds{Kind::face_temperature, Kind::face_temperature, Kind::periodic, Kind::periodic},
    WallKinds{Kind::periodic, Kind::periodic, Kind::periodic, Kind::periodic}};

// One problem, for the product and for the reference. The field is rough and every wall differs
// along its length, so that a slip of one cell shows.
struct Plate {
  Settings settings;
  Field field;
  ReferencePlate reference;
  double dt;

  Plate(int nx, int ny, double dy, const WallKinds& kinds, Precision precision)
      : settings{.axes = {{nx, 0.25 * nx}, {ny, dy * ny}},
                 .conductivity = 3,
                 .density = 2,
                 .specific_heat = 4},
        field(nx, ny, precision),
        reference{nx, ny, 0.25, dy, 3, 8} {
    for (int k = 0; k < 4; ++k) {
      const Kind kind = kinds.at(k);
      if (kind == Kind::ghost_temperature) settings.wall_position = WallPosition::ghost;
      settings.walls.at(k) = {kind == Kind::flux       ? WallKind::flux
                              : kind == Kind::periodic ? WallKind::periodic
                                                       : WallKind::temperature,
                              "sin(" + std::to_string(k + 1) + (k < 2 ? "*y)" : "*x)")};
      reference.walls.at(k) = {kind, [k](double along) { return std::sin((k + 1) * along); }};
    }
    Random random(7);
    std::visit(
        [&](auto& cells) {
          for (auto& cell : cells) cell = static_cast<float>(random.uniform());
          reference.temperature.assign(cells.begin(), cells.end());
        },
        field.values);
    dt = safe_dt(settings);
  }

  Field after(int steps, const Placement& placement) const {
    const auto stepper = make_stepper(field, settings, placement);
    stepper->advance(steps, {dt});
    return stepper->field();
  }
};

class HeatKernel : public test::EachKernel {
 protected:
  static Placement scalar() {
    return place({.kernel = "cpu-scalar", .precision = GetParam().precision}, heat_kernels(),
                 {"cpu-scalar"});
  }

  // Without it, Highway's multiply-add rounds twice.
  static bool cpu_has_fma() {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
    return true;
#endif
  }
};

// The last tiles are whole, a sliver, or in between.
TEST_P(HeatKernel, KeepsTheBitsOnGridsThatJustFillTheRegisters) {
  if (GetParam().kernel.name != "resident") GTEST_SKIP() << "only resident keeps a grid there";
  const Placement placement = placements({Block{256}}).back();
  const int across = is_single() ? 224 : 96;
  const int up = placement.device.multiprocessors / 6 - 1;
  for (const auto& [nx, ny] : {std::pair{6 * across + 32, 144 * up + 32},
                               {5 * across + 40, 144 * up + 33},
                               {6 * across - 8, 144 * up - 7}}) {
    ASSERT_TRUE(plan_persistent_tiles(
        {placement.block, 51, is_single() ? 4 : 8, nx, ny, placement.device.multiprocessors}));
    for (const WallKinds& walls : wall_sets) {
      const Plate plate(nx, ny, 0.25, walls, GetParam().precision);
      const Placement direct =
          place({.kernel = "direct", .precision = GetParam().precision}, heat_kernels(), {});
      ASSERT_TRUE(plate.after(51, placement).values == plate.after(51, direct).values)
          << nx << "x" << ny << ", walls " << &walls - wall_sets.data();
    }
  }
}

TEST_P(HeatKernel, MatchesTheReferenceOnAwkwardGridsWithEveryWall) {
  constexpr int steps = 27;
  const double tolerance = is_single() ? 2e-6 : 1e-14;
  for (const auto& [nx, ny] : {std::pair{1, 1}, {1, 40}, {40, 1}, {2, 2}, {3, 5}, {257, 129}}) {
    for (const WallKinds& walls : wall_sets) {
      for (const double dy : {0.25, 0.375}) {
        Plate plate(nx, ny, dy, walls, GetParam().precision);
        for (int step = 0; step < steps; ++step) plate.reference.step(plate.dt);
        const Field found = plate.after(steps, usual_placement());
        for (int cell = 0; cell < nx * ny; ++cell) {
          ASSERT_NEAR(found.at(cell % nx, cell / nx), plate.reference.temperature[cell], tolerance)
              << nx << "x" << ny << ", walls " << &walls - wall_sets.data() << ", cell " << cell;
        }
      }
    }
  }
}

TEST_P(HeatKernel, AgreesBitForBitWithTheScalarKernelAtAnyBlockAndStepCount) {
  if (GetParam().kernel.name == "cpu-scalar") GTEST_SKIP() << "it is the yardstick";
  if (!is_cuda() && !cpu_has_fma()) GTEST_SKIP() << "this CPU has no FMA";
  std::vector<Placement> all = placements({{1, 1}, {7, 3}, {64, 4}, {512}, {32, 32}});
  // Planned for one multiprocessor, these grids are large enough for the deepest passes.
  all.push_back(usual_placement());
  all.back().device.multiprocessors = 1;
  for (const auto& [nx, ny] : {std::pair{3, 5}, {116, 25}, {431, 233}, {5, 1000}}) {
    for (std::size_t set = 0; set < wall_sets.size(); ++set) {
      const Plate plate(nx, ny, set % 2 == 0 ? 0.25 : 0.375, wall_sets.at(set),
                        GetParam().precision);
      for (const int steps : {1, 11, 24, 39}) {
        const Field expected = plate.after(steps, scalar());
        for (const Placement& placement : all) {
          ASSERT_TRUE(plate.after(steps, placement).values == expected.values)
              << nx << "x" << ny << ", walls " << set << ", " << steps << " steps, "
              << describe(placement);
        }
      }
    }
  }
}

TEST_P(HeatKernel, CoversLargeAndVeryTallGrids) {
  if (!is_cuda()) GTEST_SKIP() << "the sizes are for a GPU";
  for (const auto& [nx, ny] : {std::pair{4601, 3903}, {2, 600'001}}) {
    const Plate plate(nx, ny, 0.25, wall_sets[0], GetParam().precision);
    const Field expected = plate.after(13, scalar());
    for (const Placement& placement : placements({{4, 4}})) {
      EXPECT_TRUE(plate.after(13, placement).values == expected.values) << describe(placement);
    }
  }
}

TEST_P(HeatKernel, SummarisesTheField) {
  const Plate plate(131, 70, 0.25, wall_sets[0], GetParam().precision);
  const Summary found = make_stepper(plate.field, plate.settings, usual_placement())->summary();
  const std::vector<double>& cells = plate.reference.temperature;
  EXPECT_NEAR(found.sum.value(), std::accumulate(cells.begin(), cells.end(), 0.0), 1e-10);
  EXPECT_EQ(found.min, std::ranges::min(cells));
  EXPECT_EQ(found.max, std::ranges::max(cells));
}

INSTANTIATE_TEST_SUITE_P(Each, HeatKernel, testing::ValuesIn(test::heat_cases()), test::case_name);

}  // namespace
}  // namespace laplace::heat
