// The flags of the commands that take a scene.
#include <array>

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/cli/flags.hpp"
#include "app/teach/lesson.hpp"
#include "app/verify/problems.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/io/source.hpp"
#include "sim/scene/kernels.hpp"

namespace laplace::app {
namespace {

struct Shortcut {
  const char* flag;
  const char* key;
  const char* value;
  const char* help;
};

constexpr std::array shortcuts{
    Shortcut{"--kernel", "compute.kernel", "NAME",
             "A kernel from the list below, your own .cu or .cl file, or auto"},
    Shortcut{"--block", "compute.block", "SIZE", "Threads a block: 256, 32x8 or auto"},
    Shortcut{"--precision", "compute.precision", "NAME", "single or double"},
    Shortcut{"--device", "compute.device", "NAME",
             "auto, cpu, cuda or opencl; cuda:1 for the second"},
    Shortcut{"--threads", "compute.threads", "N", "CPU threads; 0 for all"},
    Shortcut{"--n", "gravity.n", "N", "Bodies in a model"},
    Shortcut{"--cells", "heat.cells", "NXxNY", "The grid, such as 200, 512x512 or 64x64x64"},
    Shortcut{"--dt", "time.dt", "TIME", "The step, or auto"},
    Shortcut{"--steps", "time.steps", "N", "End at this step"},
    Shortcut{"--until", "time.until", "TIME", "End at this time"},
    Shortcut{"--every", "output.every", "N", "Steps between snapshots"},
    Shortcut{"--softening", "gravity.softening", "LENGTH", "Plummer softening"},
    Shortcut{"--theta", "gravity.theta", "ANGLE", "Accuracy of a tree kernel: 0 is exact"},
    Shortcut{"--force-error", "gravity.force_error", "ERROR",
             "Or the tree's median error, such as 2e-4"},
    Shortcut{"--G", "gravity.G", "VALUE", "The gravitational constant"},
    Shortcut{"--units", "gravity.units", "NAME",
             "nbody, si, au-day-msun, au-year-msun, pc-myr-msun or kpc-kms-msun"},
    Shortcut{"--columns", "gravity.columns", "LIST",
             "A table's columns, such as \"x y z - m\"; - skips one"},
};

// Overrides are collected as they are parsed, so that of two for one key the later wins.
void add_setting(CLI::App& command, const char* flag, const char* value, const std::string& help,
                 const std::function<void(const std::string&)>& take) {
  command.add_option_function<std::string>(flag, take, help)
      ->type_name(value)
      ->trigger_on_parse()
      ->group("Scene settings");
}

void add_shortcut(CLI::App& command, const Shortcut& shortcut, io::Overrides& overrides) {
  add_setting(command, shortcut.flag, shortcut.value, shortcut.help,
              [&overrides, key = shortcut.key](const std::string& text) {
                overrides.push_back({key, text});
              });
}

void add_overrides(CLI::App& command, io::Overrides& overrides) {
  add_setting(command, "--set", "KEY=VALUE", "Any scene key, as often as needed",
              [&](const std::string& text) {
                const std::size_t equals = text.find('=');
                if (equals == std::string::npos) {
                  throw InputError(
                      fmt::format("--set {}: write KEY=VALUE, as in --set time.dt=0.01", text));
                }
                overrides.push_back({std::string(trim(std::string_view(text).substr(0, equals))),
                                     std::string(trim(std::string_view(text).substr(equals + 1)))});
              });
  for (const Shortcut& shortcut : shortcuts) add_shortcut(command, shortcut, overrides);
}

void add_scene_options(CLI::App& command, SceneOptions& options, const std::string& out_help) {
  command.add_option("--out", options.out, out_help)->type_name("PATH");
  command.add_flag("--overwrite", options.overwrite, "Replace Laplace's own earlier output");
  add_json(command, options.json);
  add_overrides(command, options.overrides);
  command.footer(list_choices());
}

CLI::Option* add_source(CLI::App& command, std::string& source) {
  return command.add_option("SOURCE", source,
                            "A built-in scene, a .toml file, a body file, a snapshot or a run");
}

void add_picture_options(CLI::App& command, PictureOptions& options) {
  command
      .add_option("--size", options.size,
                  "In pixels (default 1280x720; a window grows with the screen)")
      ->type_name("WxH");
  command.add_option("--interop", options.interop, "Whether CUDA writes straight into GL's buffer")
      ->check(CLI::IsMember({"auto", "on", "off"}));
  command.add_option("--theme", options.theme, "light is for weak projectors, and for print")
      ->check(CLI::IsMember({"dark", "light"}));
  command.add_option("--frames", options.frames, "Stop after this many frames")
      ->check(CLI::Range(1, 1'000'000'000).description(""));
  command
      .add_option("--lesson", options.lesson,
                  "A built-in lesson, a lesson file or a folder of them")
      ->type_name("NAME");
  command
      .add_option("--recorded", options.recorded,
                  "Show what `bench --lessons` measured: a file, or h100")
      ->type_name("F.json");
}

void add_serve_options(CLI::App& command, web::ServeOptions& options, const std::string& help) {
  CLI::Option* serve =
      command.add_option("--serve", options.port, help + " (default: a free port)")
          ->type_name("[PORT]")
          ->expected(0, 1)
          ->default_str("0")
          ->check([](std::string text) -> std::string {
            if (CLI::Range(0, 65535)(text).empty()) return "";
            return text + " is not a port from 0 to 65535. SOURCE goes before --serve";
          });
  command.add_option("--listen", options.address, "The address to serve on (default 127.0.0.1)")
      ->type_name("ADDRESS")
      ->needs(serve);
}

}  // namespace

std::string list_choices() {
  return fmt::format("Scenes:           {}\nGravity kernels:  {}\nHeat kernels:     {}",
                     fmt::join(io::built_in_scenes(), ", "),
                     fmt::join(names_in(gravity_kernels()), ", "),
                     fmt::join(names_in(heat_kernels()), ", "));
}

void add_json(CLI::App& command, bool& json) {
  command.add_flag("--json", json, "Print one JSON object on stdout");
}

void add_view_options(CLI::App& command, ViewOptions& options) {
  add_scene_options(command, options, "The folder for what you save (default out/saved)");
  add_picture_options(command, options);
  command.add_option("--screenshot", options.screenshot, "Save the last frame, panel included")
      ->type_name("F.png");
  command.add_flag("--paused", options.paused, "Start paused");
  command.add_flag("--fullscreen", options.fullscreen, "Fill the screen");
  command.add_option("--scale", options.scale, "Of the text and the panel, from 0.6 to 2")
      ->check(CLI::Range(0.6, 2.0).description(""));
  command.add_option("--show", options.show, "What to show beside the panel")
      ->check(CLI::IsMember(names_in(views())));
  add_serve_options(command, options.serve, "Show the window in a browser, with no display");
}

void add_flags(CLI::App& command, ViewOptions& options) {
  add_source(command, options.source);
  add_view_options(command, options);
  command.footer(
      fmt::format("{}\nLessons:          {}", list_choices(), fmt::join(built_in_lessons(), ", ")));
}

void add_flags(CLI::App& command, RunOptions& options) {
  add_source(command, options.source)->required();
  add_scene_options(command, options, "The run's folder (default out/ and the scene's name)");
  command.add_flag("--no-snapshots", options.no_snapshots,
                   "Write nothing; with --out, all but the snapshots");
  command.add_flag("--resume", options.resume, "Go on with the run in the folder, if there is one");
  command
      .add_option("--max-wall", options.max_wall,
                  "Stop with a checkpoint after, say, 1h30m or 30:00")
      ->type_name("TIME");
  command
      .add_flag("--refine{3}", options.grids,
                "Solve heat on 3 grids, or with =N on N, and estimate each reading's error")
      ->excludes("--resume");
  command.add_flag_callback(
      "--gzip", [&options] { options.overrides.push_back({"output.gzip", "true"}); },
      "Compress the snapshots");
  add_serve_options(command, options.serve, "Let a browser watch");
}

void add_flags(CLI::App& command, PotentialOptions& options) {
  add_source(command, options.source)->required();
  add_scene_options(command, options, "A .csv or .h5 file (default: CSV on stdout)");
  command
      .add_option_function<std::string>(
          "--only", [&options](const std::string&) { options.only_potential = true; },
          "Skip the forces")
      ->check(CLI::IsMember({"potential"}));
}

void add_flags(CLI::App& command, ExportOptions& options) {
  add_source(command, options.source)->required();
  add_scene_options(command, options, "A .csv or .txt file, or for bodies .hdf5");
  command.add_flag("--elements", options.as_elements, "Orbital elements about the first body");
  command.get_option("--out")->required();
}

void add_flags(CLI::App& command, ConductivityOptions& options) {
  command.add_option("VOLUME", options.volume, "A picture or a volume of whole numbers")
      ->required();
  command
      .add_option("--phase", options.phases,
                  "A label's conductivity (default: 0 for the label 0, and 1 for the rest)")
      ->type_name("LABEL=K")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  command.add_option("--axes", options.axes, "Only these, as x or xz")->type_name("NAMES");
  command.add_option("--tolerance", options.tolerance, "As a share of the result (default 1e-4)")
      ->type_name("X");
  for (const Shortcut& shortcut : shortcuts) {
    if (shortcut.key == std::string_view("compute.device") ||
        shortcut.key == std::string_view("compute.threads"))
      add_shortcut(command, shortcut, options.overrides);
  }
  add_json(command, options.json);
}

void add_flags(CLI::App& command, VerifyOptions& options) {
  command.add_option("PROBLEM", options.problems, "Only these")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  add_json(command, options.json);
  add_overrides(command, options.overrides);
  command.footer(fmt::format("Problems: {}", fmt::join(names_in(reference_problems()), ", ")));
}

void add_flags(CLI::App& command, RenderOptions& options) {
  add_source(command, options.source);
  add_scene_options(command, options,
                    "F.png, F.mp4, or F_%04d.png for every frame; for a lesson, also a folder");
  command.get_option("--out")->required();
  add_picture_options(command, options);
  command.add_option("--fps", options.fps, "Frames a second in a movie (default 30)")
      ->check(CLI::Range(1, 240).description(""))
      ->excludes("--lesson");
  command.get_option("--recorded")->needs("--lesson");
  command.footer(
      fmt::format("{}\nLessons:          {}", list_choices(), fmt::join(built_in_lessons(), ", ")));
}

void add_flags(CLI::App& command, InfoOptions& options) {
  add_source(command, options.source);
  add_json(command, options.json);
  add_overrides(command, options.overrides);
}

}  // namespace laplace::app
