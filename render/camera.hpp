#pragma once

#include <glm/mat4x4.hpp>

namespace laplace::render {

// Orbits the origin, with z up. At first a ball of radius 1 is in view, with room to spread.
class Camera {
 public:
  // By a drag, in heights of the window.
  void orbit(float right, float down);
  void zoom(float wheel_clicks);

  float distance() const { return distance_; }
  glm::mat4 clip_from_world(float aspect) const;

 private:
  float azimuth_ = -1.57F;
  float elevation_ = 1.15F;
  float distance_ = 4.2F;
};

}  // namespace laplace::render
