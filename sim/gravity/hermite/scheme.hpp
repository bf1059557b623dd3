// The Hermite scheme for one particle (Makino and Aarseth 1992), on the host and on a GPU alike.
#pragma once

#include "sim/gravity/fields/field_sum.hpp"
#include "sim/gravity/hermite/pull.hpp"
#include "sim/gravity/kepler.hpp"
#include "sim/gravity/pair.hpp"

namespace laplace::gravity {

// Times within one dt are counted in ticks. A double holds any number of them exactly.
inline constexpr int deepest_level = 52;
inline constexpr std::int64_t last_tick = std::int64_t{1} << deepest_level;

// A particle's Taylor series.
struct Trajectory {
  Motion motion;
  AccelerationJerk pull;

  constexpr Motion after(double h) const {
    const auto& [a, j] = pull;
    return {motion.position + h * (motion.velocity + (h / 2) * (a + (h * (1.0 / 3)) * j)),
            motion.velocity + h * (a + (h / 2) * j)};
  }
  constexpr Trajectory shifted(double h) const {
    return {after(h), {pull.acceleration + h * pull.jerk, pull.jerk}};
  }
  constexpr Trajectory operator-(const Trajectory& other) const {
    return {motion - other.motion, pull - other.pull};
  }
};

struct ParticleLanes {
  MotionLanes<Vec3> motion;
  Lanes<Vec3> acceleration;
  Lanes<Vec3> jerk;
  NumberLanes tick{};                        // of the last correction
  NumberLanes due = in_all_lanes(INFINITY);  // of the next, if it takes steps
  NumberLanes wanted_step{};
  // These three are for a GPU.
  NumberLanes mass{};
  std::array<int, lane_count> rank{};         // among its thread block's that are due
  std::array<int, lane_count> close_steps{};  // how many in a row it has been near another

  constexpr Trajectory get(int lane) const {
    return {motion.get(lane), {acceleration.get(lane), jerk.get(lane)}};
  }
  constexpr void set(int lane, const Trajectory& trajectory, double now) {
    motion.set(lane, trajectory.motion);
    acceleration.set(lane, trajectory.pull.acceleration);
    jerk.set(lane, trajectory.pull.jerk);
    tick[lane] = now;
  }
};

LAPLACE_PORTABLE_CALL AccelerationJerk pull_of(FieldSum fields, Motion motion, double time) {
  AccelerationJerk pull;
  fields.evaluate<FieldQuantity::acceleration, 1>(1, &motion.position, nullptr, time,
                                                  &pull.acceleration);
  fields.evaluate<FieldQuantity::jerk, 1>(1, &motion.position, &motion.velocity, time, &pull.jerk);
  return pull;
}

// After a step of `h`, at whose end it feels that pull.
constexpr Motion corrected(const Trajectory& before, const AccelerationJerk& now, double h) {
  const auto& [motion, then] = before;
  const Vec3 fall = then.acceleration - now.acceleration;
  const Vec3 velocity = motion.velocity + h * (0.5 * (then.acceleration + now.acceleration) +
                                               h * (1.0 / 12) * (then.jerk - now.jerk));
  return {motion.position + h * (0.5 * (motion.velocity + velocity) + h * (1.0 / 12) * fall),
          velocity};
}

// How long the particles' steps are, within one dt.
struct StepRules {
  double start_time;
  double dt;
  double tick;
  double eta;
  FieldSum fields;
  double least_acceleration = 0;  // what is below it may be mere rounding
  // A particle that is pulled harder than this takes shorter steps for its time scale.
  double close_acceleration = INFINITY;
  // One that is pulled this hard may be worth a group.
  double grouping_acceleration = INFINITY;

  constexpr double time_at(double now) const { return start_time + now * tick; }

  // After a step of `h` to `time`. The motion at its end is the predicted one.
  template <bool may_have_fields = true>
  LAPLACE_PORTABLE double wanted_step(const Trajectory& before, const Trajectory& now, double h,
                                      double time) const {
    const double ratio =
        may_have_fields && !fields.is_empty()
            ? ratio_in_fields(before, now, h, time)
            : aarseth_ratio(before.pull, now.pull, h, eta_for(now.pull), least_acceleration);
    return is_finite(now.motion.velocity + now.pull.acceleration + now.pull.jerk)
               ? h * std::fmin(ratio, 2.0)
               : 0;
  }

  // A power of two, or 0 if none is short enough.
  LAPLACE_PORTABLE std::int64_t ticks_of_step(double wanted, std::int64_t now) const {
    const double share = std::min(wanted / dt, 1.0);
    if (!(share >= 1.0 / last_tick)) return 0;
    return std::min(last_tick >> -std::ilogb(share), longest_from(now));
  }

  LAPLACE_PORTABLE bool may_need_group(const AccelerationJerk& pull) const {
    return quick_length(pull.acceleration) >= grouping_acceleration;
  }

  // True about once in four of a particle's steps.
  constexpr bool is_at_fourth_step(double wanted, std::int64_t now) const {
    return now == 0 || static_cast<double>(longest_from(now)) * tick > 2 * wanted;
  }

 private:
  // A step must begin on a multiple of itself.
  static constexpr std::int64_t longest_from(std::int64_t now) {
    return (now | last_tick) & -(now | last_tick);
  }

  // On a GPU this has no branch, unlike a square root, so several can overlap.
  static LAPLACE_PORTABLE double quick_length(Vec3 vector) {
    return dot(vector, vector) * inverse_sqrt(dot(vector, vector) + 1e-300);
  }

  // Aarseth's step, over the step `h` that had those pulls at its ends. NaN if nothing limits it.
  static LAPLACE_PORTABLE double aarseth_ratio(const AccelerationJerk& before,
                                               const AccelerationJerk& now, double h,
                                               double accuracy, double least) {
    const Vec3 fall = before.acceleration - now.acceleration;
    const double unit = 1 / (quick_length(now.acceleration) + least);
    // Each derivative of the acceleration, times that power of h.
    const double first = unit * h * quick_length(now.jerk);
    const double second = unit * quick_length(6 * fall + h * (2 * before.jerk + 4 * now.jerk));
    const double third = unit * quick_length(12 * fall + 6 * h * (before.jerk + now.jerk));
    const double above = accuracy * (second + first * first);
    return above * inverse_sqrt(above * (first * third + second * second));
  }

  // A close pair has far more energy than the other bodies, so the same relative error costs more.
  LAPLACE_PORTABLE double eta_for(const AccelerationJerk& pull) const {
    return quick_length(pull.acceleration) > close_acceleration ? eta / 8 : eta;
  }

  // A galaxy's pull would hide that of a star's neighbours, so each has its own say. An orbit's
  // energy must also be kept far better than a cluster's, being so much larger.
  LAPLACE_PORTABLE double ratio_in_fields(const Trajectory& before, const Trajectory& now, double h,
                                          double time) const {
    const AccelerationJerk outer_before = pull_of(fields, before.motion, time - h);
    const AccelerationJerk outer_now = pull_of(fields, now.motion, time);
    const AccelerationJerk own = now.pull - outer_now;
    return std::fmin(aarseth_ratio(outer_before, outer_now, h, eta / 32, least_acceleration),
                     aarseth_ratio(before.pull - outer_before, own, h, eta_for(own),
                                   least_acceleration + 1e-6 * length(outer_now.acceleration)));
  }
};

}  // namespace laplace::gravity
