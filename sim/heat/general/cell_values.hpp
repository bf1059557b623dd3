// A number for each cell, on any device, and the arithmetic on whole arrays of them.
#pragma once

#include <climits>

#include "sim/device/any_backend.hpp"

namespace laplace::heat {

using CellValues = DeviceArray<double>;

// The sum of these is the first index at which something is wrong.
struct FirstFault {
  int index = INT_MAX;

  constexpr FirstFault operator+(const FirstFault& other) const {
    return {std::min(index, other.index)};
  }
  constexpr explicit operator bool() const { return index != INT_MAX; }
};

struct Largest {
  double value = 0;

  constexpr Largest operator+(const Largest& other) const { return {std::max(value, other.value)}; }
};

struct Extent {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  double total_size = 0;  // NaN if a value is

  constexpr double size() const { return std::max(-low, high); }
  constexpr Extent operator+(const Extent& other) const {
    return {std::min(low, other.low), std::max(high, other.high), total_size + other.total_size};
  }
};

struct Multiple {
  double factor = 0;
  const double* values = nullptr;

  Multiple() = default;
  Multiple(double times, const CellValues& of) : factor(times), values(of.data()) {}
};

struct Combine {
  double* result;
  Multiple first, second, third;
  double scale;

  LAPLACE_PORTABLE void operator()(int i) const {
    const double sum = first.factor * first.values[i] + second.factor * second.values[i];
    result[i] = scale * (third.values != nullptr ? sum + third.factor * third.values[i] : sum);
  }
};

struct Multiply {
  const double* a;
  const double* b;

  LAPLACE_PORTABLE double operator()(int i) const { return a[i] * b[i]; }
};

struct Measure {
  const double* values;
  const double* origins;  // may be null

  LAPLACE_PORTABLE Extent operator()(int i) const {
    const double value = origins != nullptr ? values[i] - origins[i] : values[i];
    return {value, value, std::abs(value)};
  }
};

// The result has its size already, and may be one of the terms.
inline void combine(CellValues& result, Multiple first, Multiple second, Multiple third = {},
                    double scale = 1) {
  result.backend().for_each(result.size(), Combine{result.data(), first, second, third, scale});
}

inline double inner_product(const CellValues& a, const CellValues& b, Range cells) {
  return a.backend().sum(cells, Multiply{a.data(), b.data()});
}

inline Extent extent_of(const CellValues& values, Range cells) {
  return values.backend().sum(cells, Measure{values.data(), nullptr});
}

inline Extent extent_of_change(const CellValues& before, const CellValues& after, Range cells) {
  return after.backend().sum(cells, Measure{after.data(), before.data()});
}

}  // namespace laplace::heat
