#include "sim/check/cpu/translate.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

#include <fmt/format.h>

#include "sim/check/compiling.hpp"
#include "sim/core/text.hpp"

namespace laplace::check::cpu {
namespace {

// Of the quoted text, number, name, "::" or other character that the text starts with.
std::size_t token_length(std::string_view text) {
  std::size_t length = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (length < text.size() && text[length] != text[0] && text[length] != '\n')
      length += text[length] == '\\' ? 2 : 1;
    return std::min(length + 1, text.size());
  }
  if (!is_identifier_letter(text[0])) return text.starts_with("::") ? 2 : 1;
  const bool is_number = std::isdigit(static_cast<unsigned char>(text[0])) != 0;
  while (length < text.size() &&
         (is_identifier_letter(text[length]) || (is_number && text[length] == '\'')))
    ++length;
  return length;
}

class Translator {
 public:
  Translator(std::string_view text, Rewrites rewrites) : text_(text), rewrites_(rewrites) {
    read_tokens();
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      const std::string_view word = tokens_[at].text;
      if (word == "__global__") note_kernel(at);
      if (word == "struct" && rewrites_.watches_struct_copies) rewrite_struct(at);
      if (word == "__shared__") rewrite_shared(at);
      if (is_tripled(at, "<") && text_at(at - 1) != "operator") rewrite_launch(at);
      if (word == "asm" || word == "__asm" || word == "__asm__") facts_.has_inline_ptx = true;
      if (word == "new" || word == "malloc") facts_.allocates = true;
      if (word == "double" && tokens_[at].line > 0) facts_.double_lines.insert(tokens_[at].line);
    }
  }

  Translation result() && {
    std::string out;
    std::size_t done = 0;
    for (const auto& [at, replacement] : replacements_) {
      const auto start = static_cast<std::size_t>(tokens_[at].text.data() - text_.data());
      out.append(text_, done, start - done).append(replacement);
      done = start + tokens_[at].text.size();
    }
    return {out.append(text_, done), std::move(facts_)};
  }

 private:
  struct Token {
    std::string_view text;
    int line;  // 0 in a header
  };

  // Those outside system headers. The preprocessor marks files with lines like `# 12 "a.h" 1 3`.
  void read_tokens() {
    bool is_users = false;
    bool is_solution = false;
    int line = 0;
    for (std::string_view rest : split(text_, '\n')) {
      ++line;
      if (rest.starts_with("# ") && rest.find('"') != not_found) {
        const std::size_t name = rest.find('"');
        line = static_cast<int>(parse_integer(trim(rest.substr(1, name - 1))).value_or(1)) - 1;
        is_solution = rest.substr(name + 1).starts_with(compiled_name);
        is_users = rest.find('3', rest.rfind('"')) == not_found &&
                   !rest.substr(name + 1).starts_with(contract_name);
      }
      if (rest.starts_with('#') || !is_users) continue;
      while (!(rest = trim(rest)).empty()) {
        tokens_.push_back({rest.substr(0, token_length(rest)), is_solution ? line : 0});
        rest.remove_prefix(tokens_.back().text.size());
      }
    }
  }

  std::string_view text_at(std::size_t at) const {
    return at < tokens_.size() ? tokens_[at].text : "";
  }

  bool is_name(std::size_t at) const {
    return at < tokens_.size() && is_identifier_letter(text_at(at)[0]);
  }

  bool is_tripled(std::size_t at, std::string_view symbol) const {
    return text_at(at) == symbol && text_at(at + 1) == symbol && text_at(at + 2) == symbol;
  }

  // The bracket that pairs with the one at `at`, looking forwards or, with a step of -1, back.
  std::size_t partner_of(std::size_t at, std::string_view other, int step) const {
    const std::string_view own = text_at(at);
    for (int depth = 0; at < tokens_.size(); at += step) {
      depth += static_cast<int>(text_at(at) == own) - static_cast<int>(text_at(at) == other);
      if (depth == 0) break;
    }
    return at;
  }

  void wrap(std::size_t at, std::string_view before, std::string_view after) {
    if (at >= tokens_.size()) return;
    std::string& text = replacements_.try_emplace(at, text_at(at)).first->second;
    text.insert(0, before).append(after);
  }

  void note_kernel(std::size_t mark) {
    replacements_[mark] = "";
    for (std::size_t at = mark; at < tokens_.size() && text_at(at) != "{" && text_at(at) != ";";
         ++at) {
      if (text_at(at + 1) == "(") facts_.kernels.emplace(text_at(at));
    }
  }

