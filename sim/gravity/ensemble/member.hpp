// One small system of an ensemble, from its start to its outcome.
#pragma once

#include <functional>
#include <span>

#include "sim/device/kernel.hpp"
#include "sim/gravity/dynamics.hpp"
#include "sim/gravity/motion.hpp"

namespace laplace::gravity {

inline constexpr int most_member_bodies = 32;

enum class Outcome { finished, encounter, collision, escape };
inline constexpr std::array<std::string_view, 4> outcome_names{"finished", "encounter", "collision",
                                                               "escape"};

struct Member {
  Bodies bodies;
  Dynamics dynamics;
  const IntegratorInfo* integrator = nullptr;
  double span = 0;
  std::int64_t steps = 1;  // equal ones; for ias15 they give the first
  double encounter = 0;    // the distance that ends it
  bool has_megno = false;

  double dt() const { return span / static_cast<double>(steps); }
};

struct MemberResult {
  Outcome outcome = Outcome::finished;
  double time = 0;
  double energy_error = 0;
  double megno = NAN;
  std::int64_t steps = 0;
};

// Throws InputError, by name, for what an ensemble cannot do.
void require_runnable(const Member& member);

struct MemberRun {
  Placement placement;  // its threads are not used
  // It is asked every few milliseconds, and a no ends the run.
  std::function<bool()> may_go_on;
  std::function<void(std::size_t member, const MemberResult&)> report;
};

// What a member comes to depends neither on the others nor on the device, but for the last digits
// of its MEGNO.
void run_members(std::vector<Member> members, const MemberRun& run);

}  // namespace laplace::gravity
