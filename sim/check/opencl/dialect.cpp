#include "sim/check/opencl/dialect.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/check/arrays.hpp"
#include "sim/check/exercise.hpp"
#include "sim/core/text.hpp"

namespace laplace::check {
namespace {

// Of the comment, quoted text, word or other character that the text starts with.
std::size_t piece_length(std::string_view text) {
  const auto up_to = [&](std::string_view end, std::size_t from) {
    const std::size_t at = text.find(end, from);
    return at == not_found ? text.size() : at + end.size();
  };
  if (text.starts_with("//")) return up_to("\n", 2);
  if (text.starts_with("/*")) return up_to("*/", 2);
  if (text.starts_with('"')) return up_to("\"", 1);
  const auto is_in_word = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  };
  return std::max<std::size_t>(std::ranges::find_if_not(text, is_in_word) - text.begin(), 1);
}

bool names_vector(std::string_view word) {
  const std::string_view scalar = word.substr(0, word.size() - 1);
  return word.back() >= '2' && word.back() <= '4' &&
         (scalar == "float" || scalar == "double" || scalar == "int" || scalar == "uint");
}

class DialectTranslator {
 public:
  DialectTranslator(std::string_view text, bool gives_local_memory)
      : text_(text), gives_local_memory_(gives_local_memory) {}

  Dialect translate() {
    while (!text_.empty()) {
      const std::string_view piece = text_.substr(0, piece_length(text_));
      text_.remove_prefix(piece.size());
      take(piece);
      if (!trim(piece).empty()) words_ = {words_[1], piece};
    }
    return {out_, has_local_memory_ ? global_fence_line_ : 0};
  }

 private:
  void take(std::string_view piece) {
    static const std::map<std::string_view, std::string_view> qualifiers{
        {"kernel", "__global__"},
        {"global", ""},
        {"private", ""},
        {"constant", "const"},
        {"restrict", "__restrict__"}};
    const std::string_view bare = piece.starts_with("__") ? piece.substr(2) : piece;
    take_note_of(bare);
    if (const auto found = qualifiers.find(bare); found != qualifiers.end()) {
      out_ += found->second;
    } else if (bare == "local") {
      take_local();
    } else if (piece == "{") {
      out_ += "{" + std::exchange(local_parameter_, "");
    } else if (piece == "xyz" && out_.ends_with('.')) {
      out_ += "xyz()";
    } else if (is_vector(piece)) {
      take_vector(piece);
    } else {
      out_ += piece;
    }
  }

  bool is_vector(std::string_view word) const {
    return !word.empty() && (names_vector(word) || aliases_.contains(word));
  }

  void take_note_of(std::string_view word) {
    if (trim(word).empty()) return;
    if (words_[0] == "typedef" && is_vector(words_[1])) aliases_.insert(word);
    if (words_[0] == "define" && is_vector(word)) aliases_.insert(words_[1]);
    if (word == "kernel" || word == "{" || word == ";") is_in_kernel_head_ = word == "kernel";
    const std::string_view fences = text_.substr(0, text_.find(')'));
    if (word == "barrier" && global_fence_line_ == 0 && fences.find("CLK_GLOBAL") != not_found &&
        fences.find("CLK_LOCAL") == not_found)
      global_fence_line_ = static_cast<int>(std::ranges::count(out_, '\n')) + 1;
  }

  // The last parameter may be the launch's local memory, which CUDA declares in the body.
  void take_local() {
    has_local_memory_ = true;
    const std::size_t star = text_.find('*');
    const std::size_t end = text_.find_first_of(";=,)[");
    if (star >= end) {
      out_ += "__shared__";
    } else if (gives_local_memory_ && is_in_kernel_head_ && words_[1] == "," &&
               text_.substr(std::min(end, text_.size())).starts_with(')')) {
      out_[out_.rfind(',')] = ' ';
      out_.append(std::ranges::count(text_.substr(0, end), '\n'), '\n');
      const std::string_view declarator = trim(text_.substr(star, end - star));
      local_parameter_ = fmt::format(" extern __shared__ {} {}[];",
                                     opencl_as_cuda(trim(text_.substr(0, star)), false).text,
                                     declarator.substr(declarator.find_last_of("* \t\n") + 1));
      text_.remove_prefix(end);
    }
  }

  // In C++, (float4)(a, b, c, d) would be a cast of d alone.
  void take_vector(std::string_view name) {
    const std::size_t close = text_.find_first_not_of(" \t");
    if (words_[1] == "(" && close != not_found && text_[close] == ')' &&
        trim(text_.substr(close + 1)).starts_with('(')) {
      out_[out_.rfind('(')] = ' ';
      text_.remove_prefix(close + 1);
    }
    out_ += fmt::format("{}{}", names_vector(name) ? "cl_" : "", name);
  }

  std::string_view text_;
  bool gives_local_memory_;
  std::string out_;
  std::array<std::string_view, 2> words_;  // the last two pieces but for spaces
  std::set<std::string_view> aliases_;     // of vector types
  std::string local_parameter_;
  bool is_in_kernel_head_ = false;
  bool has_local_memory_ = false;
  int global_fence_line_ = 0;
};

}  // namespace

Dialect opencl_as_cuda(std::string_view text, bool gives_local_memory) {
  return DialectTranslator(text, gives_local_memory).translate();
}

void reword_for_opencl(std::vector<Finding>& findings) {
  static const std::vector<std::pair<std::string_view, std::string_view>> words{
      {"__syncthreads()", "barrier()"},
      {"threadIdx.x", "get_local_id(0)"},
      {"threadIdx", "get_local_id()"},
      {"__shared__", "__local"},
      {"atomicAdd", "atomic_add"},
      {"rsqrtf", "rsqrt"},
      {"sqrtf", "sqrt"},
      {"shared memory", "local memory"},
      {"your CUDA source", "your OpenCL source"}};
  for (Finding& finding : findings) {
    for (std::string* text : {&finding.message, &finding.hint}) {
      for (const auto& [cuda, opencl] : words) {
        for (std::size_t at = 0; (at = text->find(cuda, at)) != not_found; at += opencl.size())
          text->replace(at, cuda.size(), opencl);
      }
    }
  }
}

std::string opencl_declaration_of(const Signature& signature) {
  return fmt::format("__kernel void {}({})", signature.function,
                     parameter_list(signature, "__global "));
}

}  // namespace laplace::check
