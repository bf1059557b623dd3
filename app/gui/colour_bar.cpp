#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "app/gui/panel.hpp"

namespace laplace::app {

void draw_colour_bar(render::ColourMap map, const std::string& label, double low, double high) {
  constexpr int segments = 32;
  constexpr int intervals = 4;
  const float em = ImGui::GetFontSize();
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float width = std::min(26 * em, screen.x - panel_width() - 6 * em);
  const float left = (panel_width() + screen.x - width) / 2;
  const float top = screen.y - 2.3F * em;
  const float bottom = top + 0.6F * em;
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();

  const auto colour = [&](float share) {
    const glm::vec3 rgb = colour_at(map, share);
    return ImGui::GetColorU32({rgb.r, rgb.g, rgb.b, 1});
  };
  for (int k = 0; k < segments; ++k) {
    const float from = static_cast<float>(k) / segments;
    const float to = static_cast<float>(k + 1) / segments;
    canvas.AddRectFilledMultiColor({left + from * width, top}, {left + to * width, bottom},
                                   colour(from), colour(to), colour(to), colour(from));
  }

  const auto write_centred = [&](float x, float y, const std::string& text) {
    canvas.AddText({std::round(x - ImGui::CalcTextSize(text.c_str()).x / 2), std::round(y)},
                   ImGui::GetColorU32(ImGuiCol_Text), text.c_str());
  };
  write_centred(left + width / 2, top - 1.25F * em, label);
  // Enough digits to tell the ticks apart, also on a range such as 300 to 300.01.
  const double narrowness = std::max(std::abs(low), std::abs(high)) / std::abs(high - low);
  const int digits =
      std::isfinite(narrowness) ? 3 + static_cast<int>(std::log10(narrowness + 1)) : 3;
  for (int k = 0; k <= intervals; ++k) {
    const double share = static_cast<double>(k) / intervals;
    write_centred(left + static_cast<float>(share) * width, bottom + 0.2F * em,
                  fmt::format("{:.{}g}", std::lerp(low, high, share), digits));
  }
}

}  // namespace laplace::app
