#include "sim/gravity/hermite/jerk_sum.hpp"

#include "sim/core/build.hpp"
#include "sim/core/parallel.hpp"
#include "sim/device/cpu/hardware_fma.hpp"
#include "sim/gravity/scaling.hpp"

namespace laplace::gravity {
namespace {

constexpr std::size_t blocks_a_part = 128;
constexpr std::size_t targets_a_batch = 256;

template <class Real>
using Triple = std::array<Real, 3>;

template <class Real>
struct PullLanes {
  std::array<std::array<Real, lane_count>, 6> sums{};

  void add(int lane, const Triple<Real>& x, const Triple<Real>& v, Real mass, Real least_square) {
    const Real inverse_square =
        1 / std::fma(x[0], x[0], std::fma(x[1], x[1], std::fma(x[2], x[2], least_square)));
    const Real strength = mass * inverse_square * std::sqrt(inverse_square);
    const Real closing =
        -3 * inverse_square * std::fma(x[0], v[0], std::fma(x[1], v[1], x[2] * v[2]));
    const auto along = [&](int axis) {
      sums[axis][lane] = std::fma(strength, x[axis], sums[axis][lane]);
      sums[3 + axis][lane] =
          std::fma(strength, std::fma(closing, x[axis], v[axis]), sums[3 + axis][lane]);
    };
    along(0);
    along(1);
    along(2);
  }

