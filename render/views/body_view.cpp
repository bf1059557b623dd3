#include "render/views/body_view.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include <glad/gl.h>
#include <glm/gtc/type_ptr.hpp>

#include "sim/device/frame.hpp"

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

void take_every(int stride) {
  const int bytes = stride * static_cast<int>(sizeof(BodyVertex));
  point_attribute(0, 3, bytes, offsetof(BodyVertex, x));
  point_attribute(1, 2, bytes, offsetof(BodyVertex, potential));
}

void use_with_camera(const gl::Program& program, const gl::Area& area, const BodyLook& look) {
  program.use();
  glUniformMatrix4fv(program.uniform("clip_from_world"), 1, GL_FALSE,
                     glm::value_ptr(look.camera.clip_from_world(area.size.aspect())));
}

// Of the picture against one of 720 rows. A narrow one counts by its width, as its camera does.
float magnification(Size size) {
  return std::min(static_cast<float>(size.height), static_cast<float>(size.width) / 1.15F) / 720;
}

}  // namespace

void BodyView::add_sprites(const gl::Target& target, int count, Sprites sprites) const {
  target.area().select();
  glClear(GL_COLOR_BUFFER_BIT);
  take_every(sprites.stride);
  glUniform1i(sprites_.uniform("stride"), sprites.stride);
  glUniform1f(sprites_.uniform("diameter"), sprites.diameter);
  glUniform1f(sprites_.uniform("light"), sprites.light * static_cast<float>(sprites.stride));
  glDrawArrays(GL_POINTS, 0, count / sprites.stride);
}

void BodyView::add_light(int count, const gl::Area& area, const BodyLook& look) {
  const float rows = glow_height * std::min(4.0F, std::max(1.0F, 1.15F / area.size.aspect()));
  const gl::Target& sharp = sized(sharp_, area.size);
  const gl::Target& glow = sized(
      glow_,
      {std::clamp(static_cast<int>(rows * area.size.aspect()), 1, 2048), static_cast<int>(rows)});

  // Few bodies are large and bright. Many are fine and faint, with about the same light in all.
  const auto bodies = static_cast<float>(count);
  const float size = std::clamp(30 * std::pow(bodies, -0.22F), 2.2F, 16.0F);
  const float diameter = std::max(2.0F, size * magnification(area.size));
  const float gain = look.brightness * std::clamp(look.camera.zoom, 0.3F, 6.0F);

  use_with_camera(sprites_, area, look);
  sprites_.bind("colours", 0, look.is_on_paper ? inks_ : stars_);
  glUniform1i(sprites_.uniform("by_speed"), look.by_speed ? 1 : 0);
  glUniform1i(sprites_.uniform("bodies_per_block"), look.bodies_per_block);
  glClearColor(0, 0, 0, 0);
  glBlendFunc(GL_ONE, GL_ONE);
  add_sprites(sharp, count, {1, diameter, gain * std::min(4.0F, 700 * std::pow(bodies, -0.7F))});
  add_sprites(glow, count,
              {std::clamp(count / glow_bodies, 1, widest_stride), glow_diameter,
               gain * std::min(0.1F, 45 / bodies)});
}

void BodyView::draw_marks(int count, const gl::Area& area, const BodyLook& look) const {
  use_with_camera(discs_, area, look);
  glBindVertexArray(body_array_.name());
  take_every(1);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  for (const Marks& marks : look.marks) {
    glUniform3fv(discs_.uniform("colour"), 1, glm::value_ptr(marks.colour));
    glUniform1f(discs_.uniform("diameter"),
                std::max(3.0F, marks.diameter * magnification(area.size)));
    glDrawArrays(GL_POINTS, marks.first, std::clamp(count - marks.first, 0, marks.count));
  }
}

void BodyView::draw(gl::Name vertices, int count, const gl::Area& area, const BodyLook& look,
                    bool is_backdrop) {
  glBindVertexArray(body_array_.name());
  glBindBuffer(GL_ARRAY_BUFFER, vertices);
  glEnable(GL_PROGRAM_POINT_SIZE);
  glEnable(GL_BLEND);
  add_light(count, area, look);

  area.select();
  const gl::Program& mapping = look.is_on_paper ? to_paper_ : to_screen_;
  mapping.use();
  mapping.bind("sharp", 0, sharp_->texture());
  mapping.bind("glow", 1, glow_->texture());
  // Ink darkens what is behind it, and light brightens it.
  glBlendFunc(look.is_on_paper ? GL_ZERO : GL_ONE,
              look.is_on_paper ? GL_SRC_COLOR : GL_ONE_MINUS_SRC_COLOR);
  if (!is_backdrop) glDisable(GL_BLEND);
  fill_viewport(empty_array_);

  glEnable(GL_BLEND);
  draw_marks(count, area, look);
  glDisable(GL_BLEND);
}

}  // namespace laplace::render
