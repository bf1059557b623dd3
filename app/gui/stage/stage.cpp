#include "app/gui/stage/stage.hpp"

#include <fmt/format.h>

#include "app/gui/kit/plot.hpp"
#include "app/gui/kit/theme.hpp"
#include "app/gui/stage/legend.hpp"
#include "app/gui/stage/shape_map.hpp"
#include "sim/run/planning.hpp"

namespace laplace::app {
namespace {

// A picture with less room than this, in ems, is left bare.
constexpr float least_lettered = 12;

render::gl::Area area_of(const Box& box, render::gl::Name framebuffer) {
  const ImGuiIO& io = ImGui::GetIO();
  const auto pixels = [&](float points) {
    return static_cast<int>(std::lround(points * io.DisplayFramebufferScale.y));
  };
  return {framebuffer,
          pixels(box.left),
          pixels(io.DisplaySize.y - box.bottom),
          {pixels(box.width()), pixels(box.height())},
          std::max(1.0F, io.DisplayFramebufferScale.y * em() / 16)};
}

glm::vec3 to_rgb(ImU32 colour) {
  const ImVec4 parts = ImGui::ColorConvertU32ToFloat4(colour);
  return {parts.x, parts.y, parts.z};
}

}  // namespace

void Stage::show(const Status& status, const Frames& frames) {
  has_frame_ = false;
  kind_ = status.is_gravity() ? Kind::bodies
                              : (status.scene.is_volume() ? Kind::volume : Kind::flat_grid);
  if (status.map) kind_ = Kind::map;
  renderer_.show(frames, kind_ == Kind::volume);
  if (kind_ == Kind::flat_grid || kind_ == Kind::volume) show_shape(*status.scene.heat());
  has_frame_ = true;
  layout_ = frames.matter.layout;
  if (std::exchange(openings_, status.openings) != status.openings) {
    view_ = first_view_ = status.scene.view;
    marked_block_ = 0;
    reset_camera();
  }
  const bool is_other_field =
      std::exchange(view_.field, status.scene.view.field) != status.scene.view.field;
  if (is_other_field)
    view_.range = view_.field == first_view_.field ? first_view_.range : std::nullopt;
  const bool is_anew = std::exchange(loads_, status.loads) != status.loads || is_other_field;
  if (const auto* grid = std::get_if<GridLayout>(&layout_)) {
    if (!status.is_gravity()) quantity_ = status.shown_name("temperature");
    // A steady state has no history, and what comes before it is only a guess.
    if (is_anew || status.scene.is_steady()) widest_range_ = {grid->low, grid->high};
    // Colours that followed an explosion would hide it.
    if (is_unstable(status.scene) && widest_range_.high > widest_range_.low) return;
    widest_range_ = {std::min(widest_range_.low, grid->low),
                     std::max(widest_range_.high, grid->high)};
  }
}

void Stage::show_shape(const heat::Settings& settings) {
  if (std::exchange(shown_regions_, settings.region_map) == settings.region_map) return;
  shape_ = shown_regions_ ? map_shape(settings) : render::ShapeMap{};
  if (shown_regions_) renderer_.show_shape(shape_, kind_ == Kind::volume);
}

render::Camera Stage::camera() const {
  return {static_cast<float>(view_.azimuth), static_cast<float>(view_.elevation),
          static_cast<float>(view_.zoom)};
}

std::optional<glm::dvec3> Stage::place_under(ImVec2 point) const {
  if (kind_ == Kind::flat_grid && rectangle_.box().contains(point))
    return glm::dvec3(rectangle_.place_at(point), 0.5);
  if (kind_ != Kind::volume || (view_.slice == no_slice && !shown_regions_)) return std::nullopt;
  const auto to_shares = [&](glm::vec3 at) {
    return glm::dvec3(at / (2.0F * volume_look_.half_size) + 0.5F);
  };
  const glm::dvec3 eye = to_shares(camera().eye());
  const glm::dvec3 ray = to_shares(point_under(point)) - eye;
  const double along =
      view_.slice == no_slice ? 0 : (view_.slice_at - eye[view_.slice]) / ray[view_.slice];
  if (shown_regions_ && along >= 0) return first_solid_along(shape_, eye, ray, along);
  const glm::dvec3 place = eye + along * ray;
  const glm::dvec3 off = glm::abs(place - 0.5);
  return along > 0 && std::max({off.x, off.y, off.z}) < 0.5001 ? std::optional(place)
                                                               : std::nullopt;
}

double Stage::temperature_at(glm::dvec3 place) const {
  return is_solid_at(shape_, place) ? renderer_.value_at(place) : NAN;
}

void Stage::reset_camera() {
  view_.zoom = first_view_.zoom;
  view_.azimuth = first_view_.azimuth;
  view_.elevation = first_view_.elevation;
  centre_ = glm::dvec2(0.5);
  zoomed_to_cells_ = 0;
}

void Stage::drag(ImVec2 by) {
  if (kind_ == Kind::flat_grid) {
    centre_ -= glm::dvec2(by.x, -by.y) / rectangle_.size();
    return;
  }
  const double degrees_per_point = 170 / ImGui::GetIO().DisplaySize.y;
  view_.azimuth = std::remainder(view_.azimuth - degrees_per_point * by.x, 360);
  view_.elevation = std::clamp(view_.elevation + degrees_per_point * by.y, -90.0, 90.0);
}

void Stage::zoom_by_wheel(float notches, ImVec2 towards) {
  const bool is_grid = kind_ == Kind::flat_grid;
  const double before = view_.zoom;
  view_.zoom = std::clamp(before * std::pow(1.14, notches), is_grid ? 1 : 1 / max_zoom, max_zoom);
  if (is_grid) centre_ = glm::mix(rectangle_.place_at(towards), centre_, before / view_.zoom);
}

glm::vec3 Stage::point_under(ImVec2 point) const {
  const ImVec2 centre = box_.centre();
  return camera().point_at(
      {2 * (point.x - centre.x) / box_.width(), 2 * (centre.y - point.y) / box_.height()},
      box_.width() / box_.height());
}

void Stage::choose_scale(const GridLayout& layout) {
  render::ValueRange& range = grid_look_.range = widest_range_;
  if (view_.range) range = {view_.range->front(), view_.range->back()};
  if (view_.follows_range) range = {layout.low, layout.high};
  grid_look_.isotherm_spacing = view_.isotherms ? round_spacing((range.high - range.low) / 21) : 0;
}

void Stage::compose_volume(const Status& status) {
  const std::vector<heat::Axis>& axes = status.scene.heat()->axes;
  const glm::vec3 size = glm::normalize(glm::dvec3(axes[0].size, axes[1].size, axes[2].size));
  volume_look_ = {
      camera(),         1.25F * glm::max(size, 0.02F),      to_rgb(palette().stage),
      grid_look_.range, grid_look_.isotherm_spacing,        static_cast<float>(view_.brightness),
      view_.slice,      static_cast<float>(view_.slice_at), shown_regions_ != nullptr};
  if (view_.legend) draw_volume_outline(box_, volume_look_, status);
}

void Stage::compose_flat_grid(Box room, const Status& status, bool owners_changed) {
  const heat::Settings& settings = *status.scene.heat();
  // Warps are one cell thick, so the overlay comes close enough to see them.
  if (shows_owners() && (owners_changed || zoomed_to_cells_ == 0)) {
    const int cells = ownership_.cells_to_show();
    const double fitting = static_cast<double>(std::max(settings.nx(), settings.ny())) / cells;
    if (std::exchange(zoomed_to_cells_, cells) != cells)
      view_.zoom = std::clamp(fitting, 1.0, max_zoom);
    owners_changed = true;
  } else if (!shows_owners() && std::exchange(zoomed_to_cells_, 0) != 0) {
    view_.zoom = 1;
  }
  rectangle_ = GridRectangle(
      room,
      settings.dimensions() == 1 ? heat::bar_aspect : settings.axes[0].size / settings.axes[1].size,
      view_.zoom, centre_);
  if (shows_owners() && (owners_changed || rectangle_.region() != grid_look_.region)) {
    renderer_.show_owners(ownership_.patch(rectangle_.region()));
  }
  grid_look_.region = rectangle_.region();
  grid_look_.shows_owners = shows_owners();
  grid_look_.shows_regions = shown_regions_ && view_.legend;
  grid_look_.shows_voids = shape_.has_voids;
  grid_look_.background = to_rgb(palette().stage);
  if (!view_.legend) return;
  if (settings.dimensions() == 1)
    draw_bar_curve(rectangle_, grid_look_.range,
                   [&](double x) { return temperature_at({x, 0.5, 0.5}); });
  draw_probes(box_, rectangle_, status);
}

void Stage::compose_bodies(const Status& status) {
  if (view_.trails && !view_.owners) draw_trails(box_, camera(), status.trails);
  body_look_ = {.camera = camera(),
                .is_on_paper = palette().is_light,
                .by_speed = view_.by_speed,
                .brightness = static_cast<float>(view_.brightness)};
  if (shows_owners()) {
    marked_block_ = std::clamp(marked_block_, 0, ownership_.blocks() - 1);
    body_look_.brightness *= 0.35F;
    body_look_.bodies_per_block = ownership_.bodies_per_block();
    body_look_.marks = ownership_.warps_of(marked_block_);
    return;
  }
  for (const int body : status.heavy_bodies)
    body_look_.marks.push_back({body, 1, to_rgb(palette().good), 16});
}

void Stage::draw_legend(const Box& strip) const {
  const auto* bodies = std::get_if<BodyLayout>(&layout_);
  if (view_.owners) {
    draw_legend_text(strip, ownership_.caption(bodies != nullptr, marked_block_));
  } else if (bodies == nullptr) {
    const double spacing = grid_look_.isotherm_spacing;
    draw_colour_bar(
        strip, {render::ColourMap::ember,
                spacing > 0
                    ? fmt::format("{}, with {} every {:g}", quantity_,
                                  quantity_ == "temperature" ? "an isotherm" : "a contour", spacing)
                    : quantity_,
                grid_look_.range, spacing});
  } else if (const double unit = view_.by_speed ? bodies->speed_unit : bodies->potential_unit;
             unit != 0) {
    draw_colour_bar(strip, {palette().is_light ? render::ColourMap::inks : render::ColourMap::stars,
                            view_.by_speed ? "speed" : "potential",
                            {0, unit},
                            view_.well && !view_.by_speed ? -unit / 20 : 0});
  }
}

void Stage::compose(Box box, const Status& status, const std::optional<LaunchFacts>& launch,
                    const std::string& caption) {
  if (has_frame_ && status.orbits && !box.is_empty())
    draw_orbit_chart(box.cut_bottom(std::round(0.45F * box.height())), *status.orbits);
  box_ = has_frame_ ? box : Box{};
  if (!has_frame_)
    ImGui::GetBackgroundDrawList()->AddRectFilled(box.low(), box.high(), palette().stage);
  if (box_.is_empty()) return;
  const bool is_lettered =
      view_.legend && std::min(box.width(), box.height()) >= least_lettered * em();
  Box room = box.inset(std::round(box.height() / 40), 0);
  const Box strip = room.cut_bottom(is_lettered ? legend_height() : box.height() / 40);
  const bool has_caption = is_lettered && !caption.empty();
  room.cut_top(has_caption ? 2.5F * em() : box.height() / 40);

  const bool owners_changed = ownership_.follow(status, launch);
  if (const auto* grid = std::get_if<GridLayout>(&layout_)) {
    choose_scale(*grid);
    if (kind_ == Kind::volume) {
      compose_volume(status);
    } else {
      compose_flat_grid(room, status, owners_changed);
    }
  } else if (kind_ == Kind::map) {
    draw_stability_map(room, strip, status, is_lettered);
  } else {
    compose_bodies(status);
  }
  if (is_lettered && kind_ != Kind::map && (view_.well || kind_ == Kind::volume))
    draw_veil({box.left, strip.top, box.right, box.bottom});
  if (is_lettered && kind_ != Kind::map) draw_legend(strip);
  if (has_caption)
    draw_caption(box, status.scene.title.empty() ? status.scene.name : status.scene.title, caption);
}

void Stage::draw(render::gl::Name framebuffer) {
  if (box_.is_empty()) return;
  if (kind_ == Kind::bodies) return renderer_.draw(area_of(box_, framebuffer), body_look_);
  if (kind_ == Kind::volume) return renderer_.draw(area_of(box_, framebuffer), volume_look_);
  area_of(box_, framebuffer).clear(to_rgb(palette().stage));
  if (kind_ == Kind::flat_grid) renderer_.draw(area_of(rectangle_.box(), framebuffer), grid_look_);
}

}  // namespace laplace::app
