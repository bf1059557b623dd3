#include "tests/support/image.hpp"

#include <stdexcept>

#include <png.h>

namespace laplace::test {

Image::Image(const std::filesystem::path& file) {
  png_image image{.version = PNG_IMAGE_VERSION};
  const bool has_begun = png_image_begin_read_from_file(&image, file.c_str()) != 0;
  image.format = PNG_FORMAT_RGB;
  width_ = static_cast<int>(image.width);
  height_ = static_cast<int>(image.height);
  bytes_.resize(std::size_t{3} * width_ * height_);
  if (!has_begun || png_image_finish_read(&image, nullptr, bytes_.data(), 0, nullptr) == 0) {
    throw std::runtime_error("cannot read " + file.string());
  }
}

Pixel Image::at(int x, int y) const {
  const std::size_t first = 3 * (static_cast<std::size_t>(y) * width_ + x);
  return {bytes_.at(first), bytes_.at(first + 1), bytes_.at(first + 2)};
}

int Image::count(int left, const std::function<bool(Pixel)>& matches) const {
  int found = 0;
  for (int y = 0; y < height_; ++y) {
    for (int x = left; x < width_; ++x) found += matches(at(x, y)) ? 1 : 0;
  }
  return found;
}

int Image::count_changed(int left, const Image& other) const {
  int changed = 0;
  for (int y = 0; y < height_; ++y) {
    for (int x = left; x < width_; ++x) {
      changed += std::abs(at(x, y).brightness() - other.at(x, y).brightness()) > 8 ? 1 : 0;
    }
  }
  return changed;
}

}  // namespace laplace::test
