// A planet of a member, for the CPU's lanes and a GPU's alike, and when its member must leave the
// Wisdom-Holman map: as it nears an outcome, or an encounter that its step cannot follow.
#pragma once

#include "sim/gravity/planets/corrector.hpp"
#include "sim/gravity/planets/system.hpp"

namespace laplace::gravity {

constexpr Motion motion_from(const Motion& motion, const Motion& /*tangent*/, Vec3 /*kind*/) {
  return motion;
}

constexpr MotionOf<DualVec3> motion_from(const Motion& motion, const Motion& tangent,
                                         const DualVec3& /*kind*/) {
  return {{motion.position, tangent.position}, {motion.velocity, tangent.velocity}};
}

template <class Vector>
constexpr Motion values_of(const MotionOf<Vector>& motion) {
  return {value_of(motion.position), value_of(motion.velocity)};
}

constexpr Motion tangent_of(const MotionOf<DualVec3>& motion) {
  return {motion.position.slope, motion.velocity.slope};
}

// MEGNO looks at the tangent once in so many steps.
inline constexpr int steps_a_sample = 8;

// With some to spare, since the lanes see only straight lines.
constexpr double outcome_distance(double encounter, const Planet& a, const Planet& b) {
  return 1.2 * std::max(encounter, a.radius + b.radius);
}

// The two clearances are cheap, and above 0 wherever the closer look after each would find nothing.
// Motions are about the star.

LAPLACE_PORTABLE double clearance_alone(const Motion& motion, double mu, double star_reach,
                                        double escape_square, double dt) {
  const double change = 2 * corrector_reach * dt * std::abs(dot(motion.position, motion.velocity));
  const double outer = escape_square - dot(motion.position, motion.position) - change;
  const double inner = clearance_of_star(motion, mu, star_reach);
  return inner < outer ? inner : outer;
}

LAPLACE_PORTABLE bool may_end_alone(const Motion& motion, double mu, double star_reach,
                                    double escape_square, double dt) {
  const double horizon = corrector_reach * dt;
  const Vec3 ahead = motion.position + horizon * motion.velocity;
  const double climb =
      horizon * std::abs(dot(motion.position, motion.velocity)) / length(motion.position);
  return std::min(length(ahead), length(motion.position) + climb) > std::sqrt(escape_square) ||
         may_hit_star(motion, mu, star_reach, horizon);
}

// The squares are each planet's own of an encounter's and an outcome's distance, summed.
LAPLACE_PORTABLE double clearance_of_pair(const Motion& outer, const Motion& inner,
                                          double hill_squares, double reach_squares, double dt) {
  const Motion apart = outer - inner;
  const double change = 2 * corrector_reach * dt * std::abs(dot(apart.position, apart.velocity));
  return dot(apart.position, apart.position) - change -
         2 * hill_squares * dot(outer.position, outer.position) - 0.5 * reach_squares;
}

// A pass is too quick for the steps if it takes fewer than two, or free fall takes fewer than
// eight.
LAPLACE_PORTABLE_CALL bool may_meet_closely(Motion first, Motion second, Planet a, Planet b,
                                            double encounter, double dt) {
  const double hill = std::max(a.reach(first.position), b.reach(second.position));
  const double outcome = outcome_distance(encounter, a, b);
  if (a.gm + b.gm == 0 || !may_meet(first, second, std::max(hill, outcome), corrector_reach * dt))
    return false;
  const double unresolved = std::max(2 * dt * length(first.velocity - second.velocity),
                                     std::cbrt(64 * (a.gm + b.gm) * dt * dt));
  return may_meet(first, second, std::max(std::min(hill, unresolved), outcome),
                  corrector_reach * dt);
}

}  // namespace laplace::gravity
