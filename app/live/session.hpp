// A simulation that can be changed while it runs. A change that fails throws, and leaves the
// running simulation as it was.
#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <optional>

#include "app/live/card_turns.hpp"
#include "sim/io/source.hpp"
#include "sim/run/simulation.hpp"

namespace laplace::app {

// What the window knows of the simulation.
struct Status {
  Scene scene;
  Placement placement;
  Moment now;
  Diagnostics readings;  // empty until the first force pass has ended
  Work work;
  std::optional<std::string> concern;
  bool can_resize = false;
  std::int64_t steps_per_frame = 1;

  int loads = 0;  // counts the times that the simulation began anew
  std::int64_t steps_taken = 0;
  std::optional<double> step_seconds;  // of the last frame's steps, if this kernel took them
};

class Session {
 public:
  // Setting `give_way` abandons a very slow step.
  Session(CardTurns& turns, const std::atomic<bool>& give_way)
      : turns_(turns), give_way_(give_way) {}

  void load(io::Source source);
  // To a built-in one, on the device that the first scene asked for.
  void switch_scene(const std::string& name);
  void reset() { load(source_); }
  // Keeps the state.
  void set_compute(const Compute& compute);
  // The number of bodies, or of cells along x. A grid keeps its picture; bodies start again.
  void set_size(int size);
  void set_steps_per_frame(std::int64_t steps) { status_.steps_per_frame = steps; }
  std::filesystem::path save_snapshot(const std::filesystem::path& folder);

  void measure();
  void step() { advance(1); }
  // The steps of one frame, or as many as leave the picture moving.
  void play();

  const Status& status() const { return status_; }
  void draw(Frame& frame);

 private:
  void adopt(const Scene& scene, State state, const Placement& placement);
  void advance(std::int64_t steps);
  void on_the_device(const std::function<void()>& work);

  CardTurns& turns_;
  const std::atomic<bool>& give_way_;
  io::Source source_;
  std::optional<DeviceRequest> chosen_device_;
  std::unique_ptr<Simulation> simulation_;

  gravity::Framing framing_;
  Status status_;
};

// The part of space that a picture of this state shows.
gravity::Framing framing_for(const State& state);

}  // namespace laplace::app
