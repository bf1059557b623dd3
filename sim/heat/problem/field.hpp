#pragma once

#include <functional>
#include <span>
#include <variant>
#include <vector>

#include "sim/device/kernel.hpp"
#include "sim/heat/problem/settings.hpp"

namespace laplace::heat {

// Temperatures on the host, row by row from the lowest y, and then from the lowest z. Coupled
// fields follow one another.
struct Field {
  int nx = 0;
  int ny = 0;
  int nz = 1;
  std::variant<std::vector<float>, std::vector<double>> values;
  std::vector<std::string> names;  // of coupled fields
  // RegionMap::numbers, where they cannot be worked out from the scene.
  std::vector<std::uint8_t> regions;
  std::vector<double> liquid;  // each cell's share, where something melts
  std::vector<double> peak;    // each cell's highest temperature so far, if that is asked for
  std::vector<double> solid;   // each cell's share, where there are voids. Those with none are NaN.
  std::map<int, Triangles> meshes;   // by the place of their region in the scene
  std::optional<Cell> stored_cells;  // of the grid in the file, if this is only a slab of it

  Field() = default;
  Field(int columns, int rows, Precision precision) : Field(Cell{columns, rows, 1}, precision) {}
  Field(const Cell& cells, Precision precision, std::vector<std::string> field_names = {});

  Cell cells() const { return {nx, ny, nz}; }
  std::size_t cell_count() const { return std::size_t(nx) * ny * nz; }
  int field_count() const { return std::max(static_cast<int>(names.size()), 1); }
  // "Temperature", or the names.
  std::vector<std::string> dataset_names() const;
  // Calls `visit` with a span of that field's cells.
  template <class Visit>
  auto visit_field(int field, const Visit& visit) const {
    return std::visit([&](auto& all) { return visit(part_of(std::span(all), field)); }, values);
  }
  template <class Visit>
  auto visit_field(int field, const Visit& visit) {
    return std::visit([&](auto& all) { return visit(part_of(std::span(all), field)); }, values);
  }
  Cell whole_cells() const { return stored_cells.value_or(cells()); }
  Precision precision() const {
    return values.index() == 0 ? Precision::float32 : Precision::float64;
  }
  // Past the last layer, z counts on into the next field.
  double at(int x, int y, int z = 0) const {
    return std::visit(
        [&](const auto& all) -> double { return all[(std::size_t(z) * ny + y) * nx + x]; }, values);
  }

 private:
  template <class Real>
  std::span<Real> part_of(std::span<Real> all, int field) const {
    return all.subspan(field * cell_count(), cell_count());
  }
};

// Calls `visit` for each cell on several threads, with its index in a Field, its centre, and that
// thread's own copies of the formulas.
void for_each_centre(
    const Settings& settings, const std::vector<Formula>& formulas, int threads,
    const std::function<void(std::size_t, const Event&, std::vector<Expression>&)>& visit);

// The scene's `initial` at the cell centres. Throws InputError where it is not finite.
Field make_initial_field(const Settings& settings, const Placement& placement);
// What that uses for a large grid. A GPU may round sin and the like otherwise than the host.
void evaluate_on_gpu(Field& field, const std::vector<Formula>& by_region, const Settings& settings,
                     const Placement& placement);
// Over a field from a file: the regions that set an `initial` of their own.
void apply_regions_initial(Field& field, const Settings& settings, int threads);

// The layers that settings.grid() has, of a field that has them all.
Field keep_slab(const Field& whole, const Settings& settings);

// The same picture on another grid or in another precision. At the same size, values only round.
Field resample(const Field& field, const Cell& cells, Precision precision);

// A 1D grid is drawn, and painted on, as a bar this many times as wide as it is high.
inline constexpr double bar_aspect = 2;

// One movement of a round, soft brush. Places are shares of the grid's width and height, from its
// low corner, and the radius is a share of its height.
struct Stroke {
  double from_x = 0;
  double from_y = 0;
  double to_x = 0;
  double to_y = 0;
  double radius = 0;
  double temperature = 0;
};

}  // namespace laplace::heat
