#include <array>
#include <sstream>

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/cli/commands.hpp"
#include "app/cli/exercise_options.hpp"
#include "app/cli/failure.hpp"
#include "app/teach/lesson.hpp"
#include "app/verify/problems.hpp"
#include "sim/core/build.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/io/source.hpp"
#include "sim/run/planning.hpp"
#include "sim/run/report.hpp"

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

std::string list_choices() {
  return fmt::format("Scenes:           {}\nGravity kernels:  {}\nHeat kernels:     {}",
                     fmt::join(io::built_in_scenes(), ", "),
                     fmt::join(names_in(gravity_kernels()), ", "),
                     fmt::join(names_in(heat_kernels()), ", "));
}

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

void add_json(CLI::App& command, bool& json) {
  command.add_flag("--json", json, "Print one JSON object on stdout");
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
}

class CommandLine {
 public:
  explicit CommandLine(const Ranks& ranks) : ranks_(ranks) {
    run_.ranks = bench_.ranks = &ranks;
    app_.set_version_flag("--version", "Laplace " LAPLACE_VERSION);
    app_.require_subcommand(0, 1);
    app_.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    add_view();
    add_run();
    add_potential();
    add_export();
    add_conductivity();
    add_diff();
    add_bench();
    add_verify();
    add_render();
    add_exercise();
    add_check();
    add_grade();
    add_info();
    app_.footer(
        "With no command, opens the default scene and takes the options of `view`; with no "
        "display\n"
        "either, makes a short run and a picture.\n\n" +
        list_choices());
  }

