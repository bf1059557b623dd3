#include "app/verify/problems.hpp"

#include <algorithm>
#include <cmath>

namespace laplace::app {
namespace {

// The mass of the body that is not bound to the other two, and is leaving them; 0 if none is.
double escaper(Simulation& simulation) {
  const gravity::Bodies bodies = bodies_of(simulation);
  for (int lone = 0; lone < 3; ++lone) {
    const int a = (lone + 1) % 3;
    const int b = (lone + 2) % 3;
    const double pair = bodies.mass[a] + bodies.mass[b];
    const auto from_pair = [&](const std::vector<Vec3>& of) {
      return of[lone] - (1 / pair) * (bodies.mass[a] * of[a] + bodies.mass[b] * of[b]);
    };
    const auto is_bound = [](double mass, Vec3 apart, Vec3 moving) {
      return dot(moving, moving) / 2 < mass / length(apart);
    };
    const Vec3 away = from_pair(bodies.position);
    const Vec3 moving = from_pair(bodies.velocity);
    if (is_bound(pair, bodies.position[a] - bodies.position[b],
                 bodies.velocity[a] - bodies.velocity[b]) &&
        !is_bound(pair + bodies.mass[lone], away, moving) && dot(away, moving) > 0) {
      return bodies.mass[lone];
    }
  }
  return 0;
}

std::vector<Check> thermal_bridge() {
  std::vector<Check> checks{{"heat flow, W/m", at_the_end, reading("heat_flow_bottom"), 9.5, 0.1}};
  char probe = 'A';
  for (const double temperature : {7.1, 0.8, 7.9, 6.3, 0.8, 16.4, 16.3, 16.8, 18.3}) {
    checks.push_back({std::string("T at ") + probe, at_the_end,
                      reading(std::string(probe_prefix) + probe), temperature, 0.1});
    ++probe;
  }
  return checks;
}

std::vector<ReferenceProblem> built_in_problems() {
  return {{"figure-eight",
           {{"energy", at_the_end, reading("energy"), -1.2871419917663255, 1e-9},
            {"x after a period", at_the_end, coordinate(0, 0), 0.970004344431125, 1e-9},
            {"y after a period", at_the_end, coordinate(0, 1), -0.243087543456794, 1e-9}}},
          {"pythagorean",
           {{"x of mass 3 at t = 20", 20, coordinate(0, 0), 3.00429263669640, 1e-6},
            {"y of mass 3 at t = 20", 20, coordinate(0, 1), 0.511925235024686, 1e-6},
            {"energy at t = 70", at_the_end, reading("energy"), -769.0 / 60, 1e-6},
            {"the mass that escapes", at_the_end, escaper, 3, 0}}},
          {"outer-solar-system",
           {{"energy", at_the_end, reading("energy"), -3.2154531832081636e-8, 1e-20},
            {"Jupiter's x, au", at_the_end, coordinate(1, 0), 2.61107957011, 1e-7},
            {"Jupiter's y, au", at_the_end, coordinate(1, 1), -5.07952549679, 1e-7},
            {"Jupiter's z, au", at_the_end, coordinate(1, 2), -2.24472067785, 1e-7}}},
          // A random sample: these are about three standard deviations for its 4,096 bodies.
          {"plummer",
           {{"kinetic energy", 0, reading("kinetic"), 0.25, 0.01},
            {"potential energy", 0, reading("potential"), -0.5, 0.02},
            {"half-mass radius", 0, reading("half_mass_radius"), 0.76857, 0.04}}},
          {"nafems-t3", {{"T at 0.08 m, 32 s", at_the_end, reading("probe_P"), 36.603116, 0.01}}},
          {"nafems-t4", {{"T at (0.6, 0.2)", at_the_end, reading("probe_E"), 18.253757, 0.01}}},
          {"iso-10211", thermal_bridge()},
          {"csc",
           {{"mean at the start", 0, reading("mean"), 59.763305, 1e-6},
            {"mean at the end", at_the_end, reading("mean"), 59.281239, 1e-6}}},
          {"scinet",
           {{"mean", at_the_end, reading("mean"), 0.119584203361336, 1e-12},
            {"maximum", at_the_end, reading("max"), 0.227983222908928, 1e-12}}}};
}

}  // namespace

void run_to(Simulation& simulation, const TimeSettings& end) {
  const End goal = simulation.end_for(end).value_or(End{});
  while (!goal.is_reached_by(simulation.clock())) simulation.advance(goal, 1, false);
}

Finder reading(const std::string& name) {
  return [name](Simulation& simulation) {
    const Diagnostics readings = simulation.measure(Detail::summary);
    const auto found = std::ranges::find(readings, name, &Reading::name);
    return found != readings.end() ? found->value : NAN;
  };
}

Finder coordinate(int body, int axis) {
  return [=](Simulation& simulation) {
    return std::get<gravity::Bodies>(simulation.state().matter).position[body][axis];
  };
}

gravity::Bodies bodies_of(Simulation& simulation) {
  return std::get<gravity::Bodies>(simulation.state().matter);
}

io::Source ReferenceProblem::open(io::Overrides overrides) const {
  const auto read = [&](const io::Overrides& all) {
    if (scene.find('\n') != std::string::npos)
      return io::Source{io::parse_scene(scene, std::string(name), all)};
    return io::open_source(scene.empty() ? std::string(name) : scene, all);
  };
  if (const Scene own = read(settings).scene; own.sums_its_own_forces() || own.runs_only_on_cpu()) {
    std::erase_if(overrides, [&](const io::Override& change) {
      return (change.key == "compute.device" && own.runs_only_on_cpu()) ||
             change.key == "compute.kernel" || change.key == "compute.block";
    });
  }
  overrides.insert(overrides.begin(), settings.begin(), settings.end());
  return read(overrides);
}

std::span<const ReferenceProblem> reference_problems() {
  static const std::vector<ReferenceProblem> all = [] {
    std::vector<ReferenceProblem> problems = built_in_problems();
    std::ranges::move(dynamics_problems(), std::back_inserter(problems));
    std::ranges::move(general_heat_problems(), std::back_inserter(problems));
    std::ranges::move(shape_problems(), std::back_inserter(problems));
    return problems;
  }();
  return all;
}

}  // namespace laplace::app
