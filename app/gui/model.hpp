// What the panel and the keys read and change.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "app/live/worker.hpp"
#include "render/look.hpp"

namespace laplace::app {

struct Timings {
  std::vector<float> step_history;  // in ms, oldest first
  // The latest for each kernel at the present size and precision, so that they can be compared.
  std::map<std::string, double, std::less<>> step_seconds_by_kernel;
  double hand_over_seconds = 0;
  double draw_seconds = 0;
  double frame_seconds = 0;
  std::string upload;
  std::string upload_detail;
};

struct Model {
  Worker& worker;
  std::filesystem::path snapshot_folder;
  Status status;
  Timings timings;
  render::Look look;
  bool follows_range = false;  // the colour bar spans the field as it is now
  std::optional<Message> message;
};

}  // namespace laplace::app
