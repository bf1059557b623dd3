#include "sim/scene/tables.hpp"

namespace laplace::io {
namespace {

Key colour_range_key(ViewSettings& view) {
  return custom_key(
      "range", "two numbers", "The temperatures at the ends of the colour bar.",
      [&view](const TableReader& table) {
        const std::vector<double> ends = table.numbers("range", Sign::any);
        if (ends.size() != 2 || ends[0] >= ends[1])
          table.fail("range", "expected a low and a high temperature, as in [0, 100]");
        view.range = {ends[0], ends[1]};
      },
      [&view](toml::table& table) {
        if (view.range) table.insert("range", toml::array{view.range->front(), view.range->back()});
      });
}

Keys gravity_view_keys(ViewSettings& view) {
  return {choice_key("colours", view.by_speed, "colouring", {"potential", "speed"},
                     "What colours the bodies."),
          flag_key("well", view.well, "Shows the potential on a plane."),
          flag_key("cells", view.cells, "Shows the tree's cells."),
          flag_key("trails", view.trails, "Shows the paths and names of a few bodies."),
          flag_key("orbits", view.orbits, "Charts the eccentricities against the semi-major axes.")
              .written_if(view.orbits)};
}

Key field_key(ViewSettings& view, std::vector<std::string> names) {
  const bool has_fields = !names.empty();
  if (!has_fields) names = {"temperature"};
  Key key =
      choice_key("field", view.field, "field", names, "Which of the coupled fields is shown.");
  key.default_value = key.limits = "";
  return std::move(key).written_if(has_fields);
}

Keys heat_view_keys(ViewSettings& view, const Scene& scene) {
  const bool is_volume = scene.is_volume();
  return {field_key(view, scene.heat()->field_names()),
          choice_key("colours", view.follows_range, "colouring", {"widest", "present"},
                     "The range that the colour bar spans."),
          flag_key("isotherms", view.isotherms, "Draws lines of equal temperature."),
          colour_range_key(view),
          choice_key("slice", view.slice, "slice", {slice_names.begin(), slice_names.end()},
                     "The axis across the slice of a 3D grid.")
              .written_if(is_volume),
          bounded_key("slice_at", view.slice_at, 0, 1, "The slice's place along that axis.")
              .written_if(is_volume)};
}

}  // namespace

Keys view_keys(ViewSettings& view, const Scene& scene) {
  const bool is_gravity = scene.gravity() != nullptr;
  const bool has_camera = is_gravity || scene.is_volume();
  Keys keys{
      integer_key("steps_per_frame", view.steps_per_frame, 1, 1'000'000,
                  "The most steps that the window takes for one frame."),
      flag_key("fit_to_machine", view.fit_to_machine, "Lets the window choose gravity.n.")
          .written_if(false),
      flag_key("legend", view.legend, "Shows the colour bar."),
      flag_key("owners", view.owners, "Colours by block and warp."),
      bounded_key("zoom", view.zoom, has_camera ? 1 / max_zoom : 1, max_zoom, "The magnification."),
      bounded_key("brightness", view.brightness, 0.01, 100, "Of the bodies or the haze.")
          .written_if(has_camera),
      bounded_key("azimuth", view.azimuth, -360, 360, "Of the camera, in degrees.")
          .written_if(has_camera),
      bounded_key("elevation", view.elevation, -90, 90, "Of the camera, in degrees.")
          .written_if(has_camera)};
  const Keys own = is_gravity ? gravity_view_keys(view) : heat_view_keys(view, scene);
  keys.insert(keys.end(), own.begin(), own.end());
  return keys;
}

ViewSettings read_view_table(const TableReader& table, const Scene& scene) {
  ViewSettings view;
  if (scene.is_volume()) {
    view.azimuth = -58;
    view.elevation = 26;
  }
  read_keys(table, view_keys(view, scene));
  return view;
}

}  // namespace laplace::io
