// A tape as CUDA C++. Only operations and numbers go into it, never a user's text.
#pragma once

#include <span>
#include <string>

#include "sim/core/expr/table.hpp"
#include "sim/core/expr/tape.hpp"

namespace laplace {

// Statements on an array `double slot[tape_slots]`. They do what run_tape does.
std::string tape_as_cuda(std::span<const TapeStep> steps);

// About how many instructions a GPU needs for it.
int count_operations(const Tape& tape);

// Tapes as device functions of the form
//   template <class At> void NAME(const Numbers& numbers, int stage, const At& at, Real* out)
// where `at` has x(), y(), z(), temperature(), field(k) and random(seed). No number is written into
// them, so that a new value of a parameter needs no compiling.
class CudaFormulas {
 public:
  // Where the parts that are the same in all cells are worked out. The host uses double precision.
  enum class UniformParts { by_host, by_device };

  explicit CudaFormulas(std::size_t real_bytes, UniformParts parts = UniformParts::by_host)
      : real_bytes_(real_bytes), parts_(parts) {}

  // Returns whether each output is the same in all cells.
  std::vector<bool> add(std::string_view name, const Tape& tape);

  // It defines Real, Numbers and the functions. Each stage has its own time.
  std::string source(int stages) const;
  // The bytes of a Numbers, given the time of each stage, and views of tables() on the device.
  std::vector<std::byte> numbers(std::span<const double> times, const TableView* tables) const;
  const std::vector<std::shared_ptr<const Table>>& tables() const { return tables_; }

 private:
  // A part that is the same in all cells. The first is the time.
  struct Uniform {
    TapeStep step;  // whose operands are other such parts
    bool uses_time;
  };

  // What a slot holds: the name of a variable, or else a uniform part.
  struct Value {
    std::string name;
    int uniform = 0;
  };

  std::string name_of(const Value& value);
  std::string code_for(const TapeStep& step, std::span<const Value> slots);
  std::vector<double> evaluate_uniforms(double time) const;

  std::size_t real_bytes_;
  UniformParts parts_;
  std::vector<Uniform> uniforms_{{{Op::t}, true}};
  std::vector<int> fixed_, timed_;  // those that the functions read
  std::vector<std::shared_ptr<const Table>> tables_;
  std::string functions_;
};

}  // namespace laplace
