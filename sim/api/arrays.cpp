#include "sim/api/arrays.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/io/bodies/body_checks.hpp"

namespace laplace {

void require_shape(std::string_view name, const ArrayView& array,
                   std::span<const std::int64_t> shape) {
  if (array.has_shape(shape)) return;
  throw InputError(fmt::format("{} has the shape {}, and must have {}", name, array.shape_text(),
                               ArrayView::of(nullptr, shape).shape_text()));
}

gravity::ArrayBodies pair_up(ArrayView masses, const ArrayView& positions) {
  if (positions.axes != 2 || positions.shape[1] != 3) {
    throw InputError(fmt::format(
        "positions has the shape {}, and must have (n, 3): a row of x, y and z for each body",
        positions.shape_text()));
  }
  const std::int64_t count = positions.shape[0];
  io::require_body_count(static_cast<double>(count), "positions");
  if (masses.axes == 0) {
    masses.axes = 1;
    masses.shape = {count};
    masses.strides = {};
  }
  require_shape("masses", masses, std::array{count});
  return {masses, positions};
}

std::vector<Vec3> read_vectors(const ArrayView& rows) {
  const std::vector<double> numbers = read_to_host(rows);
  std::vector<Vec3> vectors(numbers.size() / 3);
  for (std::size_t i = 0; i < vectors.size(); ++i)
    vectors[i] = {numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
  return vectors;
}

gravity::Bodies read_bodies(const gravity::ArrayBodies& arrays) {
  gravity::Bodies bodies = io::reserve_bodies(arrays.masses.size(), arrays_name);
  bodies.position = read_vectors(arrays.positions);
  bodies.mass = read_to_host(arrays.masses);
  bodies.velocity.resize(bodies.size());
  bodies.id.resize(bodies.size());
  std::iota(bodies.id.begin(), bodies.id.end(), std::uint64_t{0});
  return bodies;
}

heat::Field read_temperatures(const ArrayView& array, std::string_view name,
                              std::span<const double> solid) {
  if (array.axes == 0 || array.size() == 0) {
    throw InputError(fmt::format(
        "temperature has the shape {}, and must have (nx,), (ny, nx) or (nz, ny, nx), with no 0",
        array.shape_text()));
  }
  const std::int64_t nx = array.shape.at(array.axes - 1);
  if (std::max(nx, array.size() / nx) > heat::max_cells_per_axis) {
    throw InputError(
        fmt::format("temperature has the shape {}, and the limit of nx and of ny times nz is {}",
                    array.shape_text(), format_count(heat::max_cells_per_axis)));
  }
  std::vector<double> values = read_to_host(array);
  for (std::size_t i = 0; i < solid.size(); ++i) {
    if (solid[i] == 0) values.at(i) = 0;  // which the stepper ignores
  }
  const auto bad = std::ranges::find_if(values, [](double value) { return !std::isfinite(value); });
  if (bad != values.end()) {
    std::vector<std::int64_t> place(array.axes);
    for (std::int64_t axis = array.axes - 1, index = bad - values.begin(); axis >= 0; --axis) {
      place[axis] = index % array.shape.at(axis);
      index /= array.shape.at(axis);
    }
    throw InputError(
        fmt::format("{}[{}] is {}, and must be finite", name, fmt::join(place, ", "), *bad));
  }
  heat::Field field;
  field.nx = static_cast<int>(nx);
  field.ny = array.axes > 1 ? static_cast<int>(array.shape.at(array.axes - 2)) : 1;
  field.nz = array.axes > 2 ? static_cast<int>(array.shape[0]) : 1;
  field.values = std::move(values);
  return field;
}

}  // namespace laplace
