#include "sim/io/input/tipsy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/io/input/body_checks.hpp"

namespace laplace::io {
namespace {

// The header is the time as float64, then the total, the dimensions and each family's count as
// 32-bit integers. The last four bytes are padding, which may hold junk.
constexpr std::size_t total_offset = 8;
constexpr std::size_t dimensions_offset = 12;
constexpr std::size_t counts_offset = 16;
constexpr std::size_t header_size = 32;

// Each record is float32 values, and starts with m x y z vx vy vz.
struct RecordKind {
  std::int32_t type;
  std::size_t record_size;
};

constexpr auto families = std::to_array<RecordKind>({{0, 48}, {1, 36}, {4, 44}});

struct Words {
  std::string_view bytes;
  std::endian order;

  template <class Word>
  Word at(std::size_t offset) const {
    std::array<char, sizeof(Word)> word{};
    bytes.copy(word.data(), word.size(), offset);
    if (order != std::endian::native) std::ranges::reverse(word);
    return std::bit_cast<Word>(word);
  }
  std::uint64_t count(std::size_t family) const {
    return at<std::uint32_t>(counts_offset + 4 * family);
  }
  Vec3 vector(std::size_t offset) const {
    return {at<float>(offset), at<float>(offset + 4), at<float>(offset + 8)};
  }
};

// Tipsy has no signature, but the number of dimensions is small in only one byte order.
std::optional<Words> find_byte_order(std::string_view bytes) {
  if (bytes.size() < header_size) return std::nullopt;
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    const Words words{bytes, order};
    const auto dimensions = words.at<std::uint32_t>(dimensions_offset);
    if (dimensions == 2 || dimensions == 3) return words;
  }
  return std::nullopt;
}

// The header must describe this very file before anything is allocated on its word.
void check_header(const Words& words, const std::string& name) {
  const std::uint64_t total = words.at<std::uint32_t>(total_offset);
  require_body_count(static_cast<double>(total), name);
  if (words.count(0) + words.count(1) + words.count(2) != total) {
    throw InputError(fmt::format(
        "{}: the Tipsy header is damaged: {} gas, {} dark and {} star particles do not make {}",
        name, words.count(0), words.count(1), words.count(2), total));
  }
  std::uint64_t records = 0;
  for (std::size_t k = 0; k < families.size(); ++k) {
    records += words.count(k) * families.at(k).record_size;
  }
  const std::size_t size = words.bytes.size();
  if (size == records + header_size) return;
  throw InputError(fmt::format(
      "{}: the Tipsy header's {} bodies need {} bytes, and the file has {}: {}", name, total,
      records + header_size, size,
      size < records + header_size ? "it is cut off, or its header is not padded to 32 bytes"
                                   : "write it as standard Tipsy, with float32 values"));
}

}  // namespace

bool has_tipsy_header(std::string_view bytes) {
  return find_byte_order(bytes).has_value();
}

gravity::Bodies parse_tipsy(const InputFile& file) {
  const auto words = find_byte_order(file.bytes);
  if (!words) refuse_kind(file, "Tipsy");
  check_header(*words, file.name);
  std::size_t offset = header_size;
  gravity::Bodies bodies = reserve_bodies(words->at<std::uint32_t>(total_offset), file.name);
  for (std::size_t k = 0; k < families.size(); ++k) {
    for (auto left = words->count(k); left > 0; --left) {
      bodies.add(words->at<float>(offset), words->vector(offset + 4), words->vector(offset + 16));
      bodies.type.push_back(families.at(k).type);
      offset += families.at(k).record_size;
    }
  }
  require_possible_values(bodies, file.name);
  return bodies;
}

}  // namespace laplace::io
