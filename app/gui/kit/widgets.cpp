#include "app/gui/kit/widgets.hpp"

namespace laplace::app {
namespace {

float label_width() {
  return 7.2F * em();
}

Box last_item() {
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  return {low.x, low.y, high.x, high.y};
}

bool is_clicked(const char* id, int index, ImVec2 size) {
  ImGui::PushID(index);
  const bool clicked = ImGui::InvisibleButton(id, {std::max(size.x, 1.0F), size.y});
  ImGui::PopID();
  return clicked;
}

// A long list takes two columns, so that it fits below its button.
std::optional<int> draw_menu_entries(const std::vector<std::string>& labels, int chosen) {
  constexpr int longest_column = 20;
  const auto count = static_cast<int>(labels.size());
  const int rows = count > longest_column ? divide_up(count, 2) : count;
  float width = rows == count ? ImGui::GetContentRegionAvail().x : 0;
  for (const std::string& label : labels) width = std::max(width, width_of(label));
  std::optional<int> clicked;
  for (int first = 0; first < count; first += rows) {
    if (first > 0) ImGui::SameLine(0, em());
    ImGui::BeginGroup();
    for (int k = first; k < std::min(first + rows, count); ++k) {
      ImGui::PushID(k);
      const ImVec2 at = ImGui::GetCursorScreenPos();
      if (ImGui::Selectable("", k == chosen, 0, {width, em()})) clicked = k;
      write(canvas(), {at.x, at.y + em() / 2}, labels[k], palette().text);
      ImGui::PopID();
    }
    ImGui::EndGroup();
  }
  return clicked;
}

}  // namespace

Pane::Pane(const char* name, const Box& box, ImU32 background, ImVec2 padding,
           ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(box.low());
  ImGui::SetNextWindowSize({std::max(box.width(), 1.0F), std::max(box.height(), 1.0F)});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, background);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  ImGui::PushTextWrapPos(0);
}

Pane::~Pane() {
  ImGui::PopTextWrapPos();
  ImGui::End();
}

Box take_box(float height) {
  ImGui::Dummy({std::max(ImGui::GetContentRegionAvail().x, 1.0F), std::round(height)});
  return last_item();
}

float height_left() {
  return ImGui::GetContentRegionAvail().y;
}

void divide() {
  const Box gap = take_box(0.3F * em());
  const float y = std::round(gap.centre().y);
  canvas().AddRectFilled({gap.left, y}, {gap.right, y + std::ceil(em() / 24)}, palette().line);
}

void begin_row(std::string_view label) {
  ImGui::AlignTextToFramePadding();
  show_text(label, palette().dim);
  ImGui::SameLine(label_width());
  ImGui::SetNextItemWidth(-1);
}

void show_row(std::string_view label, std::string_view value) {
  ImGui::BeginGroup();
  show_text(label, palette().dim);
  ImGui::SameLine(label_width() - ImGui::GetStyle().WindowPadding.x);
  show_text(fitted(value, ImGui::GetContentRegionAvail().x));
  ImGui::EndGroup();
}

std::optional<int> choose_tab(const char* id, const std::vector<std::string>& labels, int chosen,
                              float height) {
  float spare = ImGui::GetContentRegionAvail().x;
  for (const std::string& label : labels) spare -= width_of(label, Face::strong);
  const float margins =
      std::clamp(spare / static_cast<float>(labels.size()), 0.3F * em(), 1.7F * em());
  std::optional<int> clicked;
  for (int k = 0; k < std::ssize(labels); ++k) {
    if (k > 0) ImGui::SameLine(0, 0);
    if (is_clicked(id, k, {std::floor(width_of(labels[k], Face::strong) + margins), height}))
      clicked = k;
    Box tab = last_item();
    const bool is_lit = k == chosen || ImGui::IsItemHovered();
    write(canvas(), tab.centre(), labels[k], is_lit ? palette().text : palette().dim,
          k == chosen ? Face::strong : Face::text, Align::centre);
    const Box underline = tab.cut_bottom(0.16F * em()).inset(0.3F * margins, 0);
    if (k == chosen) canvas().AddRectFilled(underline.low(), underline.high(), palette().accent);
  }
  return clicked;
}

