#pragma once

#include <functional>
#include <numeric>

#include "sim/heat/solve/multigrid.hpp"
#include "sim/heat/steppers/stepper.hpp"

namespace laplace::heat {

struct Dot {
  std::int64_t size;
  const double* a;
  const double* b;

  LAPLACE_PORTABLE double operator()(std::int64_t chunk, int k) const {
    const std::int64_t i = chunk * chunk_size + k;
    return i < size ? a[i] * b[i] : 0;
  }
};

struct Magnitude {
  std::int64_t size;
  const double* values;

  LAPLACE_PORTABLE double operator()(std::int64_t chunk, int k) const {
    const std::int64_t i = chunk * chunk_size + k;
    return i < size ? std::abs(values[i]) : 0;
  }
};

struct Scale {
  double* values;
  double factor;

  LAPLACE_PORTABLE void operator()(std::int64_t i) const { values[i] *= factor; }
};

struct Turn {
  double* direction;
  const double* downhill;
  double kept;  // of the last direction

  LAPLACE_PORTABLE void operator()(std::int64_t i) const {
    direction[i] = downhill[i] + (kept == 0 ? 0 : kept * direction[i]);
  }
};

struct ApplyOperator {
  Level level;
  const double* values;
  double* result;

  LAPLACE_PORTABLE void operator()(const Cell& cell) const {
    result[level.index(cell)] = level.apply(values, cell);
  }
};

// Also sums the square of the new residual.
struct Descend {
  std::int64_t size;
  double length;
  const double* direction;
  const double* response;
  double* answer;
  double* residual;

  LAPLACE_PORTABLE double operator()(std::int64_t chunk, int k) const {
    const std::int64_t i = chunk * chunk_size + k;
    if (i >= size) return 0;
    answer[i] += length * direction[i];
    residual[i] -= length * response[i];
    return residual[i] * residual[i];
  }
};

// Preconditioned by one V-cycle. It stops on its recurred residual, which goes on falling where the
// true one has reached the rounding of a fine grid.
template <class Backend>
class ConjugateGradients {
 public:
  ConjugateGradients(Backend& backend, Multigrid<Backend>& multigrid)
      : backend_(backend),
        multigrid_(multigrid),
        answer_(multigrid.make_array()),
        direction_(multigrid.make_array()) {}

  double* answer() const { return answer_; }

  // Uses up the finest level's right side. The caller must look at how far it got. `is_enough` may
  // end it early, and hears how much each iteration has lowered the square of the error, in the
  // operator's norm.
  Convergence solve(double tolerance, int max_iterations,
                    const std::function<void()>& between_iterations,
                    const std::function<bool(double)>& is_enough = {}) {
    const Level& level = multigrid_.finest();
    double* residual = level.right_side;
    // It takes the cycle's result, and once the direction has taken that, the operator's.
    double* scratch = level.solution;
    backend_.for_each(level.size, Clear{answer_});
    double first = sum(Dot{level.size, residual, residual});
    // The squares of the far tail of a pulse would underflow. A power of two changes no digit.
    double factor = 1;
    if (first < 1e-150) {
      factor = std::ldexp(1, -std::ilogb(sum(Magnitude{level.size, residual}) + 1e-300));
      backend_.for_each(level.size, Scale{residual, factor});
      first = sum(Dot{level.size, residual, residual});
    }
    Convergence reached{0, first == 0 ? 0.0 : 1.0};
    for (double last_slope = 0; reached.residual > tolerance && reached.iterations < max_iterations;
         ++reached.iterations) {
      between_iterations();
      multigrid_.cycle();
      const double slope = sum(Dot{level.size, residual, scratch});
      backend_.for_each(level.size,
                        Turn{direction_, scratch, last_slope == 0 ? 0 : slope / last_slope});
      multigrid_.exchange(direction_);
      backend_.for_each_cell(level.cells, ApplyOperator{level, direction_, scratch});
      const double length = slope / sum(Dot{level.size, direction_, scratch});
      reached.residual = std::sqrt(
          sum(Descend{level.size, length, direction_, scratch, answer_, residual}) / first);
      last_slope = slope;
      if (is_enough && is_enough(length * slope)) max_iterations = 0;
    }
    if (factor != 1) backend_.for_each(level.size, Scale{answer_, 1 / factor});
    return reached;
  }

 private:
  template <class Term>
  double sum(const Term& term) {
    const auto chunks = backend_.chunk_sums(divide_up<std::int64_t>(term.size, chunk_size), term);
    return multigrid_.total(std::accumulate(chunks.begin(), chunks.end(), 0.0));
  }

  Backend& backend_;
  Multigrid<Backend>& multigrid_;
  double* answer_;
  double* direction_;
};

}  // namespace laplace::heat
