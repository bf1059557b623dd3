#include "sim/gravity/hermite/groups.hpp"

#include <utility>

namespace laplace::gravity {
namespace {

// In extents of a group. They differ, so that one that has just formed or split does not do so
// again.
constexpr double isolation_to_form = 6;
constexpr double isolation_to_last = 4;
constexpr double isolation_to_split = 8;
// Within so many, a particle's force changes notably when a group forms or dissolves.
constexpr double notable_extents = 20;

// The regularised time does not notice a body that is lighter than this share.
constexpr double lightest_share = 1e-3;

// Of a sample.
double median_speed_square(const Bodies& bodies, int sources) {
  Vec3 mean;
  for (int i = 0; i < sources; ++i) mean = mean + (1.0 / sources) * bodies.velocity[i];
  std::vector<double> squares;
  for (int i = 0; i < sources; i += divide_up(sources, 1024))
    squares.push_back(dot(bodies.velocity[i] - mean, bodies.velocity[i] - mean));
  const auto middle = squares.begin() + std::ssize(squares) / 2;
  std::ranges::nth_element(squares, middle);
  return *middle;
}

bool has(const std::vector<int>& particles, int particle) {
  return std::ranges::find(particles, particle) != particles.end();
}

}  // namespace

Groups::Groups(BlockSteps& steps, const Bodies& bodies, const Dynamics& dynamics)
    : steps_(steps),
      bodies_(bodies),
      dynamics_(dynamics),
      has_collisions_(dynamics.removal.has_collisions()),
      heaviest_(std::ranges::max(bodies.mass)),
      largest_radius_(has_collisions_ ? std::ranges::max(bodies.radius) : 0) {
  const int sources = count_sources(bodies);
  // Among so few, every pair counts as close.
  if (sources > Subsystem::most_members) speed_square_ = median_speed_square(bodies, sources);
  // In a cluster, it is worth some accuracy to leave binaries to Kepler.
  weakest_tide_ =
      (speed_square_ > 0 ? 2.5e-2 : 2.5e-6) * dynamics.options.eta * dynamics.options.eta;
  // In a large cluster, the passes that are too wide for a group hold little of the energy.
  steps.rules.close_acceleration = std::clamp(sources / 2048.0, 1.0, 8.0) * speed_square_ *
                                   speed_square_ * sources /
                                   (16 * dynamics.law.g * bodies.total_mass());
  // The lighter of a close pair is pulled at least so hard.
  steps.rules.grouping_acceleration =
      speed_square_ * speed_square_ / (2 * dynamics.law.g * heaviest_);
}

// At this distance a pair turns a passing body through about a right angle.
double Groups::close_distance(double mass) const {
  return dynamics_.law.g * mass / (2 * speed_square_);
}

// How far apart the members may be before the next review.
double Groups::extent_of(const Group& group) const {
  const Subsystem& inner = group.inner;
  return group.is_binary ? inner.orbit_of(0, 1).apocentre
                         : std::max(inner.width(), group.first_width);
}

// A light body must feel the members apart too, from as far off as one of their own mass.
double Groups::tidal_reach(const Group& group, double other_mass) const {
  const double share = std::max(dynamics_.law.g * other_mass / group.inner.gm(), 0.5);
  const double extent = extent_of(group);
  // A wide group has little energy for a tide to change.
  const double softness =
      std::max(1.0, 16 * extent / close_distance(group.inner.gm() / dynamics_.law.g));
  return extent * std::cbrt(share / (softness * weakest_tide_));
}

std::vector<int> Groups::intruders(const Motion& centre, double mass, double extent,
                                   double isolation, const std::vector<int>& own) {
  const double clear = isolation * extent;
  std::vector<int> found = steps_.passing(
      centre, 0, 0, 2 * clear / tidal_distance(1, mass, heaviest_) + largest_radius_);
  std::erase_if(found, [&](int i) {
    const double distance =
        length(steps_.trajectory(i).motion.position - centre.position) - radius_of(i);
    return has(own, i) || tidal_distance(distance, mass, steps_.mass(i)) > clear;
  });
  return found;
}

// Contacts and external fields are left to the block steps.
bool Groups::may_exist(const Group& group, const Motion& centre, double slack) const {
  const Subsystem& inner = group.inner;
  const double extent = extent_of(group);
  if (!(extent < slack * close_distance(inner.gm() / dynamics_.law.g)) ||
      inner.holds_lone_pair(isolation_to_split))
    return false;
  // A pair that turns out to be bound is formed anew, as a binary.
  if (slack > 1 && !group.is_binary && inner.size() == 2 &&
      inner.orbit_of(0, 1).apocentre <
          std::min(2 * extent, close_distance(inner.gm() / dynamics_.law.g)))
    return false;
  double radii = 0;
  double lightest = INFINITY;
  for (const int member : group.members) {
    radii += radius_of(member);
    lightest = std::min(lightest, dynamics_.law.g * bodies_.mass[member]);
  }
  if (lightest == 0 || (inner.size() > 2 && lightest < lightest_share * inner.gm())) return false;
  if (radii > 0 && (inner.size() > 2 || slack * inner.orbit_of(0, 1).pericentre < 3 * radii))
    return false;
  return dynamics_.fields.is_empty() ||
         dynamics_.fields.tide(centre.position, steps_.time()) * std::pow(extent, 3) <
             slack * weakest_tide_ * inner.gm();
}

void Groups::advance(Group& group) {
  const double span = steps_.elapsed() - std::exchange(group.elapsed, steps_.elapsed());
  if (span == 0) return;
  const int centre = group.members[0];
  const Trajectory own = steps_.trajectory(centre);
  perturbers_.clear();
  near_.clear();
  for (const auto [particle, reach] : group.perturbers) {
    const Trajectory path = steps_.trajectory(particle) - own;
    if (least_square(path.motion, -span, 0) > reach * reach) continue;
    perturbers_.push_back({dynamics_.law.g * steps_.mass(particle), path});
    near_.push_back(particle);
  }
  group.inner.advance(span, perturbers_);
  if (near_.empty()) return;
  Motion pushed;
  for (std::size_t k = 0; k < near_.size(); ++k) {
    pushed = pushed + perturbers_[k].gm * perturbers_[k].response;
    steps_.nudge(near_[k], -group.inner.gm() * perturbers_[k].response);
  }
  steps_.nudge(centre, pushed);
}

void Groups::advance_all() {
  for (auto& [centre, group] : groups_) advance(group);
}

std::vector<int> Groups::watched() const {
  std::vector<int> particles;
  for (const auto& [centre, group] : groups_) {
    particles.push_back(centre);
    for (const Neighbour& neighbour : group.perturbers) particles.push_back(neighbour.particle);
  }
  return particles;
}

void Groups::catch_up() {
  const auto is_held = [&](const Neighbour& neighbour) {
    return steps_.is_held(neighbour.particle);
  };
  for (auto& [centre, group] : groups_) {
    if (steps_.is_held(centre) || std::ranges::any_of(group.perturbers, is_held)) advance(group);
  }
}

// Its centre's next step must also end before the members can spread, or another can intrude.
void Groups::list_perturbers(Group& group) {
  const int centre = group.members[0];
  const Motion own = steps_.trajectory(centre).motion;
  const double extent = extent_of(group);
  if (!group.is_binary) steps_.limit_step(centre, 0.25 * extent / group.inner.speed_at(extent));
  const double span = steps_.time_to_next(centre);
  group.perturbers.clear();
  const double usual_reach = tidal_reach(group, 0);
  for (const int i :
       steps_.passing(own, 0, span, tidal_reach(group, 2 * heaviest_) + largest_radius_)) {
    const Motion apart = steps_.trajectory(i).motion - own;
    const double miss = std::sqrt(least_square(apart, 0, span));
    const double reach =
        usual_reach / tidal_distance(1, steps_.mass(centre) / 2, steps_.mass(i)) + radius_of(i);
    if (i == centre || miss > reach) continue;
    group.perturbers.push_back({i, reach});
    const double danger = 3 * extent + radius_of(i);
    if (miss < danger)
      steps_.limit_step(centre,
                        std::max(length(apart.position) - danger, extent) / length(apart.velocity));
  }
}

std::pair<Groups::Group, Motion> Groups::join(const std::vector<int>& particles,
                                              bool may_be_binary) const {
  std::vector<int> members;
  std::vector<Motion> motions;
  // Measured from the first, so that a tight pair among them keeps its digits.
  const Motion origin = steps_.trajectory(particles[0]).motion;
  for (const int particle : particles) {
    const Motion own = steps_.trajectory(particle).motion - origin;
    const auto found = groups_.find(particle);
    for (int k = 0; k < (found == groups_.end() ? 1 : found->second.inner.size()); ++k) {
      members.push_back(found == groups_.end() ? particle : found->second.members[k]);
      motions.push_back(found == groups_.end() ? own : own + found->second.inner.motion(k));
    }
  }
  std::vector<double> gm;
  double total = 0;
  Motion centre;
  for (std::size_t k = 0; k < members.size(); ++k) {
    total += gm.emplace_back(dynamics_.law.g * bodies_.mass[members[k]]);
    centre = centre + gm[k] * motions[k];
  }
  centre = (1 / total) * centre;
  for (Motion& motion : motions) motion = motion - centre;
  const Subsystem inner(std::move(gm), std::move(motions), dynamics_.options.eta);
  const bool is_binary = may_be_binary && inner.size() == 2 &&
                         inner.orbit_of(0, 1).apocentre < close_distance(total / dynamics_.law.g);
  return {{std::move(members), inner, is_binary, inner.width(), steps_.elapsed()}, origin + centre};
}

bool Groups::is_candidate(int particle) const {
  return steps_.mass(particle) > 0 && !is_centre(particle) &&
         steps_.rules.may_need_group(steps_.memory(particle).pull);
}

// It takes in the intruders until there are none.
bool Groups::try_to_grow(std::vector<int> particles, bool may_be_binary) {
  while (particles.size() <= Subsystem::most_members) {
    auto [group, centre] = join(particles, may_be_binary);
    if (group.inner.size() > Subsystem::most_members || !may_exist(group, centre, 1)) break;
    const double extent = extent_of(group);
    const std::vector<int> more =
        intruders(centre, group.inner.gm() / dynamics_.law.g, extent, isolation_to_form, particles);
    if (more.empty()) return form(particles, may_be_binary, centre, extent), true;
    particles.insert(particles.end(), more.begin(), more.end());
  }
  return false;
}

void Groups::try_to_form(int particle) {
  const Motion own = steps_.trajectory(particle).motion;
  std::vector<int> near =
      steps_.passing(own, 0, 0, close_distance(steps_.mass(particle) + heaviest_));
  std::erase_if(near, [&](int i) { return i == particle || steps_.mass(i) == 0; });
  if (near.empty()) return;
  const int nearest = std::ranges::min(
      near, {}, [&](int i) { return length(steps_.trajectory(i).motion.position - own.position); });
  if (try_to_grow({particle, nearest}, true)) return;
  // A binary that is not alone may still be so on its way through a deep pericentre.
  const Motion apart = steps_.trajectory(nearest).motion - own;
  const Apsides orbit =
      apsides_of(apart, dynamics_.law.g * (steps_.mass(particle) + steps_.mass(nearest)));
  const double distance = length(apart.position);
  if (8 * orbit.pericentre < distance && 8 * distance < orbit.apocentre)
    try_to_grow({particle, nearest}, false);
}

// Those near enough to feel a change must end their steps before it.
std::vector<int> Groups::hold_around(const Motion& centre, double extent) {
  advance_all();
  std::vector<int> around = steps_.passing(centre, 0, 0, notable_extents * extent);
  steps_.hold(around);
  return around;
}

void Groups::resume_around(std::vector<int> around, const std::vector<int>& changed) {
  std::erase_if(around, [&](int i) { return has(changed, i); });
  steps_.refresh(around);
  std::vector<int> moving = changed;
  std::erase_if(moving, [&](int i) { return steps_.is_parked(i); });
  steps_.restart(moving);
  const auto is_changed = [&](const Neighbour& neighbour) {
    return has(changed, neighbour.particle);
  };
  for (auto& [centre, group] : groups_) {
    if (has(changed, centre) || has(around, centre) ||
        std::ranges::any_of(group.perturbers, is_changed))
      list_perturbers(group);
  }
}

void Groups::form(const std::vector<int>& particles, bool may_be_binary, const Motion& near,
                  double extent) {
  const std::vector<int> around = hold_around(near, extent);
  steps_.hold(particles);
  auto [group, centre] = join(particles, may_be_binary);
  for (const int particle : particles) groups_.erase(particle);
  const std::vector<int> members = group.members;
  double mass = 0;
  for (const int member : members) {
    mass += bodies_.mass[member];
    if (member != members[0]) steps_.park(member);
  }
  steps_.replace(members[0], mass, centre);
  groups_.emplace(members[0], std::move(group));
  resume_around(around, members);
}

std::vector<int> Groups::dissolve(int centre) {
  const std::vector<int> around =
      hold_around(steps_.trajectory(centre).motion, extent_of(groups_.at(centre)));
  const Group group = std::move(groups_.extract(centre).mapped());
  const Motion own = steps_.trajectory(centre).motion;
  for (int k = 0; k < group.inner.size(); ++k)
    steps_.replace(group.members[k], bodies_.mass[group.members[k]], own + group.inner.motion(k));
  resume_around(around, group.members);
  return group.members;
}

void Groups::review() {
  std::vector<int> candidates;
  for (const int particle : std::vector(steps_.held())) {
    const auto found = groups_.find(particle);
    if (found == groups_.end()) {
      if (is_candidate(particle) && steps_.is_at_fourth_step(particle))
        candidates.push_back(particle);
      continue;
    }
    Group& group = found->second;
    const Motion centre = steps_.trajectory(particle).motion;
    if (may_exist(group, centre, 1.5) &&
        intruders(centre, steps_.mass(particle), extent_of(group), isolation_to_last, {particle})
            .empty()) {
      list_perturbers(group);
    } else {
      std::ranges::copy(dissolve(particle), std::back_inserter(candidates));
    }
  }
  // The tightest first.
  std::ranges::sort(candidates, {}, [&](int i) {
    return std::pair(-length(steps_.memory(i).pull.acceleration), i);
  });
  for (const int particle : candidates) {
    if (is_candidate(particle)) try_to_form(particle);
  }
}

void Groups::dissolve_all() {
  while (!groups_.empty()) dissolve(groups_.begin()->first);
}

}  // namespace laplace::gravity
