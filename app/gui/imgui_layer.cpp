#include "app/gui/imgui_layer.hpp"

#include <algorithm>
#include <cmath>

#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include "app/gui/panel.hpp"
#include "assets/embedded.hpp"
#include "sim/core/error.hpp"

namespace laplace::app {
namespace {

void load_font(float scale) {
  const std::string_view font = embedded_fonts().front().content;
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  // ImGui only reads the data, but does not say so in the type.
  ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(font.data()),
                                             static_cast<int>(font.size()), std::round(16 * scale),
                                             &config);
}

void set_style(float scale) {
  ImGui::StyleColorsDark();
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = {14, 10};
  style.FramePadding = {8, 3};
  style.ItemSpacing = {8, 4};
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
  style.WindowBorderSize = 0;
  style.ScaleAllSizes(scale);

  const ImVec4 resting{0.15F, 0.17F, 0.22F, 1};
  const ImVec4 hovered{0.22F, 0.26F, 0.34F, 1};
  const ImVec4 chosen{0.17F, 0.31F, 0.50F, 1};
  for (const auto& [role, colour] : std::initializer_list<std::pair<ImGuiCol, ImVec4>>{
           {ImGuiCol_Text, {0.91F, 0.92F, 0.95F, 1}},
           {ImGuiCol_TextDisabled, {0.58F, 0.62F, 0.70F, 1}},
           {ImGuiCol_WindowBg, {0.075F, 0.085F, 0.115F, 1}},
           {ImGuiCol_PopupBg, {0.10F, 0.11F, 0.15F, 1}},
           {ImGuiCol_Separator, resting},
           {ImGuiCol_FrameBg, resting},
           {ImGuiCol_Button, resting},
           {ImGuiCol_FrameBgHovered, hovered},
           {ImGuiCol_ButtonHovered, hovered},
           {ImGuiCol_HeaderHovered, hovered},
           {ImGuiCol_FrameBgActive, chosen},
           {ImGuiCol_ButtonActive, chosen},
           {ImGuiCol_HeaderActive, chosen},
           {ImGuiCol_Header, chosen},
           {ImGuiCol_CheckMark, accent_colour},
           {ImGuiCol_SliderGrab, {0.30F, 0.48F, 0.72F, 1}},
           {ImGuiCol_PlotLines, accent_colour}}) {
    style.Colors[role] = colour;
  }
}

}  // namespace

ImguiLayer::ImguiLayer(render::Window& window) {
  // The panel is laid out for 720 rows, and grows with the window that it opens in.
  const float scale = std::max(1.0F, static_cast<float>(window.size_in_points().height) / 800);
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  load_font(scale);
  set_style(scale);
  if (!ImGui_ImplGlfw_InitForOpenGL(window.handle(), true) ||
      !ImGui_ImplOpenGL3_Init("#version 330 core")) {
    ImGui::DestroyContext();
    throw RunError("cannot start the panel on this OpenGL driver");
  }
}

ImguiLayer::~ImguiLayer() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void ImguiLayer::begin_frame() {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
}

void ImguiLayer::draw() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace laplace::app
