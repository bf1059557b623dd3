#include "sim/gravity/diagnostics/step_check.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include <fmt/format.h>

#include "sim/core/random.hpp"

namespace laplace::gravity {
namespace {

using std::numbers::pi;

constexpr int most_sources = 1 << 16;
constexpr int most_pairs = 1 << 22;

// A frequency times dt is the angle that an orbit turns through in a step. Leapfrog is unstable
// from 2.
constexpr double widest_angle_of_any = 1;
constexpr double widest_angle_of_a_tenth = 0.4;
constexpr double tolerated_precession = 5e-3;  // radians, over the run
// Of the relative velocity: a pass that changes it by less needs no resolving.
constexpr double weakest_kick = 0.1;
// Of an orbit: for so long, neighbours move in straight lines past each other.
constexpr double straight_angle = 0.3;

// The orbit of two bodies about each other, if nothing else acted.
struct TwoBodyOrbit {
  double eccentricity;
  double pericentre;
  double period;      // infinite if they are not bound
  double turned = 0;  // the share of the period since the last pericentre

  TwoBodyOrbit(Vec3 offset, Vec3 velocity, double gm) {
    const double energy = dot(velocity, velocity) / 2 - gm / length(offset);
    const double momentum = length(cross(offset, velocity));
    eccentricity = std::sqrt(std::max(0.0, 1 + 2 * energy * (momentum / gm) * (momentum / gm)));
    pericentre = momentum * (momentum / gm) / (1 + eccentricity);
    period = energy < 0 ? 2 * pi * gm / std::pow(-2 * energy, 1.5) : INFINITY;
    if (energy >= 0) return;
    const double axis = -gm / (2 * energy);
    const double e_sine = dot(offset, velocity) / std::sqrt(gm * axis);
    const double mean_anomaly = std::atan2(e_sine, 1 - length(offset) / axis) - e_sine;
    turned = mean_anomaly / (2 * pi) + (mean_anomaly < 0 ? 1 : 0);
  }
};

// `size` is over the limit, so that a fault has more than 1.
struct StepFault {
  double size = 0;
  int body = 0;
  int other = 0;
  double first = 0;  // these two are figures for the message
  double second = 0;

  void keep_worse(const StepFault& found) {
    if (found.size > size) *this = found;
  }
};

class StepChecker {
 public:
  StepChecker(const Bodies& bodies, Law law, const IntegratorInfo& integrator, const StepPlan& plan,
              double heavy, int stands_for)
      : bodies_(bodies), law_(law), integrator_(integrator), plan_(plan) {
    // Of many light bodies, one in so many stands for the rest.
    const int sources = count_sources(bodies);
    const int thinning = (sources - 1) / most_sources + 1;
    for (int i = 0, light = 0; i < bodies.size(); ++i) {
      widest_square_ =
          std::max(widest_square_, 4 * softened_square(bodies.position[i] - bodies.position[0]));
      if (bodies.mass[i] > heavy && std::ssize(sources_) < 2L * most_sources) {
        sources_.push_back({i, 1});
      } else if (bodies.mass[i] > 0 && light++ % thinning == 0) {
        sources_.push_back({i, thinning * stands_for});
      }
    }
  }

  StepCheck check(std::uint64_t seed) {
    if (sources_.empty()) return {.valid_for = INFINITY};
    const int count = std::min(bodies_.size(), most_pairs / static_cast<int>(sources_.size()));
    Random random(seed);
    for (int k = 0; k < count; ++k)
      look_at(std::min(bodies_.size() - 1,
                       static_cast<int>((k + random.uniform()) * bodies_.size() / count)));
    std::ranges::sort(angles_, std::greater());
    const double strongest = 2 * law_.g * std::ranges::max(bodies_.mass) * plan_.dt * plan_.dt;
    const bool do_passes_matter = strongest > weakest_kick * std::pow(law_.softening, 3);
    return {describe(), do_passes_matter ? straight_angle * plan_.dt / angles_.front() : INFINITY};
  }

 private:
  struct Source {
    int index;
    int stands_for;
  };

  double softened_square(Vec3 offset) const {
    return dot(offset, offset) + law_.softening * law_.softening;
  }

