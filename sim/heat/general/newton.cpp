#include "sim/heat/general/newton.hpp"

#include <fmt/format.h>

#include "sim/heat/general/newton_loops.hpp"
#include "sim/heat/general/reading_loops.hpp"

namespace laplace::heat {
namespace {

// A front moves on by about a cell in every other iteration, and a limited slope converges
// linearly.
int count_iterations(const Settings& settings) {
  return 40 + (settings.melts() ? 3 * (settings.nx() + settings.ny() + settings.nz()) : 0) +
         (settings.velocity.empty() ? 0 : 300);
}

// At a high contrast. A GPU's small tiles cannot smooth the long cells of a graded 2D grid either.
// In 3D, building aggregates costs more than the iterations that they save.
bool needs_aggregates(const Balance& balance) {
  const CellStates& cells = balance.cells;
  if (cells.lattice.fields > 1 || cells.lattice.dimensions == 1 || balance.has_flow() ||
      balance.slab().settings().melts())
    return false;
  const CellValues& conductivity = cells.conductivity(0);
  const Extent found = cells.backend.sum(conductivity.all(), MeasurePositive{conductivity.data()});
  const bool has_long_cells = cells.backend.is_gpu() && cells.lattice.dimensions == 2 &&
                              std::ranges::any_of(balance.slab().settings().axes, &Axis::is_graded);
  return (has_long_cells || found.high >= 1e4 * found.low) && found.high <= 1e12 * found.low;
}

}  // namespace

Newton::Newton(Balance& balance, const Settings& settings, const std::function<void()>& pause)
    : balance_(balance),
      pause_(pause),
      solver_(balance.cells.backend, balance.slab(), balance.cells.lattice, settings.max_iterations,
              pause),
      tolerance_(settings.tolerance),
      is_linear_(balance.is_linear()),
      most_iterations_(std::min(count_iterations(settings), settings.max_iterations)),
      residual_(balance.cells.zeros()),
      move_(residual_) {}

const CellValues& Newton::response_to(const CellValues& heating) {
  solver_.solve(heating, move_, 0.1);
  return move_;
}

void Newton::move_levels(CellValues& levels, const CellValues& base, double inertia, double share) {
  const CellStates& cells = balance_.cells;
  cells.backend.for_each(levels.size(),
                         AddInertia{cells.view(), inertia, base.data(), balance_.heating.data(),
                                    residual_.data(), solver_.matrix().diagonal.data()});
  solver_.prepare(needs_aggregates(balance_));
  if (!solver_.solve(residual_, move_, is_linear_ ? 1e-6 : 1e-3))
    throw BadValue{"its linear system is singular, or needs more than heat.max_iterations"};
  before_ = levels;
  for (int field = 0; field < cells.lattice.fields; ++field) {
    const Extent moves = balance_.slab().extent(move_, field);
    if (!std::isfinite(moves.total_size)) throw BadValue{"its linear system is singular"};
    moves_[field].now = moves.size();
  }
  cells.backend.for_each(levels.size(),
                         MoveLevel{cells.view(), share, move_.data(), levels.data()});
}

// An enthalpy that counts from far away is rounded as a level there would be.
void Newton::note_sizes() {
  const CellStates& cells = balance_.cells;
  for (int field = 0; field < cells.lattice.fields; ++field) {
    const Slab& slab = balance_.slab();
    const DivideValues as_level{cells.enthalpy.data(), cells.capacity.data()};
    moves_[field].start =
        std::max(slab.extent(cells.level, field).size(),
                 slab.total(cells.backend.sum(slab.own_cells(field), as_level)).value);
  }
}

std::optional<double> Newton::final_residual(const CellValues& levels, double inertia) const {
  double worst = 0;
  for (int field = 0; field < std::ssize(moves_); ++field) {
    const auto [start, first, last, move] = moves_[field];
    const Extent extent = balance_.slab().extent(levels, field);
    const double largest = extent.size();
    // A first move that overshot says nothing of the answer's size.
    const double scale = extent.high - extent.low + std::min(first, largest);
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
      combine(levels, {0.5, levels}, {0.5, before_});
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
