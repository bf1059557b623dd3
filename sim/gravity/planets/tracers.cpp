#include "sim/gravity/planets/tracers.hpp"

#include <numeric>
#include <utility>

#include "sim/core/build.hpp"
#include "sim/core/parallel.hpp"
#include "sim/device/cpu/hardware_fma.hpp"
#include "sim/gravity/integrators/memory.hpp"
#include "sim/gravity/planets/encounter.hpp"
#include "sim/gravity/removal/contacts.hpp"

namespace laplace::gravity {
namespace {

struct StoredTracer {
  Motion motion;
  double mapped_dt;
};

// The quintic through a planet's motion and the star's pull at the ends of a step.
class PlanetPath {
 public:
  PlanetPath(const Motion& start, const Motion& end, double mu, double dt) : dt_(dt) {
    const Vec3 first = newtonian_pull(start.position, -mu * dt * dt);
    const Vec3 gap = end.position - start.position - dt * start.velocity - 0.5 * first;
    const Vec3 turn = dt * (end.velocity - start.velocity) - first;
    const Vec3 change = newtonian_pull(end.position, -mu * dt * dt) - first;
    terms_ = {6 * gap - 3 * turn + 0.5 * change,
              7 * turn - 15 * gap - change,
              10 * gap - 4 * turn + 0.5 * change,
              0.5 * first,
              dt * start.velocity,
              start.position};
  }

  Motion at(double time) const {
    Motion sum;
    for (const Vec3& term : terms_)
      sum = {term + time / dt_ * sum.position, sum.position + time / dt_ * sum.velocity};
    return {sum.position, (1 / dt_) * sum.velocity};
  }

