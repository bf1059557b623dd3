#include "render/gl/capture.hpp"

#include <memory>

#include <glad/gl.h>
#include <turbojpeg.h>

#include "sim/core/error.hpp"
#include "sim/core/picture.hpp"

namespace laplace::render {

Picture capture(const gl::Area& area) {
  const Size size = area.size;
  Picture picture{size, std::vector<unsigned char>(Picture::channels * size.width * size.height)};
  glBindFramebuffer(GL_READ_FRAMEBUFFER, area.framebuffer);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(area.left, area.bottom, size.width, size.height, GL_RGB, GL_UNSIGNED_BYTE,
               picture.bytes.data());
  gl::check("reading the picture");
  return picture;
}

std::string encode_png(const Picture& picture) {
  return laplace::encode_png(picture.size.width, picture.size.height, picture.bytes);
}

std::string encode_jpeg(const Picture& picture, int quality) {
  const auto [width, height] = picture.size;
  const std::unique_ptr<void, int (*)(tjhandle)> encoder(tjInitCompress(), tjDestroy);
  unsigned long size = tjBufSize(width, height, TJSAMP_420);
  const auto room = std::make_unique_for_overwrite<unsigned char[]>(size);
  unsigned char* jpeg = room.get();
  if (!encoder ||
      tjCompress2(encoder.get(), picture.bytes.data(), width, 0, height, TJPF_RGB, &jpeg, &size,
                  TJSAMP_420, quality, TJFLAG_BOTTOMUP | TJFLAG_NOREALLOC) != 0)
    throw RunError(std::string("cannot encode the picture as JPEG: ") +
                   tjGetErrorStr2(encoder.get()));
  return {jpeg, jpeg + size};
}

}  // namespace laplace::render
