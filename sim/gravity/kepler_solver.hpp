// Kepler's equation for any time, on the host and on a GPU alike.
#pragma once

#include <numbers>
#include <utility>

#include "sim/gravity/kepler.hpp"

namespace laplace::gravity {

LAPLACE_PORTABLE int quarterings_for(double beta, double s) {
  const double excess = std::abs(beta * s * s) / KeplerOrbit<Vec3>::widest_argument;
  return excess > 1 ? std::min(std::ilogb(excess) / 2 + 1, 30) : 0;
}

// Newton's method within a bracket, which is halved where that would leave it or crawl.
LAPLACE_PORTABLE double solve_for_anomaly(const KeplerOrbit<Vec3>& orbit, double dt) {
  const double beta = orbit.beta();
  const auto functions = [&](double s) { return orbit.functions(s, quarterings_for(beta, s)); };
  const auto falls_short = [&](double s) {
    return std::abs(orbit.time_at(s, functions(s))) < std::abs(dt);
  };
  double near = 0;
  double far =
      std::copysign(std::min(std::abs(dt) / orbit.radius(), 1 / std::sqrt(std::abs(beta))), dt);
  for (int doubling = 0; doubling < 200 && falls_short(far); ++doubling)
    near = std::exchange(far, 2 * far);
  double s = far;
  double last_change = INFINITY;
  for (int iteration = 0; iteration < 200; ++iteration) {
    const auto g = functions(s);
    const double time = orbit.time_at(s, g);
    (std::abs(time) < std::abs(dt) ? near : far) = s;
    double next = s + (dt - time) / orbit.radius_at(g);
    if (!(std::abs(next - s) > 1e-14 * std::abs(s))) break;
    if (!((next - near) * (next - far) < 0) || std::abs(next - s) > last_change / 2)
      next = (near + far) / 2;
    last_change = std::abs(next - s);
    if (last_change <= 1e-15 * std::abs(s)) break;
    s = next;
  }
  return s;
}

template <class Vector>
LAPLACE_PORTABLE_CALL MotionOf<Vector> solve_kepler(MotionOf<Vector> start, double mu, double dt) {
  using Scalar = ScalarOf<Vector>;
  const KeplerOrbit<Vector> orbit(start, mu);
  const double beta = value_of(orbit.beta());
  Scalar rest = dt;
  if (beta > 0) {
    const Scalar period = 2 * std::numbers::pi * mu / (orbit.beta() * square_root(orbit.beta()));
    if (std::abs(dt) > value_of(period)) rest = rest - std::round(dt / value_of(period)) * period;
  }
  const double root =
      solve_for_anomaly({{value_of(start.position), value_of(start.velocity)}, mu}, value_of(rest));
  const int quarterings = quarterings_for(beta, root);
  const auto functions = orbit.functions(root, quarterings);
  return orbit.motion(functions, orbit.correction(root, functions, rest), rest);
}

// The bits that a lane of kepler_drift gets.
template <class Vector>
LAPLACE_PORTABLE MotionOf<Vector> drift_as_lane(const MotionOf<Vector>& start, double mu,
                                                double dt) {
  const ShortDrift<Vector> drift(start, mu, dt);
  return ShortDrift<Vector>::has_converged(drift.excess_shift, drift.argument)
             ? drift.end
             : solve_kepler(start, mu, dt);
}

}  // namespace laplace::gravity
