// Every feature at once, against the scheme written out again with no code from the product.
#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/heat/problem/walls.hpp"
#include "sim/heat/steppers/stepper.hpp"
#include "sim/io/source.hpp"
#include "sim/run/planning.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/kernels.hpp"

namespace laplace::test {
namespace {

constexpr std::string_view solid = R"toml(
[heat]
cells = [37, 5, 4]
size = [1.85, 0.5, 0.8]
origin = [1, 0, 0]
conductivity = 2
density = 3
specific_heat = 5
initial = "sin(9*x*y + 5*z)"
source = "40 * x * cos(30*t)"
walls.left = { temperature = "y + 9*t" }
walls.right = { convection = "50 + 99*z*t", ambient = "2*y" }
walls.bottom = "periodic"
walls.top = "periodic"
walls.back = { flux = "7 * sin(x - 20*t)" }
walls.front = { convection = 4, ambient = -1 }
regions = [{ where = "x > 2", conductivity = 30, source = "90 * sin(y*z + 40*t)" },
           { where = "x > 2.5 && y < 0.2", density = 9, initial = 3 }]
)toml";

class Block3D {
 public:
  Block3D() {
    for (int i = 0; i < count; ++i) {
      const auto [x, y, z] = centre(i);
      temperature.push_back(region(i) == 2 ? 3 : std::sin(9 * x * y + 5 * z));
    }
  }

  // In watts.
  double through(int wall, int i, double t) const {
    const int axis = wall / 2;
    const double half = spacing[axis] / 2 / conductivity(i);
    const double area = volume / spacing[axis];
    const int place = i / stride[axis] % cells[axis];
    const int next = place + (wall % 2 == 0 ? -1 : 1);
    if (axis == 1 || (next >= 0 && next < cells[axis])) {
      const int j = i + ((next + cells[axis]) % cells[axis] - place) * stride[axis];
      return area * (temperature[j] - temperature[i]) /
             (half + spacing[axis] / 2 / conductivity(j));
    }
    const auto [x, y, z] = centre(i);
    if (wall == 0) return area * (y + 9 * t - temperature[i]) / half;
    if (wall == 1) return area * (2 * y - temperature[i]) / (half + 1 / (50 + 99 * z * t));
    return wall == 4 ? area * 7 * std::sin(x - 20 * t)
                     : area * (-1 - temperature[i]) / (half + 0.25);
  }

  double flow(int wall, double t) const {
    double sum = 0;
    for (int i = 0; i < count; ++i) {
      if (i / stride[wall / 2] % cells[wall / 2] == wall % 2 * (cells[wall / 2] - 1))
        sum += through(wall, i, t);
    }
    return sum;
  }

  void step(double t, double dt) {
    std::vector<double> next = temperature;
    for (int i = 0; i < count; ++i) {
      const auto [x, y, z] = centre(i);
      double power =
          volume * (region(i) == 1 ? 90 * std::sin(y * z + 40 * t) : 40 * x * std::cos(30 * t));
      for (int wall = 0; wall < 6; ++wall) power += through(wall, i, t);
      next[i] += dt * power / (volume * (region(i) == 2 ? 45 : 15));
    }
    temperature = next;
  }

  static constexpr int count = 37 * 5 * 4;
  std::vector<double> temperature;

 private:
  static constexpr std::array cells{37, 5, 4};
  static constexpr std::array stride{1, 37, 185};
  static constexpr std::array spacing{0.05, 0.1, 0.2};
  static constexpr double volume = 0.001;

