#include "sim/check/cpu/host_compiler.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "assets/embedded.hpp"
#include "sim/check/compiling.hpp"
#include "sim/check/opencl/dialect.hpp"
#include "sim/core/build.hpp"
#include "sim/core/system/disk_cache.hpp"
#include "sim/core/system/process.hpp"
#include "sim/core/text.hpp"
#include "sim/io/files.hpp"

namespace laplace::check::cpu {
namespace {

using std::filesystem::path;
using Words = std::vector<std::string>;

constexpr std::size_t largest_compiled_file = std::size_t{64} << 20U;

// Without waiting for the disk, which would take longer than compiling.
void write_scratch(const path& file, std::string_view text) {
  io::OutputStream stream(file, io::OutputStream::Mode::replace);
  stream.write(text);
  stream.flush();
}

void write_headers(const path& folder) {
  std::filesystem::create_directories(folder / "cooperative_groups");
  for (const EmbeddedFile& file : embedded_checker())
    write_scratch(folder / file.name, file.content);
  // cuda_words.hpp stands for all of these.
  for (const char* name : {"cooperative_groups/reduce.h", "cuda.h", "cuda_runtime.h",
                           "cuda_runtime_api.h", "device_atomic_functions.h", "device_functions.h",
                           "device_launch_parameters.h", "driver_types.h", "math_constants.h",
                           "math_functions.h", "vector_functions.h", "vector_types.h"})
    write_scratch(folder / name, "");
}

// What stands between the first two quotes after `from`.
std::string_view quoted_after(std::string_view text, std::size_t from) {
  const std::size_t first = text.find('\'', from);
  return first == not_found ? "" : text.substr(first + 1, text.find('\'', first + 1) - first - 1);
}

// A library of NVIDIA's that the file includes.
std::string_view included_library(std::string_view source) {
  for (std::string_view line : split(source, '\n')) {
    line = trim(line);
    const std::size_t open = line.find_first_of("<\"");
    if (!line.starts_with('#') || line.find("include") > open || open == not_found) continue;
    const std::string_view name = line.substr(open + 1, line.find_last_of(">\"") - open - 1);
    for (const char* start :
         {"cub/", "cublas", "cuComplex", "cuda/", "cuda_awb", "cuda_bf", "cuda_fp", "cuda_pipe",
          "cuda_prof", "cufft", "curand", "cooperative_groups/m", "cooperative_groups/s", "mma.h",
          "nv", "thrust/"}) {
      if (name.starts_with(start)) return name;
    }
  }
  return {};
}

// A name that looks like CUDA's, and is no slip for one that the checker has.
std::string_view missing_cuda_name(std::string_view message) {
  if (message.find("cooperative_groups") != not_found || message.find("of 'cg'") != not_found)
    return "this part of cooperative_groups";
  const std::string_view name = quoted_after(message, 0);
  const bool is_unknown = message.find("not declared") != not_found ||
                          message.find("not been declared") != not_found ||
                          message.find("does not name a type") != not_found ||
                          message.find("no arguments to") != not_found;
  if (message.starts_with("'struct cudaDeviceProp' has no member")) return "this device property";
  constexpr std::array starts{"__",    "cuda",     "CUDA",    "atomic", "tex1D",
                              "tex2D", "tex3D",    "clock64", "make_",  "sinpi",
                              "cospi", "sincospi", "normcdf", "normf",  "rnormf"};
  // No GPU that Laplace runs on has these.
  constexpr std::array<std::string_view, 7> removed{
      "__shfl", "__shfl_up", "__shfl_down", "__shfl_xor", "__any", "__all", "__ballot"};
  if (std::ranges::count(removed, name) > 0) return {};
  if (!is_unknown ||
      std::ranges::none_of(starts, [&](auto word) { return name.starts_with(word); }))
    return {};
  const std::string own = lower_case(name);
  const std::string nearest = lower_case(quoted_after(message, message.find("did you mean")));
  const bool is_slip =
      !nearest.empty() && (nearest.starts_with(own) || std::ranges::is_permutation(own, nearest) ||
                           (own.size() == nearest.size() + 1 && own.starts_with(nearest)));
  return is_slip ? "" : name;
}

class HostCompiler {
 public:
  HostCompiler(const Solution& solution, const Signature& signature, Build build, path folder)
      : solution_(solution), signature_(signature), build_(build), folder_(std::move(folder)) {}

