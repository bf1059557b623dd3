#include "render/picture.hpp"

#include <vector>

#include <glad/gl.h>
#include <stb_image_write.h>

#include "sim/core/error.hpp"

namespace laplace::render {

std::string capture_png(gl::Name framebuffer, Size size) {
  constexpr int channels = 3;
  std::vector<unsigned char> pixels(std::size_t{channels} * size.width * size.height);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, size.width, size.height, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
  gl::check("reading the picture");

  std::string png;
  const auto append = [](void* to, void* bytes, int count) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), count);
  };
  stbi_flip_vertically_on_write(1);
  if (stbi_write_png_to_func(append, &png, size.width, size.height, channels, pixels.data(), 0) ==
      0) {
    throw RunError("cannot encode the picture as PNG");
  }
  return png;
}

}  // namespace laplace::render