  static std::array<double, 3> centre(int i) {
    const auto along = [&](int axis) {
      return (i / stride[axis] % cells[axis] + 0.5) * spacing[axis];
    };
    return {1 + along(0), along(1), along(2)};
  }
  static int region(int i) {
    return centre(i)[0] > 2.5 && centre(i)[1] < 0.2 ? 2 : (centre(i)[0] > 2 ? 1 : 0);
  }
  static double conductivity(int i) { return region(i) == 1 ? 30 : 2; }
};

using MediumKernel = EachKernel;

TEST_P(MediumKernel, StepsEverythingOrRefusesWithTheReason) {
  io::Overrides settings = choose_kernel();
  settings.insert(settings.end(), {{"time.dt", "2e-4"}, {"time.steps", "60"}});
  if (!why_unsuited(GetParam().kernel.name, io::parse_scene(solid, "test")).empty()) {
    EXPECT_THAT([&] { start_scene(solid, settings); },
                testing::ThrowsMessage<InputError>(
                    testing::AnyOf(testing::HasSubstr("has a 3D grid"),
                                   testing::HasSubstr("has a source that varies in time"))));
    return;
  }
  Block3D reference;
  for (int step = 0; step < 60; ++step) reference.step(2e-4 * step, 2e-4);
  const double tolerance = is_single() ? 3e-6 : 1e-14;
  for (const std::string shape : {"auto", "7x3", "32x32"}) {
    settings.push_back({"compute.block", shape});
    Simulation simulation = start_scene(solid, settings);
    run_to_end(simulation);
    EXPECT_LT(reading(simulation, "energy_balance"), is_single() ? 1e-8 : 1e-16);
    const auto field = std::get<heat::Field>(simulation.state().matter);
    for (int i = 0; i < Block3D::count; ++i)
      ASSERT_NEAR(field.at(i, 0), reference.temperature[i], tolerance) << i;
    for (int wall = 0; wall < 6; ++wall) {
      EXPECT_NEAR(reading(simulation, fmt::format("heat_flow_{}", heat::wall_names.at(wall))),
                  reference.flow(wall, 0.012), 300 * tolerance);
    }
  }
}

// A uniform plate takes other code, in which convection is a ghost cell.
TEST_P(MediumKernel, AConvectingPlateMatchesTheSameAsAMedium) {
  constexpr std::string_view plate = R"toml(
    time.steps = 50
    [heat]
    cells = [300, 70]
    initial = "sin(50*x*y)"
    walls.all = { convection = 90, ambient = "x - y" })toml";
  Simulation fast = start_scene(plate, choose_kernel());
  Simulation general = start_scene(plate, {{"heat.source", "0*t"},
                                           {"heat.walls.all.ambient", "x - y + 0*sin(t)"},
                                           {"compute.device", "cpu"}});
  ASSERT_FALSE(general.scene().heat()->is_uniform_2d());
  run_to_end(fast);
  run_to_end(general);
  const auto found = std::get<heat::Field>(fast.state().matter);
  const auto expected = std::get<heat::Field>(general.state().matter);
  for (int i = 0; i < 300 * 70; ++i)
    ASSERT_NEAR(found.at(i, 0), expected.at(i, 0), is_single() ? 2e-6 : 1e-14) << i;
  EXPECT_LT(reading(fast, "energy_balance"), is_single() ? 1e-8 : 1e-16);
}

// Walls and sources differ from cell to cell, so that a slip of one shows. They are polynomials,
// since a GPU and a CPU may round a sine differently.
std::vector<std::string> constant_media(bool is_3d) {
  const std::string varied = R"toml(
    source = "900 * x * (y - 0.5)"
    regions = [{ where = "sin(90*x + 70*y) > 0.3", conductivity = 3, source = 50 },
               { where = "cos(80*x*y) > 0.8", density = 7 }]
    )toml";
  const std::string held = "walls.all = { temperature = '3*x - 2*y' }\n";
  const auto ring = [](std::string_view low, std::string_view high) {
    return fmt::format("walls.{} = 'periodic'\nwalls.{} = 'periodic'\n", low, high);
  };
  const std::string cooled = "walls.top = { convection = 90, ambient = 'x' }\n";
  if (is_3d) {
    const std::string layered = R"toml(
      source = "900 * x * (y - 0.5) + 300 * z"
      regions = [{ where = "sin(90*x + 70*y + 40*z) > 0.3", conductivity = 3, source = 50 },
                 { where = "cos(80*x*y - 30*z) > 0.8", density = 7 }]
      )toml";
    std::string most_regions = "regions = [";
    for (int k = 1; k < heat::most_materials_in_a_pass; ++k)
      most_regions += fmt::format(
          "{{ where = 'sin({0}*(9*x + 7*y + 5*z)) > 0.7', conductivity = {0} }},", k + 1);
    return {layered + held + "walls.left = { flux = '9*y' }\nwalls.back = { flux = -4 }\n" + cooled,
            layered + ring("left", "right") + ring("bottom", "top") + ring("back", "front"),
            layered + "walls.all = { convection = 90, ambient = 'x + z' }\n",
            held + "source = 'x - z'\n",
            "walls.all = { flux = 'x - y' }\n",
            most_regions + "]\n",
            "",
            held + ring("bottom", "top"),
            held + "walls.right = { flux = 0 }\n" + cooled,
            ring("left", "right") + ring("back", "front") + cooled,
            "walls.all = { temperature = '3*x - 2*y + 5*z' }\n"};
  }
  return {varied + held + "walls.left = { flux = '9*y' }\nwalls.bottom = { flux = -4 }\n" + cooled,
          varied + held + ring("left", "right") + cooled,
          varied + "walls.right = { flux = 3 }\n" + ring("bottom", "top"), held + "source = 'x'\n"};
}

