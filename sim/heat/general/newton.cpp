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

double Newton::move_levels(CellValues& levels, const CellValues& base, double inertia,
                           double share) {
  const CellStates& cells = balance_.cells;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    residual_[i] = balance_.heating[i] - inertia * (cells.enthalpy[i] - base[i]);
    solver_.matrix().diagonal[i] += inertia * cells.capacity[i];
  }
  solver_.prepare();
  if (!solver_.solve(residual_, move_, is_linear_ ? 1e-6 : 1e-3))
    throw BadValue{"its linear system is singular, or needs more than heat.max_iterations"};
  before_ = levels;
  double largest = 0;
  for (int i = 0; i < std::ssize(levels); ++i) {
    if (!std::isfinite(move_[i])) throw BadValue{"its linear system is singular"};
    levels[i] = cells.substance(i).phase.limit_move(levels[i], levels[i] + share * move_[i]);
    largest = std::max(largest, std::abs(move_[i]));
  }
  return largest;
}

void Newton::solve(CellValues& levels, const CellValues& base, double inertia, double time) {
  constexpr int most_retreats = 12;
  double share = 1;
  double first_move = 0;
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
    double move = move_levels(levels, base, inertia, share);
    const auto [low, high] = std::ranges::minmax(levels);
    const double largest = std::max(-low, high);
    if (iteration == 1) first_move = move;
    if (is_linear_ && solver_.is_direct() && inertia > 0) move = 0;
    // A first move that overshot says nothing of the answer's size.
    const double scale = move == 0 ? 1 : high - low + std::min(first_move, largest);
    const bool is_rounding = move <= 1e-14 * largest || (move <= 1e-7 * scale && move >= last_move);
    if (move <= tolerance_ * scale || is_rounding) {
      convergence = convergence.worse({iteration, move / std::max(scale, 1e-300), INFINITY});
      return;
    }
    // The limited slopes of a flow can make whole moves swing to and fro.
    if (balance_.has_flow() && iteration > 3 && move > 0.8 * last_move) share = 0.5;
    last_move = move;
  }
  throw BadValue{
      fmt::format("after {} iterations, Newton's method still moves temperatures by {:.1e}",
                  most_iterations_, last_move)};
}

}  // namespace laplace::heat
