#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/cli/commands.hpp"
#include "app/cli/run_monitor.hpp"
#include "app/cli/stop_request.hpp"
#include "app/console/failure.hpp"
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
  const Json surfaces = report.value("surfaces", Json::object());
  for (const auto& [name, own] : surfaces.items())
    text += fmt::format("\nthe surface of {}: from {:.6g} to {:.6g}", name,
                        own["min"].get<double>(), own["max"].get<double>());
  return text;
}

std::string describe_refinement(const Json& refinement) {
  constexpr std::string_view row = "{:<36}{:>16}{:>12}{:>8}{:>16}\n";
  std::string text = fmt::format(row, "reading", "finest grid", "error", "order", "extrapolated");
  const auto number = [](const Json& value, int digits) {
    return value.is_null() ? "" : fmt::format("{:.{}g}", value.get<double>(), digits);
  };
  for (const auto& [name, own] : refinement["readings"].items())
    text += fmt::format(row, name, number(own["values"].back(), 8), number(own["error"], 2),
                        number(own["order"], 2), number(own["extrapolated"], 8));
  return text;
}

std::string describe_outcome(const RunResult& result, const std::optional<Stop>& stopped) {
  const char* ending =
      result.summary.value("outcome", "") == "collision" ? "ended by a collision" : "finished";
  return fmt::format("{} at {}", stopped ? "stopped by " + stopped->cause : ending,
                     describe_result(result.summary, result.work_unit));
}

void print_summary(const Json& summary, bool as_json) {
  if (as_json) return print(json_text(summary));
  if (summary.contains("refinement")) print(describe_refinement(summary["refinement"]));
}

}  // namespace

int run_command(const RunOptions& options) {
  StopRequest stop(options.max_wall.empty() ? std::nullopt
                                            : std::optional(parse_duration(options.max_wall)));
  std::optional<Progress> progress;
  const RunRequest request{options, options.no_snapshots, options.resume, options.ranks};
  std::optional<RunMonitor> monitor;
  if (options.serve.port) monitor.emplace(options.serve, *options.ranks, options.source);
  RunCallbacks callbacks{.messages = write_message,
                         .on_start =
                             [&](Moment start, const End& end) {
                               stop.catch_signals();
                               progress.emplace(start, end, end.unit);
                               if (monitor) monitor->note_progress(*progress, start);
                             },
                         .on_progress =
                             [&](Moment now) {
                               stop.note_progress();
                               if (progress) progress->update(now);
                               if (progress && monitor) monitor->note_progress(*progress, now);
                             },
                         .should_stop = [&] { return stop.pending().has_value(); }};
  if (monitor) {
    callbacks.on_stride = [&](Simulation& simulation) { monitor->look_at(simulation); };
    callbacks.messages = [&](Severity severity, std::string_view message) {
      write_message(severity, message);
      if (severity == Severity::warning) monitor->show_warning(message);
    };
  }
  const RunResult result =
      options.grids == 0 ? run(request, callbacks) : refine(request, options.grids, callbacks);

  const std::optional<Stop> stopped =
      result.end == RunEnd::stopped ? stop.pending(*options.ranks) : std::nullopt;
  if (result.end == RunEnd::was_finished) {
    note(fmt::format(
        "{} is already finished{}", result.folder.string(),
        result.summary.contains("members") ? "" : "; a later --until or --steps extends it"));
  } else {
    const std::string outcome = describe_outcome(result, stopped);
    note(outcome);
    if (monitor) monitor->finish(outcome, !stopped);
    if (!result.folder.empty()) {
      note(fmt::format("wrote {}{}", result.folder.string(),
                       stopped ? ", with a checkpoint that --resume goes on from" : ""));
    }
  }
  print_summary(result.summary, options.json);
  return stopped ? stopped->exit_status : exit_success;
}

}  // namespace laplace::app
