#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include <imgui.h>

namespace laplace::app {

// A rectangle of the screen, in points, with y downwards.
struct Box {
  float left = 0;
  float top = 0;
  float right = 0;
  float bottom = 0;

  float width() const { return right - left; }
  float height() const { return bottom - top; }
  bool is_empty() const { return width() < 1 || height() < 1; }
  ImVec2 low() const { return {left, top}; }
  ImVec2 high() const { return {right, bottom}; }
  ImVec2 centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
  bool contains(ImVec2 at) const {
    return at.x >= left && at.x < right && at.y >= top && at.y < bottom;
  }
  bool overlaps(const Box& other) const {
    return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
  }
  Box inset(float x, float y) const { return {left + x, top + y, right - x, bottom - y}; }

  // Each takes a strip of whole points off one side, and returns it.
  Box cut_left(float size) {
    const float was = std::exchange(left, std::min(std::round(left + size), right));
    return {was, top, left, bottom};
  }
  Box cut_right(float size) {
    const float was = std::exchange(right, std::max(std::round(right - size), left));
    return {right, top, was, bottom};
  }
  Box cut_top(float size) {
    const float was = std::exchange(top, std::min(std::round(top + size), bottom));
    return {left, was, right, top};
  }
  Box cut_bottom(float size) {
    const float was = std::exchange(bottom, std::max(std::round(bottom - size), top));
    return {left, bottom, right, was};
  }
};

}  // namespace laplace::app
