// What all engines share: kicks wait to go with the next drift, and sums are kept while they hold.
#pragma once

#include "sim/gravity/body_loops.hpp"

namespace laplace::gravity {

class QueuingEngine : public Engine {
 public:
  void kick(double dt, std::int64_t step) final {
    if (moves_.second_kick.step != 0) apply_moves();
    (moves_.first_kick.step == 0 ? moves_.first_kick : moves_.second_kick) = {dt, step};
  }

  void drift(double dt, std::int64_t step) final {
    moves_.drift = {dt, step};
    apply_moves();
    evaluated_.reset();
  }

  void evaluate(Want want) final {
    if (has(want)) return;
    if (evaluated_) want = Want::both;
    apply_moves();
    find_sums(want);
    evaluated_ = want;
  }

  bool has(Want want) const final { return evaluated_ == want || evaluated_ == Want::both; }

 protected:
  virtual void move_bodies(const Moves& moves) = 0;
  virtual void find_sums(Want want) = 0;

  void apply_moves() {
    if (moves_.first_kick.step == 0 && moves_.drift.step == 0) return;
    move_bodies(moves_);
    moves_ = {};
  }

  Moves moves_;  // asked for, and not yet applied
  std::optional<Want> evaluated_;
};

}  // namespace laplace::gravity
