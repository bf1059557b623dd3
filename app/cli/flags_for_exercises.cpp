// The flags of `exercise`, `check` and `grade`.
#include <CLI/CLI.hpp>

#include "app/cli/flags.hpp"

namespace laplace::app {

void add_flags(CLI::App& command, ExerciseOptions& options) {
  command.add_option("NAME", options.name, "An exercise, or a lecturer's .toml file");
  command.add_option("--lang", options.language, "The language or framework (default cuda)")
      ->type_name("NAME");
  command.add_flag("--solution", options.solution, "A worked solution, and not a skeleton");
  command.add_flag("--host", options.host, "With the host's five steps around the kernel");
  command.add_option("--out", options.out, "The folder (default: the exercise's name)")
      ->type_name("DIR");
  command.add_flag("--overwrite", options.overwrite, "Replace files that have been changed");
  add_json(command, options.json);
}

void add_flags(CLI::App& command, CheckOptions& options) {
  command.add_option("NAME", options.name, "An exercise, or a lecturer's .toml file")->required();
  command.add_option("FILE", options.file, "Your .cu or .cl file");
  command.add_flag("--host", options.host, "It has a host function that launches its kernel");
  command
      .add_option("--device", options.device,
                  "auto, cuda, cuda:1 or opencl; cpu leaves the GPU out")
      ->type_name("NAME");
  command
      .add_option("--timeout", options.timeout,
                  "Seconds that a run may take (default 20, or 40 for a command)")
      ->type_name("S");
  add_json(command, options.json);
  command.footer(
      "For any other language, end with -- and a command: laplace check potential -- python "
      "mine.py\nThe status is 0 for a pass, 1 for a failure, and 3 if nothing here could run "
      "the file.");
}

void add_flags(CLI::App& command, GradeOptions& options) {
  command.add_option("NAME", options.name, "An exercise, or a lecturer's .toml file")->required();
  command.add_option("FOLDER", options.folder, "The submissions: a folder or a zip")->required();
  command.add_option("--out", options.out, "The folder for marks, feedback and the leaderboard")
      ->type_name("DIR")
      ->required();
  command.add_flag("--host", options.host, "Each has a host function that launches its kernel");
  command.add_option("--device", options.device, "auto, cuda or cuda:1; cpu leaves the GPU out")
      ->type_name("NAME");
  command.add_option("--timeout", options.timeout, "Seconds that a run may take (default 20)")
      ->type_name("S");
  command.add_option("--memory", options.memory_gib, "GiB that a run may use (default 4)")
      ->type_name("GIB");
  command
      .add_option("--jobs", options.jobs,
                  "Students checked at once on the CPU (default: one a core)")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
  command.add_flag("--overwrite", options.overwrite,
                   "Replace earlier marks, and keep those that differ in DIR/earlier");
  add_json(command, options.json);
  command.footer(
      "This runs the students' code, with all your rights. docs/marking.md says how to contain "
      "it.");
}

}  // namespace laplace::app
