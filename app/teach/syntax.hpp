// Enough of C++, CUDA and PTX to colour a line.
#pragma once

#include <string_view>
#include <vector>

namespace laplace::app {

enum class Language { cpp, ptx };

enum class Ink {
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
  Ink ink = Ink::plain;
};

// The tokens make up the whole line. No comment in the listed files spans lines.
std::vector<Token> colour_line(std::string_view line, Language language);

}  // namespace laplace::app
