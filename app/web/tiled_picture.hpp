// Brings each page's copy of the picture up to date, tile by tile. Tiles that have just changed
// go in one JPEG, which all pages share. Once a tile has stood still, it follows exactly, as a PNG.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "render/picture.hpp"

namespace laplace::app::web {

inline constexpr int tile_side = 64;
// JPEG's quality is steered towards this.
inline constexpr std::size_t bytes_per_patch = 68'000;

using JpegEncoder = std::function<std::string(const render::Picture&, int quality)>;

// Tiles are numbered down each column from the top left, so the panel is sharp first.
struct Patch {
  render::Size size;
  std::vector<int> lossy;  // the tiles to take from the JPEG, which has the picture's size
  std::string_view jpeg;
  std::vector<std::pair<int, std::string_view>> lossless;

  bool is_empty() const { return lossy.empty() && lossless.empty(); }
};

class TiledPicture {
 public:
  // What a page has of each tile.
  struct Held {
    std::int64_t version = 0;
    bool is_lossless = false;
  };

  explicit TiledPicture(JpegEncoder encode_jpeg) : encode_jpeg_(std::move(encode_jpeg)) {}

  // Times are in seconds.
  void show(render::Picture picture, double now);
  // Takes it that the page gets the patch, which is valid until the next show().
  Patch patch(std::vector<Held>& page, double now);

 private:
  struct Tile {
    int left, bottom;
    render::Size size;
    std::int64_t version = 0;
    double changed_at = 0;
    bool is_moving = true;  // as of the last show()
    std::string png;        // empty until it is needed
  };

  void cut_into_tiles(render::Size size);
  const std::string& png_of(Tile& tile);
  const std::string& jpeg_of_all();
  const std::string& jpeg_of_moving_tiles();

  JpegEncoder encode_jpeg_;
  render::Picture picture_;
  std::vector<Tile> tiles_;
  std::int64_t version_ = 0;
  double quality_ = 70;
  std::string all_, moving_;  // likewise
};

}  // namespace laplace::app::web