  HostCode compile() {
    if (!find_compiler()) return {.why_not_compiled = "there is no g++ here"};
    if (const std::string_view name = included_library(solution_.text); !name.empty())
      return {.why_not_compiled = fmt::format("it includes <{}>", name)};
    write_headers(folder_ / "laplace");
    Solution as_cuda = solution_;
    if (solution_.is_opencl()) {
      Dialect dialect = opencl_as_cuda(solution_.text, solution_.launch.shared_bytes > 0);
      if (dialect.unfenced_line > 0)
        return {.why_not_compiled = fmt::format("the barrier on line {} lacks CLK_LOCAL_MEM_FENCE, "
                                                "and so does not order local memory",
                                                dialect.unfenced_line)};
      as_cuda.text = std::move(dialect.text);
    }
    write_scratch(folder_ / compiled_name,
                  with_contract(as_cuda, signature_) + caller_of(signature_) + R"(
extern "C" __attribute__((visibility("default"))) void laplace_call(void* arguments) {
  laplace_contract::call(static_cast<void**>(arguments));
}
)");
    // The first is quicker, and shows more accesses. The second takes more files.
    const bool is_built =
        try_with({"-std=gnu++17"}, build_ == Build::watched) ||
        (may_try_again_ && try_with({"-std=gnu++20", "-DLAPLACE_PLAIN_VECTORS"}, false));
    if (is_built) read_warnings();
    if (!is_built && code_.why_not_compiled.empty()) explain_failure();
    // Only a driver can say that it is bad OpenCL.
    if (solution_.is_opencl() && !code_.errors.empty()) {
      code_.why_not_compiled =
          fmt::format("the checker, which knows only some of OpenCL C, stops at line {} ({})",
                      code_.errors[0].line, code_.errors[0].message);
      code_.errors.clear();
    }
    return std::move(code_);
  }

 private:
  bool find_compiler() {
    // Conda's needs nothing on PATH, so it serves outside its environment too.
    const bool is_conda = std::string_view(LAPLACE_BUILD_CXX).find("-conda-") != not_found;
    for (const char* name : {"g++", is_conda ? LAPLACE_BUILD_CXX : "g++"}) {
      const ProcessResult result = run_process({.command = {name, "-dumpfullversion"}});
      if (!result.succeeded()) continue;
      compiler_ = name;
      version_ = result.output;
      return true;
    }
    return false;
  }

  Words options() const {
    Words words{"-fPIC",
                "-fno-strict-aliasing",
                "-fwrapv",
                "-fno-math-errno",
                "-U_FORTIFY_SOURCE",
                "-fvisibility=hidden",
                "-fno-threadsafe-statics",
                "-ftrack-macro-expansion=0",
                "-fdiagnostics-color=never",
                "-fno-diagnostics-show-caret",
                "-fmax-errors=10",
                "-Wno-narrowing"};
    const auto add = [&](const Words& more) {
      words.insert(words.end(), more.begin(), more.end());
    };
    if (!solution_.is_host_program) add({"-D__CUDA_ARCH__=750"});
    // A vector that the translation has missed would be read as its last number.
    if (solution_.is_opencl()) add({"-Werror=unused-value"});
    if (build_ == Build::fast) {
      add({"-O2", "-DNDEBUG", "-fno-builtin-printf", "-Wuninitialized", "-Wmaybe-uninitialized"});
      return words;
    }
    // Some versions of addr2line name the wrong file in DWARF 5.
    add({"-gdwarf-4", "-g1", "-fsanitize=thread", "--param=tsan-instrument-func-entry-exit=0",
         "-Wdouble-promotion"});
    // Or else a variable with no value would often hold 0, and pass.
    if (parse_integer(split(version_, '.')[0]) >= 12) add({"-ftrivial-auto-var-init=pattern"});
    return words;
  }

  bool run_compiler(Words words, const Words& more) {
    words.insert(words.begin(), compiler_);
    words.insert(words.end(), more.begin(), more.end());
    const ProcessResult result = run_process({.command = std::move(words),
                                              .folder = folder_,
                                              .environment = {"LC_ALL=C"},
                                              .memory_bytes = Limits{}.memory_bytes});
    log_ = result.output;
    if (result.end == ProcessResult::End::exited) return result.succeeded();
    log_ = "The compiler ran out of time or memory on this file.";
    may_try_again_ = false;
    return false;
  }

