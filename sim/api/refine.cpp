// Richardson's estimate of the error that the grid leaves.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/api/laplace.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/io/grids/region_files.hpp"

namespace laplace {
namespace {

// By their places in a summary, joined with dots.
void list_readings(const Json& entry, const std::string& name,
                   std::map<std::string, std::vector<double>>& readings) {
  if (entry.is_number()) return readings[name].push_back(entry.get<double>());
  if (!entry.is_object()) return;
  for (const auto& [key, inner] : entry.items()) {
    const bool is_reading =
        key.starts_with("mean") || key.starts_with("min") || key.starts_with("max") ||
        std::ranges::count(
            split("probes heat_flow surfaces regions liquid source_power stored_heat", ' '), key) >
            0;
    if (name.empty() && !is_reading) continue;
    if (name.starts_with("surfaces.") && inner.is_object()) continue;  // a place
    list_readings(inner, name.empty() ? key : name + "." + key, readings);
  }
}

// Where the changes do not fall evenly there is no order to go by, and the error is the larger.
Json estimate_error(const std::vector<double>& values) {
  const double finest = values.back();
  const double last = finest - values.end()[-2];
  const double before = values.size() > 2 ? values.end()[-2] - values.end()[-3] : last;
  Json found{{"values", values},
             {"order", nullptr},
             {"extrapolated", finest},
             {"error", std::max(std::abs(last), std::abs(before))}};
  if (const double ratio = before / last;
      ratio > 1.2 && std::abs(last) > 1e-10 * std::abs(finest)) {
    const double rest = last / (std::min(ratio, 4.0) - 1);
    // With Roache's factor of safety.
    found.update({{"order", std::log2(ratio)},
                  {"extrapolated", finest + rest},
                  {"error", 1.25 * std::abs(rest)}});
  }
  return found;
}

io::Overrides finer_by(const Scene& scene, int factor) {
  std::vector<int> shape = scene.heat()->shape();
  std::vector<std::int64_t> cells(shape.begin(), shape.end());
  for (std::int64_t& count : cells) count *= factor;
  io::Overrides changes{{"heat.cells", fmt::format("[{}]", fmt::join(cells, ", "))}};
  if (scene.heat()->method != heat::Method::forward_euler || !scene.time.dt) return changes;
  changes.push_back({"time.dt", fmt::format("{}", *scene.time.dt / factor / factor)});
  if (scene.time.steps)
    changes.push_back({"time.steps", std::to_string(*scene.time.steps * factor * factor)});
  if (scene.output.every)
    changes.push_back({"output.every", std::to_string(*scene.output.every * factor * factor)});
  return changes;
}

}  // namespace

RunResult refine(const RunRequest& request, int grids, const RunCallbacks& callbacks) {
  if (grids < 2 || grids > 8) throw InputError("--refine takes 2 to 8 grids");
  const MessageScope scope(callbacks.messages);
  io::Source source = io::open_source(request.source, request.overrides);
  auto* heat = std::get_if<heat::Settings>(&source.scene.problem);
  if (heat == nullptr) throw InputError("--refine is for heat: gravity has no grid");
  if (!io::input_file(source).empty() || (!heat->regions_file.empty() && !heat->has_labels()))
    throw InputError(
        "--refine needs a scene whose start is a formula, and whose regions are not painted: a "
        "stored grid has no finer form");
  if (source.scene.time.steps && !source.scene.time.dt)
    throw InputError("--refine needs an end that is the same on every grid: give --until, or --dt");
  io::read_label_file(*heat, source.scene.folder);

  RunResult result;
  Json cells = Json::array();
  std::map<std::string, std::vector<double>> readings;
  for (int grid = 0; grid < grids; ++grid) {
    RunRequest own = request;
    std::ranges::copy(finer_by(source.scene, 1 << grid), std::back_inserter(own.overrides));
    if (grid + 1 < grids) {
      own.no_snapshots = true;
      own.out.clear();
    }
    result = run(own, callbacks);
    if (result.end == RunEnd::stopped) return result;
    list_readings(result.summary, "", readings);
    cells.push_back(heat->shape());
    for (Json& count : cells.back()) count = count.get<int>() << grid;
  }
  Json& refinement = result.summary["refinement"] = {{"cells", cells}};
  for (const auto& [name, values] : readings) {
    if (std::ssize(values) == grids) refinement["readings"][name] = estimate_error(values);
  }
  return result;
}

}  // namespace laplace
