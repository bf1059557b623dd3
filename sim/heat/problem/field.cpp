#include "sim/heat/problem/field.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "sim/core/build.hpp"
#include "sim/core/error.hpp"
#include "sim/core/expr/interval.hpp"
#include "sim/core/parallel.hpp"
#include "sim/heat/problem/regions.hpp"
#include "sim/heat/problem/walls.hpp"
#include "sim/heat/shape/averaging.hpp"
#include "sim/heat/shape/cut_cells.hpp"

namespace laplace::heat {
namespace {

std::vector<Formula> initial_by_region(const Settings& settings) {
  std::vector<Formula> formulas{settings.initial};
  for (const Region& region : settings.regions)
    formulas.push_back(region.initial.value_or(settings.initial));
  return formulas;
}

int region_of(const Settings& settings, std::size_t index) {
  return settings.region_map ? settings.region_map->numbers[index] : 0;
}

bool has_own_initial(const Settings& settings, int region) {
  return region > 0 && settings.regions[region - 1].initial;
}

// A cut cell holds the heat that its parts start with. `value_of` takes a region and a cell.
template <class Real, class ValueOf>
void mix_parts(std::span<Real> cells, const CutCells& cut, const ValueOf& value_of) {
  std::vector<std::array<double, 2>> sums(cut.shapes.size());
  for (int region = 0; region < std::ssize(cut.border_parts); ++region) {
    const auto& [indices, volumes] = cut.border_parts[region];
    for (std::size_t k = 0; k < indices.size(); ++k) {
      auto& [excess, capacity] = sums[cut.shape_numbers[indices[k]]];
      capacity += volumes[k] * cut.capacities[region];
      excess +=
          volumes[k] * cut.capacities[region] * (value_of(region, indices[k]) - cells[indices[k]]);
    }
  }
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (const auto [excess, capacity] = sums[cut.shape_numbers[i]]; capacity > 0)
      cells[i] += static_cast<Real>(excess / capacity);
  }
}

template <class Real>
void fill(std::span<Real> cells, const Settings& settings, int threads, bool only_regions) {
  std::map<Formula, Term> averaged;
  const std::vector<Formula> formulas = initial_by_region(settings);
  for (const Formula& formula : formulas) {
    if (settings.averages && !averaged.contains(formula))
      averaged[formula] = average_over_cells(settings.expression(formula).term(), settings);
  }
  const bool has_parts =
      settings.cut_cells && std::ranges::any_of(settings.regions, [](const Region& own) {
        return own.initial.has_value();
      });
  const std::vector<Real> before(cells.begin(),
                                 has_parts && only_regions ? cells.end() : cells.begin());
  for_each_centre(settings, formulas, threads,
                  [&](std::size_t index, const Event& at, std::vector<Expression>& initial) {
                    const int region = region_of(settings, index);
                    if (settings.is_void(region)) {
                      cells[index] = NAN;
                    } else if (!only_regions || has_own_initial(settings, region)) {
                      cells[index] = static_cast<Real>(
                          settings.averages ? evaluate(averaged.at(formulas[region]), at)
                                            : initial[region](at));
                    }
                  });
  if (!has_parts) return;
  std::vector<Expression> initial;
  for (const Formula& formula : formulas) initial.push_back(settings.expression(formula));
  mix_parts(cells, *settings.cut_cells, [&](int region, int i) -> double {
    if (only_regions && !has_own_initial(settings, region)) return before[i];
    const Event at{settings.cut_cells->shape(i).centroid};
    return settings.averages ? evaluate(averaged.at(formulas[region]), at) : initial[region](at);
  });
}

template <class Real>
void require_finite(std::span<Real> cells, const Settings& settings) {
  const auto bad =
      std::ranges::find_if(cells,
                           [&](const Real& value) {
                             return !std::isfinite(value) &&
                                    !settings.is_void(region_of(settings, &value - cells.data()));
                           }) -
      cells.begin();
  if (bad == std::ssize(cells)) return;
  const Grid grid = settings.grid();
  const Event at{grid.centre(grid.cell_in_row(static_cast<int>(bad % grid.cells[0]),
                                              static_cast<int>(bad / grid.cells[0])))};
  const int region = region_of(settings, bad);
  const double value = settings.expression(initial_by_region(settings)[region])(at);
  throw InputError(fmt::format(
      "{}{}initial is {} at {}: {}", settings.key_prefix(),
      has_own_initial(settings, region) ? fmt::format("regions.{}.", region - 1) : "", value,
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

Field::Field(const Cell& cells, Precision precision, std::vector<std::string> field_names)
    : nx(cells[0]), ny(cells[1]), nz(cells[2]), names(std::move(field_names)) {
  const std::size_t count = cell_count() * field_count();
  if (precision == Precision::float32) {
    values.emplace<std::vector<float>>(count);
  } else {
    values.emplace<std::vector<double>>(count);
  }
}

std::vector<std::string> Field::dataset_names() const {
  return names.empty() ? std::vector<std::string>{"Temperature"} : names;
}

void for_each_centre(
    const Settings& settings, const std::vector<Formula>& formulas, int threads,
    const std::function<void(std::size_t, const Event&, std::vector<Expression>&)>& visit) {
  const Grid grid = settings.grid();
  threads = threads_for(grid.count(), threads);
  std::vector<std::vector<Expression>> copies(threads);
  for (std::vector<Expression>& copy : copies) {
    for (const Formula& formula : formulas) copy.push_back(settings.expression(formula));
  }
  const std::int64_t rows = grid.rows();
  parallel_for(threads, threads, [&](std::int64_t band) {
    for (auto row = rows * band / threads; row < rows * (band + 1) / threads; ++row) {
      Event at{grid.centre(grid.cell_in_row(0, static_cast<int>(row)))};
      for (int x = 0; x < grid.cells[0]; ++x) {
        const std::size_t i = row * grid.cells[0] + x;
        at.place[0] = grid.origin[0] + (x + 0.5) * grid.spacing[0];
        visit(i, settings.cut_cells ? Event{settings.cut_cells->place(i, at.place)} : at,
              copies[band]);
      }
    }
  });
}

Field make_initial_field(const Settings& settings, const Placement& placement) {
  // Below this the host takes under a second, and all devices start from the same bits.
  constexpr std::int64_t large = std::int64_t{8192} * 8192;
  decltype(evaluate_on_gpu)* const on_gpu = LAPLACE_IF_CUDA(evaluate_on_gpu);
  Field field(settings.grid().cells, placement.precision, settings.field_names());
  const auto is_plain = [&](const Formula& formula) {
    return settings.expression(formula).term().is_plain();
  };
  const bool uses_gpu = placement.device.is_cuda() && !settings.cut_cells &&
                        settings.cell_count() > large &&
                        std::ranges::all_of(initial_by_region(settings), is_plain);
  if (uses_gpu) on_gpu(field, initial_by_region(settings), settings, placement);
  for (int k = 0; k < field.field_count(); ++k) {
    const Settings own = settings.of_field(k);
    field.visit_field(k, [&](auto cells) {
      if (!uses_gpu) fill(cells, own, placement.threads, false);
      require_finite(cells, own);
    });
  }
  return field;
}

void apply_regions_initial(Field& field, const Settings& settings, int threads) {
  if (settings.regions.empty()) return;
  field.visit_field(0, [&](auto cells) {
    fill(cells, settings, threads, true);
    require_finite(cells, settings);
  });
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
  Field result(cells, precision, field.names);
  if (cells == field.cells()) {
    result.stored_cells = field.stored_cells;
    result.liquid = field.liquid;
    result.peak = field.peak;
    result.solid = field.solid;
  }
  std::visit(
      [&]<class Real>(std::vector<Real>& values) {
        const int threads = threads_for(std::ssize(values), default_thread_count());
        parallel_for(std::ssize(values) / result.nx, threads, [&](std::int64_t row) {
          const auto layer = static_cast<int>(row / result.ny);
          const int first_layer = layer / result.nz * field.nz;
          const Between up = locate(static_cast<int>(row % result.ny), result.ny, field.ny);
          const Between deep = locate(layer % result.nz, result.nz, field.nz);
          for (int column = 0; column < result.nx; ++column) {
            const Between across = locate(column, result.nx, field.nx);
            values[row * result.nx + column] = static_cast<Real>(blend(deep, [&](int z) {
              return blend(up, [&](int y) {
                return blend(across, [&](int x) { return field.at(x, y, first_layer + z); });
              });
            }));
          }
        });
      },
      result.values);
  return result;
}

}  // namespace laplace::heat
