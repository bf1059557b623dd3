// Enough of C++, CUDA and PTX to colour a line.
#pragma once

#include <string_view>
#include <vector>

namespace laplace::app {

enum class Language { cpp, ptx };

enum class TokenKind {
  plain,
  comment,
  keyword,
  type,
  number,
  text,  // a string, or a directive
  cuda,  // what C++ does not have; in PTX, what touches memory or other threads
};

struct Token {
  std::string_view text;
  TokenKind kind = TokenKind::plain;
};

// The tokens make up the whole line. It may start within a /* comment */ of the lines above.
std::vector<Token> colour_line(std::string_view line, Language language,
                               bool starts_in_comment = false);

// Whether the next line of C++ starts within one.
bool ends_in_comment(std::string_view line, bool starts_in_comment);

}  // namespace laplace::app
