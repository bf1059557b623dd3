#include "app/teach/recording.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "assets/embedded.hpp"
#include "sim/core/build.hpp"
#include "sim/core/error.hpp"
#include "sim/core/portable.hpp"
#include "sim/core/text.hpp"
#include "sim/io/files.hpp"
#include "sim/run/report.hpp"

namespace laplace::app {
namespace {

constexpr int recording_version = 1;
constexpr std::size_t largest_recording = std::size_t{16} << 20U;
constexpr std::size_t most_recorded_rows = 32;

Json to_json(const LaunchFacts& launch) {
  const BlockLimits& limits = launch.limits;
  return {{"function", launch.function},
          {"grid", {launch.grid_x, launch.grid_y}},
          {"block", {launch.block.x, launch.block.y}},
          {"batch", launch.batch},
          {"registers", launch.registers},
          {"local_bytes", launch.local_bytes},
          {"shared_bytes", launch.shared_bytes},
          {"multiprocessors", launch.multiprocessors},
          {"warp_slots", launch.warp_slots},
          {"resident_blocks", launch.resident_blocks},
          {"limits", {limits.warps, limits.block_slots, limits.registers, limits.shared_memory}}};
}

Json to_json(const Result& result) {
  Json row{{"label", result.label}, {"on_card", result.on_gpu}};
  if (!result.trial.empty()) row["trial"] = result.trial;
  if (!result.kernel.empty()) row.update({{"kernel", result.kernel}, {"wrong", result.is_wrong}});
  if (!result.skipped.empty()) {
    row["skipped"] = result.skipped;
    return row;
  }
  row.update({{"seconds", result.seconds}, {"rate", result.rate}, {"unit", result.unit}});
  if (result.error) row["error"] = *result.error;
  if (!result.outcome.empty()) row["outcome"] = result.outcome;
  if (!result.kernel.empty()) {
    row.update({{"size", result.size},
                {"precision", name_of(result.precision)},
                {"modelled_flops", result.cost.flops},
                {"modelled_bytes", result.cost.bytes}});
  }
  if (result.bodies > 0) row["bodies"] = result.bodies;
  if (result.launch) row["launch"] = to_json(*result.launch);
  return row;
}

// The charts divide by these figures and take their logarithms, so each is held to its range.
double figure(const Json& value, std::string_view name, double low = 1e-30, double high = 1e30) {
  if (value.is_number() && value.get<double>() >= low && value.get<double>() <= high) return value;
  throw InputError(fmt::format("'{}' must be a number from {} to {}", name, low, high));
}

LaunchFacts read_launch(const Json& launch) {
  const auto count = [&](const char* key, int low, int high, int index = -1) {
    return static_cast<int>(
        figure(index < 0 ? launch.at(key) : launch.at(key).at(index), key, low, high));
  };
  constexpr int any = INT32_MAX;
  constexpr int many = 4096;
  return {launch.at("function"),
          count("grid", 1, any, 0),
          count("grid", 1, any, 1),
          {count("block", 1, max_block_threads, 0), count("block", 1, max_block_threads, 1)},
          count("batch", 1, 32),
          count("registers", 0, many),
          count("local_bytes", 0, any),
          count("shared_bytes", 0, any),
          count("multiprocessors", 1, many),
          count("warp_slots", 0, 256),
          count("resident_blocks", 0, 256),
          {count("limits", 0, any, 0), count("limits", 0, any, 1), count("limits", 0, any, 2),
           count("limits", 0, any, 3)}};
}

Result read_result(const Json& row) {
  Result result{.label = row.at("label"),
                .skipped = row.value("skipped", ""),
                .on_gpu = row.at("on_card"),
                .kernel = row.value("kernel", ""),
                .is_wrong = row.value("wrong", false)};
  result.trial = row.value("trial", "");
  if (!result.skipped.empty()) return result;
  result.outcome = row.value("outcome", "");
  result.seconds = figure(row.at("seconds"), "seconds");
  result.rate = figure(row.at("rate"), "rate");
  result.unit = row.at("unit");
  if (row.contains("error")) result.error = figure(row.at("error"), "error", 0, 1e300);
  if (row.contains("launch")) result.launch = read_launch(row.at("launch"));
  if (result.kernel.empty()) return result;
  result.precision = parse_precision(row.at("precision").get<std::string>());
  result.size = row.at("size");
  if (row.contains("bodies"))
    result.bodies = static_cast<int>(figure(row.at("bodies"), "bodies", 1, 1e9));
  result.cost = {figure(row.at("modelled_flops"), "modelled_flops"),
                 figure(row.at("modelled_bytes"), "modelled_bytes")};

  return result;
}

Recording parse_recording(std::string_view text) {
  const Json document = Json::parse(text, [](int depth, Json::parse_event_t, Json&) {
    if (depth > 16) throw InputError("it is nested too deeply");
    return true;
  });
  if (!document.contains("recording_version")) {
    throw InputError("it is not from `laplace bench --lessons --out`");
  }
  if (figure(document.at("recording_version"), "recording_version", 1) > recording_version) {
    throw InputError("a newer Laplace wrote it: update this one");
  }
  Recording recording{document.at("card"), document.at("cpu")};
  for (const auto& [name, rows] : document.at("comparisons").items()) {
    if (!rows.is_array() || rows.empty() || rows.size() > most_recorded_rows) {
      throw InputError(
          fmt::format("'{}' must be a list of 1 to {} results", name, most_recorded_rows));
    }
    for (const Json& row : rows) recording.results[name].push_back(read_result(row));
  }
  for (const auto& [file, ptx] : document.at("ptx").items()) recording.ptx[file] = ptx;
  return recording;
}

}  // namespace

std::string recording_text(const Recording& recording) {
  Json comparisons = Json::object();
  for (const auto& [name, results] : recording.results) {
    for (const Result& result : results) comparisons[name].push_back(to_json(result));
  }
  return json_text({{"recording_version", recording_version},
                    {"version", LAPLACE_VERSION},
                    {"card", recording.gpu},
                    {"cpu", recording.cpu},
                    {"comparisons", comparisons},
                    {"ptx", recording.ptx}});
}

std::vector<std::string> built_in_recordings() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_recordings()) {
    names.push_back(std::filesystem::path(file.name).stem());
  }
  return names;
}

Recording open_recording(const std::string& name) {
  const auto files = embedded_recordings();
  const auto built_in = std::ranges::find(files, name + ".json", &EmbeddedFile::name);
  if (built_in != files.end()) return parse_recording(built_in->content);
  if (!std::filesystem::exists(name) && name.find_first_of("./") == std::string::npos) {
    throw InputError(unknown_name_message("recording", name, built_in_recordings()) +
                     ", or give a file's path");
  }
  const std::string text = io::read_file(name, largest_recording);
  try {
    return parse_recording(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} is not a usable recording: {}", name, error.what()));
  } catch (const Json::exception& error) {
    const std::string_view reason = error.what();
    throw InputError(
        fmt::format("{} is not a usable recording:{}", name, reason.substr(reason.find(']') + 1)));
  }
}

std::optional<Recording> recording_to_show(const std::string& name, const Machine& machine) {
  if (!name.empty()) return open_recording(name);
  if (machine.why_no_cuda().empty()) return std::nullopt;
  return open_recording(built_in_recordings().front());
}

}  // namespace laplace::app
