// What the run loop needs from a problem.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/timeline.hpp"
#include "sim/device/frame.hpp"
#include "sim/device/pacer.hpp"
#include "sim/gravity/diagnostics/step_check.hpp"
#include "sim/heat/problem/field.hpp"
#include "sim/run/state.hpp"
#include "sim/scene/scene.hpp"

namespace laplace {

struct Reading {
  std::string name;
  double value = 0;
  bool is_column = true;  // of diagnostics.csv; the others are only in the summary
  bool is_count = false;
  bool may_be_missing = false;       // as NaN
  std::string_view plot{};           // the window draws those with the same title together
  std::vector<std::string> place{};  // the keys that lead to it in a run's summary, if not its name
};

// The readings whose names begin so are lists of their own in a run's summary.
inline constexpr std::string_view probe_prefix = "probe_";
inline constexpr std::string_view heat_flow_prefix = "heat_flow_";

// Each has what the one before has, and costs more.
enum class Detail {
  glance,   // for every frame
  row,      // of diagnostics.csv
  summary,  // of a run
};

using Diagnostics = std::vector<Reading>;

// The work in one step, as rates count it.
struct Work {
  double amount = 0;
  std::string_view unit;

  bool operator==(const Work&) const = default;
};

class Solver {
 public:
  virtual ~Solver() = default;

  // Takes the steps with these numbers, and returns the device time. `will_measure` lets it work
  // ahead for measure(), and changes no result.
  virtual double advance(LongRange steps, const Timeline& times, bool will_measure) = 0;
  // The same for an integrator that chooses its own steps: takes them to the goal, and moves `now`.
  virtual double adapt(Moment& /*now*/, const End& /*goal*/, double /*first_dt*/) { return 0; }
  // Where a collision has ended the run. Those two stop there.
  virtual std::optional<Moment> halt() const { return std::nullopt; }

  // `times` is of the steps to come, here and below.
  virtual Diagnostics measure(const Timeline& times, Detail detail) = 0;
  // The device time of the steady solve that a measure() has made.
  virtual double settling_seconds() const { return 0; }
  // What the last measure() has shown to be badly wrong.
  virtual std::optional<std::string> measured_warning() const { return std::nullopt; }

  // Advice for the user, if the numbers cannot be trusted as they are.
  virtual std::optional<std::string> find_warning(const Timeline& times) = 0;

  // Whether steps of that length follow the motion, in a run that goes on for `remaining`.
  virtual gravity::StepCheck check_step(const Timeline& /*times*/, double /*remaining*/) {
    return {.valid_for = INFINITY};
  }

  // Without its clock. Bodies have their potential only after measure().
  virtual State state() = 0;

  virtual void draw(Frame& frame, const gravity::Framing& framing) = 0;

  // Each of these is for one problem, and does nothing in the other.
  virtual void draw_potential(Frame& /*frame*/, const gravity::Framing& /*framing*/) {}
  virtual std::vector<Cube> tree_cells(const gravity::Framing& /*framing*/) { return {}; }
  virtual void paint(const heat::Stroke& /*stroke*/) {}
  // Of coupled fields, the one that is drawn and painted.
  virtual void show_field(int /*field*/) {}

  // The launch that does most of a measured stride of so many steps. Nothing on the CPU.
  virtual std::optional<LaunchFacts> inspect(std::int64_t steps, const Timeline& times) = 0;

  virtual Work work_per_step() const = 0;

  // advance() is at its quickest on a multiple of this many steps.
  virtual int best_stride() const = 0;

  // Whether Pacing::between_slices is ever called.
  virtual bool takes_steps_in_slices() const = 0;
};

std::unique_ptr<Solver> make_solver(const gravity::Settings& settings, State start,
                                    const Placement& placement, const Pacing& pacing);
std::unique_ptr<Solver> make_solver(const heat::Settings& settings, State start,
                                    const Placement& placement, const Pacing& pacing);
// What that makes for settings with coupled fields.
std::unique_ptr<Solver> make_fields_solver(const heat::Settings& settings, const State& start,
                                           const Placement& placement, const Pacing& pacing);

}  // namespace laplace
