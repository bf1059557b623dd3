#include "sim/api/check.hpp"

#include <cstring>

#include <fmt/format.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "python/src/arrays.hpp"
#include "python/src/bindings.hpp"
#include "python/src/call.hpp"
#include "python/src/values.hpp"
#include "sim/bench/machine.hpp"
#include "sim/check/arrays.hpp"
#include "sim/core/error.hpp"

namespace laplace::python {
namespace {

// So that the text of a cell or a file is at hand for the report.
struct Subject {
  check::Request request;
  std::string text;
};

nb::dict describe_exercise(nb::handle name) {
  constexpr std::array dtypes{"uint8", "int32", "uint32", "float32", "float64"};
  const std::string wanted = text_of(name);
  const auto exercise = without_gil([&] { return check::find_exercise(wanted); });
  Json parameters = Json::array();
  for (const check::Parameter& parameter : exercise->signature.parameters) {
    parameters.push_back({{"name", parameter.name},
                          {"dtype", dtypes.at(static_cast<std::size_t>(parameter.element))},
                          {"is_output", check::arrays::is_output(parameter)}});
  }
  return nb::cast<nb::dict>(
      to_python({{"name", exercise->name},
                 {"title", exercise->title},
                 {"task", exercise->task},
                 {"declaration", check::declaration_of(exercise->signature, false)},
                 {"skeleton", exercise->skeleton},
                 {"solution", exercise->reference},
                 {"dimensions", exercise->signature.dimensions},
                 {"parameters", parameters}}));
}

// `function` is a _function_check.Trial.
check::FunctionResult call_function(nb::handle function, const check::Case& call, bool is_timed) {
  nb::list arguments;
  for (const check::Array& array : call.arguments)
    arguments.append(
        nb::make_tuple(nb::bytes(array.bytes.data(), array.bytes.size()), array.shape));
  const nb::object attempt =
      function(arguments, nb::make_tuple(call.work[0], call.work[1]), is_timed);
  if (const nb::object failure = attempt.attr("failure"); !failure.is_none()) {
    const auto [line, message] = nb::cast<std::tuple<int, std::string>>(failure);
    return {check::Finding{"crash", line, message}};
  }
  check::FunctionResult result{.arguments = call.arguments,
                               .seconds = nb::cast<std::optional<double>>(attempt.attr("seconds"))};
  for (std::size_t k = 0; k < result.arguments.size(); ++k) {
    const auto bytes = nb::cast<nb::bytes>(attempt.attr("arguments")[k]);
    std::vector<std::byte>& own = result.arguments[k].bytes;
    if (bytes.size() != own.size()) throw InputError("the function has resized an argument");
    std::memcpy(own.data(), bytes.data(), own.size());
  }
  for (const nb::handle returned : attempt.attr("returned")) {
    const InputArray array("what the function returned", returned);
    const auto shape = std::span(array.view().shape).first(array.view().axes);
    result.returned.push_back({{shape.begin(), shape.end()}, read_to_host(array.view())});
  }
  return result;
}

nb::tuple check_subject(nb::handle name, const io::Overrides& device, std::optional<double> timeout,
                        const std::function<Subject(const check::Exercise&)>& make_subject) {
  if (timeout && !(*timeout > 0 && *timeout <= 86400))
    throw InputError("--timeout is a number of seconds above 0, and at most a day");
  const std::string wanted = text_of(name);
  const auto [json, text] = without_gil([&] {
    const GpuScope scope;
    const Machine machine = read_machine(device);
    const auto exercise = check::find_exercise(wanted);
    Subject subject = make_subject(*exercise);
    choose_device_for_check(subject.request, machine);
    subject.request.limits.seconds = timeout.value_or(subject.request.limits.seconds);
    const check::Report report = check_solution(*exercise, subject.request);
    return std::pair{check::to_json(report), check::to_text(report, subject.text)};
  });
  return nb::make_tuple(to_python(json), to_str(text));
}

}  // namespace

void bind_check(nb::module_& module) {
  module.def("exercise", describe_exercise);
  module.def("exercises", [] {
    nb::list names;
    for (const auto& exercise : check::built_in_exercises()) names.append(exercise->name);
    return names;
  });
  module.def("check_source", [](nb::handle name, nb::handle file,
                                const std::optional<std::string>& source, bool is_host_program,
                                const io::Overrides& device, std::optional<double> timeout) {
    const std::string path = text_of(file);
    return check_subject(name, device, timeout, [&](const check::Exercise& exercise) {
      const check::Submission submission =
          source ? check::parse_solution(path, *source, exercise.signature, is_host_program)
                 : check::read_solution(path, exercise.signature, is_host_program);
      return Subject{{.submission = submission}, submission.solution.text};
    });
  });
  module.def("check_function", [](nb::handle name, nb::handle function, const std::string& label,
                                  const std::string& source, const io::Overrides& device,
                                  std::optional<double> timeout) {
    const auto try_case = [function](const check::Case& call, bool is_timed) {
      check::FunctionResult result;
      Call::with_gil([&] { result = call_function(function, call, is_timed); });
      if (Call::should_stop()) throw StepInterrupted{};
      return result;
    };
    return check_subject(name, device, timeout, [&](const check::Exercise& /*exercise*/) {
      return Subject{{.command = {label}, .function = try_case}, source};
    });
  });
}

}  // namespace laplace::python
