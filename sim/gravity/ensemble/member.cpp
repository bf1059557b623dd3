#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/random.hpp"
#include "sim/gravity/diagnostics/checks.hpp"
#include "sim/gravity/ensemble/progress.hpp"
#include "sim/gravity/planets/time_scales.hpp"
#include "sim/gravity/relativity.hpp"

namespace laplace::gravity {
namespace {

bool takes_lanes(const Member& member) {
  return member.integrator->name == "wisdom-holman";
}

double energy_of(const Member& member, std::span<const Motion> motions) {
  const std::vector<double>& mass = member.bodies.mass;
  const Law& law = member.dynamics.law;
  const double k = member.dynamics.relativistic_length(mass[0]);
  double energy = 0;
  for (std::size_t i = 0; i < mass.size(); ++i) {
    energy += mass[i] * dot(motions[i].velocity, motions[i].velocity) / 2;
    for (std::size_t j = 0; j < i; ++j) {
      if (mass[i] == 0 || mass[j] == 0) continue;
      const Vec3 apart = motions[i].position - motions[j].position;
      const double extra = j == 0 && k > 0 ? relativistic_potential(apart, k) : 0;
      energy += law.g * mass[i] * mass[j] * (extra - 1 / std::hypot(length(apart), law.softening));
    }
  }
  return energy;
}

void put_star_first(Member& member) {
  const int star = require_star(member.bodies);
  std::vector<int> order = order_about(member.bodies, star, member.dynamics.law);
  order.insert(order.begin(), star);
  member.bodies = member.bodies.select(order);
}

}  // namespace

void require_runnable(const Member& member) {
  const IntegratorInfo& integrator = *member.integrator;
  if (member.bodies.size() < 2 || member.bodies.size() > most_member_bodies ||
      member.bodies.total_mass() == 0) {
    throw InputError(fmt::format(
        "a member of an ensemble has from 2 to {} bodies, some with mass, and this has {}",
        most_member_bodies, member.bodies.size()));
  }
  if (!member.dynamics.fields.is_empty())
    throw InputError("an ensemble cannot go with external fields");
  if (takes_lanes(member)) {
    require_star(member.bodies);
  } else if (integrator.name != "ias15" && integrator.shares.empty()) {
    throw InputError(
        fmt::format("an ensemble cannot go with the integrator {}: use wisdom-holman or ias15",
                    integrator.name));
  }
  require_fitting_bodies(member.bodies, member.dynamics);
}

// Every member has the same random tangent.
MemberProgress start_of(const Member& member) {
  const Bodies& bodies = member.bodies;
  Motion centre;
  for (int i = 0; i < bodies.size(); ++i)
    centre = centre + bodies.mass[i] / bodies.total_mass() * motion_of(bodies, i);
  MemberProgress progress;
  Random random(1);
  for (int i = 0; i < bodies.size(); ++i) {
    progress.motions.push_back(motion_of(bodies, i) - centre);
    if (member.has_megno) progress.tangents.push_back({random.direction(), {}});
  }
  return progress;
}

MemberResult result_of(const Member& member, const MemberProgress& progress, Outcome outcome) {
  const double initial = energy_of(member, start_of(member).motions);
  const double error = std::abs(energy_of(member, progress.motions) - initial);
  return {outcome, outcome == Outcome::finished ? member.span : progress.time,
          initial == 0 ? error : error / std::abs(initial), progress.megno.mean(), progress.steps};
}

void run_members(std::vector<Member> members, const MemberRun& run) {
  // Those of one kind can take their steps side by side.
  std::map<std::tuple<const IntegratorInfo*, int, int, bool>, std::vector<std::size_t>> kinds;
  for (std::size_t k = 0; k < members.size(); ++k) {
    Member& member = members[k];
    if (takes_lanes(member)) {
      put_star_first(member);
      kinds[{member.integrator, member.bodies.size(), member.dynamics.options.corrector,
             member.has_megno}]
          .push_back(k);
    } else if (const auto result = run_alone(member, start_of(member), run.may_go_on)) {
      run.report(k, *result);
    } else {
      return;
    }
  }
  for (const auto& kind : kinds) {
    std::vector<Member> alike;
    for (const std::size_t k : kind.second) alike.push_back(std::move(members[k]));
    const auto report = [&](std::size_t k, const MemberResult& result) {
      run.report(kind.second[k], result);
    };
    if (!run_in_lanes(alike, {run.placement, run.may_go_on, report})) return;
  }
}

}  // namespace laplace::gravity
