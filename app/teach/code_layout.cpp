#include "app/teach/code_layout.hpp"

#include <algorithm>

#include "sim/core/text.hpp"

namespace laplace::app {

int columns_of(std::string_view text) {
  return static_cast<int>(std::ranges::count_if(text, starts_utf8_character));
}

std::size_t bytes_in_columns(std::string_view text, int columns) {
  for (std::size_t k = 0; k < text.size(); ++k) {
    if (starts_utf8_character(text[k]) && columns-- == 0) return k;
  }
  return text.size();
}

std::string with_plain_spacing(std::string_view text) {
  constexpr int tab_stop = 4;
  std::string plain;
  int column = 0;
  for (const char byte : text) {
    if (byte == '\t') {
      const int spaces = tab_stop - column % tab_stop;
      plain.append(spaces, ' ');
      column += spaces;
    } else if (byte == '\n') {
      plain += byte;
      column = 0;
    } else if (static_cast<unsigned char>(byte) >= ' ') {
      plain += byte;
      column += starts_utf8_character(byte) ? 1 : 0;
    }
  }
  return plain;
}

std::vector<WrappedRow> wrap_line(std::string_view line, int columns) {
  columns = std::max(columns, 1);
  line = line.substr(0, line.find_last_not_of(' ') + 1);
  const auto own_indent = static_cast<int>(line.empty() ? 0 : line.find_first_not_of(' '));
  // Deep indentation gives way before the code does.
  int indent = columns_of(line) <= columns ? own_indent : std::min(own_indent, columns / 4);
  const int hanging = std::min(own_indent + 4, columns / 3);
  line.remove_prefix(own_indent);

  std::vector<WrappedRow> rows;
  do {
    std::size_t end = bytes_in_columns(line, columns - indent);
    if (const std::size_t space = line.rfind(' ', end);
        end < line.size() && space != not_found && space > end / 3) {
      end = space;
    }
    rows.push_back({line.substr(0, end), indent});
    line.remove_prefix(std::min(line.find_first_not_of(' ', end), line.size()));
    indent = hanging;
  } while (!line.empty());
  return rows;
}

}  // namespace laplace::app
