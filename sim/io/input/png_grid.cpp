#include "sim/io/input/png_grid.hpp"

#include <climits>
#include <cmath>
#include <memory>

#include <fmt/format.h>
#include <stb_image.h>
#include <zlib.h>

#include "sim/core/error.hpp"
#include "sim/core/log.hpp"
#include "sim/core/memory.hpp"
#include "sim/core/text.hpp"

namespace laplace::io {
namespace {

// stb counts the bytes of a picture in an int.
constexpr std::int64_t most_pixels = 250'000'000;
constexpr double full_scale = 65535;  // stb widens 8 bits exactly

struct Pixel {
  std::uint16_t red, green, blue, alpha;
};

[[noreturn]] void fail(const InputFile& file, std::string_view problem) {
  throw InputError(fmt::format("cannot read {} as PNG: {}", file.name, problem));
}

const unsigned char* as_unsigned(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

std::size_t big_endian_word(std::string_view bytes, std::size_t offset) {
  std::size_t word = 0;
  for (const char byte : bytes.substr(offset, 4))
    word = word << 8U | static_cast<unsigned char>(byte);
  return word;
}

// stb skips the checksums, and would turn a damaged file into a wrong field.
void verify_chunks(const InputFile& file) {
  constexpr std::size_t signature = 8;
  constexpr std::size_t frame = 12;  // a chunk's length, name and checksum
  std::string_view rest = file.bytes;
  for (rest.remove_prefix(std::min(signature, rest.size())); rest.size() >= frame;) {
    const std::size_t length = big_endian_word(rest, 0);
    if (length > rest.size() - frame) break;
    const std::string_view chunk = rest.substr(4, 4 + length);
    if (crc32_z(0, as_unsigned(chunk), chunk.size()) != big_endian_word(rest, 8 + length)) break;
    if (chunk.starts_with("IEND")) return;
    rest.remove_prefix(frame + length);
  }
  fail(file, "it is damaged or cut off: copy or save it again");
}

void require_room(const InputFile& file) {
  // The first chunk starts with the width and the height.
  if (file.bytes.size() < 24) fail(file, "it has no header");
  const std::size_t width = big_endian_word(file.bytes, 16);
  const std::size_t height = big_endian_word(file.bytes, 20);
  if (width * height > most_pixels || file.bytes.size() > INT_MAX) {
    fail(file, fmt::format("it has {}×{} pixels, and the limit is {} in all", width, height,
                           format_count(most_pixels)));
  }
  require_memory(cpu_device(), 3 * sizeof(Pixel) * static_cast<double>(width * height), file.name);
}

}  // namespace

heat::Field parse_png_grid(const InputFile& file, double black, double white) {
  verify_chunks(file);
  require_room(file);
  int nx = 0;
  int ny = 0;
  int channels = 0;
  const std::unique_ptr<stbi_us, void (*)(void*)> samples(
      stbi_load_16_from_memory(as_unsigned(file.bytes), static_cast<int>(file.bytes.size()), &nx,
                               &ny, &channels, STBI_rgb_alpha),
      stbi_image_free);
  if (!samples) fail(file, "its content is not valid: save it again");

  heat::Field field(nx, ny, Precision::float64);
  auto& cells = std::get<std::vector<double>>(field.values);
  bool has_colour = false;
  const stbi_us* sample = samples.get();
  for (int y = ny - 1; y >= 0; --y) {
    for (int x = 0; x < nx; ++x, sample += STBI_rgb_alpha) {
      const Pixel pixel{sample[0], sample[1], sample[2], sample[3]};
      if (pixel.alpha != full_scale) {
        fail(file, fmt::format("pixel ({}, {}) is transparent, so it has no temperature: flatten "
                               "the picture onto a background",
                               x, ny - 1 - y));
      }
      has_colour = has_colour || pixel.red != pixel.green || pixel.green != pixel.blue;
      // Rec. 601 luma, in whole numbers so that a grey keeps its exact value.
      const double grey = (299 * pixel.red + 587 * pixel.green + 114 * pixel.blue) / 1000.0;
      cells[static_cast<std::size_t>(y) * nx + x] = std::lerp(black, white, grey / full_scale);
    }
  }
  if (has_colour) warn(fmt::format("{} has colours: their brightness is used", file.name));
  return field;
}

}  // namespace laplace::io
