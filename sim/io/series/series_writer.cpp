#include "sim/io/series/series_writer.hpp"

#include <algorithm>
#include <utility>

#include "sim/io/series/run_folder.hpp"
#include "sim/io/snapshot/event_log.hpp"
#include "sim/run/planning.hpp"

namespace laplace::io {
namespace {

namespace fs = std::filesystem;

// A few small states may wait their turn. A large one is alone, so that memory stays bounded.
std::size_t queue_length(const Scene& scene) {
  constexpr double queue_bytes = 256e6;
  return static_cast<std::size_t>(std::clamp(queue_bytes / state_bytes(scene), 1.0, 8.0));
}

}  // namespace

SeriesWriter::SeriesWriter(LockedFolder& folder, Scene scene, History history,
                           const Diagnostics& columns)
    : folder_(folder),
      scene_(std::move(scene)),
      table_(folder_, columns, history.step),
      next_index_(history.next_index),
      last_snapshot_step_(history.last_snapshot_step),
      written_(std::move(history.snapshots)) {}

// That someone has taken the table away is no reason to lose a state.
void SeriesWriter::sync_rows() const {
  const path file = folder_.checked_path() / diagnostics_name;
  if (fs::exists(file)) sync_to_disk(file);
}

void SeriesWriter::write_event_table(const gravity::EventLog& events) {
  if (!logs_events() || std::exchange(events_written_, events.size()) == events.size()) return;
  write_table(folder_, events_name, events_as_csv(events));
}

void SeriesWriter::queue_state(Simulation& simulation, const path& name,
                               const SnapshotExtras& extras,
                               const std::function<void(const State&)>& then) {
  const auto write = [this, name, extras, then](const State& state, const Ranks& ranks) {
    sync_rows();
    folder_.write(
        name, [&](const PendingFile& file) { write_snapshot(file, scene_, state, extras, ranks); });
    write_event_table(state.events);
    if (then) then(state);
  };
  // The other ranks' slabs have nowhere to wait.
  if (simulation.holds_a_slab()) return write(simulation.state(), simulation.ranks());
  jobs_.wait_until_at_most(queue_length(scene_) - 1);
  jobs_.push([write, state = std::make_shared<State>(simulation.state())] {
    write(*state, Ranks::alone());
  });
}

void SeriesWriter::add_snapshot(Simulation& simulation) {
  if (simulation.clock().step <= last_snapshot_step_) return;
  last_snapshot_step_ = simulation.clock().step;
  const std::int64_t index = next_index_++;
  queue_state(simulation, snapshot_path("", index), {}, [this, index](const State& state) {
    SeriesEntry& entry = written_.emplace_back(SeriesEntry{index, state.clock.time});
    if (!state.events.empty()) entry.bodies = count_bodies(state);
    if (since_xdmf_.seconds() >= xdmf_pause_) write_xdmf();
  });
}

void SeriesWriter::add_checkpoint(Simulation& simulation) {
  queue_state(simulation, checkpoint_name, {.snapshots_before = next_index_}, {});
}

// The file is rewritten whole, so in a long series it must not be after every snapshot.
void SeriesWriter::write_xdmf() {
  constexpr double pause_per_second_spent = 20;
  const WallStopwatch spent;
  folder_.write(xdmf_name, xdmf_text(scene_, written_, folder_.checked_path()));
  xdmf_pause_ = pause_per_second_spent * spent.seconds();
  since_xdmf_.start();
}

void SeriesWriter::flush() {
  jobs_.wait_until_at_most(0);
  sync_rows();
  if (!written_.empty()) write_xdmf();
}

void SeriesWriter::finish(Simulation& simulation) {
  table_.finish();
  flush();
  if (logs_events()) write_event_table(simulation.state().events);
  fs::remove(folder_.checked_path() / checkpoint_name);
}

}  // namespace laplace::io
