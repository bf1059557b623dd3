#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/cli/exercise_options.hpp"
#include "app/console/failure.hpp"
#include "app/console/terminal.hpp"
#include "sim/api/check.hpp"
#include "sim/bench/machine.hpp"
#include "sim/check/handout.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/run/report.hpp"

namespace laplace::app {
namespace {

void list_exercises(bool as_json) {
  Json list = Json::array();
  std::string text;
  for (const auto& exercise : check::built_in_exercises()) {
    const std::vector<std::string> languages = check::languages_of(*exercise);
    list.push_back({{"name", exercise->name},
                    {"title", exercise->title},
                    {"signature", check::declaration_of(exercise->signature, false)},
                    {"languages", languages}});
    text += fmt::format("{:<12}{}\n{:<12}in {}\n", exercise->name, exercise->title, "",
                        fmt::join(languages, ", "));
  }
  print(as_json ? json_text({{"exercises", list}})
                : text + "\nTo start one: laplace exercise NAME\n");
}

void refuse_unclear_check(const CheckOptions& options) {
  if (options.timeout && !(*options.timeout > 0 && *options.timeout <= 86400))
    throw InputError("--timeout is a number of seconds above 0, and at most a day");
  if (options.command) {
    if (options.command->empty()) throw InputError("give a command after --");
    if (!options.file.empty()) throw InputError("give a FILE or a command after --, not both");
    if (options.host)
      throw InputError("--host is for a .cu file: a command is a whole program already");
    return;
  }
  if (options.file.empty())
    throw InputError("give a .cu or .cl file to check, or -- and a command");
  constexpr std::array<std::string_view, 6> other_languages{".py", ".jl",  ".adb",
                                                            ".sh", ".f90", ".rs"};
  if (std::ranges::count(other_languages, lower_case(options.file.extension().string())) > 0) {
    throw InputError(fmt::format(
        "{} is not CUDA. Give the command that runs it, as in: laplace check {} -- python mine.py",
        options.file.string(), options.name));
  }
}

}  // namespace

int exercise_command(const ExerciseOptions& options) {
  if (options.name.empty()) {
    if (options.language || options.solution || options.host || !options.out.empty())
      throw InputError("name the exercise to write: `laplace exercise` lists them");
    list_exercises(options.json);
    return exit_success;
  }
  const auto exercise = check::find_exercise(options.name);
  const check::Handout handout = check::make_handout(
      *exercise, {options.language.value_or("cuda"), options.solution, options.host});
  const std::filesystem::path folder =
      options.out.empty() ? std::filesystem::path(exercise->name) : options.out;
  check::write_handout(handout, folder, options.overwrite);
  std::vector<std::string> files;
  for (const check::HandoutFile& file : handout.files)
    files.push_back((folder / file.name).string());
  if (options.json) {
    print(json_text({{"exercise", exercise->name},
                     {"lang", handout.language},
                     {"folder", folder.string()},
                     {"file", files[0]},
                     {"files", files},
                     {"build", handout.build.empty() ? Json() : Json(handout.build)},
                     {"check", handout.check}}));
  } else {
    print(fmt::format(
        "The task is in {}, and the {} in {}. To check it, run in that folder:\n\n{}    {}\n",
        files[1], options.solution ? "solution" : "skeleton", files[0],
        handout.build.empty() ? "" : "    " + handout.build + '\n', handout.check));
  }
  return exit_success;
}

int check_command(const CheckOptions& options) {
  refuse_unclear_check(options);
  const Machine machine = read_machine({{"compute.device", options.device}});
  const auto exercise = check::find_exercise(options.name);
  check::Request request{.command = options.command.value_or(std::vector<std::string>{})};
  if (!options.command)
    request.submission = check::read_solution(options.file, exercise->signature, options.host);
  choose_device_for_check(request, machine);
  // Some languages compile as they start.
  request.limits.seconds =
      options.timeout.value_or(request.limits.seconds * (options.command ? 2 : 1));

  const check::Report report = check_solution(*exercise, request);
  print(options.json ? json_text(check::to_json(report))
                     : check::to_text(report, request.submission.solution.text));
  if (report.verdict == check::Verdict::not_checked) return exit_failed;
  return report.passed() ? exit_success : exit_different;
}

}  // namespace laplace::app
