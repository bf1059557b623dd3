// A scene file's content, validated. The command line, the panel and snapshots all speak it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <variant>

#include "sim/device/placement.hpp"
#include "sim/gravity/settings.hpp"
#include "sim/heat/problem/settings.hpp"

namespace laplace {

inline constexpr std::int64_t max_steps = 1'000'000'000'000'000;

struct TimeSettings {
  std::optional<double> dt;
  // The end: at most one of these.
  std::optional<double> until;
  std::optional<std::int64_t> steps;
};

struct OutputSettings {
  // Between snapshots: at most one of these.
  std::optional<std::int64_t> every;
  std::optional<double> interval;
  // Between rows: at most one of these.
  std::optional<std::int64_t> diagnostics_every;
  std::optional<double> diagnostics_interval;
  double checkpoint_minutes = 15;
  bool gzip = false;
  bool regions = false;
};

inline constexpr double max_zoom = 4096;

inline constexpr std::array<std::string_view, 4> slice_names{"x", "y", "z", "none"};
inline constexpr int no_slice = 3;

struct ViewSettings {
  std::optional<std::int64_t> steps_per_frame;
  bool fit_to_machine = false;  // the window chooses gravity.n
  bool legend = true;
  bool owners = false;  // colour by block and warp
  double zoom = 1;

  // Gravity.
  bool by_speed = false;  // or else coloured by potential
  bool well = false;
  bool cells = false;   // of the tree
  bool trails = false;  // with the bodies' names
  bool orbits = false;  // a chart of their elements

  // Gravity, and heat in 3D.
  double brightness = 1;
  double azimuth = -90;  // of the camera, in degrees
  double elevation = 66;

  // Heat.
  int field = 0;          // which of the coupled fields
  int slice = 2;          // the axis that it is across, or no_slice
  double slice_at = 0.5;  // as a share of that axis
  bool isotherms = false;
  std::optional<std::array<double, 2>> range;  // of the colours, in place of the widest so far
  bool follows_range = false;  // the colours span the field as it is now, and not at its widest
};

// Every combination of the values of some parameters is one member.
struct EnsembleSettings {
  struct Axis {
    std::string name;
    std::vector<double> values;
  };

  // Of members.csv, after the parameters.
  static constexpr std::string_view result_columns = "outcome,time,energy_error,megno,steps,member";

  std::vector<Axis> axes;  // by name; the last varies fastest
  std::optional<double> encounter;
  bool has_megno = false;
  // As TOML, with its expressions: all that decides the results, and the same without the axes.
  std::string whole_text;
  std::string member_text;

  int size() const;
  std::vector<double> values_of(int member) const;
};

// What only the window and its lessons may do. No scene file can grant it.
struct LessonPermissions {
  bool wrong_kernels = false;
  bool unstable_dt = false;
};

struct Scene {
  std::string name;              // the built-in name, or the file's stem
  std::filesystem::path folder;  // what the scene's paths are relative to
  std::string title;
  std::variant<gravity::Settings, heat::Settings> problem;
  TimeSettings time;
  Compute compute;
  OutputSettings output;
  ViewSettings view;
  LessonPermissions permissions;
  bool is_backward = false;
  // Those that its numbers were worked out from, and that a stored copy can so no longer follow.
  std::set<std::string> fixed_parameters;
  std::optional<EnsembleSettings> ensemble;  // the rest is then for the parameters as they stand

  int direction() const { return is_backward ? -1 : 1; }
  bool is_adaptive() const { return gravity() != nullptr && gravity()->integrator->chooses_steps; }
  // And not by the placement's kernel.
  bool sums_its_own_forces() const {
    return ensemble || (gravity() != nullptr && gravity()->integrator->is_self_contained);
  }
  bool runs_only_on_cpu() const {
    return ensemble && gravity()->integrator->make && !gravity()->integrator->runs_ensembles_on_gpu;
  }
  bool is_beyond_linear() const { return heat() != nullptr && !heat()->beyond_linear.empty(); }
  bool is_volume() const { return heat() != nullptr && heat()->dimensions() == 3; }
  bool is_steady() const { return heat() != nullptr && heat()->method == heat::Method::steady; }
  // On dt. The general stepper keeps to its own limit, by substeps.
  bool has_stability_limit() const {
    return heat() != nullptr && heat()->method == heat::Method::forward_euler &&
           !is_beyond_linear();
  }

  // Whether heat may be stepped in single precision.
  bool takes_single_heat() const {
    return has_stability_limit() || (heat() != nullptr && heat()->has_simple_formulas());
  }

  // Null for the other problem.
  const gravity::Settings* gravity() const { return std::get_if<gravity::Settings>(&problem); }
  const heat::Settings* heat() const { return std::get_if<heat::Settings>(&problem); }
};

// "gravity" or "heat".
std::string_view problem_name(const Scene& scene);

// "4,096 bodies" or "512×512 cells". A scene's gravity.n must be known.
std::string describe_size(const Scene& scene);

// About the size of one State.
double state_bytes(const Scene& scene);

}  // namespace laplace
