#pragma once

#include <string>

#include "render/gl.hpp"

namespace laplace::render {

// The bytes of a PNG file that shows the framebuffer; 0 is the window's back buffer.
std::string capture_png(gl::Name framebuffer, Size size);

}  // namespace laplace::render