  int run(int argc, char** argv) {
    const std::string first = argc > 1 ? argv[1] : "--";
    const bool is_bare =
        first.starts_with('-') && first != "-h" && first != "--help" && first != "--version";
    if (!first.starts_with('-')) refuse_unknown_command(first);
    if (is_bare) {
      add_view_options(app_, view_);
      chosen_ = [this] { return default_command(view_); };
    }
    if (first == "check") argc = take_checked_command(argc, argv);
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      std::ostringstream unsaid;
      std::ostringstream help;
      const int status = ranks_.leads() ? app_.exit(error, help) : app_.exit(error, unsaid, unsaid);
      print(help.str());
      return status == 0 ? exit_success : exit_bad_input;
    }
    if (is_bare && !app_.get_subcommands().empty()) {
      throw InputError("the command goes first, and its options after it");
    }
    refuse_on_several_ranks(is_bare || app_.get_subcommands().empty() ? "view" : first);
    return chosen_();
  }

 private:
  void refuse_on_several_ranks(const std::string& command) const {
    if (!ranks_.are_several() || command == "run" || command == "bench" || command == "info")
      return;
    throw InputError(
        fmt::format("`laplace {}` does not run on several ranks: start only one", command));
  }

  // All after "--" is another program's. Returns how many arguments are left.
  int take_checked_command(int argc, char** argv) {
    char** const mark = std::find(argv, argv + argc, std::string_view("--"));
    if (mark != argv + argc) check_.command.emplace(mark + 1, argv + argc);
    return static_cast<int>(mark - argv);
  }

  void refuse_unknown_command(const std::string& name) {
    std::vector<std::string> known;
    for (const CLI::App* command : app_.get_subcommands({})) known.push_back(command->get_name());
    if (std::ranges::find(known, name) != known.end()) return;
    throw InputError(unknown_name_message("command", name, known));
  }

  template <class Options>
  CLI::App& add(const char* name, const char* help, int (*command)(const Options&),
                Options& options) {
    return *app_.add_subcommand(name, help)->callback([this, command, &options] {
      chosen_ = [command, &options] { return command(options); };
    });
  }

  void add_view() {
    constexpr auto view = +[](const ViewOptions& options) {
      try {
        return view_command(options);
      } catch (const NoDisplay& error) {
        throw InputError(
            fmt::format("{}. `laplace run` and `laplace render` need none", error.what()));
      }
    };
    CLI::App& command = add("view", "Open the window", view, view_);
    add_source(command, view_.source);
    add_view_options(command, view_);
    command.footer(fmt::format("{}\nLessons:          {}", list_choices(),
                               fmt::join(built_in_lessons(), ", ")));
  }

  void add_run() {
    CLI::App& command = add("run", "Run headless, writing HDF5 snapshots", run_command, run_);
    add_source(command, run_.source)->required();
    add_scene_options(command, run_, "The run's folder (default out/ and the scene's name)");
    command.add_flag("--no-snapshots", run_.no_snapshots,
                     "Write nothing; with --out, all but the snapshots");
    command.add_flag("--resume", run_.resume, "Go on with the run in the folder, if there is one");
    command
        .add_option("--max-wall", run_.max_wall,
                    "Stop with a checkpoint after, say, 1h30m or 30:00")
        ->type_name("TIME");
    command
        .add_flag("--refine{3}", run_.grids,
                  "Solve heat on 3 grids, or with =N on N, and estimate each reading's error")
        ->excludes("--resume");
    command.add_flag_callback(
        "--gzip", [this] { run_.overrides.push_back({"output.gzip", "true"}); },
        "Compress the snapshots");
  }

  void add_potential() {
    CLI::App& command =
        add("potential", "Potential and acceleration of every body", potential_command, potential_);
    add_source(command, potential_.source)->required();
    add_scene_options(command, potential_, "A .csv or .h5 file (default: CSV on stdout)");
    command
        .add_option_function<std::string>(
            "--only", [this](const std::string&) { potential_.only_potential = true; },
            "Skip the forces")
        ->check(CLI::IsMember({"potential"}));
  }

  void add_export() {
    CLI::App& command =
        add("export", "Write bodies or a grid for other programs", export_command, export_);
    add_source(command, export_.source)->required();
    add_scene_options(command, export_, "A .csv or .txt file, or for bodies .hdf5");
    command.add_flag("--elements", export_.as_elements, "Orbital elements about the first body");
    command.get_option("--out")->required();
  }

  void add_conductivity() {
    CLI::App& command =
        add("conductivity", "Effective conductivity and tortuosity of a labelled volume",
            conductivity_command, conductivity_);
    command.add_option("VOLUME", conductivity_.volume, "A picture or a volume of whole numbers")
        ->required();
    command
        .add_option("--phase", conductivity_.phases,
                    "A label's conductivity (default: 0 for the label 0, and 1 for the rest)")
        ->type_name("LABEL=K")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    command.add_option("--axes", conductivity_.axes, "Only these, as x or xz")->type_name("NAMES");
    command
        .add_option("--tolerance", conductivity_.tolerance,
                    "As a share of the result (default 1e-4)")
        ->type_name("X");
    for (const Shortcut& shortcut : shortcuts) {
      if (shortcut.key == std::string_view("compute.device") ||
          shortcut.key == std::string_view("compute.threads"))
        add_shortcut(command, shortcut, conductivity_.overrides);
    }
    add_json(command, conductivity_.json);
  }

  void add_diff() {
    CLI::App& command =
        add("diff", "Compare snapshots, runs, grids or tables", diff_command, diff_);
    command.add_option("A", diff_.found, "The result to check")->required();
    command.add_option("B", diff_.reference, "The reference")->required();
    command.add_option("--atol", diff_.atol, "Absolute tolerance")->type_name("X");
    command.add_option("--rtol", diff_.rtol, "Relative to each element of B")->type_name("X");
    command.add_option("--scale", diff_.scale, "Relative to B's largest element")->type_name("X");
    command
        .add_option("--tol", diff_.dataset_tolerances, "One dataset's, as Velocities:scale=1e-5")
        ->allow_extra_args(false)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    command
        .add_option("--require", diff_.required,
                    "Fail unless both sides have these, as in x,potential")
        ->type_name("NAMES")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    command.add_flag("--transpose", diff_.transpose, "The text grid's rows run along y");
    command.add_option("--trim", diff_.trim, "Drop this many rings of cells from the text grid")
        ->check(CLI::Range(0, 1'000'000).description(""));
    add_json(command, diff_.json);
    command.footer("An element passes when |a - b| <= atol + rtol |b| + scale max|B|.");
  }

  void add_bench() {
    CLI::App& command = add("bench", "Time and check every kernel", bench_command, bench_);
    command.add_option("PROBLEM", bench_.problem, "Only this problem")
        ->check(CLI::IsMember({"gravity", "heat"}));
    command
        .add_option("--kernel", bench_.kernels,
                    "Only these kernels or .cu or .cl files, separated by commas; auto is what "
                    "`run` would choose")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    command.add_option("--n", bench_.n, "Bodies, or a list: 4096,65536");
    command.add_option("--cells", bench_.cells, "The grid, or a list: 1024,4096x2048,512x512x512");
    command.add_option("--block", bench_.block, "Threads a block: 256 or 32x8");
    command.add_option("--precision", bench_.precision, "Only single, or only double");
    command.add_option("--device", bench_.device,
                       "Only the kernels of cpu, cuda, cuda:1 or opencl");
    command.add_option("--threads", bench_.threads, "CPU threads");
    command.add_flag("--sweep", bench_.sweep, "Try each kernel over block sizes")
        ->excludes("--block");
    command.add_flag("--potential", bench_.potential, "Gravity's potential alone");
    command.add_option("--model", bench_.model, "Bodies from this model, and not plummer")
        ->type_name("NAME");
    command.add_option("--theta", bench_.theta, "Accuracy of the tree kernels")->type_name("ANGLE");
    command.add_option("--force-error", bench_.force_error, "Or their median error")
        ->type_name("ERROR")
        ->excludes("--theta");
    command.add_flag("--divide", bench_.divide, "Ranks divide the tree's bodies");
    command.add_flag("--materials", bench_.materials, "Heat in three materials");
    command.add_flag("--heated", bench_.heated, "With a source, and walls that convect")
        ->needs("--materials");
    command.add_option("--seconds", bench_.seconds,
                       "About how long to time each row (default 0.7)");
    add_json(command, bench_.json);
    command.add_flag("--csv", bench_.csv, "Print the rows as CSV on stdout")->excludes("--json");
    CLI::Option* lessons = command.add_flag(
        "--lessons", bench_.lessons, "Measure all that the window charts, for `view --recorded`");
    for (const char* narrowing : {"PROBLEM", "--kernel", "--n", "--cells", "--block", "--precision",
                                  "--sweep", "--potential", "--model", "--theta", "--force-error",
                                  "--materials", "--seconds", "--csv"}) {
      lessons->excludes(narrowing);
    }
    command.add_flag("--forcing", bench_.forcing, "Time heat with walls and sources that vary")
        ->excludes(lessons, "--kernel", "--n", "--sweep", "--potential", "--model", "--theta",
                   "--force-error", "--materials");
    command.add_flag("--dynamics", bench_.dynamics, "Time hermite, wisdom-holman and ensembles")
        ->excludes(lessons, "--forcing", "PROBLEM", "--kernel", "--cells", "--block", "--sweep",
                   "--potential", "--model", "--theta", "--force-error", "--materials");
    command.add_flag("--formulas", bench_.formulas, "Time reactions, and heat written as formulas")
        ->excludes(lessons, "--forcing", "--dynamics", "--kernel", "--n", "--block", "--sweep",
                   "--potential", "--model", "--theta", "--force-error", "--materials");
    command
        .add_flag("--shapes", bench_.shapes,
                  "Time a building's corner, a porous volume and a large mesh")
        ->excludes(lessons, "--forcing", "--dynamics", "--formulas", "--kernel", "--n", "--block",
                   "--sweep", "--potential", "--model", "--theta", "--force-error", "--materials",
                   "--precision", "--seconds");
    command
        .add_flag("--block-steps", bench_.block_steps,
                  "Race block steps against one step for all, on a cuspy galaxy")
        ->excludes(lessons, "--forcing", "--dynamics", "--formulas", "--shapes", "PROBLEM",
                   "--kernel", "--cells", "--sweep", "--potential", "--model", "--theta",
                   "--force-error", "--materials", "--seconds");
    command.get_option("--divide")
        ->excludes(lessons, "--forcing", "--dynamics", "--formulas", "--shapes", "--block-steps");
    command
        .add_option("--lesson", bench_.course,
                    "Only this built-in lesson; or your own, a file or a folder")
        ->type_name("NAME")
        ->needs(lessons);
    command.add_option("--out", bench_.out, "The recording")->type_name("F.json")->needs(lessons);
    command.add_flag("--overwrite", bench_.overwrite, "Replace it")->needs(lessons);
    command.add_option("--experiment", bench_.experiment)->group("");
    command.footer(list_choices());
  }

  void add_verify() {
    CLI::App& command =
        add("verify", "Solve problems whose answers are known", verify_command, verify_);
    command.add_option("SCENE", verify_.problems, "Only these")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    add_json(command, verify_.json);
    add_overrides(command, verify_.overrides);
    command.footer(fmt::format("Scenes: {}", fmt::join(names_in(reference_problems()), ", ")));
  }

  void add_render() {
    CLI::App& command =
        add("render", "Make a picture or a movie, with no display", render_command, render_);
    add_source(command, render_.source);
    add_scene_options(command, render_,
                      "F.png, F.mp4, or F_%04d.png for every frame; for a lesson, also a folder");
    command.get_option("--out")->required();
    add_picture_options(command, render_);
    command.add_option("--fps", render_.fps, "Frames a second in a movie (default 30)")
        ->check(CLI::Range(1, 240).description(""))
        ->excludes("--lesson");
    command.get_option("--recorded")->needs("--lesson");
    command.footer(fmt::format("{}\nLessons:          {}", list_choices(),
                               fmt::join(built_in_lessons(), ", ")));
  }

  void add_exercise() {
    CLI::App& command =
        add("exercise", "List the exercises, or write one out", exercise_command, exercise_);
    command.add_option("NAME", exercise_.name, "An exercise, or a lecturer's .toml file");
    command.add_option("--lang", exercise_.language, "The language or framework (default cuda)")
        ->type_name("NAME");
    command.add_flag("--solution", exercise_.solution, "A worked solution, and not a skeleton");
    command.add_flag("--host", exercise_.host, "With the host's five steps around the kernel");
    command.add_option("--out", exercise_.out, "The folder (default: the exercise's name)")
        ->type_name("DIR");
    command.add_flag("--overwrite", exercise_.overwrite, "Replace files that have been changed");
    add_json(command, exercise_.json);
  }

  void add_check() {
    CLI::App& command = add("check", "Check a solution to an exercise", check_command, check_);
    command.add_option("NAME", check_.name, "An exercise, or a lecturer's .toml file")->required();
    command.add_option("FILE", check_.file, "Your .cu or .cl file");
    command.add_flag("--host", check_.host, "It has a host function that launches its kernel");
    command
        .add_option("--device", check_.device,
                    "auto, cuda, cuda:1 or opencl; cpu leaves the GPU out")
        ->type_name("NAME");
    command
        .add_option("--timeout", check_.timeout,
                    "Seconds that a run may take (default 20, or 40 for a command)")
        ->type_name("S");
    add_json(command, check_.json);
    command.footer(
        "For any other language, end with -- and a command: laplace check potential -- python "
        "mine.py\nThe status is 0 for a pass, 1 for a failure, and 3 if nothing here could run "
        "the file.");
  }

  void add_grade() {
    CLI::App& command =
        add("grade", "Check a class's solutions, and write marks", grade_command, grade_);
    command.add_option("NAME", grade_.name, "An exercise, or a lecturer's .toml file")->required();
    command.add_option("FOLDER", grade_.folder, "The submissions: a folder or a zip")->required();
    command.add_option("--out", grade_.out, "The folder for marks, feedback and the leaderboard")
        ->type_name("DIR")
        ->required();
    command.add_flag("--host", grade_.host, "Each has a host function that launches its kernel");
    command.add_option("--device", grade_.device, "auto, cuda or cuda:1; cpu leaves the GPU out")
        ->type_name("NAME");
    command.add_option("--timeout", grade_.timeout, "Seconds that a run may take (default 20)")
        ->type_name("S");
    command.add_option("--memory", grade_.memory_gib, "GiB that a run may use (default 4)")
        ->type_name("GIB");
    command
        .add_option("--jobs", grade_.jobs,
                    "Students checked at once on the CPU (default: one a core)")
        ->type_name("N")
        ->check(CLI::Range(1, 1024).description(""));
    command.add_flag("--overwrite", grade_.overwrite,
                     "Replace earlier marks, and keep those that differ in DIR/earlier");
    add_json(command, grade_.json);
    command.footer(
        "This runs the students' code, with all your rights. docs/marking.md says how to contain "
        "it.");
  }

  void add_info() {
    CLI::App& command =
        add("info", "List devices, kernels and scenes, or what a file holds", info_command, info_);
    add_source(command, info_.source);
    add_json(command, info_.json);
    add_overrides(command, info_.overrides);
  }

  const Ranks& ranks_;
  CLI::App app_{"Laplace simulates gravity and heat diffusion, live or headless.", "laplace"};
  std::function<int()> chosen_;
  ViewOptions view_;
  RunOptions run_;
  PotentialOptions potential_;
  ExportOptions export_;
  ConductivityOptions conductivity_;
  DiffOptions diff_;
  BenchOptions bench_;
  VerifyOptions verify_;
  RenderOptions render_;
  ExerciseOptions exercise_;
  CheckOptions check_;
  GradeOptions grade_;
  InfoOptions info_;
};

}  // namespace

int run_command_line(int argc, char** argv, const Ranks& ranks) {
  return CommandLine(ranks).run(argc, argv);
}

}  // namespace laplace::app
