// The commands that write one file from a source: potential and export.
#include "app/cli/commands.hpp"
#include "app/console/failure.hpp"
#include "sim/api/laplace.hpp"

namespace laplace::app {

int potential_command(const PotentialOptions& options) {
  const PotentialResult result =
      compute_potential({options, options.only_potential}, write_message);
  if (options.json) {
    print(json_text(result.summary));
  } else if (options.out.empty()) {
    write_potential_table(io::OutputStream::standard_output(), result, options.only_potential);
  }
  return exit_success;
}

int export_command(const ExportOptions& options) {
  const Json summary = export_state({options, options.as_elements}, write_message);
  if (options.json) print(json_text(summary));
  return exit_success;
}

}  // namespace laplace::app
