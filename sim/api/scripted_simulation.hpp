// A simulation that a script steps, reads, edits and saves. Its results have the bits of `laplace
// run`.
//
// One thread at a time may use it. Its messages go to that thread's MessageScope. A call that
// throws InputError has changed nothing.
#pragma once

#include <memory>
#include <set>

#include "sim/device/array_view.hpp"
#include "sim/io/source.hpp"
#include "sim/run/batch/batch_run.hpp"

namespace laplace {

class RunPlan;

struct ScriptedRun {
  // The end: at most one of these, or else the scene's.
  std::optional<double> until;
  std::optional<std::int64_t> steps;
  std::filesystem::path out;  // empty to write nothing
  bool overwrite = false;
  bool resume = false;  // the folder's state then takes the place of the simulation's
  bool no_snapshots = false;
};

// A copy of some of the state, in C order.
struct StateArray {
  std::vector<std::int64_t> shape;
  std::variant<std::vector<float>, std::vector<double>> values;
};

class ScriptedSimulation {
 public:
  // For pickling.
  struct Packed {
    std::string name;
    std::string scene;
    std::string snapshot;  // a whole file
    bool is_settled = false;
  };

  // A built-in scene, or the path of a scene, bodies, a snapshot or a run.
  static ScriptedSimulation open(const std::string& source, const io::Overrides& overrides);
  static ScriptedSimulation from_scene_text(std::string_view toml, const io::Overrides& overrides);
  // With no velocities they are at rest. `names` is empty, or has one a body.
  static ScriptedSimulation from_bodies(const ArrayView& masses, const ArrayView& positions,
                                        const std::optional<ArrayView>& velocities,
                                        std::vector<std::string> names,
                                        const io::Overrides& overrides,
                                        const std::optional<ArrayView>& radii = std::nullopt);
  static ScriptedSimulation from_grid(const ArrayView& temperature, const io::Overrides& overrides);
  static ScriptedSimulation unpack(const Packed& packed);

  ScriptedSimulation copy();
  Packed pack();

  // From now on, long calls ask this about every tenth of a second. On a yes they throw
  // StepInterrupted, with the simulation at a whole step. A run into a folder writes its checkpoint
  // first.
  void give_way_when(std::function<bool()> should_stop) { should_stop_ = std::move(should_stop); }

  // With the dt, kernel, block and device that were chosen.
  const Scene& scene() const { return simulation_->scene(); }
  const Placement& placement() const { return simulation_->placement(); }
  Moment now() const { return simulation_->clock(); }
  const RunCost& cost_of_last_steps() const { return cost_; }
  std::int64_t steps_per_frame() const { return default_steps_per_frame(*simulation_); }
  Work work_per_step() const { return simulation_->work_per_step(); }

  // These take neither messages nor should_stop from the callbacks. is_done may read the state.
  void step(std::int64_t count, const RunCallbacks& callbacks = {});
  void run(const ScriptedRun& order, RunCallbacks callbacks = {});

  // Keeps the state. Throws InputError for a setting that shapes only the first state.
  void change(const io::Overrides& overrides);

  // `name` is masses, positions, velocities, radii, potentials or elements; or temperature, liquid,
  // peak, flux, a coupled field's name, or the centres x, y or z.
  StateArray read(std::string_view name);
  // The masses, positions, velocities, radii, temperature or a coupled field. The energy error then
  // counts from here.
  void assign(std::string_view name, const ArrayView& values);
  gravity::Bodies bodies();
  gravity::EventLog events();

  // As in run.json.
  Json diagnostics();
  // A snapshot, or as .csv or .txt what `laplace export` writes.
  void save(const std::filesystem::path& file, bool overwrite);
  // In host memory. Many bodies may lack their potential.
  Frame draw(const gravity::Framing& framing);

 private:
  ScriptedSimulation(io::Source source, io::Start start);

  static ScriptedSimulation load(io::Source source);
  void adopt(io::Start start);
  void adopt_edit(State state);
  void choose_dt_for(const Scene& scene);
  void follow_folder(RunPlan& plan, const Scene& scene);
  [[nodiscard]] GpuScope enter();
  void refuse_if_failed() const;
  State state();
  Diagnostics measure(Detail detail);
  State measured_state();
  void pass_on_warnings();

  io::Source source_;  // its scene is as asked for, with what the input decides filled in
  std::optional<std::uint32_t> checksum_of_arrays_;  // if the state has come from a caller's
  std::unique_ptr<Simulation> simulation_;
  std::function<bool()> should_stop_;
  RunCost cost_;
  bool is_finished_ = false;
  bool is_measured_ = false;  // since the last step
  bool is_settled_ = false;   // a steady state has been solved for
  std::set<std::string> warnings_given_;
};

}  // namespace laplace
