// One thread a planet, and as many systems as fit in each warp. A planet stays in registers for a
// whole launch, and learns of the others by shuffles. The sums go in the order of JacobiLanes, so
// the bits are the CPU's.
#include <cstring>

#include "sim/device/backend.hpp"
#include "sim/device/cuda/backend.cuh"
#include "sim/gravity/ensemble/gpu_members.hpp"
#include "sim/gravity/kepler_solver.hpp"

namespace laplace::gravity {
namespace members {

constexpr int threads = 64;

template <class Vector>
class PlanetThread {
 public:
  using System = GpuMembers<Vector>::System;
  using PlanetLane = GpuMembers<Vector>::PlanetLane;

  System system;
  PlanetLane own;
  int count;  // of the system's planets
  int place;  // among those

  __device__ void drift(double steps) {
    own.jacobi = drift_as_lane(own.jacobi, own.mu, steps * system.dt);
    const MotionOf<Vector> weighted = own.share * own.jacobi;
    MotionOf<Vector> centre{};
    for (int j = 0; j < count - 1; ++j) {
      const MotionOf<Vector> inner = of_planet(j, weighted);
      if (j < place) centre = centre + inner;
    }
    heliocentric_ = own.jacobi + centre;
  }

  __device__ bool must_leave() const {
    const Motion motion = values_of(heliocentric_);
    const double dt = system.dt;
    bool is_near = clearance_alone(motion, own.mu, own.star_reach, system.escape_square, dt) <= 0;
    for (int j = 0; j < count - 1; ++j) {
      const double clearance = clearance_of_pair(
          motion, of_planet(j, motion), own.hill_square + of_planet(j, own.hill_square),
          own.reach_square + of_planet(j, own.reach_square), dt);
      is_near |= j < place && clearance <= 0;
    }
    if (!__any_sync(~0U, is_near && dt != 0)) return false;
    bool may_end = may_end_alone(motion, own.mu, own.star_reach, system.escape_square, dt);
    for (int j = 0; j < count - 1; ++j) {
      const Motion inner = of_planet(j, motion);
      const Planet planet = of_planet(j, own.planet);
      may_end = may_end || (j < place && may_meet_closely(motion, inner, own.planet, planet,
                                                          system.encounter, dt));
    }
    const bool is_any_near = of_any_planet(is_near);
    return of_any_planet(may_end) && is_any_near && dt != 0;
  }

  __device__ void kick() {
    const Vector at = heliocentric_.position;
    Vector pull = system.star_gm * stellar_pull(at, system.relativity);
    for (int other = 0; other < count - 1; ++other) {
      const int j = other < place ? other : other + 1;
      pull = pull + of_planet(j, own.planet.gm) * newtonian_pull(of_planet(j, at) - at, 1);
    }
    const Vector force = own.planet.gm * pull;
    Vector outer{};
    for (int j = count - 1; j >= 0; --j) {
      const Vector term = of_planet(j, force);
      if (j >= place) outer = outer + term;
    }
    const Vector rest =
        (pull + newtonian_pull(own.jacobi.position, own.mu)) + own.inverse_inner * outer;
    own.jacobi.velocity = own.jacobi.velocity + system.dt * rest;
  }

  // All threads must call it.
  __device__ void sample_tangent(bool is_due, double steps) {
    const double term = tangent_square(tangent_of(own.jacobi), system.dt);
    double square = 0;
    for (int j = 0; j < count; ++j) square += of_planet(j, term);
    if (!is_due) return;
    const double growth = std::sqrt(square);
    own.jacobi =
        motion_from(values_of(own.jacobi), (1 / growth) * tangent_of(own.jacobi), Vector{});
    system.megno.add(steps * system.dt, growth);
  }

  // That thread's value.
  template <class Value>
  __device__ Value of_planet(int j, const Value& value) const {
    constexpr std::size_t bytes = sizeof(Value);
    double numbers[bytes / sizeof(double)];
    memcpy(numbers, &value, sizeof(Value));
#pragma unroll
    for (double& number : numbers) number = __shfl_sync(~0U, number, first_lane() + j);
    Value result;
    memcpy(&result, numbers, sizeof(Value));
    return result;
  }

