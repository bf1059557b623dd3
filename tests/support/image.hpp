#pragma once

#include <filesystem>
#include <functional>
#include <vector>

namespace laplace::test {

struct Pixel {
  int red, green, blue;

  int brightness() const { return (2 * red + 7 * green + blue) / 10; }
};

// A PNG file, with y counted from the top.
class Image {
 public:
  explicit Image(const std::filesystem::path& file);

  int width() const { return width_; }
  int height() const { return height_; }
  Pixel at(int x, int y) const;
  // Among the columns from `left` on.
  int count(int left, const std::function<bool(Pixel)>& matches) const;
  int count_changed(int left, const Image& other) const;

 private:
  int width_ = 0;
  int height_ = 0;
  std::vector<unsigned char> bytes_;
};

}  // namespace laplace::test
