#include "sim/api/conductivity.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/cli/commands.hpp"
#include "app/console/failure.hpp"
#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"
#include "sim/core/text.hpp"

namespace laplace::app {

int conductivity_command(const ConductivityOptions& options) {
  ConductivityRequest request{.labels = options.volume,
                              .axes = options.axes,
                              .tolerance = options.tolerance,
                              .overrides = options.overrides};
  for (const std::string& text : options.phases) {
    const std::vector<std::string_view> parts = split(text, '=');
    const auto label = parse_integer(trim(parts.at(0)));
    const auto conductivity = parts.size() == 2 ? parse_double(trim(parts[1])) : std::nullopt;
    if (!label || !conductivity)
      throw InputError(
          fmt::format("--phase {}: write LABEL=CONDUCTIVITY, as in --phase 255=0.6", text));
    request.conductivities[static_cast<double>(*label)] = *conductivity;
  }
  const Json report = compute_conductivity(request);
  if (options.json) return print(json_text(report)), exit_success;
  note(fmt::format("{} cells, on device {}",
                   fmt::join(report["cells"].get<std::vector<int>>(), "×"),
                   report["device"].get<std::string>()));
  for (const auto& [label, phase] : report["phases"].items())
    note(fmt::format("label {} has the conductivity {}, and fills {:.4g}%", label,
                     phase["conductivity"].get<double>(), 100 * phase["share"].get<double>()));
  constexpr std::string_view row = "{:<6}{:>14}{:>20}{:>12}{:>10}\n";
  print(fmt::format(row, "axis", "conductivity", "tortuosity factor", "iterations", "time"));
  for (const auto& [axis, value] : report["conductivity"].items()) {
    const Json& tortuosity = report["tortuosity"][axis];
    print(fmt::format(
        row, axis, fmt::format("{:.7g}", value.get<double>()),
        tortuosity.is_null() ? "no path" : fmt::format("{:.7g}", tortuosity.get<double>()),
        report["iterations"][axis].get<int>(), format_duration(report["seconds"][axis])));
  }
  return exit_success;
}

}  // namespace laplace::app
