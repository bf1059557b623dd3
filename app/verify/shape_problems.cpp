// Heat in shaped bodies, and the rest of ISO 10211. docs/verification.md says where the answers
// come from.
#include <numbers>

#include <fmt/format.h>

#include "app/verify/problems.hpp"

namespace laplace::app {
namespace {

// Half a square column, with a probe at each of the standard's 28 points.
std::string half_column() {
  std::string text = R"(
[heat]
cells = [40, 80]
size = [4, 8]
method = "steady"
walls = { left.temperature = 0, bottom.temperature = 0, top.temperature = 20 }
)";
  for (int k = 0; k < 28; ++k)
    text += fmt::format("[[heat.probes]]\nname = '{}'\nat = [{}, {}]\n", k, 1 + k % 4, 1 + k / 4);
  return text;
}

double worst_in_column(Simulation& simulation) {
  double worst = 0;
  for (const heat::Probe& probe : simulation.scene().heat()->probes) {
    double series = 0;
    for (int n = 1; n < 100; n += 2) {
      const double wave = n * std::numbers::pi / 8;
      series += 10 / wave * std::sin(wave * probe.at[0]) * std::sinh(wave * probe.at[1]) /
                std::sinh(wave * 8);
    }
    const double miss = std::abs(reading("probe_" + probe.name)(simulation) - series);
    worst = std::isnan(miss) ? miss : std::max(worst, miss);
  }
  return worst;
}

// A quarter of it, so its flow is a quarter too.
constexpr const char* iron_bar = R"(
[heat]
cells = [24, 40, 24]
origin = [0, -0.01, 0]
size = [0.5, 0.62, 0.5]
grading = "auto"
method = "steady"
conductivity = 0.1
regions = [
  { name = "outside", box = [[0, -1, 0], [1, 0, 1]], void = true, surface = { convection = 10, ambient = 0 } },
  { name = "inside", box = [[0, 0.2, 0], [1, 1, 1]], void = true, surface = { convection = 10, ambient = 1 } },
  { box = [[0, 0, 0], [0.05, 0.6, 0.025]], conductivity = 50 }]
)";

constexpr const char* tube = R"(
[heat]
cells = [110, 110]
origin = [-0.0547, -0.05483]
size = [0.11, 0.11]
conductivity = 15
method = "steady"
regions = [
  { name = "in", where = "x^2 + y^2 < 0.03^2", void = true, surface = { convection = 500, ambient = 100 } },
  { where = "x^2 + y^2 > 0.05^2", void = true, surface = { convection = 20, ambient = 20 } }]
)";

constexpr const char* hollow_cylinder = R"(
[heat]
cells = [160, 280]
origin = [0.02, 0]
size = [0.08, 0.14]
geometry = "cylindrical"
conductivity = 52
method = "steady"
walls = { all.temperature = 273.15, left.flux = "y > 0.04 && y < 0.1 ? 5e5 : 0" }
probes = [{ name = "inner", at = [0.04, 0.04] }]
)";

}  // namespace

std::vector<ReferenceProblem> shape_problems() {
  const auto quadrupled = [](const Finder& find) {
    return [find](Simulation& simulation) { return 4 * find(simulation); };
  };
  return {
      {"iso-column",
       {{"worst of 28 points, K", at_the_end, worst_in_column, 0, 0.1}},
       half_column()},
      {"balcony",
       {{"from the lower room, W", at_the_end, reading("heat_flow_lower room"), 46.09, 0.4609},
        {"from the upper room, W", at_the_end, reading("heat_flow_upper room"), 13.89, 0.1389},
        {"from outside, W", at_the_end, reading("heat_flow_outside"), -59.98, 0.5998},
        {"coldest in the lower room", at_the_end, reading("surface_min_lower room"), 11.32, 0.1},
        {"coldest in the upper room", at_the_end, reading("surface_min_upper room"), 11.11, 0.1}}},
      {"iso-iron-bar",
       {{"heat flow, W", at_the_end, quadrupled(reading("heat_flow_inside")), 0.54, 0.0054},
        {"warmest point outside", at_the_end, reading("surface_max_outside"), 0.805, 0.005}},
       iron_bar},
      {"tube", {{"heat flow, W/m", at_the_end, reading("heat_flow_in"), 456.659, 0.25}}, tube},
      {"axisymmetric",
       {{"T at r = z = 0.04, K", at_the_end, reading("probe_inner"), 332.9705, 0.02}},
       hollow_cylinder}};
}

}  // namespace laplace::app
