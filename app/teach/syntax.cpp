#include "app/teach/syntax.hpp"

#include <algorithm>
#include <cctype>
#include <initializer_list>

#include "sim/core/text.hpp"

namespace laplace::app {
namespace {

TokenKind kind_of_cpp(std::string_view word) {
  if (word.starts_with("__") || word.starts_with("atomic") ||
      (word.starts_with("cuda") && word != "cuda") ||
      is_among(word, {"threadIdx", "blockIdx", "blockDim", "gridDim", "thrust", "cub", "kernel",
                      "global", "local", "barrier", "get_global_id", "get_local_id", "get_group_id",
                      "get_local_size", "get_num_groups"})) {
    return TokenKind::cuda;
  }
  if (is_among(word, {"alignas",
                      "asm",
                      "break",
                      "class",
                      "const",
                      "constexpr",
                      "continue",
                      "else",
                      "extern",
                      "false",
                      "final",
                      "for",
                      "if",
                      "inline",
                      "namespace",
                      "nullptr",
                      "operator",
                      "override",
                      "private",
                      "public",
                      "reinterpret_cast",
                      "return",
                      "sizeof",
                      "static",
                      "static_assert",
                      "static_cast",
                      "struct",
                      "template",
                      "true",
                      "using",
                      "virtual",
                      "volatile",
                      "while"})) {
    return TokenKind::keyword;
  }
  const bool is_capitalised = word.front() >= 'A' && word.front() <= 'Z';
  return is_capitalised || is_among(word, {"auto", "bool", "dim3", "double", "float", "float4",
                                           "int", "long", "unsigned", "void"})
             ? TokenKind::type
             : TokenKind::plain;
}

TokenKind kind_of_ptx(std::string_view word) {
  if (word.front() == '.') return TokenKind::text;
  if (word.front() == '$') return TokenKind::type;
  if (word.front() == '%' || word.starts_with("kernel") || word.starts_with('_'))
    return TokenKind::plain;
  const bool reaches_out = is_among(word.substr(0, word.find('.')),
                                    {"ld", "st", "cp", "bar", "shfl", "atom", "red", "membar"});
  return reaches_out && !word.starts_with("ld.param") ? TokenKind::cuda : TokenKind::keyword;
}

Token first_token(std::string_view rest, Language language) {
  const bool is_ptx = language == Language::ptx;
  const auto through = [&](std::string_view closing, std::size_t from) {
    const std::size_t end = rest.find(closing, from);
    return end == std::string_view::npos ? rest : rest.substr(0, end + closing.size());
  };
  if (rest.starts_with("//")) return {rest, TokenKind::comment};
  if (rest.starts_with("/*")) return {through("*/", 2), TokenKind::comment};
  if (rest.starts_with('"')) return {through("\"", 1), TokenKind::text};
  if (rest.starts_with('#')) return {rest, TokenKind::text};
  if (rest.starts_with("<<<")) return {through(">>>", 3), TokenKind::cuda};

  const bool is_number = is_digit(rest.front());
  const auto goes_on = [&](char letter) {
    return is_identifier_letter(letter) || (letter == '.' && (is_ptx || is_number)) ||
           (is_number && letter == '\'') || (is_ptx && (letter == '%' || letter == '$'));
  };
  const auto length =
      static_cast<std::size_t>(std::ranges::find_if_not(rest, goes_on) - rest.begin());
  if (length == 0) return {rest.substr(0, 1)};
  const std::string_view word = rest.substr(0, length);
  if (is_number) return {word, TokenKind::number};
  return {word, is_ptx ? kind_of_ptx(word) : kind_of_cpp(word)};
}

}  // namespace

std::vector<Token> colour_line(std::string_view line, Language language, bool starts_in_comment) {
  std::vector<Token> tokens;
  if (starts_in_comment) {
    const std::size_t end = line.find("*/");
    tokens.push_back(
        {end == std::string_view::npos ? line : line.substr(0, end + 2), TokenKind::comment});
    line.remove_prefix(tokens.back().text.size());
  }
  while (!line.empty()) {
    const Token token = first_token(line, language);
    line.remove_prefix(token.text.size());
    if (!tokens.empty() && tokens.back().kind == token.kind) {
      std::string_view& last = tokens.back().text;
      last = {last.data(), last.size() + token.text.size()};
    } else {
      tokens.push_back(token);
    }
  }
  return tokens;
}

bool ends_in_comment(std::string_view line, bool starts_in_comment) {
  if (starts_in_comment) {
    const std::size_t end = line.find("*/");
    if (end == std::string_view::npos) return true;
    line.remove_prefix(end + 2);
  }
  while (line.find("/*") != std::string_view::npos) {
    const std::string_view token = first_token(line, Language::cpp).text;
    if (token.starts_with("/*") && token.find("*/", 2) == std::string_view::npos) return true;
    line.remove_prefix(token.size());
  }
  return false;
}

}  // namespace laplace::app