TEST_P(MediumKernel, AgreesBitForBitWithTheScalarKernelOnConstantMedia) {
  if (GetParam().kernel.name == "cpu-scalar") GTEST_SKIP() << "it is the yardstick";
  const Placement scalar = place({.kernel = "cpu-scalar", .precision = GetParam().precision},
                                 heat_kernels(), {"cpu-scalar"});
  std::vector<Placement> all = placements({{32}, {96}, {256}, {1024}});
  // Planned for one multiprocessor, pieces are as long as on a large grid.
  all.push_back(usual_placement());
  all.back().device.multiprocessors = 1;
  for (const std::string_view cells :
       {"1, 1", "3, 2", "385, 70", "1, 1, 1", "2, 5, 3", "131, 9, 4", "123, 135, 13"}) {
    const bool is_3d = std::ranges::count(cells, ',') == 2;
    if (!is_cuda() && cells.size() > 9) continue;
    for (const std::string& medium : constant_media(is_3d)) {
      const std::string text =
          fmt::format("[heat]\ncells = [{}]\ninitial = 'sin(5e3*x + 7e3*y*y + {})'\n{}", cells,
                      is_3d ? "3e3*z" : "1", medium);
      const io::Start start = io::load_start({io::parse_scene(
          text, "test", {{"compute.precision", is_single() ? "single" : "double"}})});
      if (!why_unsuited(GetParam().kernel.name, start.scene).empty())
        GTEST_SKIP() << "it takes only plates";
      const heat::Settings& settings = *start.scene.heat();
      const auto after_13_steps = [&](const Placement& placement) {
        const auto stepper =
            make_stepper(std::get<heat::Field>(start.state.matter), settings, placement);
        for (const int steps : {2, 11}) stepper->advance(steps, {heat::safe_dt(settings)});
        return stepper->field().values;
      };
      const auto expected = after_13_steps(scalar);
      for (const Placement& placement : all)
        ASSERT_TRUE(after_13_steps(placement) == expected) << text << describe(placement);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Each, MediumKernel, testing::ValuesIn(heat_cases()), case_name);

TEST(Medium, TheStabilityLimitIsThatOfTheTightestCell) {
  constexpr std::string_view bar = R"toml(
    [heat]
    cells = [10]
    walls.right = { convection = 20, ambient = 0 }
    regions = [{ where = "x > 0.9", conductivity = 3, density = 0.1 }])toml";
  // The last cell: C = 0.01, G = 1 / (0.05/1 + 0.05/3) = 15 and W = 1 / (1/20 + 0.05/3) = 15.
  const Simulation simulation = start_scene(bar);
  EXPECT_NEAR(heat::stability_limit(*simulation.scene().heat()), 0.02 / 45, 1e-17);
  EXPECT_NEAR(simulation.dt(), 0.9 * 0.01 / 30, 1e-17);
  EXPECT_THAT([&] { start_scene(bar, {{"time.dt", "4.45e-4"}}); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("0.000444")));
}

}  // namespace
}  // namespace laplace::test
