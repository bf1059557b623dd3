#include "sim/heat/field.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/parallel.hpp"
#include "sim/heat/regions.hpp"
#include "sim/heat/walls.hpp"

namespace laplace::heat {
namespace {

template <class Real>
void fill(std::vector<Real>& cells, const Settings& settings, int threads, bool only_regions) {
  std::vector<Formula> formulas{settings.initial};
  for (const Region& region : settings.regions)
    formulas.push_back(region.initial.value_or(settings.initial));
  const auto region_of = [&](std::size_t index) {
    return settings.region_map ? settings.region_map->numbers[index] : 0;
  };
  const auto has_own = [&](int region) {
    return region > 0 && settings.regions[region - 1].initial;
  };
  for_each_centre(settings, formulas, threads,
                  [&](std::size_t index, const Event& at, std::vector<Expression>& initial) {
                    const int region = region_of(index);
                    if (!only_regions || has_own(region))
                      cells[index] = static_cast<Real>(initial[region](at));
                  });

  const auto bad =
      std::ranges::find_if(cells, [](Real value) { return !std::isfinite(value); }) - cells.begin();
  if (bad == std::ssize(cells)) return;
  const Grid grid = settings.grid();
  const Event at{grid.centre(grid.cell_in_row(static_cast<int>(bad % grid.cells[0]),
                                              static_cast<int>(bad / grid.cells[0])))};
  const int region = region_of(bad);
  const double value = Expression(formulas[region], settings.parameters)(at);
  throw InputError(fmt::format(
      "heat.{}initial is {} at {}: {}",
      has_own(region) ? fmt::format("regions.{}.", region - 1) : "", value,
      describe_place(at, grid.dimensions),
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

template <class Value>
double blend(Between between, const Value& value) {
  if (between.weight == 0) return value(between.low);
  return std::lerp(value(between.low), value(between.high), between.weight);
}

}  // namespace

Field::Field(const Cell& cells, Precision precision) : nx(cells[0]), ny(cells[1]), nz(cells[2]) {
  const std::size_t count = static_cast<std::size_t>(nx) * ny * nz;
  if (precision == Precision::float32) {
    values.emplace<std::vector<float>>(count);
  } else {
    values.emplace<std::vector<double>>(count);
  }
}

void for_each_centre(
    const Settings& settings, const std::vector<Formula>& formulas, int threads,
    const std::function<void(std::size_t, const Event&, std::vector<Expression>&)>& visit) {
  const Grid grid = settings.grid();
  threads = threads_for(grid.count(), threads);
  std::vector<std::vector<Expression>> copies(threads);
  for (std::vector<Expression>& copy : copies) {
    for (const Formula& formula : formulas) copy.emplace_back(formula, settings.parameters);
  }
  const std::int64_t rows = grid.rows();
  parallel_for(threads, threads, [&](std::int64_t band) {
    for (auto row = rows * band / threads; row < rows * (band + 1) / threads; ++row) {
      Event at{grid.centre(grid.cell_in_row(0, static_cast<int>(row)))};
      for (int x = 0; x < grid.cells[0]; ++x) {
        at.place[0] = grid.origin[0] + (x + 0.5) * grid.spacing[0];
        visit(row * grid.cells[0] + x, at, copies[band]);
      }
    }
  });
}

Field make_initial_field(const Settings& settings, Precision precision, int threads) {
  Field field(settings.grid().cells, precision);
  std::visit([&](auto& cells) { fill(cells, settings, threads, false); }, field.values);
  return field;
}

void apply_regions_initial(Field& field, const Settings& settings, int threads) {
  if (settings.regions.empty()) return;
  std::visit([&](auto& cells) { fill(cells, settings, threads, true); }, field.values);
}

Field keep_slab(const Field& whole, const Settings& settings) {
  const Grid grid = settings.grid();
  Field slab(grid.cells, whole.precision());
  slab.stored_cells = whole.cells();
  std::visit(
      [&]<class Real>(std::vector<Real>& values) {
        const auto& all = std::get<std::vector<Real>>(whole.values);
        std::copy_n(all.begin() + grid.first_layer * grid.faces(grid.last_axis()), values.size(),
                    values.begin());
      },
      slab.values);
  return slab;
}

Field resample(const Field& field, const Cell& cells, Precision precision) {
  Field result(cells, precision);
  if (cells == field.cells()) result.stored_cells = field.stored_cells;
  std::visit(
      [&]<class Real>(std::vector<Real>& values) {
        const int threads = threads_for(std::ssize(values), default_thread_count());
        parallel_for(std::int64_t{result.ny} * result.nz, threads, [&](std::int64_t row) {
          const Between up = locate(static_cast<int>(row % result.ny), result.ny, field.ny);
          const Between deep = locate(static_cast<int>(row / result.ny), result.nz, field.nz);
          for (int column = 0; column < result.nx; ++column) {
            const Between across = locate(column, result.nx, field.nx);
            values[row * result.nx + column] = static_cast<Real>(blend(deep, [&](int z) {
              return blend(up, [&](int y) {
                return blend(across, [&](int x) { return field.at(x, y, z); });
              });
            }));
          }
        });
      },
      result.values);
  return result;
}

}  // namespace laplace::heat
