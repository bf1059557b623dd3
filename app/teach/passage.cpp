#include "app/teach/passage.hpp"

#include <algorithm>
#include <array>

#include "sim/core/text.hpp"

namespace laplace::app {
namespace {

// Each text stands for every statement or function whose first line holds it.
struct Anchors {
  std::string_view experiment;
  std::array<std::string_view, 3> texts;
};

constexpr auto experiment_anchors = std::to_array<Anchors>({
    {"add-allocate", {"cudaMalloc("}},
    {"add-copy-in", {"cudaMemcpyHostToDevice"}},
    {"add-launch", {"add<<<", "cudaGetLastError(", "void add("}},
    {"add-copy-out", {"cudaMemcpyDeviceToHost"}},
    {"add-free", {"cudaFree("}},
    {"add-cpu", {"void add("}},
    {"timing-events", {"Finding time_with_events(", "double between_events("}},
    {"timing-no-wait", {"Finding time_without_waiting("}},
    {"timing-first", {"Finding time_first_launch("}},
    {"timing-copies", {"Finding time_with_copies("}},
    {"error-none", {"Finding launch_rightly("}},
    {"error-block", {"Finding launch_too_many_threads("}},
    {"error-memory", {"Finding allocate_too_much("}},
    {"fault-launch", {"Finding launch_at_bad_address("}},
    {"fault-wait", {"Finding wait_after_bad_address("}},
    {"fault-after", {"Finding copy_after_bad_address("}},
    {"banks", {"void sum_rows("}},
    {"streams-pageable", {"Finding stream_pageable(", "void run_in_streams("}},
    {"streams-pinned", {"Finding stream_pinned(", "void run_in_streams("}},
    {"copy-every-step", {"Finding copy_every_step("}},
    {"managed-every-step", {"Finding use_managed(", "Finding managed_every_step("}},
    {"managed-left-alone", {"Finding use_managed(", "Finding managed_left_alone("}},
    {"keep-on-card", {"Finding keep_on_gpu("}},
    {"divergence", {"void branch("}},
    {"occupancy", {"void copy_values(", "Finding copy_one_at_a_time("}},
    {"occupancy-batched", {"void copy_values(", "Finding copy_sixteen_at_a_time("}},
    {"reduce-cpu", {"float sum("}},
    {"one-step-for-all", {"Finding one_step_for_all(", "Finding run_cluster("}},
    {"individual-steps", {"Finding individual_steps(", "Finding run_cluster("}},
    {"individual-steps-cpu", {"Finding individual_steps(", "Finding run_cluster("}},
    {"systems", {"Finding many_systems("}},
    {"systems-cpu", {"Finding many_systems("}},
    {"source-interpreted", {"Finding interpret_source(", "Finding heat_plate("}},
    {"source-compiled", {"Finding compile_source(", "Finding heat_plate("}},
    {"source-fused", {"Finding fuse_source(", "Finding heat_plate("}},
    {"cuda-memory", {"void add_vectors("}},
    {"cuda-copy", {"void copy_vector("}},
    {"cuda-rsqrt", {"void take_inverse_roots("}},
    {"cuda-fma-single", {"void multiply_add(", "Finding gpu_fma_single("}},
    {"cuda-fma-double", {"void multiply_add(", "Finding gpu_fma_double("}},
    {"opencl-memory", {"void add_vectors("}},
    {"opencl-copy", {"void copy_vector("}},
    {"opencl-rsqrt", {"void take_inverse_roots("}},
    {"opencl-fma-single", {"void multiply_add("}},
    {"opencl-fma-double", {"void multiply_add("}},
    {"cpu-memory", {"Finding host_memory("}},
    {"cpu-copy", {"Finding host_copy("}},
    {"cpu-fma-single", {"double multiply_add(", "Finding host_fma_single("}},
    {"cpu-fma-double", {"double multiply_add(", "Finding host_fma_double("}},
});

// With the comment and the template line above it.
Range statement_at(const std::vector<Line>& lines, std::size_t index) {
  std::size_t first = index;
  while (first > 0 && (trim(lines[first - 1].text).starts_with("//") ||
                       lines[first - 1].text.starts_with("template"))) {
    --first;
  }
  std::size_t last = index;
  for (int depth = 0; last + 1 < lines.size(); ++last) {
    const std::string_view code = trim(lines[last].text.substr(0, lines[last].text.find("//")));
    for (const char letter : code) {
      if (letter == '(' || letter == '{') ++depth;
      if (letter == ')' || letter == '}') --depth;
    }
    if (depth <= 0 && (code.ends_with(';') || code.ends_with('}'))) break;
  }
  return {lines[first].number, lines[last].number + 1};
}

}  // namespace

Passage passage_of(std::string_view experiment, std::string_view text) {
  const auto* row = std::ranges::find(experiment_anchors, experiment, &Anchors::experiment);
  if (row == experiment_anchors.end()) return {};
  const std::vector<Line> lines = number_lines(text);
  Passage passage;
  for (const std::string_view anchor : row->texts) {
    for (std::size_t k = 0; !anchor.empty() && k < lines.size(); ++k) {
      const std::string_view code = lines[k].text.substr(0, lines[k].text.find("//"));
      if (code.find(anchor) != not_found) passage.push_back(statement_at(lines, k));
    }
  }
  return passage;
}

bool holds_line(const Passage& passage, int number) {
  return std::ranges::any_of(passage, [&](Range range) { return range.contains(number); });
}

std::vector<Line> lines_of(const Passage& passage, std::string_view text) {
  std::vector<Line> lines = number_lines(text);
  std::erase_if(lines, [&](const Line& line) {
    return !passage.empty() && !holds_line(passage, line.number);
  });
  return lines;
}

}  // namespace laplace::app
