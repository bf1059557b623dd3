// What the run loop needs from a problem.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/frame.hpp"
#include "sim/core/pacer.hpp"
#include "sim/heat/stroke.hpp"
#include "sim/run/scene.hpp"
#include "sim/run/state.hpp"

namespace laplace {

struct Reading {
  std::string name;
  double value = 0;
  bool is_column = true;  // of diagnostics.csv; constants are only in the summary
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
  virtual double advance(LongRange steps, double dt, bool will_measure) = 0;

  virtual Diagnostics measure() = 0;

  // Advice for the user, if the numbers cannot be trusted as they are.
  virtual std::optional<std::string> find_concern(double dt) = 0;

  // Without its clock. Bodies have their potential only after measure().
  virtual State state() = 0;

  virtual void draw(Frame& frame, const gravity::Framing& framing) = 0;

  // Each of these is for one problem, and does nothing in the other.
  virtual void draw_potential(Frame& /*frame*/, const gravity::Framing& /*framing*/) {}
  virtual void paint(const heat::Stroke& /*stroke*/) {}

  // The launch that does most of a measured stride of so many steps. Nothing on the CPU.
  virtual std::optional<LaunchFacts> inspect(std::int64_t steps, double dt) = 0;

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

}  // namespace laplace
