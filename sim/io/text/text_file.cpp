#include "sim/io/text/text_file.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/io/text/encoding.hpp"

namespace laplace::io {

TextFile::TextFile(InputFile file) : name_(file.name) {
  if (file.kind != FileKind::text) refuse_kind(file, "text");
  text_ = decode_text(std::move(file));
  if (const auto zero = text_.find('\0'); zero != std::string::npos) {
    fail(text().substr(zero),
         "a zero byte: the file is binary or damaged, or else needs saving as UTF-8");
  }
}

std::size_t TextFile::line_of(std::string_view place) const {
  std::size_t line = 1;
  const auto offset = static_cast<std::size_t>(place.data() - text_.data());
  for (std::size_t k = 0; k < offset; ++k) {
    if (text_[k] == '\n' || (text_[k] == '\r' && text_[k + 1] != '\n')) ++line;
  }
  return line;
}

void TextFile::fail(std::string_view place, std::string_view problem) const {
  std::string_view before = text().substr(0, place.data() - text_.data());
  before.remove_prefix(before.find_last_of("\r\n") + 1);
  throw InputError(fmt::format("{}:{}:{}: {}", name_, line_of(place),
                               1 + std::ranges::count_if(before, starts_utf8_character), problem));
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string shown;
  for (const char byte : text) {
    if (shown.size() >= longest && starts_utf8_character(byte)) return shown + "…";
    shown += static_cast<unsigned char>(byte) < ' ' ? ' ' : byte;
  }
  return shown;
}

}  // namespace laplace::io
