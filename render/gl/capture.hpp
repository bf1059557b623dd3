#pragma once

#include <string>

#include "render/gl/gl.hpp"
#include "render/picture.hpp"

namespace laplace::render {

Picture capture(const gl::Area& area);

std::string encode_png(const Picture& picture);
// The quality is from 1 to 100.
std::string encode_jpeg(const Picture& picture, int quality);

}  // namespace laplace::render
