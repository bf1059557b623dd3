#include "sim/heat/sampling/cell_check.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/core/random.hpp"
#include "sim/heat/problem/walls.hpp"
#include "sim/heat/sampling/cubature.hpp"
#include "sim/heat/sampling/loads.hpp"
#include "sim/heat/sampling/signal.hpp"

namespace laplace::heat {
namespace {

constexpr double effort_for_a_feature = 4e6;
constexpr double effort_for_all_features = 4e7;
constexpr double tolerated_share = 0.015;
constexpr double tolerated_unseen_share = 0.2;

struct Feature {
  std::string name;
  std::string quantity;  // what its integral is, with {} for the figure
  Term term;
  EventBox box;
  double scale = 1;             // from the integral to that figure
  bool is_temperature = false;  // which has no natural zero
  double tolerance = tolerated_share;
  bool has_spots = false;
};

struct FeatureError {
  double exact;
  double on_grid;
  double share;
  bool is_total_wrong;
  bool has_gaps;

  bool is_tolerable() const { return !is_total_wrong && !has_gaps; }
};

FeatureError sample_feature(const Feature& feature, const std::vector<Axis>& axes, double effort) {
  const Cubature cubature(feature.term, feature.box, axes, effort);
  const double baseline = feature.is_temperature ? cubature.usual_value() : 0;
  const Integrals sum = cubature.integrate(baseline);
  const double rest = baseline * extent_of(feature.box);
  const double error = std::abs(sum.on_grid - sum.exact);
  // Temperatures may well be noise from cell to cell, whose errors mostly cancel.
  const bool is_real = error > 3 * sum.noise && error > 1e-12 * std::abs(rest) &&
                       (!feature.is_temperature || error > 0.2 * sum.misplaced);
  // A chip on a board that is heated all over is wrong by its own measure first.
  const bool is_spot_wrong = !feature.is_temperature && error > 1e-4 * sum.gross &&
                             error > 0.2 * sum.misplaced &&
                             error > 0.1 * cubature.integrate(cubature.usual_value()).gross;
  return {
      feature.scale * (sum.exact + rest), feature.scale * (sum.on_grid + rest),
      sum.gross > 0 ? error / sum.gross : 0,
      is_real && (error > feature.tolerance * sum.gross || (feature.has_spots && is_spot_wrong)),
      !feature.is_temperature && sum.unseen > tolerated_unseen_share * sum.gross};
}

// The unit of something that fills the body, given that of a 3D body.
std::string_view by_dimensions(const Settings& settings, std::array<std::string_view, 3> units) {
  return units.at(settings.dimensions() - 1);
}

Feature load_feature(const Load& load, const Settings& settings, Interval times) {
  Feature feature{load.key, "a mean of {}", load.term, load.box};
  feature.is_temperature = load.kind == LoadKind::temperature;
  feature.has_spots = true;
  feature.box[time_axis] = {times.low, times.low};
  std::string_view when;
  if (const auto factors = separate(load.term); factors && load.term.uses_time()) {
    feature.term = factors->of_space;
    feature.scale = times.width() > 0 ? Signal(factors->of_time, {}, times, 4096).peak()
                                      : evaluate(factors->of_time, {{}, times.low});
    when = " at its peak";
  } else if (!factors && times.width() > 0) {
    feature.box[time_axis] = times;
    feature.scale = 1 / times.width();
    when = " on average";
  }
  if (load.kind == LoadKind::heat) {
    feature.quantity = fmt::format("{{}} {}", by_dimensions(settings, {"W/m²", "W/m", "W"}));
  } else {
    feature.scale /= extent_of(load.box);
  }
  feature.quantity += when;
  return feature;
}

// A staircase round a rod is some percent too large, and hardly matters. The same error in a layer
// that holds most of the body's resistance, conductance or capacity is an error of the answer.
double volume_tolerance(const std::vector<Material>& materials, const std::vector<double>& volumes,
                        std::size_t own) {
  constexpr double loosest = 0.1;
  const auto properties = [&](std::size_t k) {
    return std::array{materials[k].conductivity, 1 / materials[k].conductivity,
                      materials[k].capacity};
  };
  double weight = 0;
  for (std::size_t property = 0; property < 3; ++property) {
    double total = 0;
    double volume = 0;
    for (std::size_t k = 0; k < materials.size(); ++k) {
      total += volumes[k] * properties(k).at(property);
      volume += volumes[k];
    }
    const double others =
        (total - volumes[own] * properties(own).at(property)) / (volume - volumes[own]);
    weight =
        std::max(weight, volumes[own] * std::abs(properties(own).at(property) - others) / total);
  }
  return std::clamp(tolerated_share / weight, tolerated_share, loosest);
}

void add_regions(const Settings& settings, const RegionShapes& shapes,
                 std::vector<Feature>& features) {
  const std::vector<Material> materials = settings.materials();
  const auto differs = [&](const Material& material) {
    return material.conductivity != materials[0].conductivity ||
           material.capacity != materials[0].capacity;
  };
  if (std::ranges::none_of(materials, differs)) return;
  std::vector<Feature> all;
  std::vector<double> volumes;
  for (std::size_t k = 0; k < materials.size(); ++k) {
    const std::string& name = k == 0 ? "" : settings.regions[k - 1].name;
    all.push_back(
        {k == 0 ? "what no region covers"
                : fmt::format("heat.regions.{}{}", k - 1, name.empty() ? "" : " (" + name + ")"),
         std::string(by_dimensions(
             settings, {"a thickness of {} m", "an area of {} m²", "a volume of {} m³"})),
         shapes.indicator(k), shapes.box_around(k)});
    volumes.push_back(Cubature(all[k].term, all[k].box, settings.axes, 1e5).integrate(0).exact);
  }
  for (std::size_t k = 0; k < all.size(); ++k) {
    all[k].tolerance = volume_tolerance(materials, volumes, k);
    if (k == 0 ? settings.is_shaped() : settings.integrates(static_cast<int>(k))) continue;
    if (k == 0 || differs(materials[k]) || volumes[0] == 0) features.push_back(std::move(all[k]));
  }
}

Feature initial_feature(const Settings& settings, const RegionShapes& shapes) {
  const Term outside = settings.term(settings.initial);
  const bool is_by_region = std::ranges::any_of(
      settings.regions, [](const Region& one) { return one.initial.has_value(); });
  const auto initial = [&](std::size_t k) {
    return k > 0 && settings.regions[k - 1].initial
               ? settings.term(*settings.regions[k - 1].initial)
               : outside;
  };
  return {.name = "heat.initial",
          .quantity = "a mean of {}",
          .term = is_by_region ? shapes.piecewise(0, initial) : outside,
          .box = body_box(settings),
          .scale = 1 / extent_of(body_box(settings)),
          .is_temperature = true,
          .tolerance = 0.05};
}

// Two in a row must do, since one may be right by luck.
std::string suggest_cells(const Feature& feature, const Settings& settings) {
  std::vector<Axis> axes = settings.axes;
  std::optional<std::vector<int>> passed;
  for (int doublings = 0; doublings < 10; ++doublings) {
    std::vector<int> cells;
    for (Axis& axis : axes) {
      if (axis.cells > max_cells_per_axis / 2) return "";
      cells.push_back(axis.cells *= 2);
    }
    if (!passed && std::ldexp(settings.cell_count(), (doublings + 1) * settings.dimensions()) > 2e9)
      return "";
    if (!sample_feature(feature, axes, effort_for_a_feature).is_tolerable()) {
      passed.reset();
    } else if (passed) {
      return fmt::format(" (--cells {} would do)", fmt::join(*passed, "x"));
    } else {
      passed = cells;
    }
  }
  return "";
}

std::string describe_feature(const Feature& feature, const FeatureError& error,
                             const Settings& settings) {
  // The digits may begin far above the difference.
  const double sameness = std::abs(error.exact / (error.on_grid - error.exact));
  const int digits =
      error.is_total_wrong ? std::clamp(2 + static_cast<int>(std::log10(1 + sameness)), 3, 15) : 3;
  const auto figure = [&](double value) { return fmt::format("{:.{}g}", value, digits); };
  return fmt::format(
      "the cells are too coarse for {}: the grid gives it {}, and a finer sampling {}{}. Use more "
      "cells{}, or put its edges on cell faces, or --set heat.sampling=average",
      feature.name, fmt::format(fmt::runtime(feature.quantity), figure(error.on_grid)),
      figure(error.exact),
      error.is_total_wrong
          ? ""
          : ", but it is thinner than a cell, so parts of it fall between the cells' centres",
      suggest_cells(feature, settings));
}

// A crack or a neck may be a small part of its region's volume, and still decide the flow. It shows
// in the resistance along a row of cells, or in the conductance across the row.
std::optional<std::string> find_thin_part(const Settings& settings, const RegionShapes& shapes) {
  constexpr int most_rows = 64;
  constexpr double tolerated_ratio = 1.25;
  const std::vector<Material> materials = settings.materials();
  const auto [poorest, best] = std::ranges::minmax(materials, {}, &Material::conductivity);
  if (best.conductivity < 10 * poorest.conductivity) return std::nullopt;
  const Grid grid = settings.grid();
  for (int trial = 0; trial < 2 * grid.dimensions; ++trial) {
    const int axis = trial / 2;
    const bool is_resistance = trial % 2 == 0;
    const Term term = shapes.piecewise(0, [&](std::size_t k) {
      return Term{Op::constant, std::pow(materials[k].conductivity, is_resistance ? -1 : 1)};
    });
    const double operations = count_operations(term);
    if (operations > 500 || (!is_resistance && grid.dimensions == 1)) continue;
    const std::int64_t rows = std::min<std::int64_t>(most_rows, grid.faces(axis));
    Random random(1);
    int faults = 0;
    for (std::int64_t row = 0; row < rows; ++row) {
      const double share =
          (static_cast<double>(row) + random.uniform()) / static_cast<double>(rows);
      const Event at{grid.centre(grid.cell_at(
          2 * axis, static_cast<std::int64_t>(share * static_cast<double>(grid.faces(axis)))))};
      EventBox box{};
      for (int k = 0; k < grid.dimensions; ++k) box.at(k) = {at.place.at(k), at.place.at(k)};
      box.at(axis) = body_box(settings).at(axis);
      const Integrals sum = Cubature(term, box, settings.axes, 6000 * operations).integrate(0);
      const double ratio = sum.on_grid / sum.exact;
      // One or two rows may just graze a curved border.
      if (!(std::max(ratio, 1 / ratio) > tolerated_ratio) ||
          ++faults < std::min<std::int64_t>(3, rows))
        continue;
      return fmt::format(
          "the cells are too coarse for a thin part of a region: the grid gives the row of cells "
          "along {} from {} a {} of {:.3g}, and a finer sampling {:.3g}. Use more cells, or put "
          "the "
          "part's edges on cell faces",
          "xyz"[axis], describe_place(at, grid.dimensions),
          is_resistance ? "resistance" : "conductance across it", sum.on_grid, sum.exact);
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> find_unresolved_features(const Settings& settings, Interval times,
                                                  bool starts_from_formulas) {
  constexpr std::size_t most_told = 3;
  std::vector<Feature> features;
  for (const Load& load : varying_loads(settings)) {
    if (!load.is_on_a_void) features.push_back(load_feature(load, settings, times));
  }
  const RegionShapes shapes(settings);
  if (settings.regions_file.empty()) {
    add_regions(settings, shapes, features);
    if (starts_from_formulas) features.push_back(initial_feature(settings, shapes));
  }
  std::erase_if(features, [&](const Feature& feature) {
    const auto is_flat = [](const Interval& side) { return side.width() <= 0; };
    const auto flat_sides =
        std::count_if(feature.box.begin(), feature.box.begin() + settings.dimensions(), is_flat);
    return !feature.term.uses_space() || feature.scale == 0 || flat_sides == settings.dimensions();
  });

  const double effort = std::min(
      effort_for_a_feature, effort_for_all_features / static_cast<double>(features.size() + 1));
  std::vector<std::pair<FeatureError, const Feature*>> faults;
  for (const Feature& feature : features) {
    const FeatureError error = sample_feature(feature, settings.axes, effort);
    if (!error.is_tolerable()) faults.emplace_back(error, &feature);
  }
  std::ranges::sort(faults, std::greater(), [](const auto& fault) { return fault.first.share; });
  std::vector<std::string> warnings;
  for (std::size_t k = 0; k < std::min(faults.size(), most_told); ++k)
    warnings.push_back(describe_feature(*faults[k].second, faults[k].first, settings));
  if (faults.size() > most_told)
    warnings.push_back(
        fmt::format("the cells are too coarse for {} more", faults.size() - most_told));
  if (warnings.empty() && settings.regions_file.empty() && !settings.is_shaped()) {
    if (const auto thin = find_thin_part(settings, shapes)) warnings.push_back(*thin);
  }
  return warnings;
}

}  // namespace laplace::heat
