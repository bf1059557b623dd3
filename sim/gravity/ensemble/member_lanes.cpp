// Members in lanes. One that nears an outcome, or an encounter that its step cannot follow, leaves
// its lane for IAS15.
#include <deque>
#include <numeric>
#include <utility>

#include "sim/core/build.hpp"
#include "sim/gravity/ensemble/gpu_members.hpp"
#include "sim/gravity/ensemble/jacobi_lanes.hpp"

namespace laplace::gravity {
namespace {

std::vector<Motion> about_centre_of_mass(const PlanetarySystem& system,
                                         std::vector<Motion> heliocentric) {
  const Motion centre = centre_of_mass(system, heliocentric);
  heliocentric.insert(heliocentric.begin(), Motion{});
  for (Motion& motion : heliocentric) motion = motion - centre;
  return heliocentric;
}

// Up to lane_count members.
template <class Vector>
class LaneRun {
 public:
  LaneRun(std::span<const Member> members, std::size_t first, const MemberRun& run)
      : members_(members),
        first_(first),
        planets_(members[0].bodies.size() - 1),
        corrector_(members[0].dynamics.options.corrector),
        run_(run),
        map_(planets_),
        reach_square_(planets_),
        star_reach_(planets_),
        hill_square_(planets_) {
    // Spare lanes hold the first member, standing still.
    for (int lane = 0; lane < lane_count; ++lane) load(lane, members[lane < size() ? lane : 0]);
    for (int lane = 0; lane < size(); ++lane) map_.dt[lane] = members[lane].dt();
    map_.drift(0);
    examine(0, std::nullopt);
    apply_corrector(map_, corrector_, 1, Towards::mapped);
    for (int lane = 0; has_megno && lane < lane_count; ++lane) sample_tangent(lane, 0);
  }

  // These two return false if the run was stopped.

  bool step_on_cpu() {
    for (std::int64_t step = 0; !is_stopped_ && map_.dt != NumberLanes{}; ++step) {
      map_.drift(step == 0 ? 0.5 : 1);
      examine(step, -0.5);
      map_.kick(1);
      std::optional<JacobiLanes<Vector>> real;
      for (int lane = 0; lane < lane_count; ++lane) {
        if (map_.dt[lane] == 0) continue;
        const bool is_last = step + 1 == members_[lane].steps;
        if (step % steps_a_sample == steps_a_sample - 1 || is_last)
          sample_tangent(lane, static_cast<double>(step) + 0.5);
        if (is_last) finish(lane, real);
      }
      is_stopped_ = is_stopped_ || (step % 1024 == 1023 && !run_.may_go_on());
    }
    return !is_stopped_;
  }

  // Those that have ended there. `first` is the place of its own first member.
  bool take_from(const GpuMembers<Vector>& gpu, std::size_t first) {
    for (int lane = 0; lane < size(); ++lane) {
      megno_[lane] = gpu.systems[first + lane].megno;
      for (int i = 0; i < planets_; ++i)
        map_.rows[i].jacobi.set(lane, gpu.planets[(first + lane) * planets_ + i].jacobi);
    }
    std::optional<JacobiLanes<Vector>> real;
    for (int lane = 0; lane < size() && !is_stopped_; ++lane) {
      if (map_.dt[lane] == 0 || gpu.systems[first + lane].dt != 0) continue;
      if (const std::int64_t steps = gpu.systems[first + lane].steps;
          steps < members_[lane].steps) {
        leave(lane, steps, -0.5);
      } else {
        finish(lane, real);
      }
    }
    return !is_stopped_;
  }

  void give_to(GpuMembers<Vector>& gpu) const {
    for (int lane = 0; lane < size(); ++lane) {
      const PlanetarySystem& system = systems_[lane];
      gpu.systems.push_back({map_.dt[lane],
                             system.star.gm,
                             system.relativistic_length,
                             members_[lane].encounter,
                             escape_square_[lane],
                             members_[lane].steps,
                             {}});
      for (int i = 0; i < planets_; ++i) {
        const auto& row = map_.rows[i];
        gpu.planets.push_back({row.jacobi.get(lane), system.planets[i], row.mu[lane],
                               row.share[lane], row.inverse_inner[lane], star_reach_[i][lane],
                               hill_square_[i][lane], reach_square_[i][lane]});
      }
    }
  }

 private:
  static constexpr bool has_megno = std::is_same_v<Vector, DualVec3>;

  int size() const { return static_cast<int>(members_.size()); }

  void load(int lane, const Member& member) {
    std::vector<int> places(planets_);
    std::iota(places.begin(), places.end(), 1);
    const PlanetarySystem& system =
        systems_.emplace_back(describe_system(member.bodies, 0, places, member.dynamics));
    map_.load(lane, system, start_of(member));
    escape_square_[lane] = std::pow(0.95 * member.dynamics.removal.escape_radius, 2);
    for (int i = 0; i < planets_; ++i) {
      const Planet& planet = system.planets[i];
      star_reach_[i][lane] = outcome_distance(member.encounter, system.star, planet);
      reach_square_[i][lane] = std::pow(outcome_distance(member.encounter, planet, planet), 2);
      hill_square_[i][lane] = std::pow(encounter_hill_radii * planet.hill, 2);
    }
  }

  void sample_tangent([[maybe_unused]] int lane, [[maybe_unused]] double steps) {
    if constexpr (has_megno) {
      const double growth = map_.normalise_tangent(lane);
      if (steps > 0) megno_[lane].add(steps * map_.dt[lane], growth);
    }
  }

  Motion motion_of_planet(int i, int lane) const {
    return values_of(map_.rows[i].heliocentric.get(lane));
  }

