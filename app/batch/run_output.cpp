#include "app/batch/run_output.hpp"

#include <fmt/format.h>

#include "sim/io/run_folder.hpp"
#include "sim/io/snapshot.hpp"

namespace laplace::app {

RunOutput::RunOutput(std::filesystem::path folder) : folder_(std::move(folder)) {
  std::filesystem::create_directories(folder_);
  for (const auto& file : io::list_run_files(folder_)) std::filesystem::remove(file);
}

void RunOutput::add_snapshot(Simulation& simulation) {
  io::write_snapshot(io::snapshot_path(folder_, snapshots_++), simulation.scene(),
                     simulation.state());
}

void RunOutput::add_row(const Moment& moment, const Diagnostics& readings) {
  std::string header = "step,time";
  std::string row = fmt::format("{},{:.17g}", moment.step, moment.time);
  for (const Reading& reading : readings) {
    if (!reading.is_column) continue;
    header += "," + reading.name;
    row += fmt::format(",{:.17g}", reading.value);
  }
  if (!table_) {
    table_.emplace(folder_ / io::diagnostics_name, io::OutputStream::Mode::replace);
    table_->write(header + '\n');
  }
  table_->write(row + '\n');
  table_->flush();
}

void RunOutput::write_summary(std::string_view json) const {
  io::write_file(folder_ / io::summary_name, json);
}

}  // namespace laplace::app
