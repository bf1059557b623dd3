// What a student's kernel is given, and what comes back from trying it.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace laplace::check {

enum class Element { uint8, int32, uint32, float32, float64 };

struct Parameter {
  enum class Role {
    scalar,
    input,        // only read
    output,       // holds rubbish at first (NaN, if it is real), and must be written
    accumulator,  // holds zeros at first
  };

  std::string name;
  Role role = Role::scalar;
  Element element = Element::float32;
  int lanes = 1;  // 4 for a float4
};

struct Signature {
  std::string function;
  std::vector<Parameter> parameters;
  int dimensions = 1;  // of the grid of threads
};

// One argument's values, in C order. A scalar has no axes, and lanes are the last axis.
struct Array {
  std::vector<std::size_t> shape;
  std::vector<std::byte> bytes;
  int ring = 0;  // of an output: so many cells at each edge are not the kernel's to write
};

// One call of the function.
struct Case {
  std::string title;              // "n = 33", "67×45"
  std::array<int, 2> work{1, 1};  // elements along x and y: a thread each, by default
  std::vector<Array> arguments;   // one a parameter, outputs too
};

// What a `// laplace: block=32x8 per_thread=4 shared=4096` line says, or else the defaults.
struct LaunchRule {
  std::array<int, 2> block{256, 1};
  std::array<int, 2> per_thread{1, 1};
  std::size_t shared_bytes = 0;

  std::array<int, 2> grid(std::array<int, 2> work) const {
    const auto blocks = [&](int axis) {
      const long long span = 1LL * block[axis] * per_thread[axis];
      return static_cast<int>((work[axis] + span - 1) / span);
    };
    return {blocks(0), blocks(1)};
  }
};

struct Solution {
  std::filesystem::path file;  // for messages, and for its #includes
  std::string text;            // UTF-8
  LaunchRule launch;
  bool is_host_program = false;  // an extern "C" host function, which launches its own kernels

  bool is_opencl() const { return file.extension() == ".cl"; }
};

struct Finding {
  std::string kind;  // "race", "out-of-bounds", "uncoalesced" and so on
  int line = 0;      // in the student's file; 0 if there is none to blame
  std::string message;
  std::string hint;
  bool may_follow = false;  // from a finding before it
};

// Of the child process that runs the student's code.
struct Limits {
  double seconds = 20;
  std::size_t memory_bytes = std::size_t{4} << 30;
};

// What a solution did on a list of cases. Whether its answers are right is judged elsewhere.
struct Outcome {
  // For each case, the arguments after the call. Empty for a case that did not finish.
  std::vector<std::vector<Array>> results;
  std::vector<Finding> findings;
  std::vector<Finding> advice;
  std::vector<std::string> not_checked;  // what was left out, and why
  std::string printed;                   // the start of what the solution printed
  bool has_begun = false;                // whether it got as far as a case
  std::optional<double> seconds;         // of the last case's kernel, where it was timed
};

}  // namespace laplace::check
