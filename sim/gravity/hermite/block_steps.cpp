#include "sim/gravity/hermite/block_steps.hpp"

#include <bit>
#include <numeric>
#include <utility>

#include "sim/core/error.hpp"
#include "sim/core/parallel.hpp"
#include "sim/device/cpu/hardware_fma.hpp"

namespace laplace::gravity {
namespace {

constexpr std::int64_t outdated = -1;

// Fewer pairs than these are summed sooner than the GPU can start on them.
constexpr std::int64_t pairs_worth_a_launch = 1 << 16;
constexpr int steps_worth_a_launch = 32;
constexpr std::int64_t pairs_worth_copying = 1 << 23;

// It is enough for their middle and their size, and has the heaviest.
Bodies sample_of(const Bodies& bodies) {
  constexpr int most = 512;
  std::vector<int> chosen;
  for (int i = 0; i < bodies.size(); i += divide_up(bodies.size(), most)) chosen.push_back(i);
  if (bodies.size() > most)
    chosen.push_back(static_cast<int>(std::ranges::max_element(bodies.mass) - bodies.mass.begin()));
  return bodies.select(chosen);
}

}  // namespace

BlockSteps::BlockSteps(const Bodies& bodies, std::span<const HermiteMemory> memory,
                       const Dynamics& dynamics, const Placement& placement, const Pacing& pacing,
                       GpuSteps* gpu, const StepRequest& step)
    : rules{step.time, step.dt, std::ldexp(step.dt, -deepest_level), dynamics.options.eta,
            dynamics.fields.sum()},
      sum_({sample_of(bodies), dynamics.law, placement.precision}, placement, pacing),
      gpu_(gpu),
      threads_(placement.threads),
      count_(bodies.size()),
      source_blocks_(bodies.mass[0] > 0 ? divide_up(count_sources(bodies), lane_count) : 0),
      storage_(gpu != nullptr ? 0 : divide_up(count_, lane_count)),
      blocks_(gpu != nullptr ? gpu->particles() : storage_),
      masses_(blocks_.size()),
      level_(count_, unscheduled),
      held_(count_),
      predicted_(blocks_.size()),
      predicted_for_(blocks_.size(), outdated) {
  const Bodies sample = sample_of(bodies);
  const double size = radius_holding(sample, median_position(sample), 0.5);
  const double rounding = placement.precision == Precision::float32 ? 1e-4 : 1e-12;
  spacing_ = size / count_;
  rules.least_acceleration = rounding * dynamics.law.g * bodies.total_mass() / size / size;
  std::iota(held_.begin(), held_.end(), 0);
  std::ranges::fill(blocks_, ParticleLanes{});
  std::vector<int> fresh;
  for (int i = 0; i < count_; ++i) {
    replace(i, bodies.mass[i], {});
    store(i, {motion_of(bodies, i), memory[i].pull});
    want(i, memory[i].wanted_step);
    if (!(wanted(i) > 0)) fresh.push_back(i);
  }
  restart(fresh);
}

ParticleLanes& BlockSteps::block_to_change(int i) {
  if (gpu_ != nullptr) gpu_->mark_changed(i / lane_count);
  return blocks_[i / lane_count];
}

// The GPU hears of it when the particle is scheduled.
void BlockSteps::store(int i, const Trajectory& trajectory) {
  blocks_[i / lane_count].set(i % lane_count, trajectory, static_cast<double>(now_));
  predicted_[i / lane_count].set(i % lane_count, trajectory.motion);
}

void BlockSteps::replace(int i, double mass, const Motion& motion) {
  if (is_parked(i)) held_.push_back(i);
  level_[i] = unscheduled;
  blocks_[i / lane_count].mass[i % lane_count] = masses_[i / lane_count][i % lane_count] = mass;
  store(i, {motion, {}});
}

void BlockSteps::park(int i) {
  replace(i, 0, {last_trajectory(i).motion.position, {}});
  level_[i] = parked;
  block_to_change(i).due[i % lane_count] = INFINITY;
  std::erase(held_, i);
}

void BlockSteps::nudge(int i, const Motion& change) {
  MotionLanes<Vec3>& motion = block_to_change(i).motion;
  const Motion earlier{change.position - age(i) * change.velocity, change.velocity};
  motion.set(i % lane_count, motion.get(i % lane_count) + earlier);
  predicted_for_[i / lane_count] = outdated;
}

double BlockSteps::time_to_next(int i) const {
  return is_held(i) ? std::min(wanted(i), left()) : std::ldexp(rules.dt, -level_[i]) - age(i);
}

void BlockSteps::schedule(int i) {
  const std::int64_t ticks = rules.ticks_of_step(wanted(i), now_);
  if (ticks == 0) {
    throw RunError(
        "a step of hermite fell to nothing: bodies have collided, or a force is not finite. Use "
        "--softening, or give the bodies radii and set collisions");
  }
  block_to_change(i).due[i % lane_count] = static_cast<double>(now_ + ticks);
  enlist(i, ticks);
}

void BlockSteps::enlist(int i, std::int64_t ticks) {
  level_[i] = deepest_level - std::countr_zero(static_cast<std::uint64_t>(ticks));
  by_level_[level_[i]].push_back(i);
}

void BlockSteps::move_on() {
  for (const int i : held_) schedule(i);
  held_.clear();
  int level = deepest_level;
  while (by_level_[level].empty()) --level;
  now_ = round_up(now_ + 1, last_tick >> level);
  for (; level >= 0 && now_ % (last_tick >> level) == 0; --level) {
    held_.insert(held_.end(), by_level_[level].begin(), by_level_[level].end());
    by_level_[level].clear();
  }
  for (const int i : held_) level_[i] = unscheduled;
}

void BlockSteps::predict(LongRange blocks) {
  with_widest_vectors([&] {
    const auto now = static_cast<double>(now_);
    const double tick = rules.tick;
    for (std::int64_t index = blocks.begin; index < blocks.end; ++index) {
      if (std::exchange(predicted_for_[index], now_) == now_) continue;
      const ParticleLanes& block = blocks_[index];
      MotionLanes<Vec3>& predicted = predicted_[index];
      for_each_lane([&](int lane) {
        predicted.set(lane, block.get(lane).after((now - block.tick[lane]) * tick));
      });
    }
  });
}

void BlockSteps::predict_first(std::int64_t blocks) {
  for_each_run(blocks, all_threads_or_one(blocks * lane_count * 8, threads_),
               [&](LongRange run) { predict(run); });
}

void BlockSteps::evaluate(std::span<const int> particles) {
  predict_first(source_blocks_);
  targets_.clear();
  for (const int i : particles) {
    const int block = i / lane_count;
    if (block >= source_blocks_) predict({block, block + 1});
    targets_.push_back(predicted_[block].get(i % lane_count));
  }
  pulls_.resize(particles.size());
  const JerkTask task{std::span(predicted_).first(source_blocks_), masses_, targets_, pulls_};
  if (std::ssize(particles) * source_blocks_ * lane_count < pairs_worth_copying) {
    sum_.run_on_cpu(task);
  } else {
    sum_.run(task);
  }
  if (rules.fields.is_empty()) return;
  parallel_for(
      std::ssize(pulls_), all_threads_or_one(256 * std::ssize(pulls_), threads_),
      [&](std::int64_t k) { pulls_[k] = pulls_[k] + pull_of(rules.fields, targets_[k], time()); });
}

void BlockSteps::correct(std::span<const int> particles, bool are_due) {
  evaluate(particles);
  body_steps_ += std::ssize(particles);
  parallel_for(std::ssize(particles), all_threads_or_one(64 * std::ssize(particles), threads_),
               [&](std::int64_t k) {
                 const int i = particles[k];
                 const double h = age(i);
                 const Trajectory before = last_trajectory(i);
                 store(i, {corrected(before, pulls_[k], h), pulls_[k]});
                 if (are_due)
                   want(i, rules.wanted_step(before, {targets_[k], pulls_[k]}, h, time()));
               });
}

void BlockSteps::correct_held() {
  correct(held_, true);
}

void BlockSteps::go_on_with_gpu(std::span<const int> watched, double largest_radius) {
  const auto first = static_cast<double>(now_);
  double limit = last_tick + 1;
  for (const int i : watched) limit = std::min(limit, blocks_[i / lane_count].due[i % lane_count]);
  double shortest = last_tick;
  for (const int i : held_)
    shortest = std::min(shortest, first - blocks_[i / lane_count].tick[i % lane_count]);
  // A launch pays only for many block steps, or for large ones. Predicting and packing a source
  // costs as much as eight pairs.
  if (!watched.empty() && limit - first <= steps_worth_a_launch * shortest &&
      (std::ssize(held_) + 8) * source_blocks_ * lane_count < pairs_worth_a_launch)
    return correct_held();

  const auto [now, body_steps] =
      gpu_->run({rules, sum_.units(), source_blocks_, largest_radius, first, limit});
  now_ = static_cast<std::int64_t>(now);
  body_steps_ += body_steps;
  std::ranges::fill(predicted_for_, outdated);
  if (now == first) return;
  held_.clear();
  for (std::vector<int>& level : by_level_) level.clear();
  for (int i = 0; i < count_; ++i) {
    if (is_parked(i)) continue;
    const double tick = blocks_[i / lane_count].tick[i % lane_count];
    if (tick < now) {
      enlist(i, static_cast<std::int64_t>(blocks_[i / lane_count].due[i % lane_count] - tick));
    } else {
      level_[i] = unscheduled;
      held_.push_back(i);
    }
  }
}

void BlockSteps::hold(std::span<const int> particles) {
  std::vector<int> early;
  for (const int i : particles) {
    if (level_[i] < 0) continue;
    std::erase(by_level_[std::exchange(level_[i], unscheduled)], i);
    held_.push_back(i);
    early.push_back(i);
  }
  if (!early.empty()) correct(early, false);
}

void BlockSteps::refresh(std::span<const int> particles) {
  if (particles.empty()) return;
  evaluate(particles);
  for (std::size_t k = 0; k < particles.size(); ++k)
    store(particles[k], {last_trajectory(particles[k]).motion, pulls_[k]});
}

// With no higher derivatives to go by, the first step is a small share of the shorter of two times.
void BlockSteps::restart(std::span<const int> particles) {
  refresh(particles);
  for (const int i : particles) {
    const auto [acceleration, jerk] = last_trajectory(i).pull;
    const double size = length(acceleration) + rules.least_acceleration;
    const double time = std::fmin(size / length(jerk), std::sqrt(spacing_ / size));
    want(i, std::clamp(0.02 * std::sqrt(rules.eta) * time, 256 * rules.tick, rules.dt / 8));
  }
}

std::vector<int> BlockSteps::passing(const Motion& motion, double from, double to, double radius) {
  predict_first(std::ssize(blocks_));
  std::vector<int> found;
  squares_.resize(blocks_.size());
  with_widest_vectors([&, own = motion, from, to] {
    for (std::size_t block = 0; block < blocks_.size(); ++block)
      for_each_lane([&](int lane) {
        squares_[block][lane] = least_square(predicted_[block].get(lane) - own, from, to);
      });
  });
  const double limit = radius * radius;
  int i = 0;
  for (const NumberLanes& squares : squares_) {
    for (const double square : squares) {
      if (square < limit && i < count_ && !is_parked(i)) found.push_back(i);
      ++i;
    }
  }
  return found;
}

}  // namespace laplace::gravity
