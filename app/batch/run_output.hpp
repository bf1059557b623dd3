#pragma once

#include <filesystem>
#include <optional>

#include "sim/io/files.hpp"
#include "sim/run/simulation.hpp"

namespace laplace::app {

// Writes a run's folder.
class RunOutput {
 public:
  // Removes the files of any earlier run.
  explicit RunOutput(std::filesystem::path folder);

  void add_snapshot(Simulation& simulation);
  void add_row(const Moment& moment, const Diagnostics& readings);
  void write_summary(std::string_view json) const;

 private:
  std::filesystem::path folder_;
  std::int64_t snapshots_ = 0;
  std::optional<io::OutputStream> table_;
};

}  // namespace laplace::app
