#pragma once

#include <variant>
#include <vector>

#include "sim/core/kernel.hpp"
#include "sim/heat/settings.hpp"

namespace laplace::heat {

// Temperatures on the host, row by row from the lowest y.
struct Field {
  int nx = 0;
  int ny = 0;
  std::variant<std::vector<float>, std::vector<double>> values;

  Field() = default;
  Field(int columns, int rows, Precision precision);

  Precision precision() const {
    return values.index() == 0 ? Precision::float32 : Precision::float64;
  }
  double at(int x, int y) const {
    return std::visit([&](const auto& cells) -> double { return cells[std::size_t(y) * nx + x]; },
                      values);
  }
};

// The scene's `initial` at the cell centres. Throws InputError where it is not finite.
Field make_initial_field(const Settings& settings, Precision precision, int threads);

// The same picture on another grid or in another precision. At the same size, values only round.
Field resample(const Field& field, int nx, int ny, Precision precision);

}  // namespace laplace::heat