  // That of an orbit in the densest ball round the body, among balls that double in area.
  double frequency_at(int body) const {
    constexpr int shells = 128;
    constexpr int enough_stand_ins = 8;
    struct Shell {
      double mass = 0;
      double outermost = 0;
      int stand_ins = 0;
      double stood_for = 0;
    };
    std::array<Shell, shells> all{};
    for (const auto [other, stands_for] : sources_) {
      const double square = softened_square(bodies_.position[other] - bodies_.position[body]);
      if (other == body || square == 0) continue;
      Shell& shell =
          all[std::clamp(std::ilogb(square / widest_square_) + shells - 1, 0, shells - 1)];
      shell.mass += bodies_.mass[other];
      shell.stood_for += (stands_for - 1) * bodies_.mass[other];
      shell.stand_ins += stands_for > 1 ? 1 : 0;
      shell.outermost = std::max(shell.outermost, square);
    }
    double densest = 0;
    Shell inside{bodies_.mass[body]};
    for (const Shell& shell : all) {
      if (shell.outermost == 0) continue;
      inside = {inside.mass + shell.mass, shell.outermost, inside.stand_ins + shell.stand_ins,
                inside.stood_for + shell.stood_for};
      const double mass =
          inside.mass + (inside.stand_ins >= enough_stand_ins ? inside.stood_for : 0);
      densest = std::max(densest, mass / shell.outermost / std::sqrt(shell.outermost));
    }
    return std::sqrt(law_.g * densest);
  }

  void look_at(int body) {
    const double frequency = frequency_at(body);
    angles_.push_back(frequency * plan_.dt);
    orbit_.keep_worse({frequency * plan_.dt / widest_angle_of_any, body, body, 2 * pi / frequency});
    const double window = straight_angle / frequency;
    int attractor = body;
    double strongest = 0;
    for (const Source& source : sources_) {
      if (source.index == body) continue;
      const Vec3 offset = bodies_.position[source.index] - bodies_.position[body];
      const Vec3 velocity = bodies_.velocity[source.index] - bodies_.velocity[body];
      const double square = softened_square(offset);
      const double tide = bodies_.mass[source.index] / (square * std::sqrt(square));
      if (tide > strongest) {
        strongest = tide;
        attractor = source.index;
      }
      const double closest_in = -dot(offset, velocity) / dot(velocity, velocity);
      if (closest_in > std::min(window, plan_.remaining) ||
          !(closest_in >= -std::min(window, plan_.elapsed)))
        continue;
      look_at_pass(body, source.index, offset + closest_in * velocity);
    }
    if (attractor != body && integrator_.false_precession != nullptr)
      look_at_orbit(body, attractor);
  }

  void look_at_pass(int body, int other, Vec3 miss) {
    const Vec3 offset = bodies_.position[other] - bodies_.position[body];
    const Vec3 velocity = bodies_.velocity[other] - bodies_.velocity[body];
    const double gm = law_.g * (bodies_.mass[body] + bodies_.mass[other]);
    // Neither their speed nor their attraction can bring them near enough.
    const double square = dot(miss, miss);
    const double step_square = plan_.dt * plan_.dt;
    if (square > 16 * dot(velocity, velocity) * step_square &&
        square * std::sqrt(square) > 64 * gm * step_square)
      return;
    const double pericentre = TwoBodyOrbit(offset, velocity, gm).pericentre;
    const double distance = std::hypot(pericentre, law_.softening);
    const double speed = std::sqrt(
        dot(velocity, velocity) + 2 * gm * (1 / distance - 1 / std::sqrt(softened_square(offset))));
    const double kick = gm * plan_.dt / (distance * distance);
    // The other may be on a short orbit of its own, and bend away long before.
    const double closest_in = std::abs(dot(offset, velocity)) / dot(velocity, velocity);
    if (kick > weakest_kick * speed && closest_in * frequency_at(other) <= straight_angle)
      pass_.keep_worse({speed * plan_.dt / distance, body, other, pericentre, distance / speed});
  }

