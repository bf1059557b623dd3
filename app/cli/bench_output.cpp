#include "app/cli/bench_output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/console/terminal.hpp"
#include "sim/bench/heat_problem.hpp"
#include "sim/core/text.hpp"
#include "sim/gravity/diagnostics/checks.hpp"
#include "sim/run/planning.hpp"

namespace laplace::app {
namespace {

constexpr std::string_view row_format =
    "{:<11}{:<12}{:<9}{:>15}{:>7}{:>11}{:>8}{:>10}{:>10}{:>7} {:<12}{:>9}{}\n";

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

std::string ceilings_line(const std::string& label, const Ceilings& ceilings) {
  const auto billions = [](double rate) {
    return fmt::format("{:.{}f}", 1e-9 * rate, rate < 1e11 ? 1 : 0);
  };
  return fmt::format("ceilings of {}: copy {} GB/s, FMA {} G/s single and {} G/s double{}", label,
                     billions(ceilings.bandwidth), billions(ceilings.fma_single),
                     billions(ceilings.fma_double),
                     ceilings.rsqrt ? ", rsqrt " + billions(*ceilings.rsqrt) + " G/s" : "");
}

Json rates_json(const Ceilings& ceilings) {
  return {{"bandwidth", ceilings.bandwidth},
          {"fma_single", ceilings.fma_single},
          {"fma_double", ceilings.fma_double},
          {"rsqrt", or_null(ceilings.rsqrt)}};
}

// The number of bodies, or of cells along each axis.
std::vector<int> shape_of(const Scene& scene) {
  if (const auto* gravity = scene.gravity()) return {gravity->n};
  return scene.heat()->shape();
}

std::string_view problem_label(const BenchCase& planned) {
  if (const auto* heat = planned.scene.heat()) return heat->regions.empty() ? "heat" : "materials";
  return planned.want == gravity::Want::potential ? "potential" : "gravity";
}

std::string csv_field(const Json& value) {
  if (value.is_array()) return fmt::format("{}", fmt::join(value.get<std::vector<int>>(), "x"));
  // JSON writes a number that is not finite as null too.
  if (!value.is_string()) return value.dump() == "null" ? "" : value.dump();
  const auto& text = value.get_ref<const std::string&>();
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace

std::string ceilings_text(const std::vector<DeviceCeilings>& devices) {
  std::vector<std::string> lines;
  for (const auto& [device, threads, whole, one_thread] : devices) {
    const bool has_threads = device.is_cpu() && threads > 1;
    lines.push_back(ceilings_line(
        has_threads ? fmt::format("{}, {} threads", device.id(), threads) : device.id(), whole));
    if (has_threads && one_thread) lines.push_back(ceilings_line("cpu, 1 thread", *one_thread));
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

Json ceilings_json(const std::vector<DeviceCeilings>& devices) {
  Json all = Json::array();
  for (const auto& [device, threads, whole, one_thread] : devices) {
    Json entry{{"device", device.id()}, {"device_name", device.name}};
    if (device.is_cpu()) entry["threads"] = threads;
    entry.update(rates_json(whole));
    if (one_thread) entry["one_thread"] = rates_json(*one_thread);
    all.push_back(entry);
  }
  return all;
}

std::string table_header() {
  return fmt::format(row_format, "problem", "kernel", "precision", "size", "block", "ms a step",
                     "spread", "G/s", "speed-up", "share", "of limit", "error", "");
}

std::string table_line(const BenchRow& row) {
  const Placement& placement = row.placement;
  const Measurement& found = row.found;
  const auto share = row.share();
  std::string remarks =
      std::string(row.is_auto() ? "  auto" : "") + (row.is_best == true ? "  best" : "");
  if (placement.kernel.is_wrong) remarks += "  wrong";
  // A tree's rate counts the pairs that it skips too.
  const bool is_tree = placement.kernel.is_tree;
  if (is_tree)
    remarks += "  " + format_rate(row.planned->scene.gravity()->n / found.timing.median, "bodies");
  if (found.force_error) remarks += "  " + describe(*found.force_error);
  return fmt::format(
      row_format, problem_label(*row.planned), placement.kernel.name, name_of(placement.precision),
      fmt::format("{}", fmt::join(shape_of(row.planned->scene), "x")),
      placement.kernel.takes_block() ? placement.block.text() : "-",
      fmt::format("{:.4g}", 1e3 * found.timing.median),
      fmt::format("{:.1f}%", 100 * found.timing.spread),
      is_tree ? "-" : fmt::format("{:.4g}", 1e-9 * found.rate()),
      row.speedup ? fmt::format("{:.2f}", *row.speedup) : "-",
      share ? fmt::format("{:.1f}%", 100 * *share) : "-", row.limit ? row.limit->bound : "",
      fmt::format("{:.1e}", found.error), remarks);
}

Json row_fields(const BenchRow& row) {
  const Scene& scene = row.planned->scene;
  const auto* heat = scene.heat();
  Json fields{{"problem", problem_name(scene)},
              {"size", heat != nullptr ? heat->cell_count() : scene.gravity()->n},
              {"cells", heat != nullptr ? Json(shape_of(scene)) : Json()}};
  fields.update(placement_json(row.placement));
  // Every row has the same columns.
  for (const char* key : {"kernel_sha256", "kernel_is_wrong"}) fields.erase(key);
  fields.update({{"median_ms", 1e3 * row.found.timing.median},
                 {"spread", row.found.timing.spread},
                 {"rate", row.found.rate()},
                 {"error", row.found.error},
                 {"speedup", or_null(row.speedup)},
                 {"baseline", row.speedup ? Json(baseline_on(row.placement.device)) : Json()},
                 {"limit", row.limit ? Json(row.limit->rate) : Json()},
                 {"share", or_null(row.share())},
                 {"bound", row.limit ? Json(row.limit->bound) : Json()},
                 {"steps_per_pass", or_null(row.steps_per_pass)},
                 {"potential", heat == nullptr && row.planned->want == gravity::Want::potential},
                 {"materials", heat != nullptr && !heat->regions.empty()},
                 {"auto", row.is_auto()},
                 {"best", or_null(row.is_best)}});
  const auto& error = row.found.force_error;
  const bool has_goal = error && scene.gravity()->force_error > 0;
  fields.update({{"model", heat == nullptr ? Json(scene.gravity()->model) : Json()},
                 {"theta", error && !has_goal ? Json(scene.gravity()->theta) : Json()},
                 {"force_error_median", error ? Json(error->median) : Json()},
                 {"force_error_p99", error ? Json(error->percentile_99) : Json()},
                 {"force_error", has_goal ? Json(scene.gravity()->force_error) : Json()},
                 {"heated", heat != nullptr && is_heated(*heat)},
                 {"divide", scene.compute.divides}});
  return fields;
}

Json row_json(const BenchRow& row) {
  Json fields = row_fields(row);
  fields.update(placement_json(row.placement));
  if (row.planned->scene.heat() == nullptr) fields.erase("cells");
  return fields;
}

std::string csv_header(const Json& fields) {
  Json keys = Json::array();
  for (const auto& field : fields.items()) keys.push_back(field.key());
  return csv_line(keys);
}

std::string csv_line(const Json& fields) {
  std::vector<std::string> texts;
  for (const Json& value : fields) texts.push_back(csv_field(value));
  return fmt::format("{}\n", fmt::join(texts, ","));
}

void ResultPrinter::add(const Json& fields, const std::string& table_line) {
  results_.push_back(fields);
  if (options_.json) return;
  if (results_.size() == 1) print(options_.csv ? csv_header(fields) : table_header_);
  print(options_.csv ? csv_line(fields) : table_line);
}

void ResultPrinter::finish() const {
  if (options_.json) print(json_text({{"results", results_}}));
}

}  // namespace laplace::app
