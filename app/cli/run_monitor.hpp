// What `laplace run --serve` shows. With no page open it only reads the clock.
#pragma once

#include <memory>

#include "app/console/terminal.hpp"
#include "app/web/server.hpp"
#include "sim/run/simulation.hpp"

namespace laplace::app {

// Draws a run for the pages, on a thread of its own.
class RunPictures {
 public:
  virtual ~RunPictures() = default;
  virtual void show(Simulation& simulation, const Diagnostics& readings) = 0;
};

// Both are null in a build without graphics.
web::JpegEncoder jpeg_encoder();
std::unique_ptr<RunPictures> make_run_pictures(web::Server& server);

// Every rank has one, and the first serves.
class RunMonitor {
 public:
  RunMonitor(const web::ServeOptions& options, const Ranks& ranks, const std::string& source);

  void note_progress(const Progress& progress, Moment now);
  // On all ranks together, between strides.
  void look_at(Simulation& simulation);
  void show_warning(std::string_view warning);
  // With the line that the terminal gets too.
  void finish(const std::string& outcome, bool is_at_end);

 private:
  void draw(Simulation& simulation, const Diagnostics& readings);

  const Ranks& ranks_;
  std::optional<web::Server> server_;
  std::unique_ptr<RunPictures> pictures_;
  bool can_draw_ = true;
  WallStopwatch clock_;
  double next_progress_ = 0;
  double next_look_ = 0;
};

}  // namespace laplace::app