std::optional<int> choose_segment(const char* id, const std::vector<std::string>& labels,
                                  int chosen) {
  const float gap = std::round(0.12F * em());
  const auto count = static_cast<float>(labels.size());
  const float width = std::floor((ImGui::CalcItemWidth() - gap * (count - 1)) / count);
  std::optional<int> clicked;
  for (int k = 0; k < std::ssize(labels); ++k) {
    if (k > 0) ImGui::SameLine(0, gap);
    if (is_clicked(id, k, {width, ImGui::GetFrameHeight()})) clicked = k;
    const Box segment = last_item();
    const ImU32 resting = ImGui::IsItemHovered() ? palette().hovered : palette().raised;
    canvas().AddRectFilled(segment.low(), segment.high(), k == chosen ? palette().chosen : resting,
                           ImGui::GetStyle().FrameRounding);
    write(canvas(), segment.centre(), fitted(labels[k], width),
          k == chosen ? palette().text : palette().dim, Face::text, Align::centre);
  }
  return clicked;
}

std::optional<int> choose_from_menu(const char* id, const std::string& shown,
                                    const std::vector<std::string>& labels, int chosen) {
  const bool is_open =
      ImGui::BeginCombo(id, "", ImGuiComboFlags_HeightLargest | ImGuiComboFlags_NoArrowButton);
  std::optional<int> clicked;
  if (is_open) {
    clicked = draw_menu_entries(labels, chosen);
    ImGui::EndCombo();
  }
  Box box = last_item().inset(ImGui::GetStyle().FramePadding.x, 0);
  const ImU32 colour = ImGui::GetColorU32(ImGuiCol_Text);
  const ImVec2 arrow = box.cut_right(0.8F * em()).centre();
  const float half = 0.25F * em();
  canvas().AddTriangleFilled({arrow.x - half, arrow.y - half / 2},
                             {arrow.x + half, arrow.y - half / 2}, {arrow.x, arrow.y + 0.7F * half},
                             ImGui::GetColorU32(ImGuiCol_TextDisabled));
  write(canvas(), {box.left, arrow.y}, fitted(shown, box.width()), colour);
  return clicked;
}

std::optional<double> slide(const char* id, double value, RangeOf<double> range,
                            std::string_view text, ImU32 fill) {
  is_clicked(id, 0, {ImGui::CalcItemWidth(), ImGui::GetFrameHeight()});
  const Box track = last_item();
  std::optional<double> moved;
  if (ImGui::IsItemActive()) {
    const ImGuiIO& io = ImGui::GetIO();
    const double share = std::clamp((io.MousePos.x - track.left) / track.width(), 0.0F, 1.0F);
    value = std::lerp(range.begin, range.end, share);
    if (ImGui::IsItemActivated() || io.MouseDelta.x != 0) moved = value;
  }
  const double share =
      range.size() > 0 ? std::clamp((value - range.begin) / range.size(), 0.0, 1.0) : 0;
  const float rounding = ImGui::GetStyle().FrameRounding;
  const float knob = std::lerp(track.left + 2 * rounding, track.right, static_cast<float>(share));
  canvas().AddRectFilled(track.low(), track.high(),
                         ImGui::IsItemHovered() ? palette().hovered : palette().raised, rounding);
  canvas().AddRectFilled(track.low(), {knob, track.bottom}, fill, rounding);
  write(canvas(), track.centre(), fitted(text, track.width()), palette().text, Face::text,
        Align::centre);
  return moved;
}

std::optional<double> slide_in_ratio(const char* id, double value, RangeOf<double> range,
                                     std::string_view text, ImU32 fill) {
  const auto power = slide(id, std::log(std::max(value, range.begin)),
                           {std::log(range.begin), std::log(range.end)}, text, fill);
  if (!power) return std::nullopt;
  return std::clamp(std::exp(*power), range.begin, range.end);
}

}  // namespace laplace::app
