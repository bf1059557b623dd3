#include "tests/support/image.hpp"

#include <memory>
#include <stdexcept>

#include <stb_image.h>

namespace laplace::test {

Image::Image(const std::filesystem::path& file) {
  const std::unique_ptr<stbi_uc, void (*)(void*)> bytes(
      stbi_load(file.c_str(), &width_, &height_, nullptr, 3), stbi_image_free);
  if (!bytes) throw std::runtime_error("cannot read " + file.string());
  bytes_.assign(bytes.get(), bytes.get() + std::size_t{3} * width_ * height_);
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
