#include "app/teach/listing.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>
#include <zlib.h>

#include "assets/embedded.hpp"
#include "sim/core/registry.hpp"

namespace laplace::app {
namespace {

constexpr auto nowhere = std::string::npos;

const EmbeddedFile* find_file(std::span<const EmbeddedFile> files, std::string_view name) {
  const auto found = std::ranges::find(files, name, &EmbeddedFile::name);
  return found == files.end() ? nullptr : &*found;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = text.find(from, done)) != nowhere; done = at + from.size()) {
    result.append(text, done, at - done).append(to);
  }
  text = result + text.substr(done);
}

std::string gunzip(std::string_view packed) {
  // The file ends with the size of its content.
  std::uint32_t size = 0;
  std::memcpy(&size, packed.data() + packed.size() - sizeof(size), sizeof(size));
  std::string plain(size, '\0');
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data())),
                  .avail_in = static_cast<uInt>(packed.size()),
                  .next_out = reinterpret_cast<Bytef*>(plain.data()),
                  .avail_out = size};
  constexpr int expect_gzip = 16;
  if (inflateInit2(&stream, MAX_WBITS + expect_gzip) != Z_OK) throw std::bad_alloc();
  const bool is_whole = inflate(&stream, Z_FINISH) == Z_STREAM_END;
  if (inflateEnd(&stream) != Z_OK || !is_whole) throw RunError("the PTX in this build is damaged");
  return plain;
}

}  // namespace

std::string source_path(bool is_gravity, const KernelInfo& kernel) {
  std::string stem(kernel.name);
  std::ranges::replace(stem, '-', '_');
  return fmt::format("sim/{}/kernels/{}.{}", is_gravity ? "gravity" : "heat", stem,
                     kernel.processor() == Processor::cuda ? "cu" : "cpp");
}

std::string source_path(const Scene& scene, const KernelInfo& kernel) {
  const heat::Settings* heat = scene.heat();
  if (heat == nullptr || heat->is_uniform_2d()) return source_path(heat == nullptr, kernel);
  const bool is_gpu = kernel.processor() == Processor::cuda;
  if (is_gpu &&
      (heat->has_simple_formulas() || (heat->has_only_a_moving_source() && kernel.name == "fused")))
    return fmt::format("sim/heat/generated/{}.cuh", kernel.name);
  if (heat->has_simple_formulas()) return "sim/heat/reaction/band_sweep.cpp";
  if (scene.is_beyond_linear()) return "sim/heat/general/balance_view.hpp";
  if (heat->method != heat::Method::forward_euler) return "sim/heat/solve/level.hpp";
  if (!is_gpu) return "sim/heat/kernels/cpu_medium.cpp";
  if (kernel.name != "fused") return "sim/heat/kernels/direct_medium.cu";
  return scene.is_volume() ? "sim/heat/kernels/fused_box.cu" : "sim/heat/kernels/fused_medium.cu";
}

std::string source_path(const lab::Experiment& experiment) {
  return fmt::format("sim/lab/experiments/{}", experiment.file);
}

bool has_source(const std::string& path) {
  return find_file(embedded_sources(), path) != nullptr;
}

std::string_view source_text(const std::string& path) {
  return find_row(embedded_sources(), "source file", path).content;
}

std::vector<std::string> source_and_headers(const std::string& path) {
  std::vector<std::string> files{path};
  for (std::size_t k = 0; k < files.size(); ++k) {
    for (const std::string_view line : split(source_text(files[k]), '\n')) {
      if (!line.starts_with("#include \"")) continue;
      const std::string header(split(line, '"')[1]);
      if (has_source(header) && std::ranges::count(files, header) == 0) {
        files.push_back(header);
      }
    }
  }
  return files;
}

std::vector<PtxEntry> ptx_entries(const std::string& path) {
  if (!path.ends_with(".cu")) return {};
  for (const EmbeddedFile& file : embedded_ptx()) {
    const std::string ptx = gunzip(file.content);
    // CUB's kernels hold no line of their caller's.
    std::vector<PtxEntry> entries = path.ends_with("reduce_cub.cu")
                                        ? parse_ptx_by_name(ptx, "DeviceReduce")
                                        : parse_ptx(ptx, path);
    if (!entries.empty()) return entries;
  }
  return {};
}

std::size_t find_entry(const std::vector<PtxEntry>& entries, const std::string& function,
                       Precision precision, const Passage& passage) {
  const std::string wanted = short_function_name(function);
  const auto likelihood = [&](const PtxEntry& entry) {
    const std::string name = short_function_name(entry.function);
    const bool has_precision =
        name.find(precision == Precision::float32 ? "float" : "double") != nowhere;
    const bool is_in_passage =
        !passage.empty() && std::ranges::any_of(entry.source_lines, [&](const auto& lines) {
          return !lines.empty() && holds_line(passage, lines.back());
        });
    return std::tuple(name == wanted, is_in_passage, has_precision, name.find("forces") != nowhere,
                      entry.text.size());
  };
  return std::ranges::max_element(entries, {}, likelihood) - entries.begin();
}

std::string short_function_name(std::string function) {
  for (const std::string_view noise : {"void ", "(anonymous namespace)::", "laplace::gravity::",
                                       "laplace::heat::", "laplace::lab::"}) {
    replace_all(function, noise, "");
  }
  replace_all(function, "(Want)0", "forces");
  replace_all(function, "(Want)1", "potential");
  replace_all(function, "(Want)2", "both");
  // Thrust's kernel has a name of some hundred characters, around that of our function.
  if (const std::size_t ours = function.find("ForceOnBody"); ours != nowhere) {
    return fmt::format("for_each({})", function.substr(ours, function.find('>', ours) + 1 - ours));
  }
  return function.substr(0, function.find('('));
}

}  // namespace laplace::app
