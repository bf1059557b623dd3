#include "sim/heat/field.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/parallel.hpp"

namespace laplace::heat {
namespace {

template <class Real>
void fill(std::vector<Real>& cells, const Settings& settings, int threads) {
  std::vector<Expression> initial;
  initial.reserve(threads);
  for (int k = 0; k < threads; ++k) initial.emplace_back(settings.initial, settings.parameters);
  const Axis across = settings.axes[0];
  const Axis up = settings.axes[1];
  parallel_for(threads, threads, [&](std::int64_t band) {
    for (auto y = up.cells * band / threads; y < up.cells * (band + 1) / threads; ++y) {
      const double height = up.centre(static_cast<int>(y));
      for (int x = 0; x < across.cells; ++x) {
        cells[y * across.cells + x] = static_cast<Real>(initial[band](across.centre(x), height));
      }
    }
  });

  const auto bad = std::ranges::find_if(cells, [](Real value) { return !std::isfinite(value); });
  if (bad == cells.end()) return;
  const double x = across.centre(static_cast<int>((bad - cells.begin()) % across.cells));
  const double y = up.centre(static_cast<int>((bad - cells.begin()) / across.cells));
  const double value = initial[0](x, y);
  throw InputError(fmt::format(
      "heat.initial is {} at x = {:.6g}, y = {:.6g}: {}", value, x, y,
      std::isfinite(value) ? "that needs --precision double" : "it must be finite in every cell"));
}

// The two cells on either side of a point, and how far it is from the first.
struct Between {
  int low;
  int high;
  double weight;
};

Between locate(int cell, int cells, int old_cells) {
  const double at = std::clamp((cell + 0.5) * old_cells / cells - 0.5, 0.0, old_cells - 1.0);
  const int low = static_cast<int>(at);
  return {low, std::min(low + 1, old_cells - 1), at - low};
}

}  // namespace

Field::Field(int columns, int rows, Precision precision) : nx(columns), ny(rows) {
  const std::size_t count = static_cast<std::size_t>(nx) * ny;
  if (precision == Precision::float32) {
    values.emplace<std::vector<float>>(count);
  } else {
    values.emplace<std::vector<double>>(count);
  }
}

Field make_initial_field(const Settings& settings, Precision precision, int threads) {
  Field field(settings.nx(), settings.ny(), precision);
  std::visit(
      [&](auto& cells) { fill(cells, settings, threads_for(settings.cell_count(), threads)); },
      field.values);
  return field;
}

Field resample(const Field& field, int nx, int ny, Precision precision) {
  Field result(nx, ny, precision);
  std::visit(
      [&]<class Real>(std::vector<Real>& cells) {
        const int threads = threads_for(std::ssize(cells), default_thread_count());
        parallel_for(ny, threads, [&](std::int64_t y) {
          const Between row = locate(static_cast<int>(y), ny, field.ny);
          for (int x = 0; x < nx; ++x) {
            const Between column = locate(x, nx, field.nx);
            const auto along = [&](int old_y) {
              return std::lerp(field.at(column.low, old_y), field.at(column.high, old_y),
                               column.weight);
            };
            cells[y * nx + x] =
                static_cast<Real>(std::lerp(along(row.low), along(row.high), row.weight));
          }
        });
      },
      result.values);
  return result;
}

}  // namespace laplace::heat
