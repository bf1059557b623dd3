#include "sim/api/diff.hpp"

#include "app/cli/commands.hpp"
#include "app/console/failure.hpp"

namespace laplace::app {

int diff_command(const DiffOptions& options) {
  io::CompareOptions rules{{parse_tolerance("--atol", options.atol),
                            parse_tolerance("--rtol", options.rtol),
                            parse_tolerance("--scale", options.scale)}};
  for (const std::string& text : options.dataset_tolerances) add_dataset_tolerance(rules, text);

  rules.required = options.required;
  rules.transpose = options.transpose;
  rules.trim = options.trim;

  const DiffReport report = diff(options.found, options.reference, rules);
  print(options.json ? json_text(report.json) : report.text);
  return report.is_equal ? exit_success : exit_different;
}

}  // namespace laplace::app
