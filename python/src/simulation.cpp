#include <atomic>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include "python/src/arrays.hpp"
#include "python/src/bindings.hpp"
#include "python/src/call.hpp"
#include "python/src/values.hpp"
#include "sim/api/sketch.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/io/snapshot/event_log.hpp"
#include "sim/run/opencl_planning.hpp"

namespace laplace::python {
namespace {

using namespace std::chrono_literals;

// A ScriptedSimulation that Python's threads take turns at.
class SharedSimulation {
 public:
  explicit SharedSimulation(ScriptedSimulation simulation)
      : simulation_(std::move(simulation)),
        axes_(simulation_.scene().heat() != nullptr ? simulation_.scene().heat()->dimensions()
                                                    : 0) {
    simulation_.give_way_when(Call::should_stop);
    publish(simulation_.now());
  }

  template <class Make>
  static std::unique_ptr<SharedSimulation> make(const Make& open) {
    return without_gil([&] { return std::make_unique<SharedSimulation>(open()); });
  }

  // Of its grid; 0 for bodies.
  int axes() const { return axes_; }

  // Another thread may ask these during a run.
  double time() const { return time_; }
  std::int64_t steps() const { return steps_; }

  template <class Work>
  auto read(const Work& work) {
    return without_gil([&] {
      const Turn turn(*this, true);
      return work(simulation_);
    });
  }

  template <class Work>
  void change(const Work& work) {
    without_gil([&] {
      const Turn turn(*this, false);
      work(simulation_);
    });
  }

  RunCallbacks callbacks(bool shows_progress) {
    return {.on_start =
                [shows_progress](Moment start, const End& end) {
                  if (shows_progress) Call::show_progress_towards(start, end);
                },
            .on_progress =
                [this](Moment now) {
                  publish(now);
                  Call::note_progress(now);
                }};
  }

  // During a run. The function may read the simulation.
  bool ask(nb::handle function) {
    publish(simulation_.now());
    bool is_true = false;
    activity_ = Activity::asking;
    Call::with_gil([&] {
      const int truth = PyObject_IsTrue(function().ptr());
      if (truth < 0) throw nb::python_error();
      is_true = truth == 1;
    });
    activity_ = Activity::working;
    return is_true;
  }

 private:
  enum class Activity { idle, working, asking };

  // A stop function or a signal handler calls from the thread that has the lock already.
  class Turn {
   public:
    Turn(SharedSimulation& shared, bool only_reads)
        : shared_(shared), lock_(shared.mutex_, std::try_to_lock) {
      while (!lock_ && !lock_.try_lock_for(20ms)) {
        if (Call::should_stop()) throw StepInterrupted{};
      }
      before_ = shared.activity_;
      if (before_ == Activity::working || (before_ == Activity::asking && !only_reads))
        throw RunError("the simulation is running. A stop function may read it, but not change it");
      shared.activity_ = Activity::working;
    }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() {
      shared_.activity_ = before_;
      shared_.publish(shared_.simulation_.now());
    }

   private:
    SharedSimulation& shared_;
    std::unique_lock<std::recursive_timed_mutex> lock_;
    Activity before_ = Activity::idle;
  };

  void publish(Moment now) {
    time_ = now.time;
    steps_ = now.step;
  }

