#include "app/web/tiled_picture.hpp"

#include <algorithm>
#include <cmath>

#include "sim/core/picture.hpp"

namespace laplace::app::web {
namespace {

constexpr double settling_seconds = 0.25;
// So few go exactly at once. A button under the pointer then does not blur.
constexpr std::size_t few_tiles = 8;

}  // namespace

void TiledPicture::cut_into_tiles(render::Size size) {
  tiles_.clear();
  for (int left = 0; left < size.width; left += tile_side) {
    for (int top = size.height; top > 0; top -= tile_side) {
      const int height = std::min(tile_side, top);
      tiles_.push_back({left, top - height, {std::min(tile_side, size.width - left), height}});
    }
  }
}

void TiledPicture::show(render::Picture picture, double now) {
  const bool is_resized = picture.size != picture_.size;
  if (is_resized) cut_into_tiles(picture.size);
  const auto differs = [&](const Tile& tile) {
    for (int y = tile.bottom; y < tile.bottom + tile.size.height; ++y) {
      if (!std::ranges::equal(picture.pixels(tile.left, y, tile.size.width),
                              picture_.pixels(tile.left, y, tile.size.width)))
        return true;
    }
    return false;
  };
  ++version_;
  for (Tile& tile : tiles_) {
    if (is_resized || differs(tile)) {
      tile.version = version_;
      tile.changed_at = now;
      tile.png.clear();
    }
    tile.is_moving = now - tile.changed_at < settling_seconds;
  }
  picture_ = std::move(picture);
  all_.clear();
  moving_.clear();
}

const std::string& TiledPicture::png_of(Tile& tile) {
  if (!tile.png.empty()) return tile.png;
  std::vector<unsigned char> bytes;
  for (int y = tile.bottom; y < tile.bottom + tile.size.height; ++y) {
    const auto row = picture_.pixels(tile.left, y, tile.size.width);
    bytes.insert(bytes.end(), row.begin(), row.end());
  }
  return tile.png = encode_png(tile.size.width, tile.size.height, bytes);
}

const std::string& TiledPicture::jpeg_of_all() {
  if (all_.empty()) all_ = encode_jpeg_(picture_, static_cast<int>(quality_));
  return all_;
}

// The others are made flat, which costs nearly nothing. They keep a colour of their own, since
// JPEG blends that into their neighbours' edges.
const std::string& TiledPicture::jpeg_of_moving_tiles() {
  if (!moving_.empty()) return moving_;
  render::Picture flattened = picture_;
  for (const Tile& tile : tiles_) {
    if (tile.is_moving) continue;
    const auto first = flattened.pixels(tile.left, tile.bottom, tile.size.width);
    for (std::size_t k = render::Picture::channels; k < first.size(); ++k)
      first[k] = first[k - render::Picture::channels];
    for (int y = tile.bottom + 1; y < tile.bottom + tile.size.height; ++y)
      std::ranges::copy(first, flattened.pixels(tile.left, y, tile.size.width).begin());
  }
  moving_ = encode_jpeg_(flattened, static_cast<int>(quality_));
  const double room = std::log2(bytes_per_patch / static_cast<double>(moving_.size()));
  quality_ = std::clamp(quality_ + std::clamp(15 * room, -30.0, 3.0), 10.0, 90.0);
  return moving_;
}

Patch TiledPicture::patch(std::vector<Held>& page, double now) {
  Patch patch{picture_.size};
  page.resize(tiles_.size());
  std::vector<int> stale;
  for (int k = 0; k < std::ssize(tiles_); ++k) {
    if (page[k].version != tiles_[k].version) stale.push_back(k);
  }
  for (const int k : stale) page[k] = {tiles_[k].version, stale.size() <= few_tiles};
  if (stale.size() <= few_tiles) {
    for (const int k : stale) patch.lossless.emplace_back(k, png_of(tiles_[k]));
  } else {
    const bool all_move = std::ranges::all_of(stale, [&](int k) { return tiles_[k].is_moving; });
    patch.jpeg = all_move ? jpeg_of_moving_tiles() : jpeg_of_all();
    patch.lossy = std::move(stale);
  }
  // One at least, so that the panel becomes sharp beside the busiest picture.
  std::size_t bytes = std::min(patch.jpeg.size(), bytes_per_patch - 1);
  for (int k = 0; k < std::ssize(tiles_) && bytes < bytes_per_patch; ++k) {
    if (page[k].is_lossless || now - tiles_[k].changed_at < settling_seconds) continue;
    page[k].is_lossless = true;
    bytes += patch.lossless.emplace_back(k, png_of(tiles_[k])).second.size();
  }
  return patch;
}

}  // namespace laplace::app::web
