// run.json: a run's summary, and what was asked of it that its snapshots leave out.
#pragma once

#include <filesystem>
#include <optional>

#include "app/report.hpp"
#include "sim/io/scene_file.hpp"

namespace laplace::app {

struct RunRecord {
  Json summary;
  std::string name;
  std::string scene;      // as snapshots store it
  io::Overrides request;  // the end, [output] and [compute]
  bool has_snapshots = true;
  std::optional<std::uint32_t> input_checksum;

  bool is_finished() const { return summary.value("finished", Json()) == true; }
};

void write_run_record(const std::filesystem::path& folder, const RunRecord& record);

// Nothing if the file is missing or damaged: a run resumes without it.
std::optional<RunRecord> read_run_record(const std::filesystem::path& folder);

}  // namespace laplace::app
