#include "render/body_view.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include <glad/gl.h>
#include <glm/gtc/type_ptr.hpp>

#include "sim/core/frame.hpp"

namespace laplace::render {
namespace {

// The glow is drawn this many texels high, whatever the window, from a sample of the bodies.
constexpr int glow_height = 120;
constexpr float glow_diameter = 9;
constexpr int glow_bodies = 32768;
constexpr int widest_stride = 2048 / sizeof(BodyVertex);  // what OpenGL guarantees

const gl::Target& sized(std::optional<gl::Target>& target, Size size) {
  return target && target->size() == size ? *target : target.emplace(size, gl::Pixels::floats);
}

void point_attribute(GLuint index, int floats, int stride, std::size_t offset) {
  glEnableVertexAttribArray(index);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer
  glVertexAttribPointer(index, floats, GL_FLOAT, GL_FALSE, stride, reinterpret_cast<void*>(offset));
}

}  // namespace

void BodyView::add_sprites(const gl::Target& target, int count, Sprites sprites) const {
  gl::Area{target.framebuffer(), 0, target.size()}.select();
  glClear(GL_COLOR_BUFFER_BIT);
  const int stride = sprites.stride * static_cast<int>(sizeof(BodyVertex));
  point_attribute(0, 3, stride, offsetof(BodyVertex, x));
  point_attribute(1, 2, stride, offsetof(BodyVertex, potential));
  glUniform1f(sprites_.uniform("diameter"), sprites.diameter);
  glUniform1f(sprites_.uniform("light"), sprites.light * static_cast<float>(sprites.stride));
  glDrawArrays(GL_POINTS, 0, count / sprites.stride);
}

void BodyView::draw(gl::Name vertices, int count, const gl::Area& area, const Look& look) {
  const float aspect = area.size.aspect();
  const gl::Target& sharp = sized(sharp_, area.size);
  const gl::Target& glow =
      sized(glow_, {std::clamp(static_cast<int>(glow_height * aspect), 1, 2048), glow_height});

  // Few bodies are large and bright. Many are fine and faint, with about the same light in all.
  const auto bodies = static_cast<float>(count);
  const float size = std::clamp(30 * std::pow(bodies, -0.22F), 2.2F, 16.0F);
  const float diameter = std::max(2.0F, size * static_cast<float>(area.size.height) / 720);
  const float nearness = std::clamp(Camera().distance() / look.camera.distance(), 0.3F, 6.0F);
  const float light = look.brightness * nearness * std::min(4.0F, 700 * std::pow(bodies, -0.7F));

  sprites_.use();
  sprites_.bind("colours", 0, colours_);
  glUniformMatrix4fv(sprites_.uniform("clip_from_world"), 1, GL_FALSE,
                     glm::value_ptr(look.camera.clip_from_world(aspect)));
  glUniform1i(sprites_.uniform("by_speed"), look.colours_by_speed ? 1 : 0);
  glBindVertexArray(body_array_.name());
  glBindBuffer(GL_ARRAY_BUFFER, vertices);
  glClearColor(0, 0, 0, 0);
  glEnable(GL_PROGRAM_POINT_SIZE);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  add_sprites(sharp, count, {1, diameter, light});
  add_sprites(glow, count,
              {std::clamp(count / glow_bodies, 1, widest_stride), glow_diameter,
               look.brightness * nearness * std::min(0.1F, 45 / bodies)});
  glDisable(GL_BLEND);

  area.select();
  tone_map_.use();
  tone_map_.bind("sharp", 0, sharp.texture());
  tone_map_.bind("glow", 1, glow.texture());
  fill_viewport(empty_array_);
}

}  // namespace laplace::render