 private:
  double dt_;
  std::array<Vec3, 6> terms_;  // from the highest power down
};

// A planet pulls on the star as well, which is the origin.
template <class Vector>
Vector tidal_pull(const Vector& tracer, const Vector& planet, double gm) {
  return newtonian_pull(planet - tracer, gm) - newtonian_pull(planet, gm);
}

}  // namespace

Tracers::Tracers(const PlanetarySystem& system, std::vector<Motion> planets,
                 std::span<const Motion> tracers, std::vector<double> radii, Rules rules,
                 std::span<const double> memory, const Placement& placement)
    : system_(system),
      planets_(std::move(planets)),
      count_(static_cast<int>(tracers.size())),
      radii_(std::move(radii)),
      largest_radius_(radii_.empty() ? 0 : std::ranges::max(radii_)),
      rules_(rules),
      blocks_(divide_up(count_, lane_count)),
      stepped_(blocks_.size()) {
  const std::vector<StoredTracer> stored = as_rows<StoredTracer>(memory);
  // Spare lanes repeat the last tracer.
  for (int i = 0; i < round_up(count_, lane_count); ++i) {
    const int own = std::min(i, count_ - 1);
    Block& block = blocks_[i / lane_count];
    block.motion.set(i % lane_count, stored.empty() ? tracers[own] : stored[own].motion);
    block.mapped_dt[i % lane_count] = stored.empty() ? 0 : stored[own].mapped_dt;
    block.radius[i % lane_count] = radii_.empty() ? 0 : radii_[own];
  }
  for (Block& block : blocks_) update_pulls(block, planets_);
  std::iota(stepped_.begin(), stepped_.end(), 0);
  decltype(&make_gpu_tracers) const make = LAPLACE_IF_CUDA(make_gpu_tracers);
  if (placement.device.is_cuda()) gpu_ = make(blocks_, count_, system.size(), placement);
}

const std::vector<TracerLanes>& Tracers::current_blocks() const {
  if (gpu_) gpu_->read(blocks_);
  return blocks_;
}

std::vector<double> Tracers::memory() const {
  const std::vector<Block>& blocks = current_blocks();
  std::vector<StoredTracer> stored(count_);
  for (int i = 0; i < count_; ++i) {
    const Block& block = blocks[i / lane_count];
    stored[i] = {block.motion.get(i % lane_count), block.mapped_dt[i % lane_count]};
  }
  return as_numbers(stored);
}

void Tracers::update_pulls(Block& block, std::span<const Motion> planets) const {
  with_widest_vectors([&] {
    const Lanes<Vec3> at = block.motion.position;
    const double gm = system_.star.gm;
    const double k = system_.relativistic_length;
    Lanes<Vec3> sum;
    if (k > 0)
      for_each_lane([&](int lane) { sum.set(lane, gm * relativistic_pull(at.get(lane), k)); });
    for (int j = 0; j < system_.size(); ++j) {
      const Vec3 planet = planets[j].position;
      const double own_gm = system_.planets[j].gm;
      for_each_lane([&](int lane) {
        sum.set(lane, sum.get(lane) + tidal_pull(at.get(lane), planet, own_gm));
      });
    }
    block.pull = sum;
  });
}

// From mapped variables to real ones. Kicks at the ends of steps sum the pull by the trapezoid
// rule, and this is the leading term of that rule's error.
Motion Tracers::correction(const Motion& tracer, double dt) const {
  if (!rules_.are_corrected || dt == 0) return {};
  const DualVec3 own{tracer.position, tracer.velocity};
  DualVec3 pull = system_.star.gm * relativistic_pull(own, system_.relativistic_length);
  for (int j = 0; j < system_.size(); ++j)
    pull =
        pull + tidal_pull(own, {planets_[j].position, planets_[j].velocity}, system_.planets[j].gm);
  return dt * dt / 12 * Motion{pull.value, Vec3{} - pull.slope};
}

std::vector<Motion> Tracers::real() const {
  const std::vector<Block>& blocks = current_blocks();
  std::vector<Motion> motions(count_);
  parallel_for(
      count_, threads_for(std::int64_t{32} * count_, system_.threads), [&](std::int64_t i) {
        const Block& block = blocks[i / lane_count];
        const auto lane = static_cast<int>(i % lane_count);
        motions[i] =
            block.motion.get(lane) + correction(block.motion.get(lane), block.mapped_dt[lane]);
      });
  return motions;
}

bool Tracers::are_all_near() const {
  for (const int index : stepped_) {
    for (int lane = 0; lane < std::min(lane_count, count_ - index * lane_count); ++lane) {
      const Vec3 at = blocks_[index].motion.position.get(lane);
      if (!(dot(at, at) < rules_.watched_radius * rules_.watched_radius)) return false;
    }
  }
  return true;
}

// Below 0 for a tracer that comes near a planet in the step.
NumberLanes Tracers::clearances(const Block& block, double dt) const {
  NumberLanes least = in_all_lanes(INFINITY);
  with_widest_vectors([&] {
    for (const PlanetInStep& listed : in_step_) {
      for_each_lane([&, planet = listed](int lane) {
        const double clearance = planet.clearance(block.motion.get(lane), dt);
        least[lane] = clearance < least[lane] ? clearance : least[lane];
      });
    }
  });
  return least;
}

std::optional<Contact> Tracers::follow(int tracer, Motion& motion, std::span<const Motion> next,
                                       double dt) const {
  std::vector<PlanetPath> paths;
  paths.reserve(next.size());
  for (int j = 0; j < system_.size(); ++j)
    paths.emplace_back(planets_[j], next[j], system_.star.gm + system_.planets[j].gm, dt);
  const auto accelerate = [&](double time, const Ias15::Vectors& at, Ias15::Vectors& pulls) {
    pulls[0] = system_.star.gm * stellar_pull(at[0], system_.relativistic_length);
    for (int j = 0; j < system_.size(); ++j)
      pulls[0] = pulls[0] + tidal_pull(at[0], paths[j].at(time).position, system_.planets[j].gm);
  };
  std::optional<Contact> contact;
  const auto watch = [&](const Substep& step) {
    for (int j = the_star; !radii_.empty() && !contact && j < system_.size(); ++j) {
      const double distance =
          radii_[tracer] + (j == the_star ? system_.star : system_.planets[j]).radius;
      if (distance == 0) continue;
      const auto other_at = [&](double time) {
        return j == the_star ? Motion{} : paths[j].at(time);
      };
      const auto after =
          first_touch(step.start[0] - other_at(step.time),
                      step.end[0] - other_at(step.time + step.dt), step.dt, distance);
      if (after) contact = {step.time + *after, j, tracer};
    }
    return !contact || !rules_.stop_at_contact;
  };
  std::vector<Motion> motions{motion};
  const bool has_passed =
      follow_encounter({dt, dt, system_.tolerance, 1}, motions, accelerate, watch);
  motion = has_passed ? motions[0] : Motion{{NAN, NAN, NAN}, {}};
  return contact;
}

void Tracers::step_block(int index, std::span<const Motion> next, double dt,
                         std::vector<Contact>& contacts) {
  Block& block = blocks_[index];
  const int first = index * lane_count;
  const int used = std::min(lane_count, count_ - first);
  const NumberLanes clearance = clearances(block, dt);
  bool has_changed = false;
  for (int lane = 0; lane < used; ++lane) {
    Motion motion = block.motion.get(lane);
    const bool is_near =
        clearance[lane] < 0 ||
        (!radii_.empty() &&
         may_hit_star(motion, system_.star.gm, system_.star.radius + radii_[first + lane], dt));
    const double wanted = is_near ? 0 : dt;
    if (block.mapped_dt[lane] == wanted) continue;
    motion = motion + correction(motion, std::exchange(block.mapped_dt[lane], wanted));
    block.motion.set(lane, motion - correction(motion, wanted));
    has_changed = true;
  }
  for (int lane = used; lane < lane_count; ++lane) block.motion.set(lane, block.motion.get(0));
  if (has_changed) update_pulls(block, planets_);

  const MotionLanes<Vec3> start = block.motion;
  const auto kick = [&] {
    for_each_lane([&](int lane) {
      block.motion.velocity.set(lane,
                                block.motion.velocity.get(lane) + dt / 2 * block.pull.get(lane));
    });
  };
  with_widest_vectors([&] {
    kick();
    kepler_drift(block.motion, in_all_lanes(system_.star.gm), in_all_lanes(dt));
  });
  update_pulls(block, next);
  kick();
  has_changed = false;
  for (int lane = 0; lane < used; ++lane) {
    if (block.mapped_dt[lane] != 0) continue;
    Motion motion = start.get(lane);
    if (const auto contact = follow(first + lane, motion, next, dt)) contacts.push_back(*contact);
    block.motion.set(lane, motion);
    has_changed = true;
  }
  if (has_changed) update_pulls(block, next);
}

std::vector<Contact> Tracers::step(std::vector<Motion> planets, double dt) {
  in_step_.clear();
  for (int j = 0; j < system_.size(); ++j) {
    const Planet& planet = system_.planets[j];
    in_step_.push_back(
        {planets_[j], planet.reach(planets_[j].position) + planet.radius + largest_radius_,
         planets[j].position, planet.gm, newtonian_pull(planets[j].position, planet.gm)});
  }
  if (gpu_) {
    stepped_ = gpu_->step({dt, system_.star, system_.relativistic_length, rules_.watched_radius},
                          in_step_, blocks_);
  }
  // A block that the GPU leaves has an encounter, which costs far more than a plain step.
  const int threads = gpu_ ? all_threads_or_one(8192 * std::ssize(stepped_), system_.threads)
                           : threads_for(std::int64_t{128} * count_, system_.threads);
  std::vector<std::vector<Contact>> found(threads);
  // Dealt out in turn, since neighbours in a file tend to have their encounters together.
  const int run = gpu_ ? 1 : 8;
  parallel_for(threads, threads, [&](std::int64_t thread) {
    for (int first = run * static_cast<int>(thread); first < std::ssize(stepped_);
         first += run * threads) {
      for (int k = first; k < first + run && k < std::ssize(stepped_); ++k)
        step_block(stepped_[k], planets, dt, found[thread]);
    }
  });
  if (gpu_) gpu_->write(blocks_, stepped_);
  planets_ = std::move(planets);
  std::vector<Contact> contacts;
  for (const std::vector<Contact>& some : found)
    contacts.insert(contacts.end(), some.begin(), some.end());
  return contacts;
}

}  // namespace laplace::gravity
