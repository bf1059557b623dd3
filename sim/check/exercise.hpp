// An exercise: what is asked, the cases that try it, and their right answers.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/check/contract.hpp"
#include "sim/device/device.hpp"

namespace laplace::check {

// What one output should hold: a value and the error allowed for each number, in C order. Both are
// empty for an argument that is no output. An infinite tolerance leaves the number free.
struct Answer {
  std::vector<double> values;
  std::vector<double> tolerances;
};

using Answers = std::vector<Answer>;  // one a parameter

// A mistake that students make.
struct Mistake {
  std::string message;
  std::string hint;
  std::vector<std::string> clues;  // to its line: see judge/source_lines.hpp
  bool misplaces = false;          // it writes to the wrong places, so it explains bad accesses
};

struct WrongSolution {
  std::vector<Mistake> mistakes;
  std::function<Answers(const Case&)> answers;  // NaN where it writes nothing
};

enum class Thoroughness {
  quick,  // two cases, for trying a file while it is edited
  few,    // for a program that takes long to start
  full,
};

// The case that is timed.
struct LargeCase {
  Case call;
  Answers answers;
};

// Several threads may use one at once.
class Exercise {
 public:
  virtual ~Exercise() = default;

  // Small enough to watch on the CPU, the simplest first. One of them is larger than `span`, the
  // elements that a block covers, where that can be afforded.
  virtual std::vector<Case> cases(Thoroughness thoroughness, std::array<int, 2> span) const = 0;
  virtual Answers answers(const Case& call) const = 0;
  // The likeliest first. They live no longer than the exercise.
  virtual std::vector<WrongSolution> wrong_solutions(const LaunchRule& launch) const = 0;
  // For that GPU, or with none of a size that a CPU does in about a second. Null if there is none.
  virtual std::shared_ptr<const LargeCase> large_case(const Device* gpu) const = 0;
  // In `unit`s.
  virtual double work_of(const Case& call) const = 0;

  std::string name;
  std::string title;  // one line
  std::string task;   // Markdown
  Signature signature;
  std::string unit;  // of its rate: "interactions"

  std::string skeleton;   // in CUDA
  std::string reference;  // the worked solution
  std::filesystem::path reference_file = "solution.cu";
  // For each parameter, how many elements it points at, as a C++ expression. A lecturer's has none.
  std::vector<std::string> lengths;
  std::filesystem::path file;  // of a lecturer's
};

const std::vector<std::shared_ptr<const Exercise>>& built_in_exercises();

// By a built-in name, or the path of a .toml file, whose reference kernel it runs. Throws
// InputError.
std::shared_ptr<const Exercise> find_exercise(std::string_view name);

// "__global__ void potential(int n, const float4* bodies, float eps, float* phi)"
std::string declaration_of(const Signature& signature, bool is_host_program);
std::string parameter_list(const Signature& signature, std::string_view before_arrays);

}  // namespace laplace::check
