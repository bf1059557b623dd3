// Heat beyond linear conduction. docs/verification.md says where the answers come from.
#include <cmath>

#include "app/verify/problems.hpp"

namespace laplace::app {
namespace {

constexpr const char* radiating_bar = R"(
[heat]
cells = [2]
size = [0.1]
conductivity = 55.6
temperature_unit = "kelvin"
method = "steady"
walls = { left.temperature = 1000, right = { emissivity = 0.98, ambient = 300 } }
probes = [{ name = "end", at = [0.1] }]
)";

constexpr const char* wilsons_square = R"(
time.until = 1
[heat]
cells = [60, 60]
size = [3, 3]
conductivity = "1 + T / 2"
specific_heat = "1 + T / 2"
walls = { all.flux = 1, right.temperature = 1, top.temperature = 1 }
probes = [{ name = "middle", at = [1.5, 1.5] }]
)";

constexpr const char* freezing_water = R"toml(
time = { until = 36000, dt = 100 }
[heat]
cells = [300]
size = [0.3]
conductivity = "2.22 + liquid * (0.556 - 2.22)"
specific_heat = "2050 + liquid * (4200 - 2050)"
density = 1000
latent_heat = 334000
melting = 0
initial = 10
method = "implicit"
walls.left.temperature = -20
probes = [{ name = "ice", at = [0.05] }]
)toml";

constexpr const char* carried_front = R"(
time.until = 0.5
[heat]
cells = [400]
size = [2]
diffusivity = 0.01
velocity = [1]
walls.left.temperature = 1
probes = [{ name = "front", at = [0.6] }]
)";

constexpr const char* wall_in_weather = R"toml(
time = { until = "29.5 * 86400", dt = 3600 }
tables.outside = { points = [[0, -2], [6, -6], [9, 0], [14, 10], [18, 4]], period = 24 }
[heat]
cells = [150]
size = [0.3]
conductivity = 1.8
density = 2400
specific_heat = 1000
initial = 20
method = "implicit"
regions = [{ where = "x < 0.1", conductivity = 0.04, density = 30, specific_heat = 1400 }]
walls.left = { convection = 25, ambient = "outside(t / 3600)" }
walls.right = { convection = "1 / 0.13", ambient = 20 }
)toml";

constexpr const char* self_heating = R"toml(
[heat]
cells = [200]
source = "exp(T)"
method = "steady"
walls.all.temperature = 0
probes = [{ name = "middle", at = [0.5] }]
)toml";

constexpr const char* rotating_wave = R"toml(
time = { until = 10, dt = 0.002 }
parameters = { kappa = "pi / 10", R = "sqrt(1 - kappa^2)" }
[heat]
cells = [200]
size = [20]
walls.all = "periodic"
probes = [{ name = "end", at = [0] }]
[[heat.fields]]
name = "u"
initial = "R * cos(kappa * x)"
reaction = "(1 - u^2 - v^2) * u - (2 - u^2 - v^2) * v"
[[heat.fields]]
name = "v"
initial = "-R * sin(kappa * x)"
reaction = "(2 - u^2 - v^2) * u + (1 - u^2 - v^2) * v"
)toml";

constexpr const char* turing_mode = R"toml(
time = { until = 0.1, dt = 0.001 }
[heat]
cells = [200]
method = "implicit"
[[heat.fields]]
name = "u"
initial = "1 + 1e-6 * cos(2 * pi * x)"
reaction = "100 * (0.1 - u + u^2 * v)"
[[heat.fields]]
name = "v"
diffusivity = 20
initial = "0.9 - 0.197733e-6 * cos(2 * pi * x)"
reaction = "100 * (0.9 - u^2 * v)"
)toml";

}  // namespace

std::vector<ReferenceProblem> general_heat_problems() {
  const Finder ice = [](Simulation& simulation) {
    return 0.3 * (1 - reading("liquid")(simulation));
  };
  const Finder growth = [](Simulation& simulation) {
    const double span = reading("max_u")(simulation) - reading("min_u")(simulation);
    return std::log(span / 2e-6) / 0.1;
  };
  return {{"nafems-t2",
           {{"T at the end, K", at_the_end, reading("probe_end"), 927.00395, 1e-3}},
           radiating_bar},
          {"wilson",
           {{"T in the middle", at_the_end, reading("probe_middle"), 0.80219, 1e-3}},
           wilsons_square},
          {"stefan",
           {{"thickness of the ice, m", at_the_end, ice, 0.0877687, 4e-4},
            {"T at 0.05 m", at_the_end, reading("probe_ice"), -8.4801, 0.1}},
           freezing_water},
          {"advection",
           {{"T at x = 0.6", at_the_end, reading("probe_front"), 0.180475, 2e-3}},
           carried_front},
          {"weather",
           {{"loss at noon, W/m²", at_the_end, reading("heat_flow_right"), 7.21384, 2e-3}},
           wall_in_weather},
          {"bratu",
           {{"u in the middle", at_the_end, reading("probe_middle"), 0.1405392, 1e-5}},
           self_heating},
          {"rotating-wave",
           {{"u at x = 0", at_the_end, reading("probe_end_u"), -0.008178, 2e-3},
            {"v at x = 0", at_the_end, reading("probe_end_v"), -0.949335, 2e-3}},
           rotating_wave},
          {"turing", {{"growth rate of mode 2", at_the_end, growth, 20.74824, 0.1}}, turing_mode}};
}

}  // namespace laplace::app
