// The flags of `diff` and `bench`.
#include <CLI/CLI.hpp>

#include "app/cli/flags.hpp"

namespace laplace::app {

void add_flags(CLI::App& command, DiffOptions& options) {
  command.add_option("A", options.found, "The result to check")->required();
  command.add_option("B", options.reference, "The reference")->required();
  command.add_option("--atol", options.atol, "Absolute tolerance")->type_name("X");
  command.add_option("--rtol", options.rtol, "Relative to each element of B")->type_name("X");
  command.add_option("--scale", options.scale, "Relative to B's largest element")->type_name("X");
  command
      .add_option("--tol", options.dataset_tolerances, "One dataset's, as Velocities:scale=1e-5")
      ->allow_extra_args(false)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  command
      .add_option("--require", options.required,
                  "Fail unless both sides have these, as in x,potential")
      ->type_name("NAMES")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  command.add_flag("--transpose", options.transpose, "The text grid's rows run along y");
  command.add_option("--trim", options.trim, "Drop this many rings of cells from the text grid")
      ->check(CLI::Range(0, 1'000'000).description(""));
  add_json(command, options.json);
  command.footer("An element passes when |a - b| <= atol + rtol |b| + scale max|B|.");
}

void add_flags(CLI::App& command, BenchOptions& options) {
  command.add_option("PROBLEM", options.problem, "Only this problem")
      ->check(CLI::IsMember({"gravity", "heat"}));
  command
      .add_option("--kernel", options.kernels,
                  "Only these kernels or .cu or .cl files, separated by commas; auto is what "
                  "`run` would choose")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  command.add_option("--n", options.n, "Bodies, or a list: 4096,65536");
  command.add_option("--cells", options.cells, "The grid, or a list: 1024,4096x2048,512x512x512");
  command.add_option("--block", options.block, "Threads a block: 256 or 32x8");
  command.add_option("--precision", options.precision, "Only single, or only double");
  command.add_option("--device", options.device, "Only the kernels of cpu, cuda, cuda:1 or opencl");
  command.add_option("--threads", options.threads, "CPU threads");
  command.add_flag("--sweep", options.sweep, "Try each kernel over block sizes")
      ->excludes("--block");
  command.add_flag("--potential", options.potential, "Gravity's potential alone");
  command.add_option("--model", options.model, "Bodies from this model, and not plummer")
      ->type_name("NAME");
  command.add_option("--theta", options.theta, "Accuracy of the tree kernels")->type_name("ANGLE");
  command.add_option("--force-error", options.force_error, "Or their median error")
      ->type_name("ERROR")
      ->excludes("--theta");
  command.add_flag("--divide", options.divide, "Ranks divide the tree's bodies");
  command.add_flag("--materials", options.materials, "Heat in three materials");
  command.add_flag("--heated", options.heated, "With a source, and walls that convect")
      ->needs("--materials");
  command.add_option("--seconds", options.seconds, "About how long to time each row (default 0.7)");
  add_json(command, options.json);
  command.add_flag("--csv", options.csv, "Print the rows as CSV on stdout")->excludes("--json");
  CLI::Option* lessons = command.add_flag(
      "--lessons", options.lessons, "Measure all that the window charts, for `view --recorded`");
  for (const char* narrowing :
       {"PROBLEM", "--kernel", "--n", "--cells", "--block", "--precision", "--sweep", "--potential",
        "--model", "--theta", "--force-error", "--materials", "--seconds", "--csv"}) {
    lessons->excludes(narrowing);
  }
  command.add_flag("--forcing", options.forcing, "Time heat with walls and sources that vary")
      ->excludes(lessons, "--kernel", "--n", "--sweep", "--potential", "--model", "--theta",
                 "--force-error", "--materials");
  command.add_flag("--dynamics", options.dynamics, "Time hermite, wisdom-holman and ensembles")
      ->excludes(lessons, "--forcing", "PROBLEM", "--kernel", "--cells", "--block", "--sweep",
                 "--potential", "--model", "--theta", "--force-error", "--materials");
  command.add_flag("--formulas", options.formulas, "Time reactions, and heat written as formulas")
      ->excludes(lessons, "--forcing", "--dynamics", "--kernel", "--n", "--block", "--sweep",
                 "--potential", "--model", "--theta", "--force-error", "--materials");
  command
      .add_flag("--shapes", options.shapes,
                "Time a building's corner, a porous volume and a large mesh")
      ->excludes(lessons, "--forcing", "--dynamics", "--formulas", "--kernel", "--n", "--block",
                 "--sweep", "--potential", "--model", "--theta", "--force-error", "--materials",
                 "--precision", "--seconds");
  command
      .add_flag("--block-steps", options.block_steps,
                "Race block steps against one step for all, on a cuspy galaxy")
      ->excludes(lessons, "--forcing", "--dynamics", "--formulas", "--shapes", "PROBLEM",
                 "--kernel", "--cells", "--sweep", "--potential", "--model", "--theta",
                 "--force-error", "--materials", "--seconds");
  command.get_option("--divide")
      ->excludes(lessons, "--forcing", "--dynamics", "--formulas", "--shapes", "--block-steps");
  command
      .add_option("--lesson", options.course,
                  "Only this built-in lesson; or your own, a file or a folder")
      ->type_name("NAME")
      ->needs(lessons);
  command.add_option("--out", options.out, "The recording")->type_name("F.json")->needs(lessons);
  command.add_flag("--overwrite", options.overwrite, "Replace it")->needs(lessons);
  command.add_option("--experiment", options.experiment)->group("");
  command.footer(list_choices());
}

}  // namespace laplace::app
