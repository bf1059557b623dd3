#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/cli/commands.hpp"
#include "app/cli/failure.hpp"
#include "app/cli/stop_request.hpp"
#include "sim/api/laplace.hpp"
#include "sim/core/text.hpp"

namespace laplace::app {
namespace {

std::string describe_ensemble(const Json& report, std::string_view unit) {
  std::vector<std::string> counts;
  for (const auto& [outcome, count] : report["outcomes"].items()) {
    if (count > 0) counts.push_back(fmt::format("{} {}", outcome, format_count(count)));
  }
  return fmt::format("{}, in {} ({}): {}",
                     fmt::format("{} system steps", format_count(report["steps"])),
                     format_duration(report["seconds"]), format_rate(report["rate"], unit),
                     fmt::join(counts, ", "));
}

std::string describe_result(const Json& report, std::string_view unit) {
  if (report.contains("members")) return describe_ensemble(report, unit);
  std::string text = fmt::format("step {}, t = {:.10g}, in {}", report["steps"].get<std::int64_t>(),
                                 report["time"].get<double>(), format_duration(report["seconds"]));
  // A tree's rate counts the pairs that it skips too.
  const bool is_tree = report.contains("force_error_median");
  if (report["rate"] > 0 && !is_tree)
    text += fmt::format(" ({})", format_rate(report["rate"], unit));
  for (const char* key : {"energy", "energy_error", "mean", "min", "max", "iterations"}) {
    if (report.contains(key)) text += fmt::format(", {} {:.9g}", key, report[key].get<double>());
  }
  for (const auto& [key, value] : report.items()) {
    if (key.starts_with("mean_")) text += fmt::format(", {} {:.9g}", key, value.get<double>());
  }
  if (report.contains("bodies")) text += fmt::format(", bodies {}", format_count(report["bodies"]));
  if (const auto error = describe_force_error(report)) text += ", " + *error;
  for (const auto& [list, title] :
       {std::pair{"probes", "probes"}, {"heat_flow", "heat flowing in"}}) {
    std::vector<std::string> entries;
    const Json values = report.value(list, Json::object());
    for (const auto& [name, value] : values.items())
      entries.push_back(fmt::format("{} {:.9g}", name, value.get<double>()));
    if (!entries.empty()) text += fmt::format("\n{}: {}", title, fmt::join(entries, ", "));
  }
  return text;
}

}  // namespace

int run_command(const RunOptions& options) {
  StopRequest stop(options.max_wall.empty() ? std::nullopt
                                            : std::optional(parse_duration(options.max_wall)));
  std::optional<Progress> progress;
  const RunResult result = run({options, options.no_snapshots, options.resume, options.ranks},
                               {.messages = write_message,
                                .on_start =
                                    [&](Moment start, const End& end) {
                                      stop.catch_signals();
                                      progress.emplace(start, end, end.unit);
                                    },
                                .on_progress =
                                    [&](Moment now) {
                                      stop.note_progress();
                                      if (progress) progress->update(now);
                                    },
                                .should_stop = [&] { return stop.pending().has_value(); }});

  const std::optional<Stop> stopped =
      result.end == RunEnd::stopped ? stop.pending(*options.ranks) : std::nullopt;
  if (result.end == RunEnd::was_finished) {
    note(fmt::format(
        "{} is already finished{}", result.folder.string(),
        result.summary.contains("members") ? "" : "; a later --until or --steps extends it"));
  } else {
    const char* ending =
        result.summary.value("outcome", "") == "collision" ? "ended by a collision" : "finished";
    note(fmt::format("{} at {}", stopped ? "stopped by " + stopped->cause : ending,
                     describe_result(result.summary, result.work_unit)));
    if (!result.folder.empty()) {
      note(fmt::format("wrote {}{}", result.folder.string(),
                       stopped ? ", with a checkpoint that --resume goes on from" : ""));
    }
  }
  if (options.json) print(json_text(result.summary));
  return stopped ? stopped->exit_status : exit_success;
}

}  // namespace laplace::app
