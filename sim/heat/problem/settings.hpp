#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/core/expr/expression.hpp"
#include "sim/heat/problem/axis.hpp"
#include "sim/heat/problem/wall_law.hpp"

namespace laplace::heat {

inline constexpr std::int64_t max_cells_per_axis = 100'000'000;
// A cell's region fits a byte, with 0 for none.
inline constexpr std::size_t max_regions = 255;

struct Wall {
  WallKind kind = WallKind::flux;
  Formula value = 0.0;        // the flux, the temperature, or that of the surroundings
  Formula coefficient = 0.0;  // of convection
  // A wall that convects may have these too.
  std::optional<Formula> flux;
  std::optional<Formula> emissivity;
  std::optional<Formula> surroundings;  // that it radiates to, if not `value`
};

inline constexpr std::array<std::string_view, most_walls> wall_names{"left", "right", "bottom",
                                                                     "top",  "back",  "front"};

// What a material has beyond three numbers. Each of the first three takes its number's place.
struct MaterialFormulas {
  std::vector<Formula> conductivity;  // one, or one for each axis
  std::optional<Formula> density;
  std::optional<Formula> specific_heat;
  std::optional<double> latent_heat;
  std::optional<std::array<double, 2>> melting;  // the solidus and the liquidus
};

// The low and the high corner.
using Box = std::array<std::array<double, 3>, 2>;

// Nine coordinates for each triangle.
using Triangles = std::shared_ptr<const std::vector<float>>;

// What it leaves out comes from the Settings.
struct Region {
  std::string name;
  Formula where = 0.0;
  std::optional<double> conductivity;
  std::optional<double> density;
  std::optional<double> specific_heat;
  std::optional<Formula> initial;
  std::optional<Formula> source;
  MaterialFormulas formulas;

  // Each of these three takes the place of `where`.
  std::optional<Box> box;
  std::filesystem::path mesh;
  std::optional<int> label;  // in the regions_file
  double scale = 1;          // of the mesh
  Triangles triangles;       // once the scene is loaded

  std::optional<Formula> power;  // in all, in place of a source
  bool is_void = false;
  Wall surface;  // of a void

  // Whether the share of each cell that it fills counts, and not only the cell's centre.
  bool is_integrated() const { return box || !mesh.empty() || power || is_void; }
};

struct Contact {
  std::array<std::string, 2> between;  // as Settings::region_name
  double resistance = 0;
};

// One of several unknowns that take the temperature's place.
struct CoupledField {
  std::string name;
  Formula diffusivity = 1.0;
  Formula initial = 0.0;
  Formula reaction = 0.0;
  std::array<std::optional<Wall>, most_walls> walls{};  // the rest are the Settings'
  std::map<std::string, Wall> surfaces;  // by the void's name; the rest are the voids' own
};

struct Material {
  double conductivity = 1;
  double capacity = 1;  // J/m³K
};

// The conductivity from the middle of one cell to the middle of the next: the harmonic mean.
constexpr double in_series(double a, double b) {
  return a == b ? a : 2 / (1 / a + 1 / b);
}

struct Probe {
  std::string name;
  std::array<double, 3> at{};
};

enum class Method { forward_euler, implicit, steady };

enum class TemperatureUnit { unknown, celsius, kelvin };

// With the last two, x is the radius.
enum class Symmetry { cartesian, cylindrical, spherical };

struct RegionMap;
struct CutCells;

// A scene's [heat] table.
struct Settings {
  std::vector<Axis> axes;  // x, and perhaps y and z
  double conductivity = 1;
  double density = 1;
  double specific_heat = 1;
  Formula initial = 0.0;
  std::filesystem::path initial_file;                  // if set, it stands in for `initial`
  std::optional<std::array<double, 2>> initial_range;  // of a picture, from black to white
  bool awaits_cells = false;  // the axes have one cell each until initial_file is read
  Formula source = 0.0;
  std::array<Wall, most_walls> walls{};
  WallPosition wall_position = WallPosition::face;
  Parameters parameters;

  MaterialFormulas formulas;
  std::vector<Formula> velocity;  // one for each axis, or none
  TemperatureUnit temperature_unit = TemperatureUnit::unknown;
  Tables tables;
  int seed = 1;
  std::optional<double> step_tolerance;  // time.tolerance
  std::optional<int> order;              // of the explicit method, if it is not left to the problem
  std::vector<CoupledField> fields;
  std::optional<int> own_field;     // see of_field()
  bool interprets_sources = false;  // on a GPU too, for a lesson
  bool stores_regions = false;      // output.regions
  bool stores_flux = false;
  bool stores_peak = false;
  // What it has that only the general stepper takes, as "radiation"; empty if nothing.
  std::string beyond_linear;

  std::vector<Region> regions;
  std::filesystem::path regions_file;           // if set, it stands in for every `where`
  std::shared_ptr<const RegionMap> region_map;  // if there are regions, once the scene is loaded
  std::vector<Probe> probes;

  Symmetry symmetry = Symmetry::cartesian;
  bool averages = false;  // formulas over the cells
  bool grades_itself = false;
  std::array<std::vector<double>, 3> given_edges{};
  std::vector<Contact> contacts;
  // Where it is shaped, once the scene is loaded. The first has the regions_file's numbers.
  std::shared_ptr<const RegionMap> labels;
  std::shared_ptr<const CutCells> cut_cells;

