// Jerks and ensembles.
#include <nanobind/stl/optional.h>

#include "python/src/arrays.hpp"
#include "python/src/bindings.hpp"
#include "python/src/call.hpp"
#include "python/src/values.hpp"
#include "sim/api/ensemble.hpp"
#include "sim/api/forces.hpp"
#include "sim/run/ensemble/member_table.hpp"

namespace laplace::python {
namespace {

// With the shape (n, 2, 3).
nb::object jerks(nb::handle masses, nb::handle positions, nb::handle velocities,
                 const io::Overrides& overrides) {
  const InputArray mass("masses", masses);
  const InputArray position("positions", positions);
  const InputArray velocity("velocities", velocities);
  const auto pulls = std::make_shared<std::vector<gravity::AccelerationJerk>>(without_gil([&] {
    return compute_jerks(
        {mass.view(), position.view(), gravity::Want::both, overrides, Call::should_stop},
        velocity.view());
  }));
  return share_array({pulls, pulls->data()}, nb::dtype<double>(),
                     std::array<std::int64_t, 3>{std::ssize(*pulls), 2, 3}, on_host, true);
}

// Gives the text of members.csv.
nb::str ensemble(nb::handle scene, bool is_dict, const io::Overrides& overrides,
                 const std::optional<nb::object>& out, bool overwrite, bool resume,
                 bool shows_progress) {
  const std::string given = is_dict ? toml_of(scene) : text_of(scene);
  const RunRequest request{
      {is_dict ? "" : given, overrides, out ? text_of(*out) : "", overwrite}, false, resume};
  return to_str(without_gil([&] {
    io::Source source = is_dict ? io::Source{io::parse_scene(given, "", overrides)}
                                : io::open_source(given, overrides);
    if (is_dict) source.scene.name = "scene";
    RunCallbacks callbacks{.on_progress = Call::note_progress, .should_stop = Call::should_stop};
    if (shows_progress) callbacks.on_start = Call::show_progress_towards;
    const EnsembleResult result = run_ensemble(source, request, callbacks);
    if (result.end == RunEnd::stopped) throw StepInterrupted{};
    return members_as_csv(*source.scene.ensemble, result.members);
  }));
}

}  // namespace

void bind_dynamics(nb::module_& module) {
  module.def("jerks", jerks);
  module.def("ensemble", ensemble);
}

}  // namespace laplace::python
