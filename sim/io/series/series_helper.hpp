#pragma once

#include "sim/io/series/history.hpp"
#include "sim/io/series/series.hpp"

namespace laplace::io {

// What the ranks after the first have in place of a SeriesWriter. They touch no file, and only hand
// it their slabs.
class SeriesHelper final : public Series {
 public:
  explicit SeriesHelper(const History& history) : last_snapshot_step_(history.last_snapshot_step) {}

  void add_snapshot(Simulation& simulation) override {
    if (simulation.clock().step <= last_snapshot_step_) return;
    last_snapshot_step_ = simulation.clock().step;
    add_checkpoint(simulation);
  }

  void add_checkpoint(Simulation& simulation) override {
    if (!simulation.holds_a_slab()) return;
    write_snapshot(std::filesystem::path(), simulation.scene(), simulation.state(), {},
                   simulation.ranks());
  }

  void add_row(const Moment& /*moment*/, const Diagnostics& /*readings*/) override {}
  void rethrow_failure() override {}
  void flush() override {}
  void finish(Simulation& /*simulation*/) override {}

 private:
  std::int64_t last_snapshot_step_;
};

}  // namespace laplace::io
