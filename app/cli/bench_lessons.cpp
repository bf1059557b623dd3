// `laplace bench --lessons`: measures everything that the window can chart, for another machine.
#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "app/console/failure.hpp"
#include "app/teach/lesson.hpp"
#include "app/teach/listing.hpp"
#include "app/teach/recording.hpp"
#include "sim/bench/plan.hpp"
#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"
#include "sim/core/text.hpp"
#include "sim/device/kernel_file.hpp"
#include "sim/io/files.hpp"
#include "sim/run/planning.hpp"
#include "sim/run/report.hpp"

namespace laplace::app {
namespace {

// Large enough to fill a GPU. Each trial cuts them down to what its device can do quickly.
constexpr ProblemSize many_bodies{true, 1 << 18};
constexpr ProblemSize many_cells{false, 8192, 8192};

std::vector<Comparison> comparisons_for(const Course& course, const Machine& machine) {
  std::vector<Comparison> all;
  for (const int place : course.asked_for()) {
    const Comparison& comparison = course.lessons[place].comparison;
    if (!comparison.trials.empty()) all.push_back(comparison);
  }
  if (course.only_first_was_named) {
    const Lesson& lesson = course.lessons[course.first];
    // The roofline is a part of a lesson that opens on it.
    if (lesson.shown_view != View::roofline || all.empty()) return all;
    const Precision precision = lesson.source.scene.compute.precision;
    all.push_back(ceilings(machine.best_device().processor, precision));
    all.push_back(race(lesson.comparison.trials.front().size, precision));
    return all;
  }
  for (const Precision precision : {Precision::float32, Precision::float64}) {
    all.push_back(ceilings(machine.best_device().processor, precision));
    all.push_back(race(many_bodies, precision));
    all.push_back(race(many_cells, precision));
  }
  for (const ProblemSize size : {many_bodies, many_cells}) {
    for (const Trial& trial : race(size, Precision::float32).trials) {
      if (!kernel_of(trial).takes_block() || machine.best_device().is_cpu() ||
          !why_machine_cannot(trial, machine).empty())
        continue;
      all.push_back(block_sweep(size, kernel_of(trial), Precision::float32));
    }
  }
  return all;
}

void keep_ptx(const Trial& trial, const Result& result, Recording& recording) {
  constexpr std::size_t most_lines = 400;
  if (!result.launch || trial.experiment != nullptr || names_kernel_file(result.kernel) ||
      trial.compute.precision != Precision::float32)
    return;
  const std::string path = source_path(trial.size.is_gravity, kernel_of(trial));
  if (recording.ptx.contains(path)) return;
  const std::vector<PtxEntry> entries = ptx_entries(path);
  if (entries.empty()) return;
  const PtxEntry& entry = entries[find_entry(entries, result.launch->function, Precision::float32)];
  const auto lines = split(trim(entry.text), '\n');
  std::string& kept = recording.ptx[path];
  for (std::size_t k = 0; k < std::min(lines.size(), most_lines); ++k)
    kept.append(lines[k]) += '\n';
  if (lines.size() > most_lines) {
    kept += fmt::format("// The recording leaves out {} more lines.\n", lines.size() - most_lines);
  }
}

std::string table_row(const Result& result) {
  if (!result.skipped.empty())
    return fmt::format("  {:<34}skipped: {}\n", result.label, result.skipped);
  if (!result.outcome.empty()) return fmt::format("  {:<34}{}\n", result.label, result.outcome);
  return fmt::format("  {:<34}{:>10}{:>26}{:>10}  {}\n", result.label,
                     format_duration(result.seconds), describe_speed(result),
                     result.error ? fmt::format("{:.1e}", *result.error) : "", result.size);
}

}  // namespace

int bench_lessons_command(const BenchOptions& options) {
  if (!options.out.empty()) io::require_new(options.out, options.overwrite);
  const Machine machine = read_machine_with_opencl(compute_settings(options));
  // A GPU that is there and faulty is an error, and not a row of skips.
  if (machine.opencl_device() == nullptr)
    place({.device = machine.device}, heat_kernels(), {"cpu-simd"});
  const std::vector<Comparison> comparisons = comparisons_for(open_course(options.course), machine);
  const Device& device = machine.best_device();
  note(fmt::format("device {}: {}", device.id(), device.name));
  if (device.is_cpu()) warn("only the CPU is measured: " + machine.why_no_gpu());

  Recording recording{device.is_cpu() ? "" : device.name, machine.describe_cpu()};
  std::vector<Result> known;
  for (const Comparison& comparison : comparisons) {
    if (!options.json) print(comparison.name + "\n");
    std::vector<Result> results;
    for (Trial trial : comparison.trials) {
      trial.known = known;
      results.push_back(known.emplace_back(run_trial(trial, machine, {})));
      if (device.is_cuda()) keep_ptx(trial, results.back(), recording);
      if (!options.json) print(table_row(results.back()));
    }
    recording.results[comparison.name] = results;
  }
  if (!options.out.empty()) {
    io::write_file(options.out, recording_text(recording), options.overwrite);
    note("wrote " + options.out.string());
  }
  if (options.json) print(recording_text(recording));
  return exit_success;
}

}  // namespace laplace::app
