#include "render/camera.hpp"

#include <algorithm>
#include <cmath>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace laplace::render {

void Camera::orbit(float right, float down) {
  constexpr float radians_per_height = 3;
  constexpr float short_of_the_pole = 1.56F;
  azimuth_ -= radians_per_height * right;
  elevation_ =
      std::clamp(elevation_ + radians_per_height * down, -short_of_the_pole, short_of_the_pole);
}

void Camera::zoom(float wheel_clicks) {
  distance_ = std::clamp(distance_ * std::pow(0.88F, wheel_clicks), 1e-3F, 1e3F);
}

glm::mat4 Camera::clip_from_world(float aspect) const {
  constexpr float field_of_view = 0.62F;
  const glm::vec3 eye =
      distance_ * glm::vec3(std::cos(elevation_) * std::cos(azimuth_),
                            std::cos(elevation_) * std::sin(azimuth_), std::sin(elevation_));
  return glm::infinitePerspective(field_of_view, aspect, 0.01F * distance_) *
         glm::lookAt(eye, glm::vec3(0), glm::vec3(0, 0, 1));
}

}  // namespace laplace::render
