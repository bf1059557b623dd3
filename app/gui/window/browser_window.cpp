#include "app/gui/window/browser_window.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <imgui.h>

#include "render/gl/capture.hpp"

namespace laplace::app {
namespace {

// Those that a text field needs, by a browser's names.
constexpr auto editing_keys =
    std::to_array<std::pair<std::string_view, ImGuiKey>>({{"Tab", ImGuiKey_Tab},
                                                          {"ArrowLeft", ImGuiKey_LeftArrow},
                                                          {"ArrowRight", ImGuiKey_RightArrow},
                                                          {"Home", ImGuiKey_Home},
                                                          {"End", ImGuiKey_End},
                                                          {"Delete", ImGuiKey_Delete},
                                                          {"Backspace", ImGuiKey_Backspace},
                                                          {"Enter", ImGuiKey_Enter},
                                                          {"Escape", ImGuiKey_Escape},
                                                          {"a", ImGuiKey_A},
                                                          {"z", ImGuiKey_Z}});

// Dear ImGui's interface for keys changed in 1.87.
void set_imgui_keys(const web::KeyInput& pressed, web::Modifiers modifiers) {
  ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM < 18700
  io.KeyShift = modifiers.shift;
  io.KeyCtrl = modifiers.control;
  for (const auto& [name, key] : editing_keys) {
    io.KeyMap[key] = key;
    io.KeysDown[key] = name == pressed.name;
  }
#else
  io.ConfigInputTrickleEventQueue = false;
  io.AddKeyEvent(ImGuiMod_Shift, modifiers.shift);
  io.AddKeyEvent(ImGuiMod_Ctrl, modifiers.control);
  for (const auto& [name, key] : editing_keys) io.AddKeyEvent(key, name == pressed.name);
#endif
}

// A browser's names of keys are words, and all else is the character that is typed.
bool is_character(const std::string& key) {
  return key.size() == 1 || (!key.empty() && static_cast<unsigned char>(key[0]) >= 0x80);
}

std::string window_name_of(const web::KeyInput& key) {
  if (key.modifiers.control) return "Ctrl+" + key.name;
  if (key.name == "Tab" && key.modifiers.shift) return "Shift+Tab";
  constexpr std::string_view arrow = "Arrow";
  return key.name.starts_with(arrow) ? key.name.substr(arrow.size()) : key.name;
}

}  // namespace

BrowserWindow::BrowserWindow(web::Server& server, std::optional<render::Size> size,
                             std::function<bool()> should_stop)
    : server_(server),
      should_stop_(std::move(should_stop)),
      has_fixed_size_(size.has_value()),
      target_(size.value_or(render::usual_size), render::gl::Pixels::picture) {}

void BrowserWindow::set_fullscreen(bool fills_screen) {
  is_fullscreen_ = fills_screen;
  server_.report({{"fullscreen", fills_screen}});
}

void BrowserWindow::feed_imgui() {
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {static_cast<float>(target_.size().width) / pixels_per_point_,
                    static_cast<float>(target_.size().height) / pixels_per_point_};
  io.DisplayFramebufferScale = {pixels_per_point_, pixels_per_point_};
  io.DeltaTime = std::max(static_cast<float>(since_fed_.seconds()), 1e-4F);
  since_fed_.start();
  io.MousePos = pointer_.place ? ImVec2(pointer_.place->first * io.DisplaySize.x,
                                        pointer_.place->second * io.DisplaySize.y)
                               : ImVec2(-FLT_MAX, -FLT_MAX);
  for (unsigned button = 0; button < 3; ++button)
    io.MouseDown[button] = (pointer_.buttons >> button & 1U) != 0;
  io.MouseWheel = std::exchange(pointer_.wheel, 0);
  io.AddInputCharactersUTF8(std::exchange(typed_, {}).c_str());
  set_imgui_keys(key_, key_.name.empty() ? pointer_.modifiers : key_.modifiers);
}

// Dear ImGui sees one state a frame. So a button changes only once the pointer has been seen at
// its place, or a quick click or a tap would be lost.
bool BrowserWindow::take(const web::PointerInput& pointer) {
  const bool changes_buttons = pointer.buttons != pointer_.buttons;
  if (changes_buttons && pointer.place && pointer.place != pointer_.place) {
    pointer_.place = pointer.place;
    inputs_.emplace_front(pointer);
    return false;
  }
  const float wheel = pointer_.wheel + pointer.wheel;
  pointer_ = pointer;
  pointer_.wheel = wheel;
  return !changes_buttons;
}

bool BrowserWindow::take(const web::KeyInput& key) {
  key_ = key;
  if (is_character(key.name) && !key.modifiers.control) typed_ += key.name;
  const std::string name = window_name_of(key);
  if (!key.is_repeat || name == "Left" || name == "Right" || name == ".") keys_.push_back(name);
  return false;
}

bool BrowserWindow::take(const web::TextInput& text) {
  typed_ += text.text;
  return false;
}

bool BrowserWindow::take(const web::SizeInput& size) {
  if (has_fixed_size_) return true;
  // More could not be sent at a useful rate.
  constexpr float most_pixels = 2560 * 1600;
  const float scale =
      std::min(size.pixels_per_point, std::sqrt(most_pixels / (size.width * size.height)));
  const auto pixels = [&](float points) {
    return std::min(static_cast<int>(std::lround(scale * points)), 8192);
  };
  pixels_per_point_ = std::max(scale, 1.0F);
  if (const render::Size wanted{pixels(size.width), pixels(size.height)}; wanted != target_.size())
    target_ = render::gl::Target(wanted, render::gl::Pixels::picture);
  return true;
}

bool BrowserWindow::take(const web::FullscreenInput& fullscreen) {
  set_fullscreen(fullscreen.is_on);
  return true;
}

void BrowserWindow::present() {
  if (server_.is_watched()) server_.show(render::capture(area()));
  // A key is up for a frame before the next goes down.
  has_room_ = std::exchange(key_, {}).name.empty();
}

bool BrowserWindow::wait_for_input(double seconds) {
  constexpr double seconds_between_looks = 0.1;  // for a signal
  constexpr std::size_t most_waiting = 1024;
  const WallStopwatch waited;
  const auto left = [&] { return seconds - waited.seconds(); };
  std::optional<std::vector<web::Input>> arrived;
  do {
    arrived = server_.take_input(std::clamp(left(), 0.0, seconds_between_looks));
  } while (!arrived && left() > 0 && !should_close());
  if (arrived && inputs_.size() < most_waiting)
    inputs_.insert(inputs_.end(), arrived->begin(), arrived->end());
  const bool had_input = !inputs_.empty();
  while (has_room_ && !inputs_.empty()) {
    const web::Input input = std::move(inputs_.front());
    inputs_.pop_front();
    has_room_ = std::visit([this](const auto& each) { return take(each); }, input);
  }
  return had_input;
}

}  // namespace laplace::app
