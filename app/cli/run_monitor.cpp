#include "app/cli/run_monitor.hpp"

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/run/planning.hpp"

namespace laplace::app {

RunMonitor::RunMonitor(const web::ServeOptions& options, const Ranks& ranks,
                       const std::string& source)
    : ranks_(ranks) {
  if (!ranks.leads()) return;
  server_.emplace(options, jpeg_encoder());
  server_->report({{"title", "Laplace: " + source}, {"scene", source}, {"progress", "starting"}});
  server_->announce();
}

void RunMonitor::note_progress(const Progress& progress, Moment now) {
  if (!server_ || clock_.seconds() < next_progress_) return;
  next_progress_ = clock_.seconds() + 0.1;
  server_->report({{"progress", progress.text(now)}, {"done", progress.share_done(now)}});
}

void RunMonitor::look_at(Simulation& simulation) {
  const double start = clock_.seconds();
  if (!ranks_.any(server_ && server_->is_watched() && start >= next_look_)) return;
  Diagnostics readings;
  try {
    readings = simulation.measure();
  } catch (const RunError&) {
    return;  // The run will find that out at the step where it would have unwatched.
  }
  if (!server_) return;
  Json rows = Json::array();
  for (const Reading& reading : readings) {
    rows.push_back({reading.name, reading.is_count ? fmt::format("{:.0f}", reading.value)
                                                   : fmt::format("{:.9g}", reading.value)});
  }
  server_->report(
      {{"about", describe_size(simulation.scene()) + "; " + describe(simulation.placement())},
       {"readings", rows}});
  draw(simulation, readings);
  // Watching takes a tenth of the run's time at most.
  next_look_ = start + std::max(10 * (clock_.seconds() - start), 1.0 / 30);
}

// Whatever keeps the picture away, such as a full GPU, must not end the run.
void RunMonitor::draw(Simulation& simulation, const Diagnostics& readings) try {
  if (!can_draw_) return;
  if (simulation.holds_a_slab()) throw RunError("no rank holds the whole problem");
  if (!pictures_) pictures_ = make_run_pictures(*server_);
  if (!pictures_) throw RunError("this build has no graphics");
  pictures_->show(simulation, readings);
} catch (const std::exception&) {
  can_draw_ = false;
  server_->report({{"remark", "There is no picture: " + describe_current_error()}});
}

void RunMonitor::show_warning(std::string_view warning) {
  if (server_) server_->report({{"warning", warning}});
}

void RunMonitor::finish(const std::string& outcome, bool is_at_end) {
  if (!server_) return;
  server_->report({{"progress", outcome}});
  if (is_at_end) server_->report({{"done", 1}});
}

}  // namespace laplace::app
