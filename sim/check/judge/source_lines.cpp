#include "sim/check/judge/source_lines.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "sim/core/text.hpp"

namespace laplace::check::judge {
namespace {

// Of the comment, quoted text, number, word or operator that the text starts with.
std::size_t length_of_token(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  std::size_t length = 1;
  if (text[0] == '"') {
    while (length < text.size() && text[length] != '"' && text[length] != '\n')
      length += text[length] == '\\' ? 2 : 1;
    return std::min(length + 1, text.size());
  }
  if (is_identifier_letter(text[0])) {
    const bool is_number = std::isdigit(static_cast<unsigned char>(text[0])) != 0;
    while (length < text.size() &&
           (is_identifier_letter(text[length]) || (is_number && text[length] == '.')))
      ++length;
    return length;
  }
  constexpr std::array<std::string_view, 13> operators{
      ">>=", "<<=", "+=", "-=", "*=", "/=", "==", "!=", "<=", ">=", "++", "--", "->"};
  for (const std::string_view symbol : operators) {
    if (text.starts_with(symbol)) return symbol.size();
  }
  return 1;
}

bool is_one_of(std::string_view token, std::string_view group) {
  return std::ranges::count(split(group, '|'), token) > 0;
}

}  // namespace

SourceLines::SourceLines(std::string_view text) {
  for (int line = 1; !text.empty();) {
    const std::string_view token = text.substr(0, length_of_token(text));
    const auto breaks = static_cast<int>(std::ranges::count(token, '\n'));
    if (token.starts_with("//")) {
      comments_.emplace_back(line, token.substr(2));
    } else if (token.starts_with("/*")) {
      if (breaks == 0 && token.size() >= 4)
        comments_.emplace_back(line, token.substr(2, token.size() - 4));
    } else if (std::isspace(static_cast<unsigned char>(token[0])) == 0) {
      const std::size_t count = tokens_.size();
      const bool is_squared =
          count >= 2 && tokens_[count - 1].text == "*" && tokens_[count - 2].text == token;
      tokens_.push_back({std::string(token), line, is_squared});
    }
    line += breaks;
    text.remove_prefix(token.size());
  }
  mark_heads();
}

void SourceLines::mark_heads() {
  bool is_in_head = false;
  for (Token& token : tokens_) {
    if (token.text == "__global__" || token.text == "__device__" || token.text == "extern")
      is_in_head = true;
    if (token.text == "{" || token.text == ";") is_in_head = false;
    token.is_in_head = is_in_head;
  }
}

int SourceLines::find(std::span<const std::string> clues) const {
  for (const std::string& clue : clues) {
    int line = 0;
    for (const std::string_view step : split(clue, ',')) {
      line = find_after(line, trim(step));
      if (line == 0) break;
    }
    if (line > 0) return line;
  }
  return 0;
}

int SourceLines::find_after(int line, std::string_view groups) const {
  for (auto first = std::ranges::upper_bound(tokens_, line, {}, &Token::line);
       first != tokens_.end();) {
    const auto end = std::ranges::upper_bound(first, tokens_.end(), first->line, {}, &Token::line);
    const auto is_on_line = [&](std::string_view group) {
      return std::any_of(first, end, [&](const Token& token) {
        return !token.is_in_head &&
               (group == "²" ? token.is_squared : is_one_of(token.text, group));
      });
    };
    if (std::ranges::all_of(split(groups, ' '), is_on_line)) return first->line;
    first = end;
  }
  return 0;
}

std::vector<int> SourceLines::writes(const std::string& array, std::string_view operators) const {
  const auto text_at = [&](std::size_t at) {
    return at < tokens_.size() ? std::string_view(tokens_[at].text) : "";
  };
  std::vector<int> lines;
  for (std::size_t at = 0; at < tokens_.size(); ++at) {
    if (tokens_[at].text != array || tokens_[at].is_in_head) continue;
    std::size_t next = at + 1;
    for (int depth = 0; next < std::min(tokens_.size(), at + 100); ++next) {
      if (depth == 0 && text_at(next) != "[") break;
      depth += text_at(next) == "[" ? 1 : (text_at(next) == "]" ? -1 : 0);
    }
    if (text_at(next) == ".") next += 2;
    const std::size_t call = text_at(at - 1) == "&" ? at - 3 : at - 2;
    if (is_one_of(text_at(next), operators) || text_at(call).starts_with("atomic"))
      lines.push_back(tokens_[at].line);
  }
  return lines;
}

int SourceLines::find_store(const std::string& array, const std::string& function) const {
  if (const std::vector<int> lines = writes(array, "=|+=|-=|++"); !lines.empty())
    return lines.back();
  return find_head(function);
}

int SourceLines::find_head(std::string_view function) const {
  const auto declared = std::ranges::find(tokens_, function, &Token::text);
  return declared != tokens_.end() ? declared->line : 0;
}

bool SourceLines::has_kernel(std::string_view function) const {
  bool is_global = false;
  bool is_helper = false;
  for (std::size_t at = 0; at + 1 < tokens_.size(); ++at) {
    const std::string& text = tokens_[at].text;
    if (text == ";" || text == "{" || text == "}") is_global = is_helper = false;
    is_global = is_global || text == "__global__";
    is_helper = is_helper || text == "__device__";
    if (text != function || tokens_[at + 1].text != "(") continue;
    // A macro may stand for __global__.
    if (is_global || (!is_helper && at > 0 && tokens_[at - 1].text == "void")) return true;
  }
  return false;
}

int SourceLines::find_update(const std::string& array) const {
  const std::vector<int> lines = writes(array, "+=|-=|*=|++");
  return lines.empty() ? 0 : lines.front();
}

}  // namespace laplace::check::judge
