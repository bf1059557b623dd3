#pragma once

#include <optional>

#include "render/camera.hpp"
#include "render/colour_map.hpp"

namespace laplace::render {

struct ValueRange {
  double low = 0;
  double high = 0;
};

// How a frame is drawn.
struct Look {
  Camera camera;
  bool colours_by_speed = false;  // or else by potential
  float brightness = 1;

  std::optional<ValueRange> range;  // of a grid's colours; by default the frame's own
  int bottom_margin = 0;            // pixels that a grid leaves free for a colour bar
};

}  // namespace laplace::render
