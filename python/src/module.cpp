// laplace_sim._core, which the package's Python wraps.
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <omp.h>

#include "python/src/arrays.hpp"
#include "python/src/bindings.hpp"
#include "python/src/call.hpp"
#include "python/src/values.hpp"
#include "sim/api/conductivity.hpp"
#include "sim/api/diff.hpp"
#include "sim/api/forces.hpp"
#include "sim/core/build.hpp"
#include "sim/core/error.hpp"
#include "sim/core/system/process.hpp"
#include "sim/core/text.hpp"
#include "sim/device/opencl/survey.hpp"
#include "sim/io/source.hpp"

namespace laplace::python {
namespace {

void raise_in_python(const std::exception_ptr& error, void* /*payload*/) {
  const auto raise = [](PyObject* type) {
    PyErr_SetObject(type, to_str(describe_current_error()).ptr());
  };
  try {
    std::rethrow_exception(error);
  } catch (const InputError&) {
    raise(PyExc_ValueError);
  } catch (const std::bad_alloc&) {
    raise(PyExc_MemoryError);
  } catch (const RunError&) {
    raise(PyExc_RuntimeError);
  } catch (const std::filesystem::filesystem_error&) {
    raise(PyExc_RuntimeError);
  }
}

nb::object forces(nb::handle masses, nb::handle positions, bool wants_potential, bool as_numpy,
                  const io::Overrides& overrides) {
  const InputArray mass("masses", masses);
  const InputArray position("positions", positions);
  const gravity::Want want =
      wants_potential ? gravity::Want::potential : gravity::Want::acceleration;
  const gravity::ArraySums sums = without_gil([&] {
    return compute_forces({mass.view(), position.view(), want, overrides, Call::should_stop});
  });
  return share_array(wants_potential ? sums.potentials : sums.accelerations, nb::dtype<double>(),
                     std::span(position.view().shape).first(wants_potential ? 1 : 2),
                     position.view().place, as_numpy);
}

// `labels` is a path as bytes, or an array.
nb::object conductivity(nb::handle labels, const std::map<double, double>& phases,
                        const std::string& axes, double tolerance, const io::Overrides& overrides) {
  ConductivityRequest request{{}, phases, axes, tolerance, overrides, Call::should_stop};
  std::optional<InputArray> array;
  if (nb::isinstance<nb::bytes>(labels)) {
    request.labels = text_of(labels);
  } else {
    request.labels = array.emplace("labels", labels).view();
  }
  return to_python(without_gil([&] { return compute_conductivity(request); }));
}

// The tolerances are as on the command line.
nb::tuple compare(nb::handle found, nb::handle reference, const std::string& atol,
                  const std::string& rtol, const std::string& scale,
                  const std::vector<std::string>& by_dataset,
                  const std::vector<std::string>& required, bool transpose, int trim) {
  io::CompareOptions options{
      .tolerance = {parse_tolerance("--atol", atol), parse_tolerance("--rtol", rtol),
                    parse_tolerance("--scale", scale)},
      .required = required,
      .transpose = transpose,
      .trim = trim};
  if (trim < 0 || trim > 1'000'000) throw InputError("--trim must be from 0 to 1,000,000");
  for (const std::string& text : by_dataset) add_dataset_tolerance(options, text);
  const std::array sides{text_of(found), text_of(reference)};
  const DiffReport report = without_gil([&] { return diff(sides[0], sides[1], options); });
  return nb::make_tuple(report.is_equal, to_str(report.text));
}

nb::object list_scene_keys() {
  Json keys = Json::object();
  for (const io::KeyInfo& key : io::scene_keys())
    keys[key.name] = {{"type", key.type},
                      {"default", key.default_value},
                      {"limits", key.limits},
                      {"help", key.help}};
  return to_python(keys);
}

nb::object list_devices() {
  return to_python(without_gil([] {
    Json devices{{cpu_device().id(), cpu_device().name}};
    for (const Device& gpu : survey_cuda().gpus) devices[gpu.id()] = gpu.name;
    for (const Device& device : opencl::survey().devices) devices[device.id()] = device.name;
    return devices;
  }));
}

void bind_functions(nb::module_& module) {
  module.def("settings", overrides_of, nb::arg().none(), nb::arg().none());
  module.def("forces", forces);
  module.def("conductivity", conductivity);
  module.def("compare", compare);
  module.def("scenes", io::built_in_scenes);
  module.def("scene_keys", list_scene_keys);
  module.def("devices", list_devices);
  module.def("format_duration", format_duration);
  module.def("format_rate",
             [](double rate, const std::string& unit) { return format_rate(rate, unit); });
  module.def("address_of", [](nb::handle array) {
    return reinterpret_cast<std::uintptr_t>(InputArray("the result", array).view().data);
  });
  module.def("wait_for", [](nb::handle array) {
    const int place = InputArray("an argument", array).view().place;
    if (place != on_host) without_gil([&] { wait_for_gpu(place); });
  });
}

}  // namespace
}  // namespace laplace::python

NB_MODULE(_core, module) {
  using namespace laplace;
  namespace nb = nanobind;
  // Objects that a notebook or a daemon thread holds at exit are no leak.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(python::raise_in_python);
  module.attr("version") = LAPLACE_VERSION;
  const nb::class_<io::Overrides> settings(module, "Settings");
  module.def("set_program", [](nb::handle file) { set_laplace_program(python::text_of(file)); });
  module.def("stop_other_threads", python::Call::stop_other_threads);
  // A forked child would wait for ever for OpenMP's threads, which it does not inherit.
  module.def("end_thread_pool", [] { omp_pause_resource_all(omp_pause_hard); });
  python::bind_functions(module);
  python::bind_simulation(module);
  python::bind_dynamics(module);
  python::bind_check(module);
}