  NumberLanes clearances() const {
    NumberLanes least = in_all_lanes(INFINITY);
    with_widest_vectors([&] {
      const auto lower = [&](int lane, double clearance) {
        least[lane] = clearance < least[lane] ? clearance : least[lane];
      };
      for (int i = 0; i < planets_; ++i) {
        for_each_lane([&](int lane) {
          lower(lane, clearance_alone(motion_of_planet(i, lane), map_.rows[i].mu[lane],
                                      star_reach_[i][lane], escape_square_[lane], map_.dt[lane]));
        });
        for (int j = 0; j < i; ++j) {
          for_each_lane([&](int lane) {
            lower(lane, clearance_of_pair(motion_of_planet(i, lane), motion_of_planet(j, lane),
                                          hill_square_[i][lane] + hill_square_[j][lane],
                                          reach_square_[i][lane] + reach_square_[j][lane],
                                          map_.dt[lane]));
          });
        }
      }
    });
    return least;
  }

  bool must_leave(int lane) const {
    const std::vector<Planet>& planets = systems_[lane].planets;
    for (int i = 0; i < planets_; ++i) {
      const Motion motion = motion_of_planet(i, lane);
      if (may_end_alone(motion, map_.rows[i].mu[lane], star_reach_[i][lane], escape_square_[lane],
                        map_.dt[lane]))
        return true;
      for (int j = 0; j < i; ++j) {
        if (may_meet_closely(motion, motion_of_planet(j, lane), planets[i], planets[j],
                             members_[lane].encounter, map_.dt[lane]))
          return true;
      }
    }
    return false;
  }

  // `to_whole_step` is the drift to where so many steps are done, or nothing if the variables are
  // real.
  void examine(std::int64_t steps, std::optional<double> to_whole_step) {
    const NumberLanes clearance = clearances();
    for (int lane = 0; lane < lane_count && !is_stopped_; ++lane) {
      if (map_.dt[lane] != 0 && clearance[lane] <= 0 && must_leave(lane))
        leave(lane, steps, to_whole_step);
    }
  }

  void leave(int lane, std::int64_t steps, std::optional<double> to_whole_step) {
    const JacobiLanes<Vector> real = to_whole_step ? made_real(*to_whole_step) : map_;
    const auto result = run_alone(members_[lane], take_out(lane, steps, real), run_.may_go_on);
    is_stopped_ = !result;
    if (result) run_.report(first_ + lane, *result);
  }

  // Lanes that end together share `real`. Its tangents may be out of date, but no result has them.
  void finish(int lane, std::optional<JacobiLanes<Vector>>& real) {
    if (!real) real = made_real(0.5);
    const Member& member = members_[lane];
    run_.report(first_ + lane,
                result_of(member, take_out(lane, member.steps, *real), Outcome::finished));
  }

  JacobiLanes<Vector> made_real(double to_whole_step) const {
    JacobiLanes<Vector> copy = map_;
    copy.drift(to_whole_step);
    apply_corrector(copy, corrector_, 1, Towards::real);
    return copy;
  }

  MemberProgress take_out(int lane, std::int64_t steps, const JacobiLanes<Vector>& real) {
    MemberProgress progress{.time = static_cast<double>(steps) * std::exchange(map_.dt[lane], 0),
                            .steps = steps,
                            .megno = megno_[lane]};
    for (const auto& row : real.rows) {
      progress.motions.push_back(values_of(row.heliocentric.get(lane)));
      if constexpr (has_megno) progress.tangents.push_back(tangent_of(row.heliocentric.get(lane)));
    }
    progress.motions = about_centre_of_mass(systems_[lane], progress.motions);
    if (has_megno) progress.tangents = about_centre_of_mass(systems_[lane], progress.tangents);
    return progress;
  }

  std::span<const Member> members_;
  std::size_t first_;
  int planets_;
  int corrector_;
  const MemberRun& run_;
  JacobiLanes<Vector> map_;
  std::vector<PlanetarySystem> systems_;
  std::vector<NumberLanes> reach_square_;
  std::vector<NumberLanes> star_reach_;
  std::vector<NumberLanes> hill_square_;
  NumberLanes escape_square_{};
  std::array<Megno, lane_count> megno_;
  bool is_stopped_ = false;
};

// The CPU begins and ends each member, and a GPU may take the steps between.
template <class Vector>
bool run_lanes(std::span<const Member> members, const MemberRun& run) {
  std::deque<LaneRun<Vector>> waiting;
  GpuMembers<Vector> on_gpu;
  for (std::size_t k = 0; k < members.size(); k += lane_count) {
    if (!run.may_go_on()) return false;
    LaneRun<Vector> lanes(members.subspan(k, std::min<std::size_t>(lane_count, members.size() - k)),
                          k, run);
    if (run.placement.device.is_cuda()) {
      waiting.emplace_back(std::move(lanes)).give_to(on_gpu);
    } else if (!lanes.step_on_cpu()) {
      return false;
    }
  }
  decltype(&step_on_gpu<Vector>) const step = LAPLACE_IF_CUDA(step_on_gpu<Vector>);
  const auto collect = [&] {
    for (std::size_t k = 0; k < waiting.size(); ++k) {
      if (!waiting[k].take_from(on_gpu, k * lane_count)) return false;
    }
    return true;
  };
  return waiting.empty() || step(on_gpu, run, collect);
}

}  // namespace

bool run_in_lanes(std::span<const Member> members, const MemberRun& run) {
  return (members[0].has_megno ? run_lanes<DualVec3> : run_lanes<Vec3>)(members, run);
}

}  // namespace laplace::gravity