  ScriptedSimulation simulation_;
  int axes_;
  std::recursive_timed_mutex mutex_;
  Activity activity_ = Activity::idle;
  std::atomic<double> time_;
  std::atomic<std::int64_t> steps_;
};

nb::object to_numpy(StateArray array) {
  return std::visit(
      [&]<class Real>(std::vector<Real>& values) {
        const auto owner = std::make_shared<std::vector<Real>>(std::move(values));
        return share_array({owner, owner->data()}, nb::dtype<Real>(), array.shape, on_host, true);
      },
      array.values);
}

nb::bytes to_bytes(const std::string& bytes) {
  return nb::bytes(bytes.data(), bytes.size());
}

// What needs no force pass.
Json describe_simulation(const ScriptedSimulation& simulation) {
  const Scene& scene = simulation.scene();
  const Stride& last = simulation.cost_of_last_steps().total;
  Json facts = placement_json(simulation.placement());
  facts.update(
      {{"title", scene.title.empty() ? scene.name : scene.title},
       {"problem", problem_name(scene)},
       {"size", describe_size(scene)},
       {"is_steady", scene.is_steady()},
       {"fields",
        scene.heat() != nullptr ? scene.heat()->field_names() : std::vector<std::string>()},
       {"melts", scene.heat() != nullptr && scene.heat()->melts()},
       {"stores_peak", scene.heat() != nullptr && scene.heat()->stores_peak},
       {"dt", scene.time.dt.value_or(0)},
       {"step_seconds", last.steps > 0 ? last.kernel_seconds / static_cast<double>(last.steps) : 0},
       {"work", simulation.work_per_step().amount},
       {"work_unit",
        simulation.placement().kernel.is_tree ? "" : simulation.work_per_step().unit}});
  return facts;
}

std::vector<std::string> usable_kernels(const ScriptedSimulation& simulation) {
  std::vector<KernelInfo> kernels = kernels_for(simulation.scene());
  std::erase_if(kernels, [&](const KernelInfo& kernel) {
    if (simulation.placement().device.is_opencl() && !kernel.runs_on(Processor::cpu))
      return !why_unsuited_on_opencl(kernel.name, simulation.scene()).empty();
    return kernel.is_wrong || !why_unavailable(kernel).empty() ||
           !why_unsuited(kernel.name, simulation.scene()).empty();
  });
  return names_in(kernels);
}

void bind_opening(nb::class_<SharedSimulation>& type) {
  type.def_static("open", [](nb::handle source, const io::Overrides& overrides) {
    const std::string name = text_of(source);
    return SharedSimulation::make([&] { return ScriptedSimulation::open(name, overrides); });
  });
  type.def_static("from_scene", [](nb::handle scene, const io::Overrides& overrides) {
    const std::string text = toml_of(scene);
    return SharedSimulation::make(
        [&] { return ScriptedSimulation::from_scene_text(text, overrides); });
  });
  type.def_static("from_bodies", [](nb::handle masses, nb::handle positions,
                                    const std::optional<nb::object>& velocities,
                                    const std::optional<nb::object>& radii,
                                    const std::vector<std::string>& names,
                                    const io::Overrides& overrides) {
    const InputArray mass("masses", masses);
    const InputArray position("positions", positions);
    std::optional<InputArray> velocity;
    if (velocities) velocity.emplace("velocities", *velocities);
    std::optional<InputArray> radius;
    if (radii) radius.emplace("radii", *radii);
    return SharedSimulation::make([&] {
      return ScriptedSimulation::from_bodies(
          mass.view(), position.view(), velocity ? std::optional(velocity->view()) : std::nullopt,
          names, overrides, radius ? std::optional(radius->view()) : std::nullopt);
    });
  });
  type.def_static("from_grid", [](nb::handle temperature, const io::Overrides& overrides) {
    const InputArray grid("temperature", temperature);
    return SharedSimulation::make(
        [&] { return ScriptedSimulation::from_grid(grid.view(), overrides); });
  });
  type.def_static("unpack", [](const nb::bytes& name, const nb::bytes& scene,
                               const nb::bytes& snapshot, bool is_settled) {
    const ScriptedSimulation::Packed packed{
        text_of(name), text_of(scene), {snapshot.c_str(), snapshot.size()}, is_settled};
    return SharedSimulation::make([&] { return ScriptedSimulation::unpack(packed); });
  });
  type.def("pack", [](SharedSimulation& self) {
    const auto packed = self.read(std::mem_fn(&ScriptedSimulation::pack));
    return nb::make_tuple(to_bytes(packed.name), to_bytes(packed.scene), to_bytes(packed.snapshot),
                          packed.is_settled);
  });
  type.def("copy", [](SharedSimulation& self) {
    return std::make_unique<SharedSimulation>(self.read(std::mem_fn(&ScriptedSimulation::copy)));
  });
}

void bind_changes(nb::class_<SharedSimulation>& type) {
  type.def("step", [](SharedSimulation& self, std::int64_t count, bool shows_progress) {
    self.change([&](ScriptedSimulation& simulation) {
      simulation.step(count, self.callbacks(shows_progress));
    });
  });
  type.def(
      "run",
      [](SharedSimulation& self, std::optional<double> until, std::optional<std::int64_t> steps,
         const std::optional<nb::object>& out, bool overwrite, bool resume, bool writes_snapshots,
         const std::optional<nb::object>& stop, std::int64_t stop_every, bool shows_progress) {
        const ScriptedRun order{until,     steps,  out ? text_of(*out) : "",
                                overwrite, resume, !writes_snapshots};
        if (out && order.out.empty())
          throw InputError("out is empty: name a folder, or leave it out");
        RunCallbacks callbacks = self.callbacks(shows_progress);
        if (stop) callbacks.is_done = [&] { return self.ask(*stop); };
        callbacks.steps_between_asks = stop_every;
        self.change([&](ScriptedSimulation& simulation) { simulation.run(order, callbacks); });
      });
  type.def("change", [](SharedSimulation& self, const io::Overrides& overrides) {
    self.change([&](ScriptedSimulation& simulation) { simulation.change(overrides); });
  });
  type.def("assign", [](SharedSimulation& self, const std::string& name, nb::handle values) {
    const InputArray array(name, values);
    self.change([&](ScriptedSimulation& simulation) { simulation.assign(name, array.view()); });
  });
}

void bind_readings(nb::class_<SharedSimulation>& type) {
  type.def("steps_per_frame", [](SharedSimulation& self) {
    return self.read(std::mem_fn(&ScriptedSimulation::steps_per_frame));
  });
  type.def_prop_ro("axes", &SharedSimulation::axes);
  type.def_prop_ro("time", &SharedSimulation::time);
  type.def_prop_ro("steps", &SharedSimulation::steps);
  type.def("read", [](SharedSimulation& self, const std::string& name) {
    return to_numpy(
        self.read([&](ScriptedSimulation& simulation) { return simulation.read(name); }));
  });
  type.def("labels", [](SharedSimulation& self) {
    const gravity::Bodies bodies = self.read(std::mem_fn(&ScriptedSimulation::bodies));
    nb::list names;
    for (const std::string& name : bodies.name) names.append(to_str(name));
    return nb::make_tuple(bodies.id, names);
  });
  type.def("events", [](SharedSimulation& self) {
    return to_str(io::events_as_csv(self.read(std::mem_fn(&ScriptedSimulation::events))));
  });
  type.def("diagnostics", [](SharedSimulation& self) {
    return to_python(self.read(std::mem_fn(&ScriptedSimulation::diagnostics)));
  });
  type.def("describe",
           [](SharedSimulation& self) { return to_python(self.read(describe_simulation)); });
  type.def("kernels", [](SharedSimulation& self) { return to_python(self.read(usable_kernels)); });
  type.def("scene_text", [](SharedSimulation& self) {
    return to_str(self.read(
        [](ScriptedSimulation& simulation) { return io::scene_text(simulation.scene()); }));
  });
  type.def("save", [](SharedSimulation& self, nb::handle file, bool overwrite) {
    const std::string path = text_of(file);
    self.read([&](ScriptedSimulation& simulation) { simulation.save(path, overwrite); });
  });
  type.def("draw", [](SharedSimulation& self, Sketcher& sketcher) {
    const Sketch sketch =
        self.read([&](ScriptedSimulation& simulation) { return sketcher.draw(simulation); });
    return nb::make_tuple(to_bytes(sketch.png), sketch.legend);
  });
}

}  // namespace

void bind_simulation(nb::module_& module) {
  nb::class_<Sketcher>(module, "Sketcher").def(nb::init<int, int, bool>());
  nb::class_<SharedSimulation> type(module, "Simulation");
  bind_opening(type);
  bind_changes(type);
  bind_readings(type);
}

}  // namespace laplace::python
