#include "render/views/grid_view.hpp"

#include <glad/gl.h>
#include <glm/gtc/type_ptr.hpp>

namespace laplace::render {
namespace {

void set_map(int uniform, glm::dvec2 gain, glm::dvec2 offset) {
  const glm::vec4 map(gain, offset);
  glUniform4f(uniform, map.x, map.y, map.z, map.w);
}

}  // namespace

void GridView::load_owners(const OwnerPatch& patch) {
  glBindTexture(GL_TEXTURE_2D, owners_.name());
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RG32F, patch.size.width, patch.size.height, 0, GL_RG, GL_FLOAT,
               patch.blocks_and_warps.data());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  owned_ = patch.region;
}

void GridView::load_shape(const ShapeMap& map) {
  glBindTexture(GL_TEXTURE_2D, shape_.name());
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RG8, map.size.x, map.size.y, 0, GL_RG, GL_UNSIGNED_BYTE,
               map.texels.data());
}

void GridView::draw(const GridLayout& layout, const gl::Area& area, const GridLook& look) const {
  const bool is_annotated =
      look.shows_owners || look.shows_regions || look.shows_voids || look.isotherm_spacing > 0;
  const gl::Program& program = is_annotated ? annotated_ : plain_;
  const glm::dvec2 extent = look.region.high - look.region.low;
  area.select();
  program.use();
  program.bind("colours", 1, colours_);
  program.bind("field", 0, field_.texture());
  // Large cells show as cells, unless lines must run smoothly through them.
  const bool shows_cells =
      area.size.width > 5 * extent.x * layout.width && look.isotherm_spacing == 0;
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, shows_cells ? GL_NEAREST : GL_LINEAR);
  set_map(program.uniform("to_field"), extent, look.region.low);

  glUniform2fv(program.uniform("to_colour"), 1,
               glm::value_ptr(look.range.from_texels(layout.low, layout.high)));
  if (is_annotated) {
    glUniform2fv(
        program.uniform("to_isotherms"), 1,
        glm::value_ptr(isotherms_from_texels(layout.low, layout.high, look.isotherm_spacing)));
    glUniform1i(program.uniform("shows_regions"), look.shows_regions ? 1 : 0);
    glUniform1i(program.uniform("shows_voids"), look.shows_voids ? 1 : 0);
    glUniform3fv(program.uniform("background"), 1, glm::value_ptr(look.background));
    program.bind("shape", 3, shape_);
    glUniform1f(program.uniform("line_width"), area.line_width);
    glUniform1i(program.uniform("shows_owners"), look.shows_owners ? 1 : 0);
    program.bind("owners", 2, owners_);
    const glm::dvec2 owned = owned_.high - owned_.low;
    set_map(program.uniform("to_owners"), extent / owned, (look.region.low - owned_.low) / owned);
  }
  fill_viewport(empty_array_);
}

}  // namespace laplace::render
