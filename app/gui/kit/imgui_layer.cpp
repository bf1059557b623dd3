#include "app/gui/kit/imgui_layer.hpp"

#include <algorithm>
#include <cmath>

#include <imgui_impl_opengl3.h>

#include "app/gui/kit/theme.hpp"
#include "sim/core/error.hpp"

namespace laplace::app {
namespace {

constexpr const char* glsl_version = "#version 330 core";

// Everything is laid out on 71 by 40 ems.
float em_for(ImVec2 display, float scale) {
  constexpr float smallest = 12;
  constexpr float largest = 120;
  const float fitting = std::max(smallest, std::min(display.x / 71, display.y / 40));
  return std::min(std::floor(scale * fitting), largest);
}

}  // namespace

// Once the other constructor has run, a failure here runs the destructor.
ImguiLayer::ImguiLayer(Window& window) : ImguiLayer(window.area().size) {
  window.connect_imgui();
  window_ = &window;
}

ImguiLayer::ImguiLayer(render::Size size) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().DisplaySize = {static_cast<float>(size.width), static_cast<float>(size.height)};
  if (ImGui_ImplOpenGL3_Init(glsl_version)) return;
  ImGui::DestroyContext();
  throw RunError("cannot draw text with this OpenGL driver: is libGL.so.1 installed?");
}

ImguiLayer::~ImguiLayer() {
  ImGui_ImplOpenGL3_Shutdown();
  if (window_ != nullptr) window_->disconnect_imgui();
  ImGui::DestroyContext();
}

void ImguiLayer::begin_frame(UiStyle ui_style) {
  if (window_ != nullptr) window_->feed_imgui();
  const ImGuiIO& io = ImGui::GetIO();
  const float em = em_for(io.DisplaySize, ui_style.scale);
  const float pixels_per_point = std::max(1.0F, io.DisplayFramebufferScale.y);
  if (em != em_ || pixels_per_point != pixels_per_point_ || lacks_letters()) {
    // Restarting the backend is the one way to renew its letters that every version has.
    ImGui_ImplOpenGL3_Shutdown();
    if (!ImGui_ImplOpenGL3_Init(glsl_version)) throw RunError("cannot restart the panel");
    load_faces(em, pixels_per_point);
    em_ = em;
    pixels_per_point_ = pixels_per_point;
  }
  set_style(em, ui_style.is_light);
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
}

void ImguiLayer::compose(UiStyle ui_style, const std::function<void()>& fill) {
  begin_frame(ui_style);
  fill();
  if (!lacks_letters()) return;
  ImGui::EndFrame();
  begin_frame(ui_style);
  fill();
}

void ImguiLayer::draw() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace laplace::app
