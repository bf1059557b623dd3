// The three methods for a general problem. Each dt is taken in as many substeps as it needs, and
// nothing but the field is carried from one dt to the next, so a resumed run is exact.
#pragma once

#include "sim/heat/general/steady_state.hpp"

namespace laplace::heat {

class March {
 public:
  // In joules, through the walls and from the sources.
  struct Intake {
    double net = 0;
    double gross = 0;
  };

  // Gets the levels after each substep.
  using Watch = std::function<void(const CellValues&)>;

  // The balance outlives it. `pause` is called often, and may throw.
  March(Balance& balance, const Settings& settings, std::function<void()> pause);

  // These throw RunError. `intake` may be null.
  void step(CellValues& levels, double from, double to, Intake* intake, const Watch& watch = {});
  void settle(CellValues& levels) { find_steady_state(balance_, *newton_, levels); }

  std::optional<Convergence> convergence() const;

 private:
  // A table of the time: its argument is offset + rate · t.
  struct TimeSeries {
    std::shared_ptr<const Table> table;
    double offset;
    double rate;
  };

  void find_time_series(const Term& term);
  double within(double end, double other_end) const;
  double end_of_piece(double now, double to) const;
  void count(Intake* intake, double span) const;
  double explicit_substep(CellValues& levels, double now, double to, double shortest,
                          Intake* intake);
  void implicit_substep(CellValues& levels, double now, double to, Intake* intake);
  double excess_of_error(const CellValues& before, const CellValues& after, double length,
                         std::vector<double>& scales);
  void step_implicitly(CellValues& levels, double from, double to, Intake* intake,
                       const Watch& watch);
  void find_levels(CellValues& levels);

  Balance& balance_;
  std::function<void()> pause_;
  std::optional<double> tolerance_;
  bool is_second_order_;  // of the explicit method
  std::optional<Newton> newton_;
  std::vector<TimeSeries> series_;
  CellValues base_;
  std::array<CellValues, 3> slopes_;  // the heating in each implicit stage, or room to work in
  CellValues trial_;
};

}  // namespace laplace::heat
