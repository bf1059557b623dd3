// Each command's flags. They are read into its options.
#pragma once

#include "app/cli/commands.hpp"
#include "app/cli/exercise_options.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace laplace::app {

void add_flags(CLI::App& command, ViewOptions& options);
void add_flags(CLI::App& command, RunOptions& options);
void add_flags(CLI::App& command, PotentialOptions& options);
void add_flags(CLI::App& command, ExportOptions& options);
void add_flags(CLI::App& command, ConductivityOptions& options);
void add_flags(CLI::App& command, DiffOptions& options);
void add_flags(CLI::App& command, BenchOptions& options);
void add_flags(CLI::App& command, VerifyOptions& options);
void add_flags(CLI::App& command, RenderOptions& options);
void add_flags(CLI::App& command, ExerciseOptions& options);
void add_flags(CLI::App& command, CheckOptions& options);
void add_flags(CLI::App& command, GradeOptions& options);
void add_flags(CLI::App& command, InfoOptions& options);

// All of `view` but its SOURCE.
void add_view_options(CLI::App& command, ViewOptions& options);
void add_json(CLI::App& command, bool& json);
// The scenes and kernels, for the end of a help page.
std::string list_choices();

}  // namespace laplace::app
