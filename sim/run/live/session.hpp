// A simulation that can be changed while it runs, or a stored run to look through. A change that
// fails throws, and leaves everything as it was.
#pragma once

#include <atomic>
#include <filesystem>
#include <memory>

#include "sim/io/source.hpp"
#include "sim/run/live/gpu_turns.hpp"
#include "sim/run/live/status.hpp"
#include "sim/run/simulation.hpp"

namespace laplace {

class Session {
 public:
  // Setting `give_way` abandons a very slow step.
  Session(GpuTurns& turns, const std::atomic<bool>& give_way, const Machine& machine);

  // As it is. A run's folder is replayed.
  void open(io::Source source);
  // As the window does: on the session's machine and sized for it, with a CPU kernel standing in
  // for one that needs a GPU.
  void open_to_watch(io::Source source);
  void reset();

  // What was asked for, with nothing left on "auto".
  Compute compute() const;
  // These keep the state. A GPU kernel takes back --device cpu, unless a lesson chose it.
  void set_compute(const Compute& compute, bool is_for_lesson = false);
  void turn(Knob knob, double value);
  // Of a parameter or a formula of heat.
  void change(const io::Override& setting);
  void show_field(int field);
  void paint(const heat::Stroke& stroke);
  void paint_material(const heat::Stroke& stroke, const std::string& material);
  // The place is in the framing's radii, and the velocity in the speed of an orbit at one of them.
  void throw_body(double share_of_mass, Vec3 place, Vec3 velocity);
  // The number of bodies, or of cells along x. A grid keeps its picture; bodies start again.
  void set_size(int size);
  void set_steps_per_frame(std::int64_t steps);
  void show_potential(bool shows) { shows_potential_ = shows; }
  void show_orbits(bool shows) { shows_orbits_ = shows; }
  void show_cells(bool shows) { shows_cells_ = shows; }
  void clear_profile() { status_.profile = {}; }

  // Nothing if the scene's problem has no kernel files.
  std::optional<KernelWatcher::Problem> problem_for_kernel_files() const;
  // Keeps the state, and returns a message. Throws InputError for a version that must not run.
  std::string take_saved_kernel(const SavedKernel& saved);

  void seek(int snapshot);
  // Simulates on from the snapshot in view.
  void leave_replay();

  void measure();
  void step();
  // The steps of one frame, or as many as leave the picture moving. False if there is no more
  // to come.
  bool play();
  // How long play() should wait, so that a replay keeps its pace.
  double rest_seconds() const;
  // Where the next frame of a movie is, and how many frames there are to the scene's end.
  End next_frame() const;
  std::optional<std::int64_t> frames_to_end() const;
  void advance(const End& goal);
  // Nothing if it gave way.
  std::optional<Result> try_out(const Trial& trial);

  const Status& status() const { return status_; }
  void draw(Frames& frames);
  State state();
  // Throws InputError for an ensemble.
  void require_one_system() const;
  // Whether running the scene from its start would repeat what has happened here.
  bool is_untouched() const { return is_untouched_; }

 private:
  static constexpr double slice_seconds = 0.004;

  void load(const io::Source& source);
  void adopt(const Scene& scene, State state, const Placement& placement);
  void adopt_edit(const Scene& scene, State state);
  void note_subject(const Compute& asked);
  void note_kernel_file();
  void remember(const SavedKernel& saved);
  End after(std::int64_t steps) const;
  bool has_trails() const;
  void extend_trails();
  void require_live() const;
  void follow_removals();
  // Returns whether there are more members to come.
  bool work_on_ensemble();
  void refuse_to_go_on_if_blown_up() const;
  void on_the_device(const std::function<void()>& work);
  void let_the_display_draw();
  void show_warnings();

  GpuTurns& turns_;
  const std::atomic<bool>& give_way_;
  io::Source source_;                       // what a reset loads
  std::unique_ptr<Simulation> simulation_;  // of an ensemble, one system that stands still
  std::unique_ptr<EnsembleRun> ensemble_;
  std::vector<std::filesystem::path> snapshots_;  // of a replay
  WallStopwatch since_seek_;
  Status status_;
  std::optional<std::string> scene_warning_;  // of the scene as it was opened
  bool is_watched_ = false;
  bool shows_potential_ = false;
  bool shows_cells_ = false;
  bool shows_orbits_ = false;
  bool is_untouched_ = true;
  double first_magnitude_ = 0;  // of the temperatures
};

}  // namespace laplace
