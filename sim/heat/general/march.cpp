#include "sim/heat/general/march.hpp"

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/expr/interval.hpp"
#include "sim/core/messages.hpp"
#include "sim/heat/problem/time_stages.hpp"

namespace laplace::heat {

March::March(Balance& balance, const Settings& settings, std::function<void()> pause)
    : balance_(balance),
      pause_(std::move(pause)),
      tolerance_(settings.step_tolerance),
      is_second_order_(settings.explicit_order() == 2),
      base_(balance.cells.zeros()),
      slopes_{base_, base_, base_} {
  if (settings.method != Method::forward_euler) newton_.emplace(balance, settings, pause_);
  for (const Term& load : settings.loads()) find_time_series(load);
}

void March::find_time_series(const Term& term) {
  for (const Term& operand : term.operands) find_time_series(operand);
  if (term.op != Op::table || !term.uses_time() || term.uses_space() || term.uses_state()) return;
  const auto argument = [&](double time) { return evaluate(term.operands[0], {{}, time}); };
  constexpr double far = 0x1p30;
  const double rate = (argument(far) - argument(0)) / far;
  const auto is_on_line = [&](double time) {
    return std::abs(argument(0) + rate * time - argument(time)) <=
           1e-9 * (rate * time + std::abs(argument(0)));
  };
  if (rate > 0 && is_on_line(1) && is_on_line(far / 3))
    return series_.push_back({term.table, argument(0), rate});
  warn(
      "steps stop at a table's points only if its argument rises evenly with t, so this run may "
      "miss some. Use its `period`, or check with a smaller --dt");
}

// A time just inside a substep, since a table may jump at either end.
double March::within(double end, double other_end) const {
  if (series_.empty()) return end;
  const double length = other_end - end;
  return end + std::copysign(
                   std::min(1e-10 * std::abs(length) + 4e-15 * std::abs(end), std::abs(length) / 4),
                   length);
}

// No substep passes over a point of a time series.
double March::end_of_piece(double now, double to) const {
  const double rounding = 1e-9 * (to - now) + 1e-14 * std::abs(to);
  double end = to;
  for (const auto& [table, offset, rate] : series_) {
    const double next = (table->at(offset + rate * (now + rounding)).end - offset) / rate;
    if (next > now && next < to - rounding) end = std::min(end, next);
  }
  return end;
}

std::optional<Convergence> March::convergence() const {
  if (!newton_ || newton_->convergence.iterations == 0) return std::nullopt;
  return newton_->convergence;
}

void March::count(Intake* intake, double span) const {
  if (intake == nullptr) return;
  const Powers powers = balance_.powers();
  *intake = {intake->net + span * powers.net(), intake->gross + span * powers.gross};
}

// Those that have the enthalpies in base_.
void March::find_levels(CellValues& levels) {
  balance_.cells.shape.merge_groups(base_);
  balance_.cells.find_levels(base_, levels);
  balance_.slab().exchange(levels);
}

// Forward Euler, or Heun's mean of two such steps, which is as bounded as one. Returns the time
// that it has reached.
double March::explicit_substep(CellValues& levels, double now, double to, double shortest,
                               Intake* intake) {
  constexpr double most_substeps = 1e7;
  balance_.update(levels, within(now, to));
  const double left = std::max(std::ceil((to - now) * balance_.safe_rate()), 1.0);
  if (!(left < most_substeps)) {
    throw BadValue{
        fmt::format("the explicit method is stable only up to dt = {:.3g}. Use a smaller --dt, or "
                    "method = \"implicit\"",
                    1 / balance_.safe_rate())};
  }
  double end = left == 1 ? to : now + (to - now) / left;
  const CellStates& cells = balance_.cells;
  auto& [enthalpy, heating, trial] = slopes_;
  enthalpy = cells.enthalpy;
  heating = balance_.heating;
  Intake power;
  count(intake != nullptr ? &power : nullptr, 1);
  // The limit may fall within the substep.
  for (;; end = (now + end) / 2) {
    combine(base_, {1, enthalpy}, {end - now, heating});
    find_levels(trial = levels);
    if (end - now > shortest && balance_.may_pass_a_pole(levels, trial)) continue;
    balance_.update(trial, within(end, now));
    if ((end - now) * balance_.safe_rate() <= 1.1 || (now + end) / 2 == end) break;
  }
  levels.swap(trial);
  const double share = is_second_order_ ? (end - now) / 2 : end - now;
  if (intake != nullptr)
    *intake = {intake->net + share * power.net, intake->gross + share * power.gross};
  if (!is_second_order_) return end;
  combine(base_, {0.5, enthalpy}, {0.5, base_}, {share, balance_.heating});
  count(intake, share);
  find_levels(levels);
  return end;
}

void March::implicit_substep(CellValues& levels, double now, double to, Intake* intake) {
  const double length = to - now;
  const double inertia = 1 / (stage_length * length);
  const CellStates& cells = balance_.cells;
  balance_.update_enthalpy(levels);
  base_ = cells.enthalpy;
  for (std::size_t stage = 0; stage < implicit_stages.size(); ++stage) {
    const auto [share, weight] = implicit_stages.at(stage);
    const double time = share == 1 ? within(to, now) : now + share * length;
    newton_->solve(levels, base_, inertia, time);
    if (intake != nullptr) balance_.update(levels, time);
    count(intake, weight * length);
    balance_.update_enthalpy(levels);
    CellValues& slope = slopes_.at(stage);
    combine(slope, {1, cells.enthalpy}, {-1, base_}, {}, inertia);
    combine(base_, {1, base_}, {weight * length, slope});
  }
}

// The stages are evenly spaced, so the second difference of their heating tells the error. One more
// solve takes out what the next step would damp anyway. It gives the root of the mean square in the
// worst field, over what is allowed.
double March::excess_of_error(const CellValues& before, const CellValues& after, double length,
                              std::vector<double>& scales) {
  const Lattice& lattice = balance_.cells.lattice;
  const Slab& slab = balance_.slab();
  for (int field = 0; field < lattice.fields; ++field) {
    const Extent now = slab.extent(after, field);
    // A first, long try shows how far the temperatures are about to move.
    scales[field] = std::max({scales[field], now.high - now.low, 1e-7 * now.size(),
                              slab.extent(after, field, before).size()});
  }
  combine(base_, {1, slopes_[0]}, {-2, slopes_[1]}, {1, slopes_[2]}, 0.1 / stage_length);
  const CellValues& errors = newton_->response_to(base_);
  double worst = 0;
  for (int field = 0; field < lattice.fields; ++field) {
    const double sum = slab.total(inner_product(errors, errors, slab.own_cells(field)));
    const double allowed =
        tolerance_.value_or(1) * scales[field] + balance_.noise_in(field, 1 / length);
    if (allowed > 0)
      worst = std::max(
          worst, std::sqrt(sum / static_cast<double>(slab.settings().cell_count())) / allowed);
  }
  return worst;
}

void March::step_implicitly(CellValues& levels, double from, double to, Intake* intake,
                            const Watch& watch) {
  const double shortest = std::max(1e-10 * (to - from), 1e-14 * std::abs(to));
  double wanted = to - from;
  std::vector<double> scales(balance_.cells.lattice.fields);
  for (double now = from; now < to;) {
    const double limit = end_of_piece(now, to);
    const double pieces = std::ceil((limit - now) / wanted * (1 - 1e-9));
    const double end = pieces <= 1 ? limit : now + (limit - now) / pieces;
    const double length = end - now;
    Intake taken = intake != nullptr ? *intake : Intake{};
    try {
      implicit_substep(trial_ = levels, now, end, intake != nullptr ? &taken : nullptr);
    } catch (const BadValue& failure) {
      if (length <= shortest)
        throw RunError(fmt::format("the solve at t = {:.6g} failed, however short its step: {}",
                                   now, failure.message));
      wanted = length / 4;
      continue;
    }
    if (length > shortest_guarded_substep * (to - from) &&
        balance_.may_pass_a_pole(levels, trial_)) {
      wanted = length / 2;
      continue;
    }
    const double excess = tolerance_ ? excess_of_error(levels, trial_, length, scales) : 0;
    const double factor = std::clamp(0.85 / std::cbrt(excess + 1e-9), 0.1, 3.0);
    if (factor < 1 || length > wanted / 2) wanted = std::max(factor * length, shortest / 2);
    if (excess > 1 && length > shortest) continue;
    levels.swap(trial_);
    if (watch) watch(levels);
    if (intake != nullptr) *intake = taken;
    now = end;
  }
}

void March::step(CellValues& levels, double from, double to, Intake* intake, const Watch& watch) {
  if (newton_) {
    newton_->convergence = {.error_bound = INFINITY};
    return step_implicitly(levels, from, to, intake, watch);
  }
  for (double now = from; now < to; pause_()) {
    try {
      now = explicit_substep(levels, now, end_of_piece(now, to),
                             shortest_guarded_substep * (to - from), intake);
      if (watch) watch(levels);
    } catch (const BadValue& failure) {
      throw RunError(fmt::format("at t = {:.6g}, {}", now, failure.message));
    }
  }
}

}  // namespace laplace::heat
