// The O(N) loops around the pair sum, one function object each, for the host and the device.
#pragma once

#include <atomic>

#include "sim/device/frame.hpp"
#include "sim/gravity/scaling.hpp"

namespace laplace::gravity {

struct BodyArrays {
  int count;
  Vec3* position;
  Vec3* velocity;
  const double* mass;
  const ForceSum<double>* sums;
  Scaling scaling;
  // Each body's place among the points and sums, where tracers have been moved to the end.
  const int* slots;

  LAPLACE_PORTABLE std::int64_t slot(std::int64_t i) const {
    return slots != nullptr ? slots[i] : i;
  }
  LAPLACE_PORTABLE Influence influence(std::int64_t i) const {
    return scaling.restore(sums[slot(i)]);
  }
};

struct Move {
  double dt = 0;
  std::int64_t step = 0;  // steps count from 1, so 0 means no move
};

// The closing kick of one step, the opening kick of the next and its drift, in one trip to memory.
struct Moves {
  Move first_kick;
  Move second_kick;
  Move drift;
};

struct MoveBody {
  BodyArrays bodies;
  Moves moves;
  std::int64_t* first_broken_step;

  LAPLACE_PORTABLE void operator()(std::int64_t i) const {
    move(i, bodies.position[i], bodies.velocity[i], bodies.influence(i).acceleration);
  }

  // Returns the new position.
  LAPLACE_PORTABLE Vec3 move(std::int64_t i, Vec3 position, Vec3 velocity,
                             Vec3 acceleration) const {
    apply(moves.first_kick, velocity, acceleration);
    apply(moves.second_kick, velocity, acceleration);
    bodies.velocity[i] = velocity;
    apply(moves.drift, position, velocity);
    if (moves.drift.step != 0) bodies.position[i] = position;
    return position;
  }

 private:
  LAPLACE_PORTABLE void apply(Move move, Vec3& value, Vec3 rate) const {
    if (move.step == 0) return;
    value = value + move.dt * rate;
    if (!is_finite(value)) report(move.step);
  }

  LAPLACE_PORTABLE void report(std::int64_t step) const {
#ifdef __CUDA_ARCH__
    atomicMin(reinterpret_cast<long long*>(first_broken_step), step);
#else
    const std::atomic_ref first(*first_broken_step);
    for (auto seen = first.load(); step < seen && !first.compare_exchange_weak(seen, step);) {
    }
#endif
  }
};

// They begin with the sums at the bodies' places, and end so. The last step's closing kick is left
// to the caller.
struct LeapfrogSteps {
  BodyArrays bodies;
  ForceSum<double>* sums;
  std::int64_t* first_broken_step;
  double softening_squared;
  Move closing_kick;  // of the step before
  double dt;
  LongRange numbers;
};

// Floats resolve positions best near 0, so single precision measures them from the median of a
// sample of the bodies. One far body would ruin the mean or the middle of the bounding box. Call
// for 3 * sample_size indices: each asks whether its own body and axis hold the median.
struct FindCentre {
  static constexpr int largest_sample = 31;
  const Vec3* position;
  int count;
  Vec3* centre;

  constexpr int sample_size() const { return count < largest_sample ? count : largest_sample; }

  LAPLACE_PORTABLE void operator()(std::int64_t index) const {
    const int axis = static_cast<int>(index % 3);
    const int member = static_cast<int>(index / 3);
    const std::int64_t stride = count / sample_size();
    const double value = position[member * stride][axis];
    int rank = 0;
    for (int other = 0; other < sample_size(); ++other) {
      const double rival = position[other * stride][axis];
      if (rival < value || (rival == value && other < member)) ++rank;
    }
    if (rank == sample_size() / 2 && !std::isnan(value)) (*centre)[axis] = value;
  }
};

template <class Real>
LAPLACE_PORTABLE Point<Real> pack_point(const Scaling& scaling, Vec3 from_centre, double mass) {
  const Vec3 at = scaling.length * from_centre;
  return {static_cast<Real>(at.x), static_cast<Real>(at.y), static_cast<Real>(at.z),
          static_cast<Real>(scaling.mass * mass)};
}

template <class Real>
struct PackBody {
  BodyArrays bodies;
  const Vec3* centre;
  Point<Real>* points;

  LAPLACE_PORTABLE void operator()(std::int64_t i) const {
    points[bodies.slot(i)] =
        pack_point<Real>(bodies.scaling, bodies.position[i] - *centre, bodies.mass[i]);
  }
};

struct BodyTotals {
  BodyArrays bodies;
  bool has_potential;

  LAPLACE_PORTABLE Totals operator()(std::int64_t chunk, int k) const {
    const std::int64_t i = chunk * chunk_size + k;
    if (i >= bodies.count) return {};
    const double mass = bodies.mass[i];
    const Vec3 momentum = mass * bodies.velocity[i];
    const double potential = has_potential ? bodies.influence(i).potential : 0;
    // Each pair's energy is in the potential of both its bodies.
    return {mass, 0.5 * dot(momentum, bodies.velocity[i]), 0.5 * mass * potential, momentum,
            cross(bodies.position[i], momentum)};
  }
};

struct DrawBody {
  BodyArrays bodies;
  Framing framing;
  BodyLayout layout;

  LAPLACE_PORTABLE BodyVertex operator()(std::int64_t i) const {
    const Vec3 at = (1 / framing.radius) * (bodies.position[i] - framing.centre);
    const double potential = bodies.influence(i).potential;
    return {static_cast<float>(at.x), static_cast<float>(at.y), static_cast<float>(at.z),
            in_units(potential, layout.potential_unit),
            in_units(length(bodies.velocity[i]), layout.speed_unit)};
  }

 private:
  static LAPLACE_PORTABLE float in_units(double value, double unit) {
    return unit == 0 ? 0.5F : static_cast<float>(value / unit);
  }
};

}  // namespace laplace::gravity
