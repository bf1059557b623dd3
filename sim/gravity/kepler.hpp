// Moving along a Kepler orbit of any shape, in universal variables.
#pragma once

#include "sim/core/lanes.hpp"
#include "sim/gravity/motion.hpp"

namespace laplace::gravity {

// Along an orbit, with ds = dt / r, the time is t = r₀ s + η G₂(s) + ζ G₃(s).
template <class Vector>
class KeplerOrbit {
 public:
  using Scalar = ScalarOf<Vector>;

  // Stiefel's functions: Gₙ(s) = sⁿ cₙ(β s²), with Stumpff's cₙ.
  struct Stiefel {
    Scalar g0, g1, g2, g3;
  };

  // The series of Stumpff's functions are exact to rounding up to this.
  static constexpr double widest_argument = 1.5;

  // `mu` is G times the mass of the two bodies.
  LAPLACE_PORTABLE KeplerOrbit(const MotionOf<Vector>& start, double mu)
      : start_(start),
        mu_(mu),
        radius_(square_root(dot(start.position, start.position))),
        inverse_(1 / radius_),
        eta_(dot(start.position, start.velocity)),
        beta_(2 * mu * inverse_ - dot(start.velocity, start.velocity)),
        zeta_(mu - beta_ * radius_) {}

  LAPLACE_PORTABLE Scalar radius() const { return radius_; }
  // μ over the semi-major axis.
  LAPLACE_PORTABLE Scalar beta() const { return beta_; }

  // `quarterings` must bring β s² within widest_argument.
  LAPLACE_PORTABLE Stiefel functions(Scalar s, int quarterings = 0) const {
    Scalar z = -(beta_ * s * s);
    for (int k = 0; k < quarterings; ++k) z = 0.25 * z;
    Scalar c2 = series<2>(z);
    Scalar c3 = series<3>(z);
    for (int k = 0; k < quarterings; ++k, z = 4 * z) {
      const Scalar c1 = 1 + z * c3;
      c3 = 0.25 * (c2 + (1 + z * c2) * c3);
      c2 = 0.5 * c1 * c1;
    }
    return {multiply_add(z, c2, 1), s * multiply_add(z, c3, 1), s * s * c2, s * s * s * c3};
  }

  LAPLACE_PORTABLE Scalar time_at(Scalar s, const Stiefel& g) const {
    return multiply_add(eta_, g.g2, multiply_add(zeta_, g.g3, radius_ * s));
  }
  LAPLACE_PORTABLE Scalar radius_at(const Stiefel& g) const {
    return multiply_add(eta_, g.g1, multiply_add(zeta_, g.g2, radius_));
  }

  // The series of s in time, to fourth order.
  LAPLACE_PORTABLE Scalar guess(Scalar dt) const {
    const Scalar u = dt * inverse_;
    const Scalar a = 0.5 * eta_ * inverse_;
    const Scalar b = (1.0 / 6) * zeta_ * inverse_;
    const Scalar fourth = a * (5 * (b - a * a) + (1.0 / 12) * beta_);
    return u * multiply_add(u, multiply_add(u, multiply_add(u, fourth, 2 * a * a - b), -a), 1);
  }

  // Halley's step towards the s of that time.
  LAPLACE_PORTABLE Scalar correction(Scalar s, const Stiefel& g, Scalar dt) const {
    const Scalar lacking = dt - time_at(s, g);
    const Scalar r = radius_at(g);
    return lacking * r / multiply_add(0.5 * lacking, multiply_add(eta_, g.g0, zeta_ * g.g1), r * r);
  }

  // At the time `dt`, which is at a small `shift` from the s of those functions.
  LAPLACE_PORTABLE MotionOf<Vector> motion(const Stiefel& g, Scalar shift, Scalar dt) const {
    const Scalar half = 0.5 * shift;
    const Stiefel end{0, multiply_add(shift, g.g0 - half * beta_ * g.g1, g.g1),
                      multiply_add(shift, multiply_add(half, g.g0, g.g1), g.g2),
                      multiply_add(shift, multiply_add(half, g.g1, g.g2), g.g3)};
    const Scalar pull = -mu_ / radius_at(end);
    const auto [x, v] = start_;
    // The small changes are summed first, which keeps rounding from drifting the energy.
    return {x + ((-mu_ * inverse_ * end.g2) * x + (dt - mu_ * end.g3) * v),
            v + ((pull * (inverse_ * end.g1)) * x + (pull * end.g2) * v)};
  }

