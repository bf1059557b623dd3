// `laplace bench --shapes`.
#include <fmt/format.h>

#include "app/cli/bench_output.hpp"
#include "app/cli/commands.hpp"
#include "app/console/failure.hpp"
#include "sim/bench/plan.hpp"
#include "sim/bench/shapes_bench.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace laplace::app {

int bench_shapes_command(const BenchOptions& options) {
  const auto side = parse_integer(options.cells.empty() ? "128" : options.cells);
  if (!side || *side < 8 || *side > 1000)
    throw InputError("--shapes takes the side of a cube in --cells, from 8 to 1000");
  constexpr std::string_view shape_row_format = "{:<28}{:>12}{:>8}{:>10}\n";
  ResultPrinter results(options, fmt::format(shape_row_format, "", "cells", "device", "seconds"));
  time_shapes(static_cast<int>(*side), compute_settings(options), [&](const ShapeTiming& row) {
    const Json fields{
        {"job", row.job}, {"size", row.cells}, {"device", row.device}, {"seconds", row.seconds}};
    results.add(fields, fmt::format(shape_row_format, row.job, row.cells, row.device,
                                    fmt::format("{:.3g}", row.seconds)));
  });
  results.finish();
  return exit_success;
}

}  // namespace laplace::app
