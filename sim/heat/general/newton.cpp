#include "sim/heat/general/newton.hpp"

#include <fmt/format.h>

namespace laplace::heat {
namespace {

// A front moves on by about a cell in every other iteration, and a limited slope converges
// linearly.
int count_iterations(const Settings& settings) {
  return 40 + (settings.melts() ? 3 * (settings.nx() + settings.ny() + settings.nz()) : 0) +
         (settings.velocity.empty() ? 0 : 300);
}

}  // namespace

Newton::Newton(Balance& balance, const Settings& settings, const std::function<void()>& pause)
    : balance_(balance),
      pause_(pause),
      solver_(balance.cells.lattice, settings.max_iterations, pause),
      tolerance_(settings.tolerance),
      is_linear_(balance.is_linear()),
      most_iterations_(std::min(count_iterations(settings), settings.max_iterations)),
      residual_(balance.heating.size()) {}

const CellValues& Newton::response_to(const CellValues& heating) {
  solver_.solve(heating, move_, 0.1);
  return move_;
}

void Newton::move_levels(CellValues& levels, const CellValues& base, double inertia, double share) {
  const CellStates& cells = balance_.cells;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    residual_[i] = balance_.heating[i] - inertia * (cells.enthalpy[i] - base[i]);
    solver_.matrix().diagonal[i] += inertia * cells.capacity[i];
  }
  solver_.prepare();
  if (!solver_.solve(residual_, move_, is_linear_ ? 1e-6 : 1e-3))
    throw BadValue{"its linear system is singular, or needs more than heat.max_iterations"};
  before_ = levels;
  for (Moves& moves : moves_) moves.now = 0;
  for (int i = 0; i < std::ssize(levels); ++i) {
    if (!std::isfinite(move_[i])) throw BadValue{"its linear system is singular"};
    levels[i] = cells.substance(i).phase.limit_move(levels[i], levels[i] + share * move_[i]);
    double& largest = moves_[cells.lattice.field_of(i)].now;
    largest = std::max(largest, std::abs(move_[i]));
  }
}

// An enthalpy that counts from far away is rounded as a level there would be.
void Newton::note_sizes() {
  const CellStates& cells = balance_.cells;
  for (int i = 0; i < cells.lattice.count(); ++i) {
    double& size = moves_[cells.lattice.field_of(i)].start;
    size =
        std::max({size, std::abs(cells.level[i]), std::abs(cells.enthalpy[i] / cells.capacity[i])});
  }
}

std::optional<double> Newton::final_residual(const CellValues& levels, double inertia) const {
  double worst = 0;
  for (int field = 0; field < std::ssize(moves_); ++field) {
    const auto [start, first, last, move] = moves_[field];
    const auto [low, high] = std::ranges::minmax(balance_.cells.lattice.part(levels, field));
    const double largest = std::max(-low, high);
    // A first move that overshot says nothing of the answer's size.
    const double scale = high - low + std::min(first, largest);
    const bool is_rounding =
        move <= 1e-14 * std::max(largest, start) ||
        (move >= last && move <= std::max(1e-7 * scale, balance_.noise_in(field, inertia)));
    if (!(move <= tolerance_ * scale || is_rounding)) return std::nullopt;
    worst = std::max(worst, move / std::max(scale, 1e-300));
  }
  return worst;
}

void Newton::solve(CellValues& levels, const CellValues& base, double inertia, double time) {
  constexpr int most_retreats = 12;
  double share = 1;
  moves_.assign(balance_.cells.lattice.fields, {});
  double last_move = INFINITY;
  for (int iteration = 1, retreats = 0; iteration <= most_iterations_; ++iteration) {
    pause_();
    try {
      balance_.update(levels, time, &solver_.matrix());
    } catch (const BadValue&) {
      if (iteration == 1 || ++retreats > most_retreats) throw;
      for (std::size_t i = 0; i < levels.size(); ++i) levels[i] = (levels[i] + before_[i]) / 2;
      continue;
    }
    if (iteration == 1) note_sizes();
    move_levels(levels, base, inertia, share);
    for (Moves& moves : moves_) {
      if (iteration == 1) moves.first = moves.now;
      if (is_linear_ && solver_.is_direct() && inertia > 0) moves.now = 0;
    }
    if (const auto residual = final_residual(levels, inertia)) {
      convergence = convergence.worse({iteration, *residual, INFINITY});
      return;
    }
    for (Moves& moves : moves_) moves.last = moves.now;
    const double move = std::ranges::max(moves_, {}, &Moves::now).now;
    // The limited slopes of a flow can make whole moves swing to and fro.
    if (balance_.has_flow() && iteration > 3 && move > 0.8 * last_move) share = 0.5;
    last_move = move;
  }
  throw BadValue{fmt::format(
      "after {} iterations, Newton's method still moves {} by {:.1e}", most_iterations_,
      balance_.slab().settings().fields.empty() ? "temperatures" : "a field", last_move)};
}

}  // namespace laplace::heat