 private:
  // Σ zᵏ / (2k + n)!, in two halves that do not wait for each other.
  template <int n>
  static LAPLACE_PORTABLE Scalar series(Scalar z) {
    constexpr auto term = [](int k) {
      double factorial = 1;
      for (int factor = 2; factor <= 2 * k + n; ++factor) factorial *= factor;
      return 1 / factorial;
    };
    constexpr std::array c{term(0), term(1), term(2), term(3), term(4),
                           term(5), term(6), term(7), term(8)};
    const Scalar square = z * z;
    const auto next = [&](Scalar sum, double lower) { return multiply_add(sum, square, lower); };
    return multiply_add(multiply_add(next(next(next(c[8], c[6]), c[4]), c[2]), z,
                                     next(next(next(c[7], c[5]), c[3]), c[1])),
                        z, c[0]);
  }

  MotionOf<Vector> start_;
  double mu_;
  Scalar radius_;
  Scalar inverse_;
  Scalar eta_;
  Scalar beta_;
  Scalar zeta_;
};

// For any time, forwards or back. It is compiled for Vec3 and DualVec3.
template <class Vector>
[[gnu::noinline]] MotionOf<Vector> kepler_drift(const MotionOf<Vector>& start, double mu,
                                                double dt);

template <class Vector>
struct MotionLanes {
  Lanes<Vector> position;
  Lanes<Vector> velocity;

  constexpr MotionOf<Vector> get(int lane) const {
    return {position.get(lane), velocity.get(lane)};
  }
  constexpr void set(int lane, const MotionOf<Vector>& motion) {
    position.set(lane, motion.position);
    velocity.set(lane, motion.velocity);
  }
};

// What a lane with no body holds: with μ = 0, a place far from all others that never moves.
inline constexpr Motion vacant_motion{{1e50, 0, 0}, {}};

// Two iterations, which do for a step of a small part of an orbit.
template <class Vector>
struct ShortDrift {
  MotionOf<Vector> end;
  double excess_shift;
  double argument;

  LAPLACE_PORTABLE ShortDrift(const MotionOf<Vector>& start, double mu, double dt) {
    const KeplerOrbit<Vector> orbit(start, mu);
    auto s = orbit.guess(dt);
    s = s + orbit.correction(s, orbit.functions(s), dt);
    const auto functions = orbit.functions(s);
    const auto shift = orbit.correction(s, functions, dt);
    end = orbit.motion(functions, shift, dt);
    excess_shift = std::abs(value_of(shift)) - 2e-6 * std::abs(value_of(s));
    argument = std::abs(value_of(orbit.beta() * s * s));
  }

  static constexpr bool has_converged(double excess, double series_argument) {
    return excess <= 0 && series_argument <= KeplerOrbit<Vector>::widest_argument;
  }
};

// A lane that needs more than a ShortDrift is done alone.
template <class Vector>
void kepler_drift(MotionLanes<Vector>& bodies, const NumberLanes& mu, const NumberLanes& dt) {
  MotionLanes<Vector> moved;
  NumberLanes excess_shift;
  NumberLanes argument;
  for_each_lane([&](int lane) {
    const ShortDrift<Vector> drift(bodies.get(lane), mu[lane], dt[lane]);
    moved.set(lane, drift.end);
    excess_shift[lane] = drift.excess_shift;
    argument[lane] = drift.argument;
  });
  for (int lane = 0; lane < lane_count; ++lane) {
    if (!ShortDrift<Vector>::has_converged(excess_shift[lane], argument[lane]))
      moved.set(lane, kepler_drift(bodies.get(lane), mu[lane], dt[lane]));
  }
  bodies = moved;
}

}  // namespace laplace::gravity
