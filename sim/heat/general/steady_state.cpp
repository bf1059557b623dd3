#include "sim/heat/general/steady_state.hpp"

#include <fmt/format.h>

#include "sim/core/error.hpp"

namespace laplace::heat {
namespace {

class Settling {
 public:
  Settling(Balance& balance, Newton& newton, CellValues& levels)
      : balance_(balance),
        newton_(newton),
        levels_(levels),
        seen_(balance.cells.lattice.fields, {HUGE_VAL, -HUGE_VAL}) {
    newton_.convergence = {.error_bound = INFINITY};
    balance_.update(levels_, 0);
    base_ = balance_.cells.enthalpy;
    rate_ = std::max(balance_.safe_rate(), 1e-12);
  }

  // Newton's method is tried first, and again after each step.
  void settle_temperature() {
    const bool has_pole = std::ranges::any_of(balance_.cells.substances, &Substance::may_have_pole);
    double inertia = rate_ / 16;
    bool has_moved = true;
    for (int count = 0; count < (has_pole ? most_steps : 100); ++count) {
      if (has_moved && attempt(0)) return accept();
      has_moved = attempt(inertia);
      inertia *= has_moved ? 1.0 / 8 : 4;
      if (!has_moved) continue;
      accept();
      // Newton's method cannot settle a cell that stays partly melted, but these steps can.
      const double left = balance_.slab().extent(balance_.heating, 0).total_size;
      if (left * balance_.volume() <= 1e-9 * balance_.powers().gross) return;
    }
    fail();
  }

  // By steps alone, which keep any total that the reactions conserve. None changes a field by much,
  // or it could land on a state that the fields are growing away from.
  void settle_fields() {
    constexpr double widest_change = 0.25;
    double inertia = 4 * rate_;
    double last_change = 0;
    for (int count = 0; count < most_steps && inertia < 1e12 * rate_; ++count) {
      const auto [of_range, change] =
          attempt(inertia) ? largest_change(inertia) : Change{INFINITY, INFINITY};
      if (of_range > widest_change) {
        inertia *= 4;
        continue;
      }
      accept();
      // After a shorter step, a slow drift could pass for no change.
      const bool is_long = inertia < 1e-4 * rate_;
      if (is_long && change <= balance_.slab().settings().tolerance) return;
      // Longer steps than are needed would let rounding move the totals.
      if (!is_long || change > last_change / 20)
        inertia *= std::max(of_range / (0.7 * widest_change), 1.0 / 8);
      last_change = change;
      reason_ = "it is still changing";
    }
    fail();
  }

 private:
  static constexpr int most_steps = 3000;

  // As shares of what each field has been so far. The first does not depend on where its zero is.
  struct Change {
    double of_range = 0;
    double of_size = 0;
  };

  bool attempt(double inertia) {
    try {
      newton_.solve(trial_ = levels_, base_, inertia, 0);
      balance_.update(trial_, 0);
    } catch (const BadValue& failure) {
      reason_ = failure.message;
      return false;
    }
    return inertia > 1e3 * rate_ || !balance_.may_pass_a_pole(levels_, trial_);
  }

  void accept() {
    levels_ = trial_;
    base_ = balance_.cells.enthalpy;
  }

  // A field that has had only one value may change by anything.
  Change largest_change(double inertia) {
    const Lattice& lattice = balance_.cells.lattice;
    Change worst;
    for (int field = 0; field < lattice.fields; ++field) {
      const Extent before = balance_.slab().extent(levels_, field);
      Bounds& seen = seen_[field] = seen_[field] + Bounds{before.low, before.high};
      const double change = balance_.slab().extent(trial_, field, levels_).size();
      if (change <= balance_.noise_in(field, inertia)) continue;
      const double range = seen.high - seen.low;
      worst.of_range =
          std::max(worst.of_range, range > 0 ? change / (range + 1e-7 * seen.size()) : 0.2);
      worst.of_size = std::max(worst.of_size, change / std::max(seen.size(), change));
    }
    return worst;
  }

  [[noreturn]] void fail() const {
    throw RunError(fmt::format(
        "the steady solve failed to converge: {}. There may be no steady state, as when a source "
        "grows faster than the walls take it away. Or start nearer to it, with `initial`",
        reason_));
  }

  Balance& balance_;
  Newton& newton_;
  CellValues& levels_;
  CellValues base_;
  CellValues trial_;
  std::vector<Bounds> seen_;
  double rate_ = 0;  // of the quickest change at the start
  std::string reason_ = "it is still changing";
};

}  // namespace

void find_steady_state(Balance& balance, Newton& newton, CellValues& levels) {
  Settling settling(balance, newton, levels);
  balance.slab().settings().fields.empty() ? settling.settle_temperature()
                                           : settling.settle_fields();
}

}  // namespace laplace::heat