  Method method = Method::forward_euler;
  double tolerance = 1e-10;  // of a solve: its last residual over its first
  int max_iterations = 1000;

  std::optional<Range> cut;  // grid() has only these layers; see slabs.hpp

  int dimensions() const { return static_cast<int>(axes.size()); }
  Axis axis(int index) const { return index < dimensions() ? axes[index] : Axis{}; }
  int nx() const { return axis(0).cells; }
  int ny() const { return axis(1).cells; }
  int nz() const { return axis(2).cells; }
  int last_axis() const { return dimensions() - 1; }
  int layers() const { return axes.back().cells; }
  Cell cells() const { return {nx(), ny(), nz()}; }
  std::int64_t cell_count() const { return std::int64_t{nx()} * ny() * nz(); }
  double diffusivity() const { return conductivity / (density * specific_heat); }
  bool is_periodic(std::size_t index) const {
    return wall_of(own_field.value_or(0), 2 * index).kind == WallKind::periodic;
  }

  // The temperature counts as one.
  int field_count() const { return std::max(static_cast<int>(fields.size()), 1); }
  std::vector<std::string> field_names() const;
  const Wall& wall_of(std::size_t field, std::size_t wall) const;
  // That field as a problem of heat with ρc = 1, in whose formulas it stands for the temperature.
  Settings of_field(int field) const;
  // For messages: "heat.", or "heat.fields.0." for the own field.
  std::string key_prefix() const;
  std::string wall_key(int wall) const;
  std::string surface_key(int region_number) const;
  // "mean", or with fields "mean_u".
  std::string reading_name(const std::string& reading, int field) const;

  // The cells along each axis that it has.
  std::vector<int> shape() const;
  // Of an array of the cells, with x last.
  template <class Count>
  std::vector<Count> array_shape() const {
    const std::vector<int> counts = shape();
    return {counts.rbegin(), counts.rend()};
  }
  Grid grid() const;
  WallLaw law(int wall) const;
  bool melts() const;
  Variables variables() const;
  Expression expression(const Formula& formula) const { return {formula, parameters, variables()}; }
  // Without the parts that need the state, a table or rand(). The checks of sampling, and the
  // kernels for linear problems, know only the rest.
  Term term(const Formula& formula) const;
  // Each formula that acts after the start, with its key.
  void for_each_formula(const std::function<void(const std::string&, Formula&)>& visit);
  // Those of the sources, the walls and the velocity, and all that fields have.
  std::vector<Term> loads() const;
  // What it has beyond equal, whole cells of one material each, as "a void"; empty if nothing.
  std::string find_shaping() const;
  bool is_shaped() const { return !find_shaping().empty(); }
  bool has_equal_cells() const {
    return symmetry == Symmetry::cartesian && std::ranges::none_of(axes, &Axis::is_graded);
  }
  bool has_voids() const { return std::ranges::any_of(regions, &Region::is_void); }
  bool has_labels() const {
    return std::ranges::any_of(regions, [](const Region& own) { return own.label.has_value(); });
  }
  bool is_void(int region_number) const {
    return region_number > 0 && regions[region_number - 1].is_void;
  }
  // Whether the share of each cell that the region fills counts. One that may cover a void has a
  // surface.
  bool integrates(int region_number) const {
    return averages || regions[region_number - 1].is_integrated() ||
           std::any_of(regions.begin(), regions.begin() + region_number,
                       std::mem_fn(&Region::is_void));
  }
  // Its own, or "body" for number 0, or "region_3" for the scene's regions.3.
  std::string region_name(int region_number) const;
  // Whether each region's `where` tells all of its form.
  bool has_only_wheres() const {
    return regions_file.empty() && std::ranges::none_of(regions, &Region::is_integrated);
  }
  // For messages: "heat.regions.0 (air)".
  std::string region_key(int region_number) const;
  // The second is for beyond_linear. The first leaves out tables, rand() and step_tolerance.
  std::string find_general_physics() const;
  std::string find_beyond_linear() const;
  // That of the cells in no region, along x.
  Formula first_conductivity() const {
    return formulas.conductivity.empty() ? conductivity : formulas.conductivity[0];
  }
  // Entry 0 is for the cells in no region.
  std::vector<Material> materials() const;
  std::vector<Formula> sources() const;

  // What it has that the kernels for a uniform 2D grid cannot take, as "a source"; empty if
  // nothing.
  std::string beyond_uniform_2d() const;
  bool is_uniform_2d() const { return beyond_uniform_2d().empty(); }
  // The same for a kernel that takes many steps a pass through a medium in 2D or 3D.
  std::string beyond_constant_medium() const;
  // Whether all that it has beyond a uniform 2D grid is a source that is no product f(x, y) g(t).
  bool has_only_a_moving_source() const;

  // 1 for forward Euler. With a flow its error would act as a negative conductivity, with a
  // reaction it would grow, and it would miss a table's ramp. Those get 2, for Heun's method.
  int explicit_order() const;
  // Whether the stepper in reaction/ takes it.
  bool has_simple_formulas() const;

  bool gives_flux(int wall) const;
  // All materials are alike, and neither a source nor a wall's flux gives heat.
  bool is_even() const;
};

}  // namespace laplace::heat
