#include "render/picture.hpp"

#include <glad/gl.h>
#include <stb_image_write.h>

#include "sim/core/error.hpp"

namespace laplace::render {
namespace {

constexpr int channels = 3;

}  // namespace

Picture capture(gl::Name framebuffer, Size size) {
  Picture picture{size,
                  std::vector<unsigned char>(std::size_t{channels} * size.width * size.height)};
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, size.width, size.height, GL_RGB, GL_UNSIGNED_BYTE, picture.bytes.data());
  gl::check("reading the picture");
  return picture;
}

std::string encode_png(const Picture& picture) {
  std::string png;
  const auto append = [](void* to, void* bytes, int count) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), count);
  };
  stbi_flip_vertically_on_write(1);
  if (stbi_write_png_to_func(append, &png, picture.size.width, picture.size.height, channels,
                             picture.bytes.data(), 0) == 0) {
    throw RunError("cannot encode the picture as PNG");
  }
  return png;
}

}  // namespace laplace::render
