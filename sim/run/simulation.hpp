// The one run loop. Batch runs, the window and the benchmark differ in what they do between
// strides.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "sim/run/solver.hpp"

namespace laplace {

struct Stride {
  std::int64_t steps = 0;
  double kernel_seconds = 0;  // of the slowest rank, so that all plan the next stride alike
};

// Thrown by a Simulation that has left a slow force pass unfinished. It is as before the call.
struct StepInterrupted {};

class Simulation {
 public:
  Simulation(Scene scene, State start, const Placement& placement, Pacing pacing = {});

  // From now on, advance() and measure() ask this during slow passes, and throw StepInterrupted on
  // a yes.
  void give_way_when(std::function<bool()> is_urgent) { escape_->is_urgent = std::move(is_urgent); }

  // With the dt, kernel, block and device that were chosen.
  const Scene& scene() const { return scene_; }
  // These change no step. The dt stays.
  void reschedule(const TimeSettings& end, const OutputSettings& output);
  const Placement& placement() const { return placement_; }
  const Ranks& ranks() const { return *placement_.ranks; }
  // Whether state() is only this rank's part of a grid, or of the bodies.
  bool holds_a_slab() const {
    return placement_.divides_bodies || (ranks().are_several() && scene_.heat() != nullptr);
  }
  const Clock& clock() const { return clock_; }
  double dt() const { return dt_; }
  Work work_per_step() const { return solver_->work_per_step(); }
  int best_stride() const { return solver_->best_stride(); }

  bool is_adaptive() const { return scene_.is_adaptive(); }
  // Nothing if there is no end. One that has passed is reached already.
  std::optional<End> end_for(const TimeSettings& time) const;

  // How many steps take about `seconds`, going by the last stride. At least one.
  std::int64_t steps_within(double seconds) const;

  // Takes steps towards `goal` for about `seconds`. How a run is cut into strides changes no bit.
  // `will_measure` says that measure() follows if the goal is reached.
  Stride advance(const End& goal, double seconds, bool will_measure);

  // Whether a collision has ended the run. advance() then throws InputError.
  bool has_halted() const { return solver_->halt().has_value(); }

  // Whether advance() has thrown RunError, which leaves the state somewhere ahead of the clock.
  bool has_failed() const { return is_in_stride_; }

  // Throws RunError if the state is no longer finite.
  Diagnostics measure(Detail detail = Detail::glance);

  State state();
  void draw(Frame& frame, const gravity::Framing& framing) { solver_->draw(frame, framing); }
  void draw_potential(Frame& frame, const gravity::Framing& framing) {
    solver_->draw_potential(frame, framing);
  }
  std::vector<Cube> tree_cells(const gravity::Framing& framing) {
    return solver_->tree_cells(framing);
  }
  void show_field(int field);
  void paint(const heat::Stroke& stroke) { solver_->paint(stroke); }
  std::optional<LaunchFacts> inspect(std::int64_t steps) {
    return solver_->inspect(steps, timeline());
  }

  // Advice that has come up, such as that single precision is stalling. It is looked for ever more
  // rarely as the run goes on, and at once with `look_now`.
  const std::optional<std::string>& warning(bool look_now = false);

  // Advice if the step is too long for an orbit or a close pass. Once this has been called, strides
  // end where it wants to look again: often enough to see every pass, while that costs little.
  const std::optional<std::string>& step_warning();

  double settling_seconds() const { return solver_->settling_seconds(); }

 private:
  // On the heap, since the solver's pacer points to it.
  struct Escape {
    std::function<bool()> is_urgent;
    std::optional<State> before;
  };

  Timeline timeline() const { return {dt_, clock_.origin.time, clock_.step - clock_.origin.step}; }
  Stride advance_adaptively(const End& goal, double seconds);
  void build_solver(State state);
  void escapably(const std::function<void()>& work);

  Scene scene_;
  Placement placement_;
  Clock clock_;
  double dt_;
  Pacing pacing_;
  std::unique_ptr<Escape> escape_ = std::make_unique<Escape>();
  std::unique_ptr<Solver> solver_;
  Stride last_stride_;
  bool is_in_stride_ = false;
  std::int64_t first_step_;
  std::int64_t next_look_;
  std::optional<std::string> warning_;
  std::int64_t next_step_check_ = 0;
  double step_check_allowance_ = 0.2;  // in seconds; it grows with the time spent on steps
  std::optional<std::string> step_warning_;
};

// For watching: that of the scene, or so many that its whole span takes 1,200 frames.
std::int64_t default_steps_per_frame(const Simulation& simulation);

}  // namespace laplace
