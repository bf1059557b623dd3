#include "sim/check/opencl/dialect.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/check/arrays.hpp"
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

}  // namespace

std::string opencl_as_cuda(std::string_view text) {
  static const std::map<std::string_view, std::string_view> qualifiers{
      {"kernel", "__global__"},
      {"global", ""},
      {"private", ""},
      {"constant", "const"},
      {"restrict", "__restrict__"}};
  std::string out;
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, piece_length(text));
    text.remove_prefix(piece.size());
    const std::string_view bare = piece.starts_with("__") ? piece.substr(2) : piece;
    if (const auto found = qualifiers.find(bare); found != qualifiers.end()) {
      out += found->second;
    } else if (bare == "local") {
      const bool is_pointer = text.find('*') < text.find_first_of(";=,)[");
      out += is_pointer ? "" : "__shared__";
    } else if (piece == "xyz" && out.ends_with('.')) {
      out += "xyz()";
    } else if (!names_vector(piece)) {
      out += piece;
    } else if (out.ends_with('(') && text.starts_with(')') &&
               trim(text.substr(1)).starts_with('(')) {
      // (float4)(a, b, c, d) would be a cast of d alone.
      out.back() = ' ';
      out += fmt::format("cl_{}", piece);
      text.remove_prefix(1);
    } else {
      out += fmt::format("cl_{}", piece);
    }
  }
  return out;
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
  std::vector<std::string> parameters;
  for (const Parameter& parameter : signature.parameters) {
    const bool is_scalar = parameter.role == Parameter::Role::scalar;
    parameters.push_back(fmt::format("{}{}{}{} {}", is_scalar ? "" : "__global ",
                                     parameter.role == Parameter::Role::input ? "const " : "",
                                     arrays::type_of(parameter), is_scalar ? "" : "*",
                                     parameter.name));
  }
  return fmt::format("__kernel void {}({})", signature.function, fmt::join(parameters, ", "));
}

}  // namespace laplace::check
