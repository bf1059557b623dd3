#include <algorithm>

#include <fmt/format.h>

#include "sim/core/text.hpp"
#include "sim/io/scene/tables.hpp"

namespace laplace::io {
namespace {

double number_within(const TableReader& table, std::string_view key, double low, double high,
                     double fallback) {
  const double value = table.number(key, Sign::any).value_or(fallback);
  if (value < low || value > high) {
    table.fail(key, fmt::format("it must be from {} to {}, not {}", low, high, value));
  }
  return value;
}

bool names_second_colouring(const TableReader& table, const std::vector<std::string>& choices) {
  const std::string name = table.text("colours").value_or(choices.front());
  if (std::ranges::find(choices, name) == choices.end()) {
    table.fail("colours", unknown_name_message("colouring", name, choices));
  }
  return name == choices.back();
}

std::vector<std::string> colourings(bool is_gravity) {
  if (is_gravity) return {"potential", "speed"};
  return {"widest", "present"};
}

}  // namespace

ViewSettings read_view_table(const TableReader& table, const Scene& scene) {
  const bool is_gravity = scene.gravity() != nullptr;
  std::vector<std::string> keys{"steps_per_frame", "fit_to_machine", "legend",  "owners",   "zoom",
                                "colours",         "brightness",     "azimuth", "elevation"};
  if (is_gravity) {
    keys.insert(keys.end(), {"well", "cells", "trails"});
  } else {
    keys.insert(keys.end(), {"isotherms", "range", "slice", "slice_at"});
  }
  table.allow_only(keys);

  ViewSettings view;
  if (scene.is_volume()) {
    view.azimuth = -58;
    view.elevation = 26;
  }
  const std::string slice = table.text("slice").value_or("z");
  const auto* axis = std::ranges::find(slice_names, slice);
  if (axis == slice_names.end())
    table.fail("slice",
               unknown_name_message("slice", slice, {slice_names.begin(), slice_names.end()}));
  view.slice = static_cast<int>(axis - slice_names.begin());
  view.slice_at = number_within(table, "slice_at", 0, 1, view.slice_at);
  view.trails = table.flag("trails").value_or(view.trails);
  view.steps_per_frame = table.integer("steps_per_frame", 1, 1'000'000);
  view.fit_to_machine = table.flag("fit_to_machine").value_or(view.fit_to_machine);
  view.legend = table.flag("legend").value_or(view.legend);
  view.owners = table.flag("owners").value_or(view.owners);
  view.well = table.flag("well").value_or(view.well);
  view.cells = table.flag("cells").value_or(view.cells);
  view.isotherms = table.flag("isotherms").value_or(view.isotherms);
  if (table.has("range")) {
    const std::vector<double> ends = table.numbers("range", Sign::any);
    if (ends.size() != 2 || ends[0] >= ends[1])
      table.fail("range", "expected a low and a high temperature, as in [0, 100]");
    view.range = {ends[0], ends[1]};
  }
  view.zoom = number_within(table, "zoom", is_gravity || scene.is_volume() ? 1 / max_zoom : 1,
                            max_zoom, view.zoom);
  view.brightness = number_within(table, "brightness", 0.01, 100, view.brightness);
  view.azimuth = number_within(table, "azimuth", -360, 360, view.azimuth);
  view.elevation = number_within(table, "elevation", -90, 90, view.elevation);
  (is_gravity ? view.by_speed : view.follows_range) =
      names_second_colouring(table, colourings(is_gravity));
  return view;
}

toml::table view_to_table(const Scene& scene) {
  const ViewSettings& view = scene.view;
  const bool is_gravity = scene.gravity() != nullptr;
  const bool is_second = is_gravity ? view.by_speed : view.follows_range;
  toml::table table{{"legend", view.legend},
                    {"owners", view.owners},
                    {"zoom", view.zoom},
                    {"colours", colourings(is_gravity)[is_second ? 1 : 0]}};
  if (view.steps_per_frame) table.insert("steps_per_frame", *view.steps_per_frame);
  if (is_gravity || scene.is_volume()) {
    table.insert("brightness", view.brightness);
    table.insert("azimuth", view.azimuth);
    table.insert("elevation", view.elevation);
  }
  if (scene.is_volume()) {
    table.insert("slice", slice_names.at(view.slice));
    table.insert("slice_at", view.slice_at);
  }
  if (is_gravity) {
    table.insert("well", view.well);
    table.insert("cells", view.cells);
    table.insert("trails", view.trails);
  } else {
    table.insert("isotherms", view.isotherms);
    if (view.range) table.insert("range", toml::array{view.range->front(), view.range->back()});
  }
  return table;
}

}  // namespace laplace::io
