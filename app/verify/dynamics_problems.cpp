#include "app/verify/problems.hpp"
#include "sim/api/ensemble.hpp"
#include "sim/gravity/elements.hpp"

namespace laplace::app {
namespace {

Finder heliocentric(int body, int axis) {
  return [=](Simulation& simulation) {
    const gravity::Bodies bodies = bodies_of(simulation);
    return (bodies.position[body] - bodies.position[0])[axis];
  };
}

// In arcseconds a century: the slope of a line through the longitude of Mercury's perihelion, taken
// every 25 days for that long. It runs the simulation.
double perihelion_advance(Simulation& simulation) {
  constexpr int samples = 1461;
  double moment = 0;
  double spread = 0;
  for (int k = 0; k < samples; ++k) {
    run_to(simulation, {.until = 25.0 * k});
    const gravity::Elements orbit =
        elements_about_first(bodies_of(simulation), simulation.scene().gravity()->g())[1];
    const double centuries = (k - (samples - 1) / 2.0) / samples;
    moment += centuries * 3600 * (orbit.node + orbit.periapsis);
    spread += centuries * centuries;
  }
  return moment / spread;
}

// Over 20 million days, looked at every 10,000.
double largest_energy_error(Simulation& simulation) {
  double largest = 0;
  for (int k = 0; k <= 2000; ++k) {
    run_to(simulation, {.until = 1e4 * k});
    largest = std::max(largest, reading("energy_error")(simulation));
  }
  return largest;
}

// The tracer passes the planet at a fiftieth of its Hill radius.
constexpr const char* close_encounter = R"toml(
[gravity]
integrator = "wisdom-holman"
bodies = [
  { mass = 0.999, position = [-0.001, 0], velocity = [0, -0.001] },
  { mass = 0.001, position = [0.999, 0], velocity = [0, 0.999] },
  { mass = 0, position = ["1.12 * cos(0.6)", "1.12 * sin(0.6)"], velocity = ["-sin(0.6) / sqrt(1.12)", "cos(0.6) / sqrt(1.12)"] },
]
[time]
dt = 0.05
until = 10
)toml";

double jacobi_constant(Simulation& simulation) {
  const gravity::Bodies bodies = bodies_of(simulation);
  const auto [at, moving] = motion_of(bodies, 2);
  return 2 * (bodies.mass[0] / length(at - bodies.position[0]) +
              bodies.mass[1] / length(at - bodies.position[1]) + cross(at, moving).z) -
         dot(moving, moving);
}

// They touch if `aim` is below 1.
constexpr const char* focusing = R"toml(
[parameters]
aim = 0.999
[gravity]
integrator = "ias15"
collisions = "merge"
bodies = [
  { mass = 1, radius = 0.06 },
  { mass = 0.5, radius = 0.04, position = [-10, "aim * 0.2902590494"], velocity = [2, 0] },
]
[time]
until = 10
)toml";

constexpr const char* halo_orbit = R"toml(
[gravity]
units = "kpc-kms-msun"
integrator = "ias15"
bodies = [{ mass = 0, position = [8, 0, 16], velocity = [-40, -120, -10] }]
fields = [{ kind = "milky-way" }]
[time]
until = 3
)toml";

constexpr const char* eccentric_binary = R"toml(
[gravity]
integrator = "hermite"
regularise = false
eta = 0.01
barycentric = true
bodies = [{ mass = 0.5 }, { mass = 0.5, a = 1, e = 0.9, mean_anomaly = 180 }]
[time]
dt = 0.125
until = 628.25
)toml";

// By Kepler's third law, the inner tracer goes round once in each of the longest steps, and the
// outer one in 125.
constexpr const char* tight_and_wide = R"toml(
[gravity]
integrator = "block-leapfrog"
step_angle = 0.01
bodies = [{ mass = 1 }, { mass = 0, a = 0.04 }, { mass = 0, a = 1 }]
[time]
dt = "2 * pi / 125"
until = "2 * pi / 25"
)toml";

// `delta` is their distance in mutual Hill radii.
constexpr const char* two_planets = R"toml(
[parameters]
delta = 3
phase = 180
h = "(2e-5 / 3)^(1/3)"
outer = "(1 + delta * h / 2) / (1 - delta * h / 2)"
[gravity]
integrator = "wisdom-holman"
bodies = [{ mass = 1 }, { mass = 1e-5, a = 1 }, { mass = 1e-5, a = "outer", mean_anomaly = "phase" }]
[time]
dt = "2 * pi / 40"
until = "2000 * pi"
)toml";

