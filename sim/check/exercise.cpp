#include "sim/check/exercise.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/check/arrays.hpp"
#include "sim/check/exercises/built_in.hpp"
#include "sim/check/exercises/own_exercise.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace laplace::check {

const std::vector<std::shared_ptr<const Exercise>>& built_in_exercises() {
  static const std::vector all{built_in::make_vector_add(), built_in::make_reduction(),
                               built_in::make_histogram(),  built_in::make_potential(),
                               built_in::make_forces(),     built_in::make_diffusion()};
  return all;
}

std::shared_ptr<const Exercise> find_exercise(std::string_view name) {
  std::vector<std::string> known;
  for (const auto& exercise : built_in_exercises()) {
    if (name == exercise->name || name == exercise->signature.function) return exercise;
    known.push_back(exercise->name);
  }
  if (lower_case(name).ends_with(".toml")) return own::load_exercise(name);
  throw InputError(unknown_name_message("exercise", name, known) + ", or a lecturer's .toml file");
}

std::string parameter_list(const Signature& signature, std::string_view before_arrays) {
  std::vector<std::string> parameters;
  for (const Parameter& parameter : signature.parameters) {
    const bool is_scalar = parameter.role == Parameter::Role::scalar;
    parameters.push_back(fmt::format("{}{}{}{} {}", is_scalar ? "" : before_arrays,
                                     parameter.role == Parameter::Role::input ? "const " : "",
                                     arrays::type_of(parameter), is_scalar ? "" : "*",
                                     parameter.name));
  }
  return fmt::format("{}", fmt::join(parameters, ", "));
}

std::string declaration_of(const Signature& signature, bool is_host_program) {
  return fmt::format("{} void {}({})", is_host_program ? "extern \"C\"" : "__global__",
                     signature.function, parameter_list(signature, ""));
}

}  // namespace laplace::check