 private:
  __device__ int first_lane() const { return threadIdx.x % warp_size - place; }
  __device__ bool of_any_planet(bool holds) const {
    return (__ballot_sync(~0U, holds) >> first_lane() & ((1U << count) - 1)) != 0;
  }

  MotionOf<Vector> heliocentric_;
};

template <class Vector>
__global__ void __launch_bounds__(threads, 8)
    step_members(typename GpuMembers<Vector>::System* systems, int system_count,
                 typename GpuMembers<Vector>::PlanetLane* planets, int planet_count,
                 LongRange steps, bool* has_more) {
  const int systems_a_warp = warp_size / planet_count;
  const int lane = threadIdx.x % warp_size;
  const int wanted =
      (blockIdx.x * threads + threadIdx.x) / warp_size * systems_a_warp + lane / planet_count;
  const int index = min(wanted, system_count - 1);
  PlanetThread<Vector> thread;
  thread.count = planet_count;
  thread.place = lane % planet_count;
  thread.system = systems[index];
  thread.own = planets[index * planet_count + thread.place];
  auto& system = thread.system;
  // A spare thread, and one whose system has ended, stands still but takes part in the shuffles.
  if (wanted > index || lane / planet_count == systems_a_warp) system.dt = 0;
  const auto store = [&] {
    planets[index * planet_count + thread.place].jacobi = thread.own.jacobi;
    if (thread.place == 0) systems[index] = system;
  };

  for (std::int64_t step = steps.begin; step < steps.end && __any_sync(~0U, system.dt != 0);
       ++step) {
    thread.drift(step == 0 ? 0.5 : 1);
    if (thread.must_leave()) {
      system.steps = step;
      system.dt = 0;
      store();
    }
    thread.kick();
    const bool is_last = step + 1 == system.steps && system.dt != 0;
    if constexpr (std::is_same_v<Vector, DualVec3>) {
      const bool is_due = is_last || step % steps_a_sample == steps_a_sample - 1;
      if (__any_sync(~0U, is_due)) thread.sample_tangent(is_due, static_cast<double>(step) + 0.5);
    }
    if (is_last) {
      system.dt = 0;
      store();
    }
  }
  if (system.dt == 0) return;
  store();
  *has_more = true;
}

}  // namespace members

template <class Vector>
bool step_on_gpu(GpuMembers<Vector>& all, const MemberRun& run,
                 const std::function<bool()>& collect) {
  // Short enough for a window to draw between two.
  constexpr double launch_seconds = 0.008;
  constexpr double seconds_between_collections = 0.5;
  const cuda::Backend backend(run.placement);
  const auto systems = upload(backend, all.systems);
  const auto planets = upload(backend, all.planets);
  const cuda::PinnedBuffer<bool> has_more(1);
  const auto count = static_cast<int>(systems.size());
  const auto planet_count = static_cast<int>(planets.size() / systems.size());
  const int blocks = divide_up(count, members::threads / warp_size * (warp_size / planet_count));
  const auto stopwatch = backend.make_stopwatch();
  WallStopwatch since_collection;
  *has_more.data() = true;
  for (LongRange steps{0, 4}; std::exchange(*has_more.data(), false);) {
    if (!run.may_go_on()) return false;
    stopwatch->start();
    members::step_members<Vector><<<blocks, members::threads, 0, backend.launch().stream>>>(
        systems.data(), count, planets.data(), planet_count, steps, has_more.data());
    cuda::check_launch("the members' steps");
    const double growth = std::min(launch_seconds / stopwatch->stop(), 4.0);
    steps = {steps.end, steps.end + 1 + std::llround(growth * static_cast<double>(steps.size()))};
    if (*has_more.data() && since_collection.seconds() < seconds_between_collections) continue;
    backend.copy(all.systems.data(), systems.data(), systems.size());
    backend.copy(all.planets.data(), planets.data(), planets.size());
    if (!collect()) return false;
    since_collection.start();
  }
  return true;
}

template bool step_on_gpu(GpuMembers<Vec3>&, const MemberRun&, const std::function<bool()>&);
template bool step_on_gpu(GpuMembers<DualVec3>&, const MemberRun&, const std::function<bool()>&);

}  // namespace laplace::gravity