  void rewrite_shared(std::size_t mark) {
    static const std::map<std::string_view, std::size_t> sizes{
        {"char", 1},     {"uint8_t", 1}, {"short", 2},    {"int", 4},
        {"unsigned", 4}, {"float", 4},   {"uint32_t", 4}, {"double", 8},
        {"float2", 8},   {"float3", 12}, {"float4", 16}};
    const auto ends_statement = [&](std::size_t at) {
      return at >= tokens_.size() || text_at(at).find_first_of(";{}") == 0;
    };
    std::size_t first = mark;
    while (!ends_statement(first - 1)) --first;
    bool is_dynamic = false;
    std::size_t element_bytes = 0;
    for (std::size_t at = first; !ends_statement(at); ++at) {
      if (text_at(at) == "(") at = partner_of(at, ")", 1);
      if (text_at(at) == "extern") {
        is_dynamic = true;
        replacements_[at] = "";
      }
      if (const auto size = sizes.find(text_at(at)); size != sizes.end())
        element_bytes = text_at(at + 1) == "long" ? 0 : size->second;
      if (!is_name(at) || text_at(at + 1) != "[") continue;
      const std::size_t name = at;
      while (text_at(at + 1) == "[") at = partner_of(at + 1, "]", 1);
      facts_.shared_element_bytes[std::string(text_at(name))] = element_bytes;
      if (!is_dynamic) continue;
      facts_.dynamic_shared_name = text_at(name);
      wrap(name, "(&", ")");
      wrap(at, "", " = ::laplace_cuda::DynamicShared{}");
    }
    replacements_[mark] = is_dynamic ? "" : "thread_local";
    if (!is_dynamic && rewrites_.spaces_shared_arrays)
      wrap(mark, "", " __attribute__((aligned(::laplace_cuda::shared_spacing)))");
  }

  // Only one that is all plain data. It stays an aggregate of the same size.
  void rewrite_struct(std::size_t mark) {
    std::size_t open = mark + 1;
    if (text_at(open) == "__attribute__" || text_at(open) == "alignas")
      open = partner_of(open + 1, ")", 1) + 1;
    const bool has_name = is_name(open);
    const std::string name =
        has_name ? std::string(text_at(open++)) : fmt::format("Laplace{}", mark);
    if (text_at(open) != "{") return;
    const std::size_t close = partner_of(open, "}", 1);
    for (std::size_t at = open + 1; at < close; ++at) {
      if (text_at(at) == "(" || text_at(at) == "{") return;
    }
    if (!has_name) wrap(open, name + " ", "");
    std::string members = fmt::format(
        "[[no_unique_address]] ::laplace_cuda::CopiedByCall<{0}> laplace_copied; {0}() = default; "
        "[[gnu::always_inline]] {0}(const {0}&) = default; [[gnu::always_inline]] {0}& "
        "operator=(const {0}&) = default; ",
        name);
    // In a file of their own, so that a copy is blamed on the line that makes it.
    if (close < tokens_.size() && tokens_[close].line > 0) {
      members = fmt::format("\n# 1 \"members\"\n{}\n# {} \"{}\"\n", members, tokens_[close].line,
                            compiled_name);
    }
    wrap(close, members, "");
  }

  // The first token of the kernel's name, with its namespaces and template arguments.
  std::size_t start_of_callee(std::size_t last) const {
    if (text_at(last) == ")") return partner_of(last, "(", -1);
    if (text_at(last) == ">") last = partner_of(last, "<", -1) - 1;
    while (text_at(last - 1) == "::") last -= is_name(last - 2) ? 2 : 1;
    return last;
  }

  void rewrite_launch(std::size_t open) {
    std::size_t close = open;
    while (close < tokens_.size() && !(is_tripled(close, ">") && text_at(close + 3) == "(")) {
      if (text_at(close++) == ";") return;
    }
    if (close >= tokens_.size()) return;
    wrap(start_of_callee(open - 1), " ::laplace_cuda::launch([=](auto... laplace_argument) { ", "");
    for (const std::size_t at : {open + 1, open + 2, close + 1, close + 2}) replacements_[at] = "";
    replacements_[open] = "(laplace_argument...); }, ";
    replacements_[close] = ")";
  }

  std::string_view text_;
  Rewrites rewrites_;
  std::vector<Token> tokens_;
  std::map<std::size_t, std::string> replacements_;  // by token
  SourceFacts facts_;
};

}  // namespace

Translation translate(std::string_view preprocessed, Rewrites rewrites) {
  return Translator(preprocessed, rewrites).result();
}

}  // namespace laplace::check::cpu