  // Only a pair that is left alone has an orbit whose direction means something.
  void look_at_orbit(int body, int attractor) {
    constexpr double strongest_tide = 0.05;
    const Vec3 offset = bodies_.position[attractor] - bodies_.position[body];
    const Vec3 velocity = bodies_.velocity[attractor] - bodies_.velocity[body];
    const double gm = law_.g * (bodies_.mass[body] + bodies_.mass[attractor]);
    const TwoBodyOrbit orbit(offset, velocity, gm);
    // An eccentric orbit gets all its error at the pericentre, so one passage counts.
    const double orbits =
        std::floor((plan_.elapsed + plan_.remaining) / orbit.period +
                   (orbit.eccentricity > 0.5 && plan_.elapsed == 0 ? orbit.turned : 0));
    if (orbits < 1 || orbit.pericentre < 5 * law_.softening || orbit.pericentre == 0) return;
    const double angle =
        plan_.dt * std::sqrt(gm * (1 + orbit.eccentricity) / std::pow(orbit.pericentre, 3));
    const double precession = orbits * integrator_.false_precession(orbit.eccentricity, angle);
    if (precession <= tolerated_precession * precession_.size) return;
    Vec3 tide;
    for (const auto [other, stands_for] : sources_) {
      if (other == body || other == attractor) continue;
      const auto field_at = [&, index = other](int target) {
        const Vec3 towards = bodies_.position[index] - bodies_.position[target];
        return std::pow(softened_square(towards), -1.5) * towards;
      };
      tide =
          tide + law_.g * stands_for * bodies_.mass[other] * (field_at(body) - field_at(attractor));
    }
    const bool is_lighter = bodies_.mass[body] <= bodies_.mass[attractor];
    const double apocentre = orbit.pericentre * (1 + orbit.eccentricity) / (1 - orbit.eccentricity);
    if (length(tide) / length(offset) < strongest_tide * gm / std::pow(apocentre, 3))
      precession_ = {precession / tolerated_precession, is_lighter ? body : attractor,
                     is_lighter ? attractor : body, orbit.period, precession};
  }

  std::string advise(double dt) const {
    return fmt::format("Use a --dt of {:.1g} or less, or {}", dt, use_another_integrator);
  }

  std::optional<std::string> describe() const {
    const double dt = plan_.dt;
    const std::string unseen = "which energy_error may not show";
    const double typical = angles_[angles_.size() / 10];
    if (orbit_.size > 1 || typical > widest_angle_of_a_tenth) {
      return fmt::format(
          "dt = {:.3g} is too long for the shortest orbits, {}: near {}, one takes about {:.3g}, "
          "or "
          "{:.2g} steps. {}",
          dt, unseen, describe_body(bodies_, orbit_.body), orbit_.first, orbit_.first / dt,
          advise(orbit_.first / 100));
    }
    if (pass_.size > 1) {
      return fmt::format(
          "dt = {:.3g} is too long for the closest passes, {}: {} and {} pass within {:.3g} of "
          "each "
          "other in {:.2g} of a step. Use a smaller --dt, a larger --softening, or {}",
          dt, unseen, describe_body(bodies_, pass_.body), describe_body(bodies_, pass_.other),
          pass_.first, pass_.second / dt, use_another_integrator);
    }
    if (precession_.size <= 1) return std::nullopt;
    const double order = integrator_.order;
    return fmt::format(
        "dt = {:.3g} is too long for the orbit of {} round {}, of period {:.3g}: the steps alone "
        "turn it by {} over the run, {}. {}",
        dt, describe_body(bodies_, precession_.body), describe_body(bodies_, precession_.other),
        precession_.first,
        precession_.second < pi / 2 ? fmt::format("about {:.2g}°", precession_.second * 180 / pi)
                                    : "over 90°",
        unseen, advise(dt / std::pow(10 * precession_.size, 1 / order)));
  }

  const Bodies& bodies_;
  Law law_;
  const IntegratorInfo& integrator_;
  StepPlan plan_;
  std::vector<Source> sources_;
  double widest_square_ = 0;  // no two bodies are further apart
  std::vector<double> angles_;
  StepFault orbit_;
  StepFault pass_;
  StepFault precession_{.size = 1};
};

}  // namespace

StepCheck check_step(const Bodies& bodies, Law law, const IntegratorInfo& integrator,
                     const StepPlan& plan, std::uint64_t seed) {
  const double heavy = 100 * bodies.total_mass() / count_sources(bodies);
  return StepChecker(bodies, law, integrator, plan, heavy, 1).check(seed);
}

StepCheck check_step(const BodySample& sample, Law law, const IntegratorInfo& integrator,
                     const StepPlan& plan, std::uint64_t seed) {
  return StepChecker(sample.bodies, law, integrator, plan, sample.heavy, sample.stands_for)
      .check(seed);
}

}  // namespace laplace::gravity
