// What the two ways of running a member share.
#pragma once

#include "sim/gravity/ensemble/member.hpp"

namespace laplace::gravity {

// The mean exponential growth factor of nearby orbits (Cincotta and Simó 2000). It tends to 2 on a
// regular orbit, and grows without end on a chaotic one.
class Megno {
 public:
  // Since the last call, the tangent vector has grown by that factor.
  LAPLACE_PORTABLE void add(double now, double growth) {
    weighted_ += (now + time_) / 2 * std::log(growth);
    const double factor = 2 * weighted_ / now;
    integral_ += (factor + factor_) / 2 * (now - time_);
    factor_ = factor;
    time_ = now;
  }
  double mean() const { return time_ > 0 ? integral_ / time_ : NAN; }

 private:
  double time_ = 0;
  double weighted_ = 0;
  double factor_ = 0;
  double integral_ = 0;
};

struct MemberProgress {
  std::vector<Motion> motions;   // about the centre of mass
  std::vector<Motion> tangents;  // empty without MEGNO
  double time = 0;
  std::int64_t steps = 0;
  Megno megno;
};

// The square of a tangent's length. `pace` is a time, which gives the velocities their weight.
constexpr double tangent_square(const Motion& tangent, double pace) {
  return dot(tangent.position, tangent.position) +
         pace * pace * dot(tangent.velocity, tangent.velocity);
}

MemberProgress start_of(const Member& member);
MemberResult result_of(const Member& member, const MemberProgress& progress, Outcome outcome);

// By itself, with its own splitting, or else by IAS15. Nothing if it was stopped.
std::optional<MemberResult> run_alone(const Member& member, MemberProgress progress,
                                      const std::function<bool()>& may_go_on);

// Each has its star first, and as many planets as the others. Returns false if it was stopped.
bool run_in_lanes(std::span<const Member> members, const MemberRun& run);

}  // namespace laplace::gravity
