#include <fmt/format.h>

#include "app/gui/kit/lettering.hpp"
#include "app/gui/stage/legend.hpp"

namespace laplace::app {
namespace {

// Draws behind the panel, inside a box, for as long as it lives.
class ClippedOverlay {
 public:
  explicit ClippedOverlay(const Box& box) : box_(box) {
    canvas.PushClipRect(box.low(), box.high());
  }
  ClippedOverlay(const ClippedOverlay&) = delete;
  ClippedOverlay& operator=(const ClippedOverlay&) = delete;
  ~ClippedOverlay() { canvas.PopClipRect(); }

  // At the nearest free place. A label that has none is left out.
  void label(ImVec2 at, const std::string& text, ImU32 colour) {
    const float width = width_of(text, Face::small) + 0.5F * em();
    for (const float down : {-0.9F, 0.9F, -2.1F, 2.1F, -3.3F, 3.3F}) {
      for (const float left : {at.x + 0.4F * em(), at.x - 0.4F * em() - width}) {
        const Box place{left, at.y + (down - 0.55F) * em(), left + width,
                        at.y + (down + 0.55F) * em()};
        const auto is_in_the_way = [&](const Box& other) { return other.overlaps(place); };
        if (!box_.contains(place.low()) || !box_.contains(place.high()) ||
            std::ranges::any_of(taken_, is_in_the_way))
          continue;
        if (std::abs(down) > 1)
          canvas.AddLine(at, {left < at.x ? place.right : place.left, place.centre().y}, colour,
                         em() / 18);
        canvas.AddRectFilled(place.low(), place.high(), faded(palette().stage, 0.75F), 0.2F * em());
        write(canvas, place.centre(), text, colour, Face::small, Align::centre);
        taken_.push_back(place);
        return;
      }
    }
  }

  void probe(ImVec2 at, int index, const Status& status) {
    const std::string& name = status.scene.heat()->probes[index].name;
    canvas.AddCircleFilled(at, 0.28F * em(), IM_COL32_BLACK);
    canvas.AddCircleFilled(at, 0.2F * em(), series_colour(index));
    const auto value = status.shown_reading(std::string(probe_prefix) + name);
    label(at, value ? fmt::format("{}  {:.4g}", name, *value) : name, series_colour(index));
  }

  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();

 private:
  Box box_;
  std::vector<Box> taken_;
};

class Projection {
 public:
  Projection(const Box& box, const render::Camera& camera)
      : box_(box), clip_from_world_(camera.clip_from_world(box.width() / box.height())) {}

  // Nothing behind the eye, or far outside the picture.
  std::optional<ImVec2> operator()(glm::vec3 point) const {
    const glm::vec4 clip = clip_from_world_ * glm::vec4(point, 1);
    if (!(std::max(std::abs(clip.x), std::abs(clip.y)) < 20 * clip.w)) return std::nullopt;
    return ImVec2{box_.centre().x + clip.x / clip.w * box_.width() / 2,
                  box_.centre().y - clip.y / clip.w * box_.height() / 2};
  }

 private:
  Box box_;
  glm::mat4 clip_from_world_;
};

// In shares of each axis.
glm::dvec3 place_of(const heat::Probe& probe, const heat::Settings& settings) {
  glm::dvec3 place(0.5);
  for (int k = 0; k < settings.dimensions(); ++k)
    place[k] = (probe.at.at(k) - settings.axes[k].origin) / settings.axes[k].size;
  return place;
}

}  // namespace

void draw_trails(const Box& box, const render::Camera& camera, const Trails& trails) {
  ClippedOverlay overlay(box);
  const Projection project(box, camera);
  // All of them must fit the 65,536 vertices of one list.
  const std::size_t longest = 6000 / std::max<std::size_t>(trails.all().size(), 1);
  int index = 0;
  for (const Trails::Trail& trail : trails.all()) {
    const ImU32 colour = series_colour(index++);
    const std::size_t count = std::min(trail.points.size(), longest);
    std::optional<ImVec2> last;
    for (std::size_t k = 0; k < count; ++k) {
      const Vec3 point = trail.points[trail.points.size() - count + k];
      const auto next = project({point.x, point.y, point.z});
      if (last && next)
        overlay.canvas.AddLine(
            *last, *next, faded(colour, 0.9F * static_cast<float>(k) / static_cast<float>(count)),
            em() / 10);
      last = next;
    }
    if (!last) continue;
    overlay.canvas.AddCircleFilled(*last, 0.3F * em(), colour);
    if (!trail.name.empty()) overlay.label(*last, trail.name, colour);
  }
}

void draw_volume_outline(const Box& box, const render::VolumeLook& look, const Status& status) {
  ClippedOverlay overlay(box);
  const Projection project(box, look.camera);
  const auto at = [&](glm::vec3 place) { return project((2.0F * place - 1.0F) * look.half_size); };
  for (int axis = 0; axis < 3; ++axis) {
    for (int edge = 0; edge < 4; ++edge) {
      glm::vec3 place(0);
      place[(axis + 1) % 3] = static_cast<float>(edge & 1);
      place[(axis + 2) % 3] = static_cast<float>(edge >> 1);
      const auto from = at(place);
      place[axis] = 1;
      const auto to = at(place);
      if (!from || !to) continue;
      overlay.canvas.AddLine(*from, *to, faded(palette().dim, 0.55F), em() / 16);
      if (edge == 0) overlay.label(*to, std::string(slice_names.at(axis)), palette().dim);
    }
  }
  const heat::Settings& settings = *status.scene.heat();
  for (int k = 0; k < std::ssize(settings.probes); ++k) {
    if (const auto point = at(place_of(settings.probes[k], settings)))
      overlay.probe(*point, k, status);
  }
}

void draw_probes(const Box& box, const GridRectangle& rectangle, const Status& status) {
  ClippedOverlay overlay(box);
  const heat::Settings& settings = *status.scene.heat();
  for (int k = 0; k < std::ssize(settings.probes); ++k) {
    const ImVec2 point = rectangle.point_at(place_of(settings.probes[k], settings));
    if (rectangle.box().inset(-2, -2).contains(point)) overlay.probe(point, k, status);
  }
}

void draw_bar_curve(const GridRectangle& rectangle, render::ValueRange range,
                    const std::function<double(double share)>& temperature) {
  constexpr int samples = 200;
  const Box& box = rectangle.box();
  const ClippedOverlay overlay(box);
  std::vector<ImVec2> points;
  const auto end_curve = [&] {
    const auto count = static_cast<int>(points.size());
    overlay.canvas.AddPolyline(points.data(), count, IM_COL32_BLACK, 0, em() / 3.5F);
    overlay.canvas.AddPolyline(points.data(), count, IM_COL32_WHITE, 0, em() / 8);
    points.clear();
  };
  for (int k = 0; k < samples; ++k) {
    const float x = std::lerp(box.left, box.right, static_cast<float>(k) / (samples - 1));
    const double share =
        range.high > range.low
            ? (temperature(rectangle.place_at({x, 0}).x) - range.low) / (range.high - range.low)
            : 0.5;
    if (std::isnan(share)) {
      end_curve();
      continue;
    }
    points.emplace_back(x, std::lerp(box.bottom - em() / 2, box.top + em() / 2,
                                     static_cast<float>(std::clamp(share, -1.0, 2.0))));
  }
  end_curve();
}

}  // namespace laplace::app
