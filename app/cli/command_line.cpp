#include <sstream>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "app/cli/flags.hpp"
#include "app/console/failure.hpp"
#include "sim/core/build.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace laplace::app {
namespace {

int view_or_advise(const ViewOptions& options) {
  try {
    return view_command(options);
  } catch (const NoDisplay& error) {
    throw InputError(
        fmt::format("{}. `laplace run` and `laplace render` need none, and --serve shows the "
                    "window in a browser",
                    error.what()));
  }
}

class CommandLine {
 public:
  explicit CommandLine(const Ranks& ranks) : ranks_(ranks) {
    run_.ranks = bench_.ranks = &ranks;
    app_.set_version_flag("--version", "Laplace " LAPLACE_VERSION);
    app_.require_subcommand(0, 1);
    app_.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    add("view", "Open the window", view_or_advise, view_);
    add("run", "Run headless, writing HDF5 snapshots", run_command, run_);
    add("potential", "Potential and acceleration of every body", potential_command, potential_);
    add("export", "Write bodies or a grid for other programs", export_command, export_);
    add("conductivity", "Effective conductivity and tortuosity of a labelled volume",
        conductivity_command, conductivity_);
    add("diff", "Compare snapshots, runs, grids or tables", diff_command, diff_);
    add("bench", "Time and check every kernel", bench_command, bench_);
    add("verify", "Solve problems whose answers are known", verify_command, verify_);
    add("render", "Make a picture or a movie, with no display", render_command, render_);
    add("exercise", "List the exercises, or write one out", exercise_command, exercise_);
    add("check", "Check a solution to an exercise", check_command, check_);
    add("grade", "Check a class's solutions, and write marks", grade_command, grade_);
    add("info", "List devices, kernels and scenes, or what a file holds", info_command, info_);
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
  void add(const char* name, const char* help, int (*command)(const Options&), Options& options) {
    CLI::App* subcommand = app_.add_subcommand(name, help)->callback([this, command, &options] {
      chosen_ = [command, &options] { return command(options); };
    });
    add_flags(*subcommand, options);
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
