// How a frame is drawn.
#pragma once

#include <vector>

#include <glm/vec2.hpp>

#include "render/camera.hpp"
#include "render/colour_map.hpp"

namespace laplace::render {

// A run of bodies that are drawn as solid discs, over the rest.
struct Marks {
  int first = 0;
  int count = 0;
  glm::vec3 colour{};
  float diameter = 0;  // in pixels of a picture 720 high
};

struct BodyLook {
  Camera camera;
  bool is_on_paper = false;  // dark on light
  bool by_speed = false;     // or else by potential
  float brightness = 1;
  int bodies_per_block = 0;  // if set, the colours tell blocks apart
  std::vector<Marks> marks;
};

struct ValueRange {
  double low = 0;
  double high = 0;
};

// A part of a grid, in shares of its width and height from its low corner.
struct Region {
  glm::dvec2 low{0};
  glm::dvec2 high{1};

  bool operator==(const Region&) const = default;
};

struct GridLook {
  Region region;
  ValueRange range;
  double isotherm_spacing = 0;  // if set, its multiples are drawn
  bool shows_owners = false;
};

}  // namespace laplace::render
