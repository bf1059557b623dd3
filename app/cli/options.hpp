// What the command line has asked for.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/web/serve_options.hpp"
#include "sim/bench/request.hpp"
#include "sim/run/batch/request.hpp"

namespace laplace::app {

struct SceneOptions : SceneRequest {
  bool json = false;
};

struct RunOptions : SceneOptions {
  bool no_snapshots = false;
  bool resume = false;
  std::string max_wall;
  web::ServeOptions serve;
  int grids = 0;  // of --refine, or 0
  const Ranks* ranks = &Ranks::alone();
};

struct ConductivityOptions {
  std::string volume;
  std::vector<std::string> phases;
  std::string axes;
  double tolerance = 1e-4;
  io::Overrides overrides;
  bool json = false;
};

struct PotentialOptions : SceneOptions {
  bool only_potential = false;
};

struct ExportOptions : SceneOptions {
  bool as_elements = false;
};

struct PictureOptions : SceneOptions {
  std::optional<std::string> size;
  std::string interop = "auto";
  std::string theme = "dark";
  std::optional<int> frames;
  std::string lesson;
  std::string recorded;
};

struct RenderOptions : PictureOptions {
  int fps = 30;
};

struct ViewOptions : PictureOptions {
  std::filesystem::path screenshot;
  bool paused = false;
  bool fullscreen = false;
  double scale = 1;
  std::string show;
  web::ServeOptions serve;
};

struct DiffOptions {
  std::filesystem::path found;
  std::filesystem::path reference;
  std::string atol = "0";
  std::string rtol = "0";
  std::string scale = "0";
  std::vector<std::string> dataset_tolerances;
  std::vector<std::string> required;
  bool transpose = false;
  int trim = 0;
  bool json = false;
};

struct BenchOptions : BenchRequest {
  std::string seconds;
  bool json = false;
  bool csv = false;

  bool forcing = false;
  bool formulas = false;
  bool shapes = false;
  bool dynamics = false;
  bool block_steps = false;
  bool lessons = false;
  std::string course;      // a lesson, or a folder of them, in place of all the built-in ones
  std::string experiment;  // for which another `laplace` has started this one
  std::filesystem::path out;
  bool overwrite = false;
};

struct VerifyOptions {
  std::vector<std::string> problems;
  io::Overrides overrides;
  bool json = false;
};

struct InfoOptions {
  std::string source;
  io::Overrides overrides;
  bool json = false;
};

}  // namespace laplace::app
