// One function a command, each in the file of its name. They return the exit status.
#pragma once

#include <stdexcept>

#include "app/cli/options.hpp"
#include "app/console/terminal.hpp"
#include "sim/device/ranks.hpp"

namespace laplace::app {

int default_command(const ViewOptions& options);
int view_command(const ViewOptions& options);
int render_command(const RenderOptions& options);
int render_lesson_command(const RenderOptions& options);
int run_command(const RunOptions& options);
int potential_command(const PotentialOptions& options);
int export_command(const ExportOptions& options);
int conductivity_command(const ConductivityOptions& options);
int diff_command(const DiffOptions& options);
int bench_command(const BenchOptions& options);
int bench_lessons_command(const BenchOptions& options);
int bench_forcing_command(const BenchOptions& options);
int bench_formulas_command(const BenchOptions& options);
int bench_shapes_command(const BenchOptions& options);
int bench_dynamics_command(const BenchOptions& options);
int bench_block_steps_command(const BenchOptions& options);
int verify_command(const VerifyOptions& options);
int info_command(const InfoOptions& options);

// Thrown by view_command where no window can open.
class NoDisplay : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Parses the arguments, runs the command, and returns its exit status.
int run_command_line(int argc, char** argv, const Ranks& ranks);

}  // namespace laplace::app
