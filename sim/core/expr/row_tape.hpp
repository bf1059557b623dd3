// A tape for a run of cells along x, in vectors. Each step is one loop over the run, so the cost of
// interpreting it is shared. What is the same all along a row is worked out once, in double
// precision.
#pragma once

#include <algorithm>
#include <span>

#include "sim/core/expr/table.hpp"
#include "sim/core/expr/tape.hpp"

namespace laplace {

template <class Real>
class RowTape {
 public:
  // The values of a few steps then stay in the first cache.
  static constexpr int longest_run = 4096 / sizeof(Real);

  // The tape has no Op::temperature.
  explicit RowTape(const Tape& tape) : tables_(tape.tables), vectors_(most_fields + 1) {
    std::array<Place, tape_slots> places{
        Place{most_fields, false}, {0, true}, {1, true}, {2, true}};
    for (const TapeStep& step : tape.steps) {
      Step own{step.op, {}, {}, step.value};
      bool is_uniform = step.op != Op::field;
      for (int k = 0; k < operand_count(step.op); ++k) {
        own.operands.at(k) = places.at(step.operands.at(k));
        is_uniform = is_uniform && own.operands.at(k).is_uniform;
        note_input(step.operands.at(k));
      }
      if (step.op == Op::field) {
        places.at(step.result) = {static_cast<int>(step.value), false};
        continue;
      }
      own.result = is_uniform ? add_uniform() : Place{most_fields + step.result, false};
      vectors_.resize(
          std::max<std::size_t>(vectors_.size(), is_uniform ? 0 : own.result.number + 1));
      places.at(step.result) = own.result;
      (is_uniform ? uniform_steps_ : steps_).push_back(own);
    }
    for (const int slot : tape.outputs) {
      outputs_.push_back(places.at(slot));
      note_input(slot);
    }
    storage_.resize(vectors_.size() - most_fields);
    for (std::size_t k = 0; k < storage_.size(); ++k)
      vectors_[most_fields + k] = storage_[k].values;
    spread_.resize(outputs_.size());
    rounded_.resize(uniforms_.size());
    set_row(0, 0, 0);
  }

  // It cannot be copied, since it points into its own storage.
  RowTape(RowTape&&) noexcept = default;
  RowTape& operator=(RowTape&&) noexcept = default;
  ~RowTape() = default;

  // Whether set_row makes any difference.
  bool varies_by_row() const { return varies_by_row_; }
  void set_row(double y, double z, double time) {
    uniforms_[0] = y;
    uniforms_[1] = z;
    uniforms_[2] = time;
    for (const Step& step : uniform_steps_) {
      const auto operand = [&](int k) { return uniforms_[step.operands[k].number]; };
      uniforms_[step.result.number] = apply_step(step, operand(0), operand(1), operand(2));
    }
    std::ranges::transform(uniforms_, rounded_.begin(), [](double value) { return Real(value); });
    for (std::size_t k = 0; k < outputs_.size(); ++k) {
      if (outputs_[k].is_uniform && spread_[k].values[0] != rounded_[outputs_[k].number])
        std::ranges::fill(spread_[k].values, rounded_[outputs_[k].number]);
    }
  }

  // For the cells at `x`, which are no more than the longest run.
  void run(std::span<const double> x, std::span<const Real* const> fields) {
    const auto count = static_cast<int>(x.size());
    std::ranges::copy(fields, vectors_.begin());
    if (uses_x_) std::ranges::transform(x, storage_[0].values, [](double at) { return Real(at); });
    for (const Step& step : steps_) {
      Real* result = storage_[step.result.number - most_fields].values;
      if (step.op != Op::random) {
        run_step(step, result, count);
        continue;
      }
      for (int k = 0; k < count; ++k)
        result[k] = Real(random_at(x[k], uniforms_[0], uniforms_[1], step.value));
    }
  }

  // Of the last run.
  const Real* output(int number) const {
    return is_uniform(number) ? spread_[number].values : vectors_[outputs_[number].number];
  }
  bool is_uniform(int output) const { return outputs_[output].is_uniform; }

 private:
  struct Place {
    int number = 0;  // among the uniforms, or the vectors: the fields, x, and then the slots
    bool is_uniform = true;
  };

  // Each cell's values are `stride` apart: 0 if they are all the same.
  struct Operand {
    const Real* values;
    int stride;
  };

