// How a frame is drawn.
#pragma once

#include <cmath>
#include <vector>

#include <glm/vec2.hpp>

#include "render/views/camera.hpp"
#include "render/views/colour_map.hpp"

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

  // The gain and offset from texels that span their own range to shares of this one.
  glm::vec2 from_texels(double own_low, double own_high) const {
    const double span = high - low;
    return span > 0 ? glm::dvec2(own_high - own_low, own_low - low) / span : glm::dvec2(0, 0.5);
  }
};

// The same to a scale on which the multiples of `spacing` are the whole numbers.
inline glm::vec2 isotherms_from_texels(double own_low, double own_high, double spacing) {
  if (spacing == 0) return {0, 0};
  return {(own_high - own_low) / spacing, own_low / spacing - std::floor(own_low / spacing)};
}

// A part of a grid, in shares of its width and height from its low corner.
struct Region {
  glm::dvec2 low{0};
  glm::dvec2 high{1};

  bool operator==(const Region&) const = default;
};

// A grid's regions and voids, in equal texels.
struct ShapeMap {
  struct Texel {
    std::uint8_t solid;  // its share, of 255
    std::uint8_t region;
  };

  glm::ivec3 size{0};
  std::vector<Texel> texels;
  bool has_voids = false;
};

struct GridLook {
  Region region;
  ValueRange range;
  double isotherm_spacing = 0;  // if set, its multiples are drawn
  bool shows_owners = false;
  bool shows_regions = false;
  bool shows_voids = false;
  glm::vec3 background{};
};

struct VolumeLook {
  Camera camera;
  glm::vec3 half_size{1};  // of the grid, about the origin
  glm::vec3 background{};
  ValueRange range;
  double isotherm_spacing = 0;
  float brightness = 1;
  int slice = 3;  // the axis that it is across, or 3 for none
  float slice_at = 0.5F;
  bool is_solid = false;  // drawn as a lit body, and not as a haze
};

}  // namespace laplace::render
