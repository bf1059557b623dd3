#include "app/gui/pointer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/gui/actions.hpp"
#include "app/gui/kit/lettering.hpp"
#include "app/gui/kit/widgets.hpp"

namespace laplace::app {
namespace {

// Beside the pointer, on whichever side has room.
void draw_label(const Box& picture, ImVec2 at, const std::vector<std::string>& lines) {
  float width = 0;
  for (const std::string& line : lines) width = std::max(width, width_of(line) + em());
  const float height = (1.2F * static_cast<float>(lines.size()) + 0.4F) * em();
  const float left = at.x + em() + width > picture.right ? at.x - em() - width : at.x + em();
  const float top = std::min(at.y + em(), picture.bottom - height);
  backdrop().AddRectFilled({left, top}, {left + width, top + height}, faded(palette().panel, 0.92F),
                           0.25F * em());
  for (std::size_t k = 0; k < lines.size(); ++k) {
    write(backdrop(), {left + em() / 2, top + (0.8F + 1.2F * static_cast<float>(k)) * em()},
          lines[k], k == 0 ? palette().text : palette().dim);
  }
}

void draw_arrow(ImVec2 from, ImVec2 to) {
  const float length = std::hypot(to.x - from.x, to.y - from.y);
  backdrop().AddCircleFilled(from, 0.4F * em(), palette().good);
  if (length < em()) return;
  const ImVec2 along{(to.x - from.x) / length * 0.8F * em(),
                     (to.y - from.y) / length * 0.8F * em()};
  const ImVec2 neck{to.x - along.x, to.y - along.y};
  backdrop().AddLine(from, neck, palette().good, em() / 8);
  backdrop().AddTriangleFilled(to, {neck.x - along.y / 2, neck.y + along.x / 2},
                               {neck.x + along.y / 2, neck.y - along.x / 2}, palette().good);
}

Vec3 to_vec3(glm::vec3 point) {
  return {point.x, point.y, point.z};
}

}  // namespace

void Pointer::begin(const Model& model) {
  const ImGuiIO& io = ImGui::GetIO();
  const bool is_second = ImGui::IsMouseDown(ImGuiMouseButton_Right) || io.KeyShift;
  start_ = last_ = io.MousePos;
  gesture_ = Gesture::move;
  if (ImGui::IsMouseDown(ImGuiMouseButton_Middle) || io.KeyCtrl || model.status.replay ||
      model.status.scene.is_volume())
    return;
  if (!model.status.is_gravity()) {
    gesture_ = is_second ? Gesture::paint_cold : Gesture::paint_hot;
  } else if (is_second) {
    gesture_ = Gesture::throw_mass;
  }
}

// With a material, or the two ends of the colour bar.
void Pointer::paint(Model& model) const {
  const GridRectangle& rectangle = model.stage.rectangle();
  const glm::dvec2 from = rectangle.place_at(last_);
  const glm::dvec2 to = rectangle.place_at(ImGui::GetIO().MousePos);
  render::ValueRange range = model.stage.range();
  if (range.high == range.low) range = {range.low - 1, range.high + 1};
  const heat::Stroke stroke{
      from.x,
      from.y,
      to.x,
      to.y,
      model.tools.brush_radius * model.stage.box().height() / rectangle.size().y,
      gesture_ == Gesture::paint_hot ? range.high : range.low};
  std::string material = brush_material(model);
  // The other button rubs out.
  if (!material.empty() && gesture_ != Gesture::paint_hot) material = "background";
  model.worker.send(live::Paint{stroke, material});
}

void Pointer::aim(Model& model, bool is_released) const {
  constexpr float orbital_speeds_per_radius = 1.5F;
  const ImVec2 now = ImGui::GetIO().MousePos;
  const glm::vec3 place = model.stage.point_under(start_);
  const Vec3 velocity = to_vec3(orbital_speeds_per_radius * (model.stage.point_under(now) - place));
  if (is_released) {
    model.worker.send(live::ThrowBody{model.tools.thrown_mass, to_vec3(place), velocity});
    return;
  }
  draw_arrow(start_, now);
  draw_label(model.stage.box(), now,
             {fmt::format("{:.3g}% of the mass", 100 * model.tools.thrown_mass),
              fmt::format("at {:.1f} × the orbital speed", length(velocity))});
}

void Pointer::describe_cell(Model& model) {
  const ImVec2 at = ImGui::GetIO().MousePos;
  Stage& stage = model.stage;
  const auto place = stage.place_under(at);
  if (!place) return;
  const heat::Settings& settings = *model.status.scene.heat();
  std::vector<std::string> coordinates;
  for (int k = 0; k < settings.dimensions(); ++k) {
    coordinates.push_back(fmt::format(
        "{} = {:.3g}", "xyz"[k], settings.axes[k].origin + (*place)[k] * settings.axes[k].size));
  }
  const double value = stage.temperature_at(*place);
  std::vector lines{std::isnan(value)
                        ? "no value here"
                        : fmt::format("{} = {:.5g}", model.status.shown_name(), value),
                    fmt::format("{}", fmt::join(coordinates, ", "))};
  if (stage.view().owners && stage.ownership().is_known())
    lines.push_back(stage.ownership().describe_cell(*place));
  if (!model.status.replay && !model.status.scene.is_volume()) {
    backdrop().AddCircle(
        at, 0.75F * static_cast<float>(model.tools.brush_radius) * stage.box().height(),
        IM_COL32(255, 255, 255, 150), 0, em() / 16);
  }
  draw_label(stage.box(), at, lines);
}

void Pointer::follow(Model& model) {
  const ImGuiIO& io = ImGui::GetIO();
  if (!ImGui::IsMousePosValid() || model.stage.box().is_empty()) {
    gesture_ = Gesture::none;
    return;
  }
  const bool is_on_picture =
      !io.WantCaptureMouse && !model.shows_keys && model.stage.box().contains(io.MousePos);
  const bool is_pressed = ImGui::IsMouseClicked(ImGuiMouseButton_Left) ||
                          ImGui::IsMouseClicked(ImGuiMouseButton_Right) ||
                          ImGui::IsMouseClicked(ImGuiMouseButton_Middle);
  if (is_on_picture && is_pressed && gesture_ == Gesture::none) begin(model);
  if (is_on_picture && io.MouseWheel != 0) model.stage.zoom_by_wheel(io.MouseWheel, io.MousePos);

  const bool is_gravity = model.status.is_gravity();
  const bool is_released = !ImGui::IsAnyMouseDown();
  if (gesture_ == Gesture::move) {
    model.stage.drag({io.MousePos.x - last_.x, io.MousePos.y - last_.y});
  } else if (gesture_ == Gesture::throw_mass && is_gravity) {
    aim(model, is_released);
  } else if ((gesture_ == Gesture::paint_hot || gesture_ == Gesture::paint_cold) && !is_gravity) {
    paint(model);
  }
  if (is_on_picture && !is_gravity) describe_cell(model);
  last_ = io.MousePos;
  if (is_released) gesture_ = Gesture::none;
}

}  // namespace laplace::app