  bool try_with(Words words, bool watches_copies) {
    std::ranges::copy(options(), std::back_inserter(words));
    if (!run_compiler(words, {"-E", "-xc++", std::string(compiled_name), "-o", "whole.ii",
                              "-isystem", "./laplace", "-include",
                              solution_.is_opencl() ? "opencl_words.hpp" : "cuda_words.hpp",
                              "-iquote", folder_of(solution_), "-fno-working-directory"})) {
      return false;
    }
    Translation translation = translate(io::read_file(folder_ / "whole.ii", largest_compiled_file),
                                        {build_ == Build::watched, watches_copies});
    code_.facts = std::move(translation.facts);
    if (code_.facts.has_inline_ptx) {
      code_.why_not_compiled = "it has inline PTX";
      may_try_again_ = false;
      return false;
    }
    // The checker's child compiles a fast build, and the window then loads it.
    const std::string key =
        fmt::format("{} {} {}", version_, fmt::join(words, " "), translation.text);
    if (const auto cached = build_ == Build::fast ? find_cached(key) : std::nullopt) {
      code_.library = *cached;
      log_ = find_cached(key + "log") ? io::read_file(*find_cached(key + "log"), 1 << 20) : "";
      return true;
    }
    write_scratch(folder_ / "whole.ii", translation.text);
    if (!run_compiler(words, {"-c", "whole.ii"})) return false;
    const std::string warnings = log_;
    const char* wrapped = build_ == Build::fast ? "-Wl,--wrap=printf"
                                                : "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset";
    may_try_again_ = false;
    if (!run_compiler({"-shared", "whole.o", "-o", "solution.so"},
                      {wrapped, "-Wl,-Bsymbolic,--no-undefined"}))
      return false;
    log_ = warnings;
    code_.library = folder_ / "solution.so";
    if (build_ == Build::fast) {
      store_cached(key + "log", log_);
      store_cached(key, io::read_file(code_.library, largest_compiled_file));
    }
    return true;
  }

  void read_warnings() {
    for (const std::string_view line : split(log_, '\n')) {
      const std::vector<std::string_view> parts = split(line, ':');
      if (parts.size() < 2 || parts[0] != compiled_name) continue;
      const int number = static_cast<int>(parse_integer(parts[1]).value_or(0));
      // printf takes nothing narrower than a double.
      if (line.ends_with("[-Wdouble-promotion]") && line.find("passing argument") == not_found)
        code_.facts.double_lines.insert(number);
      if (line.ends_with("uninitialized]")) {
        code_.unset_variables.push_back(
            {"uninitialised", number,
             fmt::format("`{}` is used before it has been given a value.", quoted_after(line, 0)),
             "A local variable does not start at 0."});
      }
    }
  }

  void explain_failure() {
    if (const std::size_t at = log_.find("undefined reference to `"); at != not_found) {
      const std::size_t first = log_.find('`', at) + 1;
      const std::string name = log_.substr(first, log_.find('\'', first) - first);
      if (name.starts_with("__")) {
        code_.why_not_compiled = "it uses the host's atomics";
      } else {
        code_.errors = {{"compile", 0, fmt::format("`{}` is declared, but never defined.", name),
                         "A solution is one file."}};
      }
      return;
    }
    code_.errors = errors_in_log(log_, solution_, signature_);
    const std::string_view missing = missing_cuda_name(code_.errors[0].message);
    if (missing.empty()) return;
    code_.why_not_compiled =
        fmt::format("line {} uses {}, which the checker lacks", code_.errors[0].line, missing);
    code_.errors.clear();
  }

  const Solution& solution_;
  const Signature& signature_;
  Build build_;
  path folder_;
  std::string compiler_;
  std::string version_;
  std::string log_;
  bool may_try_again_ = true;
  HostCode code_;
};

}  // namespace

HostCode compile_for_host(const Solution& solution, const Signature& signature, Build build,
                          const std::filesystem::path& folder) {
  return HostCompiler(solution, signature, build, folder).compile();
}

}  // namespace laplace::check::cpu