  AccelerationJerk total() const {
    std::array<double, 6> all{};
    for (int k = 0; k < 6; ++k) {
      for (const Real part : sums[k]) all[k] += part;
    }
    return {{all[0], all[1], all[2]}, {all[3], all[4], all[5]}};
  }
};

AccelerationJerk sum_doubles(std::span<const MotionLanes<Vec3>> sources, const NumberLanes* masses,
                             const Motion& target, double least_square) {
  PullLanes<double> lanes;
  for (std::size_t block = 0; block < sources.size(); ++block) {
    for_each_lane([&](int lane) {
      const auto [x, v] = sources[block].get(lane) - target;
      lanes.add(lane, {x.x, x.y, x.z}, {v.x, v.y, v.z}, masses[block][lane], least_square);
    });
  }
  return lanes.total();
}

// `motion` is scaled already.
void pack_motion(JerkSum::FloatLanes& lanes, int lane, const Motion& motion) {
  const auto along = [&](int axis) {
    const auto high = static_cast<float>(motion.position[axis]);
    lanes.high[axis][lane] = high;
    lanes.low[axis][lane] = static_cast<float>(motion.position[axis] - high);
    lanes.velocity[axis][lane] = static_cast<float>(motion.velocity[axis]);
  };
  along(0);
  along(1);
  along(2);
}

}  // namespace

JerkUnits::JerkUnits(const Bodies& bodies, Law law, Precision precision)
    : acceleration(law.g),
      jerk(law.g),
      least_square(std::max(law.softening * law.softening, 1e-150)) {
  if (precision == Precision::float64) return;
  origin.position = median_position(bodies);
  for (const Vec3& velocity : bodies.velocity)
    origin.velocity = origin.velocity + (1.0 / bodies.size()) * velocity;
  const Scaling scaling = choose_scaling(bodies, law);
  length = scaling.length;
  speed = std::ldexp(1.0, -std::ilogb(scaling.potential) / 2);
  mass = scaling.mass;
  acceleration = scaling.acceleration;
  jerk = acceleration * length / speed;
  least_square = std::max(std::pow(length * law.softening, 2), 1e-24);
}

AccelerationJerk JerkSum::sum_floats(std::span<const FloatLanes> sources,
                                     const Motion& target) const {
  FloatLanes own{};
  pack_motion(own, 0, units_.scaled(target));
  const auto least_square = static_cast<float>(units_.least_square);
  PullLanes<float> lanes;
  for (const FloatLanes& block : sources) {
    for_each_lane([&](int lane) {
      const auto x = [&](int axis) {
        return (block.high[axis][lane] - own.high[axis][0]) +
               (block.low[axis][lane] - own.low[axis][0]);
      };
      const auto v = [&](int axis) { return block.velocity[axis][lane] - own.velocity[axis][0]; };
      lanes.add(lane, {x(0), x(1), x(2)}, {v(0), v(1), v(2)}, block.mass[lane], least_square);
    });
  }
  return lanes.total();
}

void JerkSum::pack(const JerkTask& task) {
  const std::int64_t blocks = std::ssize(task.sources);
  packed_.resize(blocks);
  for_each_run(
      blocks, all_threads_or_one(blocks * 4 * lane_count, placement_.threads), [&](LongRange run) {
        with_widest_vectors([&] {
          for (std::int64_t block = run.begin; block < run.end; ++block) {
            for_each_lane([&](int lane) {
              pack_motion(packed_[block], lane, units_.scaled(task.sources[block].get(lane)));
              packed_[block].mass[lane] =
                  static_cast<float>(units_.mass * task.masses[block][lane]);
            });
          }
        });
      });
}

void JerkSum::run_on_cpu(const JerkTask& task) {
  const bool is_single = placement_.precision == Precision::float32;
  if (is_single) pack(task);
  const std::size_t blocks = task.sources.size();
  const std::size_t parts = divide_up(blocks, blocks_a_part);
  for (std::size_t first = 0; first < task.targets.size(); first += targets_a_batch) {
    const std::size_t count = std::min(targets_a_batch, task.targets.size() - first);
    parts_.resize(parts * count);
    const auto pairs = static_cast<std::int64_t>(count * blocks * lane_count);
    parallel_for(
        std::ssize(parts_), all_threads_or_one(8 * pairs, placement_.threads), [&](std::int64_t k) {
          const std::size_t begin = k / count * blocks_a_part;
          const std::size_t size = std::min(blocks_a_part, blocks - begin);
          const Motion target = task.targets[first + k % count];
          with_widest_vectors([&] {
            parts_[k] = is_single ? sum_floats(std::span(packed_).subspan(begin, size), target)
                                  : sum_doubles(task.sources.subspan(begin, size),
                                                &task.masses[begin], target, units_.least_square);
          });
        });
    for (std::size_t k = 0; k < count; ++k) {
      AccelerationJerk sum;
      for (std::size_t part = 0; part < parts; ++part) sum = sum + parts_[part * count + k];
      task.pulls[first + k] = units_.restored(sum);
    }
    if (pacing_.between_slices) pacing_.between_slices();
  }
}

double JerkSum::run(const JerkTask& task) {
  decltype(&sum_jerks_on_gpu) const on_gpu = LAPLACE_IF_CUDA(sum_jerks_on_gpu);
  if (placement_.device.is_cuda() && !task.sources.empty())
    return on_gpu(task, units_, placement_, pacing_);
  const WallStopwatch stopwatch;
  run_on_cpu(task);
  return stopwatch.seconds();
}

Jerks sum_jerks(const Bodies& bodies, Law law, const Placement& placement, const Pacing& pacing) {
  std::vector<MotionLanes<Vec3>> sources(divide_up(count_sources(bodies), lane_count));
  std::vector<NumberLanes> masses(sources.size());
  std::vector<Motion> targets(bodies.size());
  for (int i = 0, slot = 0; i < bodies.size(); ++i) {
    targets[i] = motion_of(bodies, i);
    if (bodies.mass[i] == 0) continue;
    sources[slot / lane_count].set(slot % lane_count, targets[i]);
    masses[slot / lane_count][slot % lane_count] = bodies.mass[i];
    ++slot;
  }
  Jerks jerks{std::vector<AccelerationJerk>(bodies.size())};
  jerks.seconds = JerkSum({bodies, law, placement.precision}, placement, pacing)
                      .run({sources, masses, targets, jerks.pulls});
  return jerks;
}

}  // namespace laplace::gravity