MemberResults run_two_planets(const io::Overrides& settings) {
  const MessageScope unsaid({});
  return run_ensemble({io::parse_scene(two_planets, "two planets", settings)}, {}, {}).members;
}

Finder share_of_encounters(const char* deltas) {
  return [=](Simulation& /*one*/) {
    const MemberResults members =
        run_two_planets({{"ensemble.vary.delta", deltas},
                         {"ensemble.vary.phase", "{from = 90, to = 261, count = 8}"},
                         {"ensemble.encounter", "h * (1 + outer) / 2"}});
    const auto met = std::ranges::count_if(
        members, [](const auto& each) { return each->outcome == gravity::Outcome::encounter; });
    return static_cast<double>(met) / static_cast<double>(members.size());
  };
}

Finder megno_at(const char* delta) {
  return [=](Simulation& /*one*/) {
    return run_two_planets({{"parameters.delta", delta},
                            {"ensemble.megno", "true"},
                            {"time.until", "4000 * pi"}})[0]
        ->megno;
  };
}

}  // namespace

std::vector<ReferenceProblem> dynamics_problems() {
  const io::Override wisdom_holman{"gravity.integrator", "wisdom-holman"};
  const auto radius = [](Simulation& simulation) { return bodies_of(simulation).radius[0]; };
  const auto is_chaotic = [](Simulation& simulation) {
    return megno_at("2.5")(simulation) > 10 ? 1.0 : 0.0;
  };
  return {{"solar-system",
           {{"Mercury's x, au", 0, heliocentric(1, 0), -0.130088620399, 1e-11},
            {"Jupiter's z, au", 0, heliocentric(5, 2), -0.101717814616, 1e-11},
            {"Mercury's precession", 0, perihelion_advance, 529.397, 0.01}}},
          {"relativity",
           {{"Mercury's precession", 0, perihelion_advance, 572.374, 0.01}},
           "solar-system",
           {wisdom_holman, {"gravity.relativity", "true"}, {"time.dt", "5"}}},
          {"wisdom-holman",
           {{"largest energy error", 0, largest_energy_error, 5.98e-7, 6e-8}},
           "outer-solar-system",
           {wisdom_holman, {"gravity.corrector", "0"}, {"time.dt", "100"}}},
          {"corrector",
           {{"largest energy error", 0, largest_energy_error, 9.3e-10, 1e-10}},
           "outer-solar-system",
           {wisdom_holman, {"time.dt", "100"}}},
          {"encounter",
           {{"Jacobi's constant", at_the_end, jacobi_constant, 3.009499396651, 3e-5},
            {"the tracer's x", at_the_end, coordinate(2, 0), -0.7298409225, 1e-3},
            {"the tracer's y", at_the_end, coordinate(2, 1), 0.8542340625, 1e-3}},
           close_encounter},
          {"grazing-merger",
           {{"the remnant's x", at_the_end, coordinate(0, 0), 10.0 / 3, 1e-12},
            {"its radius", at_the_end, radius, 0.0654213262, 1e-10},
            {"energy error", at_the_end, reading("energy_error"), 0, 1e-12}},
           focusing},
          {"near-miss",
           {{"bodies", at_the_end, reading("bodies"), 2, 0}},
           focusing,
           {{"parameters.aim", "1.001"}}},
          {"milky-way",
           {{"x after 3 Gyr, kpc", at_the_end, coordinate(0, 0), 13.7376058, 1e-6},
            {"z after 3 Gyr, kpc", at_the_end, coordinate(0, 2), 4.9186091, 1e-6}},
           halo_orbit},
          {"hermite",
           {{"energy error", at_the_end, reading("energy_error"), 9.3e-5, 1e-5},
            {"body steps", at_the_end, reading("body_steps"), 2 * 34'614, 700}},
           eccentric_binary},
          {"block-leapfrog",
           {{"the inner tracer's x", at_the_end, coordinate(1, 0), 0.04, 1e-6},
            {"its y", at_the_end, coordinate(1, 1), 0, 4e-5},
            {"the outer one's y", at_the_end, coordinate(2, 1), 0.2486898872, 2e-5}},
           tight_and_wide},
          {"hill-stability",
           {{"share that meet, close", 0, share_of_encounters("[2, 2.4, 2.7]"), 1, 0.15},
            {"share that meet, apart", 0, share_of_encounters("[3.5, 4, 5]"), 0, 0}},
           two_planets},
          {"megno",
           {{"of a regular system", 0, megno_at("5"), 2, 0.05},
            {"a chaotic one's is over 10", 0, is_chaotic, 1, 0}},
           two_planets}};
}

}  // namespace laplace::app