  struct Step {
    Op op;
    Place result;
    std::array<Place, 3> operands;
    double value;
  };

  struct alignas(64) Run {
    Real values[longest_run];
  };

  struct Same {
    Real value;
    Real operator[](int /*k*/) const { return value; }
  };

  void note_input(int slot) {
    uses_x_ = uses_x_ || slot == 0;
    varies_by_row_ = varies_by_row_ || (slot > 0 && slot < tape_inputs);
  }

  Place add_uniform() {
    uniforms_.push_back(0);
    return {static_cast<int>(uniforms_.size()) - 1, true};
  }

  Operand operand_at(Place place) const {
    return place.is_uniform ? Operand{&rounded_[place.number], 0}
                            : Operand{vectors_[place.number], 1};
  }

  [[gnu::noinline]] double apply_step(const Step& step, double a, double b, double c) const {
    if (step.op == Op::constant) return step.value;
    if (step.op == Op::choose) return a != 0 ? b : c;
    if (step.op < Op::table) return apply_any(step.op, a, b);
    const TableView::Piece piece = tables_[static_cast<std::size_t>(step.value)]->at(a);
    return step.op == Op::table ? piece.value : piece.slope;
  }

  template <class Body>
  static void with_values(Operand operand, const Body& body) {
    operand.stride == 0 ? body(Same{*operand.values}) : body(operand.values);
  }

  void run_step(const Step& step, Real* result, int count) const {
    const Operand a = operand_at(step.operands[0]);
    const Operand b = operand_at(step.operands[1]);
    const Operand c = operand_at(step.operands[2]);
    const auto loop = [&](const auto& value) {
#pragma omp simd
      for (int k = 0; k < count; ++k) result[k] = value(k);
    };
    const auto of_one = [&](const auto& value) {
      loop([&, from = a.values](int k) { return value(from[k]); });
    };
    const auto of_two = [&](const auto& value) {
      const auto pair = [&](auto first, auto second) {
        loop([=](int k) { return value(first[k], second[k]); });
      };
      if (a.stride == 0) return pair(Same{*a.values}, b.values);
      with_values(b, [&](auto second) { pair(a.values, second); });
    };
    // clang-format off
    switch (step.op) {
      case Op::negate: return of_one([](Real p) { return -p; });
      case Op::abs: return of_one([](Real p) { return std::abs(p); });
      case Op::sqrt: return of_one([](Real p) { return std::sqrt(p); });
      case Op::add: return of_two([](Real p, Real q) { return p + q; });
      case Op::subtract: return of_two([](Real p, Real q) { return p - q; });
      case Op::multiply: return of_two([](Real p, Real q) { return p * q; });
      case Op::divide: return of_two([](Real p, Real q) { return p / q; });
      case Op::min: return of_two([](Real p, Real q) { return q < p ? q : p; });
      case Op::max: return of_two([](Real p, Real q) { return p < q ? q : p; });
      case Op::less: return of_two([](Real p, Real q) { return p < q ? Real(1) : Real(0); });
      case Op::greater: return of_two([](Real p, Real q) { return p > q ? Real(1) : Real(0); });
      default: break;
    }
    // clang-format on
    if (step.op == Op::choose && a.stride == 0)
      return with_values(*a.values != 0 ? b : c,
                         [&](auto from) { loop([=](int k) { return from[k]; }); });
    if (step.op == Op::choose) {
      return with_values(b, [&](auto then) {
        with_values(c, [&](auto otherwise) {
          loop([=](int k) {
            const Real first = then[k];
            const Real second = otherwise[k];
            return a.values[k] != 0 ? first : second;
          });
        });
      });
    }
    for (std::ptrdiff_t k = 0; k < count; ++k) {
      result[k] = Real(
          apply_step(step, a.values[k * a.stride], b.values[k * b.stride], c.values[k * c.stride]));
    }
  }

  std::vector<std::shared_ptr<const Table>> tables_;
  std::vector<Step> uniform_steps_;
  std::vector<Step> steps_;
  std::vector<Place> outputs_;
  bool uses_x_ = false;
  bool varies_by_row_ = false;
  std::vector<double> uniforms_{0, 0, 0};  // y, z and t come first
  std::vector<Real> rounded_;
  std::vector<const Real*> vectors_;
  std::vector<Run> storage_;  // of x and the slots
  std::vector<Run> spread_;   // of the outputs that are uniform
};

}  // namespace laplace
