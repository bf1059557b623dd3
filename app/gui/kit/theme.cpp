#include "app/gui/kit/theme.hpp"

#include <algorithm>
#include <cmath>

#include "assets/embedded.hpp"
#include "render/views/colour_map.hpp"

namespace laplace::app {
namespace {

constexpr ImU32 rgb(unsigned hex, unsigned alpha = 255) {
  return IM_COL32(hex >> 16U, (hex >> 8U) & 255U, hex & 255U, alpha);
}

constexpr Palette dark{.is_light = false,
                       .text = rgb(0xEAEDF3),
                       .dim = rgb(0x9CA6B8),
                       .line = rgb(0x2B3342),
                       .stage = rgb(0x040408),
                       .panel = rgb(0x141821),
                       .view_background = rgb(0x0D1016),
                       .raised = rgb(0x242B39),
                       .hovered = rgb(0x323C50),
                       .chosen = rgb(0x2A4B7C),
                       .accent = rgb(0xFFB852),
                       .gpu = rgb(0x5AA2F5),
                       .cpu = rgb(0x9C8CE0),
                       .good = rgb(0x7FDCA0),
                       .bad = rgb(0xFF7D72),
                       .added = rgb(0x2EA043, 62),
                       .removed = rgb(0xF85149, 58),
                       .token_colours = {rgb(0xDDE2EC), rgb(0x8FA394), rgb(0xC9A0F5), rgb(0x72BDFA),
                                         rgb(0x7FDCC4), rgb(0xA3ACBD), rgb(0xFFB852)}};

// Strong contrasts, for a projector in a lit room.
constexpr Palette light{
    .is_light = true,
    .text = rgb(0x10141C),
    .dim = rgb(0x454E5F),
    .line = rgb(0xC3CAD6),
    .stage = rgb(0xFFFFFF),
    .panel = rgb(0xEEF1F6),
    .view_background = rgb(0xFFFFFF),
    .raised = rgb(0xD9DFE9),
    .hovered = rgb(0xC6CFDE),
    .chosen = rgb(0xA9C9F7),
    .accent = rgb(0xB34D00),
    .gpu = rgb(0x1B62C4),
    .cpu = rgb(0x7654C4),
    .good = rgb(0x11702F),
    .bad = rgb(0xC01C1C),
    .added = rgb(0x2EA043, 58),
    .removed = rgb(0xF85149, 52),
    .token_colours = {rgb(0x10141C), rgb(0x3D6647), rgb(0x7A22B5), rgb(0x0B50B0), rgb(0x06695C),
                      rgb(0x565F70), rgb(0xB34D00)}};

struct Typeface {
  std::size_t file;  // among the embedded fonts
  float ems;
};
constexpr auto typefaces = std::to_array<Typeface>(
    {{0, 1}, {0, 1.13F}, {0, 0.85F}, {1, 1}, {1, 1.45F}, {2, 1.08F}, {2, 0.86F}});

// Dear ImGui's own state is global too.
struct {
  const Palette* palette = &dark;
  std::array<ImFont*, typefaces.size()> fonts{};
  std::array<float, typefaces.size()> heights{};
  ImFontGlyphRangesBuilder asked_letters;
  ImVector<ImU32> loaded_letters;
  ImVector<ImWchar> letter_ranges;  // which ImGui reads when it builds the atlas
} theme;

}  // namespace

void load_faces(float em, float pixels_per_point) {
  ImGuiIO& io = ImGui::GetIO();
  io.Fonts->Clear();
  // Latin-1, the quotes and the ellipsis, and the mark that stands for a letter that no font has.
  static constexpr auto usual =
      std::to_array<ImWchar>({0x20, 0xFF, 0x201C, 0x201D, 0x2026, 0x2026, 0xFFFD, 0xFFFD, 0});
  theme.asked_letters.AddRanges(usual.data());
  theme.loaded_letters = theme.asked_letters.UsedChars;
  theme.letter_ranges.clear();
  theme.asked_letters.BuildRanges(&theme.letter_ranges);
  const ImWchar* letters = theme.letter_ranges.Data;
  for (std::size_t k = 0; k < typefaces.size(); ++k) {
    const std::string_view file = embedded_fonts()[typefaces.at(k).file].content;
    const float pixels = std::round(em * typefaces.at(k).ems * pixels_per_point);
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = pixels < 30 ? 2 : 1;
    // ImGui only reads the data, but does not say so in the type.
    theme.fonts.at(k) = io.Fonts->AddFontFromMemoryTTF(
        const_cast<char*>(file.data()), static_cast<int>(file.size()), pixels, &config, letters);
    // The spare font has the mathematics, arrows and rarer accents that the others lack.
    const std::string_view spare = embedded_fonts().back().content;
    config.MergeMode = true;
    io.Fonts->AddFontFromMemoryTTF(const_cast<char*>(spare.data()), static_cast<int>(spare.size()),
                                   pixels, &config, letters);
    theme.heights.at(k) = pixels / pixels_per_point;
  }
  io.FontGlobalScale = 1 / pixels_per_point;
}

void ask_for_letters(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return;
  theme.asked_letters.AddText(text.data(), text.data() + text.size());
  theme.asked_letters.UsedChars[0] = 0;  // Control characters: a 0 would end the ranges.
}

bool lacks_letters() {
  return !std::ranges::equal(theme.asked_letters.UsedChars, theme.loaded_letters);
}

void set_style(float em, bool is_light) {
  theme.palette = is_light ? &light : &dark;
  const auto ems = [&](float x, float y) { return ImVec2{std::round(x * em), std::round(y * em)}; };
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = ems(0.8F, 0.55F);
  style.FramePadding = ems(0.45F, 0.17F);
  style.ItemSpacing = ems(0.45F, 0.25F);
  style.ItemInnerSpacing = ems(0.35F, 0.25F);
  style.CellPadding = ems(0.5F, 0.25F);
  style.WindowMinSize = {1, 1};
  style.FrameRounding = style.GrabRounding = style.PopupRounding = style.ScrollbarRounding =
      0.25F * em;
  style.ScrollbarSize = style.GrabMinSize = std::round(0.6F * em);
  style.WindowBorderSize = 0;

  const Palette& colours = palette();
  const auto paint = [&](ImU32 colour, std::initializer_list<ImGuiCol> roles) {
    for (const ImGuiCol role : roles) style.Colors[role] = ImGui::ColorConvertU32ToFloat4(colour);
  };
  paint(colours.text, {ImGuiCol_Text});
  paint(colours.dim, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
  paint(colours.line, {ImGuiCol_Separator, ImGuiCol_Border});
  paint(colours.panel, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
  paint(0, {ImGuiCol_ScrollbarBg, ImGuiCol_ChildBg});
  paint(colours.raised, {ImGuiCol_FrameBg, ImGuiCol_Button});
  paint(colours.hovered,
        {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
         ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab, ImGuiCol_ScrollbarGrabHovered});
  paint(colours.chosen, {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_Header});
  paint(colours.accent, {ImGuiCol_CheckMark});
}

const Palette& palette() {
  return *theme.palette;
}

ImFont* font_of(Face face) {
  return theme.fonts.at(static_cast<std::size_t>(face));
}

float height_of(Face face) {
  return theme.heights.at(static_cast<std::size_t>(face));
}

float em() {
  return height_of(Face::text);
}

ImU32 series_colour(int index) {
  const glm::vec3 tint = render::distinct_colour(index) * (palette().is_light ? 0.7F : 1.0F);
  return ImGui::GetColorU32({tint.r, tint.g, tint.b, 1});
}

ImU32 faded(ImU32 colour, float opacity) {
  return (colour & ~IM_COL32_A_MASK) | static_cast<ImU32>(255 * opacity) << IM_COL32_A_SHIFT;
}

}  // namespace laplace::app
