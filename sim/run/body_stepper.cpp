#include "sim/run/body_stepper.hpp"

#include <utility>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/gravity/diagnostics/field_check.hpp"
#include "sim/gravity/removal/contacts.hpp"
#include "sim/gravity/removal/removal.hpp"

namespace laplace {
namespace {

using gravity::Want;

constexpr const char* body_steps_name = "BodySteps";
constexpr const char* shared_work_name = "SharedWork";

Vec3 along(int direction, Vec3 velocity) {
  return direction < 0 ? Vec3{} - velocity : velocity;
}

gravity::Bodies mirrored(gravity::Bodies bodies, int direction) {
  for (Vec3& velocity : bodies.velocity) velocity = along(direction, velocity);
  return bodies;
}

// Returns how many it took. A step that is measured must give the potential too, so it is left.
std::int64_t take_at_once(gravity::Integrator& integrator, double dt, LongRange steps,
                          bool will_measure) {
  steps.end -= will_measure ? 1 : 0;
  return steps.size() > 0 && integrator.try_steps(dt, steps) ? steps.size() : 0;
}

}  // namespace

BodyStepper::BodyStepper(const gravity::Settings& settings, State start, const Placement& placement,
                         Pacing pacing)
    : method_(*settings.integrator),
      direction_(start.clock.direction),
      dynamics_(dynamics_of(settings, direction_)),
      placement_(placement),
      pacing_(std::move(pacing)),
      bodies_(mirrored(std::get<gravity::Bodies>(std::move(start.matter)), direction_)),
      events_(std::move(start.events)) {
  const Moment now{start.clock.step, direction_ * start.clock.time + 0};
  require_fitting_bodies(bodies_, dynamics_);
  require_finite_fields(bodies_, dynamics_.fields, now.time);
  const std::vector<double> potential = std::exchange(bodies_.potential, {});
  build(start.integrator_memory);
  engine_->set_time(now.time);
  engine_->recall_shared_work(start.integrator_memory[shared_work_name]);
  if (start.is_replayed && !potential.empty()) engine_->assume_potential(potential);
  if (const auto& count = start.integrator_memory[body_steps_name]; !count.empty())
    body_steps_ = std::llround(count[0]);
  // An edit, which drops the initial energy, may have parted them.
  if (dynamics_.removal.collisions == gravity::Collisions::stop && start.initial_energy &&
      !events_.empty() && events_.back().kind == gravity::EventKind::collision &&
      events_.back().step == now.step)
    halt_ = now;
}

void BodyStepper::build(const gravity::IntegratorMemory& memory) {
  integrator_.reset();
  engine_.reset();
  // Floats could not measure the energy of a binary that the integrator follows well.
  Placement measuring = placement_;
  if (method_.is_self_contained) measuring.precision = Precision::float64;
  engine_ = gravity::make_engine(bodies_, dynamics_.law, measuring, pacing_);
  if (dynamics_.has_extra_forces()) engine_->add_extra_forces(dynamics_, bodies_);
  integrator_ = method_.make({*engine_, bodies_, memory, dynamics_, placement_, pacing_});
  count_ = holders().total(bodies_.size());
  const int tracers = holders().total(static_cast<int>(std::ranges::count(bodies_.mass, 0.0)));
  sources_ = tracers == count_ ? count_ : count_ - tracers;
}

const gravity::Bodies& BodyStepper::bodies() {
  engine_->read_motion(bodies_);
  return bodies_;
}

gravity::Bodies BodyStepper::true_bodies() {
  gravity::Bodies now = mirrored(bodies(), direction_);
  if (!engine_->has(Want::potential)) return now;
  now.potential.resize(now.size());
  std::ranges::transform(engine_->influences(), now.potential.begin(),
                         &gravity::Influence::potential);
  return now;
}

gravity::IntegratorMemory BodyStepper::memory() const {
  gravity::IntegratorMemory memory = integrator_->memory();
  if (method_.has_individual_steps && body_steps_ > 0)
    memory[body_steps_name] = {static_cast<double>(body_steps_)};
  if (placement_.divides_bodies) memory[shared_work_name] = engine_->shared_work();
  return memory;
}

double BodyStepper::take_step(const gravity::StepRequest& request) {
  start_time_ = request.time;
  taken_ = integrator_->step(request);
  body_steps_ += integrator_->body_steps();
  return taken_;
}

double BodyStepper::take_steps(const std::function<void()>& steps) {
  if (dynamics_.removal.has_collisions() && !method_.is_self_contained) {
    start_motions_.resize(bodies().size());
    for (int i = 0; i < bodies_.size(); ++i) start_motions_[i] = motion_of(bodies_, i);
  }
  const double seconds = engine_->timed([&] {
    steps();
    integrator_->synchronise();
  });
  if (const auto step = engine_->first_broken_step()) {
    throw RunError(fmt::format(
        "a position or velocity became non-finite at step {}; bodies probably collided. Use "
        "--softening, a smaller --dt, or --precision double",
        *step));
  }
  return seconds;
}

bool BodyStepper::may_have_lost_bodies() const {
  return dynamics_.removal.are_in_use() && !integrator_->has_lost_none();
}

double BodyStepper::apply_rules(Moment now) {
  if (!may_have_lost_bodies()) return 0;
  const WallStopwatch stopwatch;
  bodies();
  const bool looks_for_contacts = dynamics_.removal.has_collisions() && !method_.is_self_contained;
  const int count = bodies_.size();
  bool has_lost_mass = false;
  for (gravity::BodyEvent event :
       apply_removal_rules(bodies_,
                           looks_for_contacts ? find_contacts(start_motions_, bodies_, taken_)
                                              : integrator_->contacts(),
                           dynamics_, start_time_, now.time)) {
    if (event.kind == gravity::EventKind::collision) halt_ = now;
    has_lost_mass = has_lost_mass || event.mass > 0;
    event.step = now.step;
    event.time = direction_ * event.time + 0;
    event.velocity = along(direction_, event.velocity);
    events_.push_back(event);
  }
  if (bodies_.size() < count)
    build(has_lost_mass ? gravity::IntegratorMemory{} : integrator_->memory());
  engine_->set_time(now.time);
  return stopwatch.seconds();
}

double BodyStepper::advance(LongRange steps, const Timeline& clock_times, bool will_measure) {
  const Timeline times = rising(clock_times);
  engine_->set_time(times.after(0));
  // A pass that no step of this stride owns must not count towards its time.
  if (!method_.is_self_contained && !method_.has_individual_steps)
    engine_->timed([&] { engine_->evaluate(Want::acceleration); });
  double seconds = 0;
  std::int64_t whole = 0;
  bool is_cut = false;  // the next step, by a contact
  double part = 0;      // of that step
  while (whole < steps.size() && !halt_) {
    seconds += take_steps([&] {
      if (!dynamics_.removal.are_in_use())
        whole = take_at_once(*integrator_, times.dt, steps, will_measure);
      if (whole == steps.size()) return;
      do {
        const bool is_measured = will_measure && whole + 1 == steps.size();
        const double dt = times.dt - part;
        const double taken =
            take_step({steps.begin + whole, dt, dt, is_measured ? Want::both : Want::acceleration,
                       times.after(whole) + part, times.after(whole + 1)});
        is_cut = taken < dt;
        part = is_cut ? part + taken : 0;
        whole += is_cut ? 0 : 1;
      } while (whole < steps.size() && !may_have_lost_bodies());
    });
    seconds += apply_rules({steps.begin + whole - (is_cut ? 0 : 1), times.after(whole) + part});
  }
  return seconds;
}

double BodyStepper::adapt(Moment& now, const End& goal, double first_dt) {
  double seconds = 0;
  while (!goal.is_reached_by(now) && !halt_) {
    seconds += take_steps([&] {
      do {
        const double left = goal.time ? *goal.time - now.time : INFINITY;
        const double taken =
            take_step({.number = now.step + 1, .dt = first_dt, .longest = left, .time = now.time});
        if (now.time + taken == now.time || std::isinf(taken)) refuse_to_go_on(now, taken);
        now = {now.step + 1, taken == left ? *goal.time : now.time + taken};
      } while (!goal.is_reached_by(now) && !may_have_lost_bodies());
    });
    seconds += apply_rules(now);
  }
  return seconds;
}

void BodyStepper::refuse_to_go_on(Moment now, double dt) const {
  if (std::isinf(dt)) {
    throw RunError(
        fmt::format("nothing limits the steps of {}, since no force acts: end the run with "
                    "--until, and not --steps",
                    method_.name));
  }
  throw RunError(
      fmt::format("the step of {} fell to {:.1e} at t = {:.10g}, step {}: bodies have collided. "
                  "Use --softening",
                  method_.name, dt, direction_ * now.time + 0, now.step));
}

}  // namespace laplace
