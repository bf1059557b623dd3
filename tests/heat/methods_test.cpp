// The three methods against exact solutions, some of them manufactured.
#include <numbers>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/io/source.hpp"
#include "tests/support/devices.hpp"

namespace laplace::test {
namespace {

using std::numbers::pi;
using testing::HasSubstr;
using testing::ThrowsMessage;
using HeatMethod = EachDevice;

// T = eˣ cos(y) (1 + z²) (1 + t) with k = 2 and ρc = 3, with a wall of each kind. Where the right
// wall convects, T + k ∂T/∂x / h is the ambient temperature.
constexpr std::string_view manufactured = R"toml(
[heat]
cells = [8, 8, 8]
size = [1, 0.7, 0.5]
conductivity = 2
density = 3
initial = "exp(x) * cos(y) * (1 + z^2)"
source = "exp(x) * cos(y) * (3 * (1 + z^2) - 4 * (1 + t))"
walls.all = { temperature = "exp(x) * cos(y) * (1 + z^2) * (1 + t)" }
walls.right = { convection = 5, ambient = "1.4 * exp(x) * cos(y) * (1 + z^2) * (1 + t)" }
walls.top = { flux = "-2 * exp(x) * sin(y) * (1 + z^2) * (1 + t)" }
probes = [{ name = "inside", at = [0.3, 0.21, 0.4] }, { name = "edge", at = [1, 0.7, 0.15] },
          { name = "held", at = [0, 0.33, 0.2] }]
[time]
until = 0.05
)toml";

double exact(double x, double y, double z, double t) {
  return std::exp(x) * std::cos(y) * (1 + z * z) * (1 + t);
}

double field_error(Simulation& simulation) {
  const auto field = std::get<heat::Field>(simulation.state().matter);
  const heat::Grid grid = simulation.scene().heat()->grid();
  double sum = 0;
  for (int i = 0; i < grid.count(); ++i) {
    const auto [x, y, z] = grid.centre(grid.cell_in_row(i % field.nx, i / field.nx));
    sum += std::pow(field.at(i, 0) - exact(x, y, z, simulation.clock().time), 2);
  }
  return std::sqrt(sum / static_cast<double>(grid.count()));
}

std::string without_time(std::string text) {
  for (std::size_t at = 0; (at = text.find("(1 + t)")) != std::string::npos;)
    text.replace(at, 7, "1");
  return text.replace(text.find("3 * (1 + z^2)"), 1, "0");
}

TEST_P(HeatMethod, AllAreOfSecondOrderInSpaceIn3DAndSoAreTheirProbes) {
  for (const std::string method : {"explicit", "implicit", "steady"}) {
    std::vector<std::array<double, 3>> errors;
    for (const int n : {10, 20}) {
      Simulation done =
          finish(method == "steady" ? without_time(std::string(manufactured)) : manufactured,
                 {{"heat.method", method},
                  {"heat.cells", fmt::format("{0}x{0}x{0}", n)},
                  {"time.dt", method == "implicit" ? "0.005" : "auto"}});
      const double t = done.clock().time;
      errors.push_back({field_error(done), reading(done, "probe_inside") - exact(0.3, 0.21, 0.4, t),
                        reading(done, "probe_edge") - exact(1, 0.7, 0.15, t)});
      EXPECT_NEAR(reading(done, "probe_held"), exact(0, 0.33, 0.2, t), 1e-14);
      EXPECT_LT(reading(done, "energy_balance"), 1e-15) << method;
    }
    for (int k = 0; k < 3; ++k)
      EXPECT_NEAR(std::log2(errors[0].at(k) / errors[1].at(k)), 2, k == 0 ? 0.05 : 0.3)
          << method << k;
  }
}

// One cell between walls that swing: dT/dt = 4 (sin t − T) + cos t, so T = sin t + e^(−4t).
TEST_P(HeatMethod, ExplicitIsOfFirstOrderInTimeAndImplicitOfSecond) {
  constexpr std::string_view cell =
      "heat = {cells = [1], initial = 1, source = 'cos(t)', walls.all.temperature = "
      "'sin(t)'}\ntime.until = 1";
  for (const auto& [method, order] : {std::pair{"explicit", 1}, {"implicit", 2}}) {
    const auto error = [&, name = method](const char* dt) {
      Simulation done = finish(cell, {{"heat.method", name}, {"time.dt", dt}});
      return reading(done, "mean") - std::sin(1) - std::exp(-4);
    };
    EXPECT_NEAR(std::log2(error("0.01") / error("0.005")), order, 0.03) << method;
  }
}

TEST_P(HeatMethod, BigImplicitStepsNeitherBlowUpNorRing) {
  constexpr std::string_view mode =
      "heat = {cells = [50], initial = 'sin(pi*x)', method = 'implicit', walls.all.temperature = "
      "0}";
  for (const double dt : {0.1, 0.3, 1.0, 3.0, 10.0, 1e3, 1e9}) {
    Simulation done = finish(mode, {{"time.dt", fmt::format("{}", dt)}, {"time.steps", "1"}});
    EXPECT_GT(reading(done, "min"), -1e-9) << dt;
    EXPECT_LT(reading(done, "max"), std::exp(-pi * pi * dt) + std::min(0.13, 1 / dt) + 1e-9) << dt;
  }
}

TEST_P(HeatMethod, ALayeredWallIsExactAtItsInterfaceAndItsFaces) {
  Simulation done = finish(R"toml(
    [heat]
    cells = [30, 7]
    size = [0.3, 2]
    method = "steady"
    walls = { left = { convection = 10, ambient = 20 }, right = { temperature = -5 } }
    regions = [{ where = "x > 0.1", conductivity = 0.04 }]
    probes = [{ name = "a", at = [0, 0] }, { name = "b", at = [0.1, 1] }, { name = "c", at = [0.103, 2] }])toml");
  const double flux = 25 / (0.1 + 0.1 + 0.2 / 0.04);
  EXPECT_NEAR(reading(done, "heat_flow_left"), 2 * flux, 1e-8);
  EXPECT_NEAR(reading(done, "heat_flow_right"), -2 * flux, 1e-8);
  EXPECT_NEAR(reading(done, "probe_a"), 20 - 0.1 * flux, 1e-8);
  EXPECT_NEAR(reading(done, "probe_b"), 20 - 0.2 * flux, 1e-8);
  EXPECT_NEAR(reading(done, "probe_c"), 20 - (0.2 + 0.003 / 0.04) * flux, 1e-8);
}

TEST_P(HeatMethod, IterationsStayFewOnAnyGrid) {
  const auto iterations = [](const std::string& scene, io::Overrides settings) {
    settings.push_back({"compute.device", GetParam()});
    io::Start start = io::load_start(io::open_source(scene, settings));
    Simulation simulation(start.scene, std::move(start.state), start.placement);
    EXPECT_LE(reading(simulation, "residual"), 1e-10);
    return reading(simulation, "iterations");
  };
  for (const char* cells :
       {"1x1", "2x3", "60x100", "257x511", "600x1000", "7x3001", "4001x3", "1x900"}) {
    EXPECT_LE(iterations("nafems-t4", {{"heat.cells", cells}}), 30) << cells;
  }
  for (const char* cells : {"1x40", "2x40", "3x3", "127x99", "128x99"}) {
    EXPECT_LE(iterations("nafems-t4", {{"heat.cells", cells},
                                       {"heat.walls.left", "periodic"},
                                       {"heat.walls.right", "periodic"},
                                       {"heat.source", "1e5*x"}}),
              30)
        << cells;
  }
  EXPECT_LE(iterations("iso-10211", {}), 100);
  EXPECT_LE(
      iterations("heat-3d",
                 {{"heat.method", "steady"}, {"heat.source", "1e6"}, {"heat.cells", "45x33x61"}}),
      30);
}

TEST_P(HeatMethod, SaysWhenThereIsNoAnswer) {
  constexpr std::string_view plate =
      "heat = {cells = [40, 40], method = 'steady', walls.left.flux = 1, walls.right.flux = -1}";
  EXPECT_THAT([&] { finish(plate); },
              ThrowsMessage<InputError>(HasSubstr("no unique steady state")));
  EXPECT_THAT([&] { finish(plate, {{"heat.walls.top", "{convection = '0*x', ambient = 3}"}}); },
              ThrowsMessage<InputError>(HasSubstr("no unique")));
  EXPECT_THAT(
      [&] { finish(plate, {{"heat.walls.top.temperature", "0"}, {"heat.max_iterations", "2"}}); },
      ThrowsMessage<RunError>(HasSubstr("failed to converge: after 2 iterations")));
  for (const std::string method : {"explicit", "implicit"}) {
    EXPECT_THAT(
        [&] {
          finish(
              plate,
              {{"heat.method", method}, {"heat.source", "sqrt(0.01 - t)"}, {"time.until", "0.02"}});
        },
        ThrowsMessage<RunError>(HasSubstr("finite")));
  }
}

LAPLACE_ON_EACH_DEVICE(HeatMethod);

}  // namespace
}  // namespace laplace::test
