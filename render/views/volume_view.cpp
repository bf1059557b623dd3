#include "render/views/volume_view.hpp"

#include <algorithm>
#include <string_view>

#include <glad/gl.h>
#include <glm/gtc/type_ptr.hpp>

namespace laplace::render {

VolumeView::VolumeView()
    : is_in_software_(
          std::string_view(reinterpret_cast<const char*>(glGetString(GL_RENDERER))).find("pipe") !=
          std::string_view::npos) {
  for (const gl::Object* texture : {&field_, &shape_}) {
    glBindTexture(GL_TEXTURE_3D, texture->name());
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
      glTexParameteri(GL_TEXTURE_3D, filter, GL_LINEAR);
    for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
      glTexParameteri(GL_TEXTURE_3D, wrap, GL_CLAMP_TO_EDGE);
  }
}

void VolumeView::load_shape(const ShapeMap& map) {
  glBindTexture(GL_TEXTURE_3D, shape_.name());
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glTexImage3D(GL_TEXTURE_3D, 0, GL_RG8, map.size.x, map.size.y, map.size.z, 0, GL_RG,
               GL_UNSIGNED_BYTE, map.texels.data());
}

void VolumeView::load(gl::Name texels, const GridLayout& layout) {
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, texels);
  glBindTexture(GL_TEXTURE_3D, field_.name());
  glTexImage3D(GL_TEXTURE_3D, 0, GL_R32F, layout.width, layout.height, layout.depth, 0, GL_RED,
               GL_FLOAT, nullptr);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

// Rays are given in the texture's coordinates.
void VolumeView::aim(const gl::Program& program, const GridLayout& layout, float aspect,
                     const VolumeLook& look) const {
  program.use();
  program.bind("colours", 1, colours_);
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(GL_TEXTURE_3D, field_.name());
  glUniform1i(program.uniform("field"), 0);

  const glm::vec3 whole = 2.0F * look.half_size;
  const glm::vec3 corner = look.camera.point_at({-1, -1}, aspect);
  const glm::mat3 rays((look.camera.point_at({1, -1}, aspect) - corner) / whole,
                       (look.camera.point_at({-1, 1}, aspect) - corner) / whole,
                       (corner - look.camera.eye()) / whole);
  glUniformMatrix3fv(program.uniform("ray_from_place"), 1, GL_FALSE, glm::value_ptr(rays));
  glUniform3fv(program.uniform("eye"), 1, glm::value_ptr(look.camera.eye() / whole + 0.5F));
  glm::vec4 slice(0, 0, 0, look.slice_at);
  if (look.slice < 3) slice[look.slice] = 1;
  glUniform4fv(program.uniform("slice"), 1, glm::value_ptr(slice));
  glUniform2fv(program.uniform("to_colour"), 1,
               glm::value_ptr(look.range.from_texels(layout.low, layout.high)));
}

void VolumeView::march_haze(const GridLayout& layout, float aspect, const VolumeLook& look) const {
  aim(haze_program_, layout, aspect, look);
  glUniform1f(haze_program_.uniform("stride"), is_in_software_ ? 1.0F / 40 : 1.0F / 160);
  glUniform1f(haze_program_.uniform("density"), look.brightness);
  fill_viewport(empty_array_);
}

void VolumeView::march_solid(const GridLayout& layout, const gl::Area& area,
                             const VolumeLook& look) const {
  aim(solid_program_, layout, area.size.aspect(), look);
  glActiveTexture(GL_TEXTURE3);
  glBindTexture(GL_TEXTURE_3D, shape_.name());
  glUniform1i(solid_program_.uniform("shape"), 3);
  glUniform3fv(solid_program_.uniform("half_size"), 1, glm::value_ptr(look.half_size));
  glUniform2fv(
      solid_program_.uniform("to_isotherms"), 1,
      glm::value_ptr(isotherms_from_texels(layout.low, layout.high, look.isotherm_spacing)));
  glUniform1f(solid_program_.uniform("line_width"), area.line_width);
  fill_viewport(empty_array_);
}

void VolumeView::draw(const GridLayout& layout, const gl::Area& area, const VolumeLook& look) {
  const int rows =
      std::min(area.size.height, (is_in_software_ ? 170 : 720) * (look.is_solid ? 3 : 1));
  const Size size{std::max(1, rows * area.size.width / area.size.height), rows};
  if (!haze_ || haze_->size() != size) haze_.emplace(size, gl::Pixels::floats);
  haze_->area().select();
  look.is_solid ? march_solid(layout, area, look) : march_haze(layout, area.size.aspect(), look);

  area.select();
  aim(slice_program_, layout, area.size.aspect(), look);
  if (look.is_solid) glUniform4f(slice_program_.uniform("slice"), 0, 0, 0, 1);
  slice_program_.bind("haze", 2, haze_->texture());
  glUniform3fv(slice_program_.uniform("background"), 1, glm::value_ptr(look.background));
  glUniform2fv(
      slice_program_.uniform("to_isotherms"), 1,
      glm::value_ptr(isotherms_from_texels(layout.low, layout.high, look.isotherm_spacing)));
  glUniform1f(slice_program_.uniform("line_width"), area.line_width);
  fill_viewport(empty_array_);
}

}  // namespace laplace::render
