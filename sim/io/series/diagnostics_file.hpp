#pragma once

#include <array>
#include <optional>

#include "sim/io/files.hpp"
#include "sim/run/solver.hpp"

namespace laplace::io {

// diagnostics.csv, which grows a row at a time.
class DiagnosticsFile {
 public:
  // Keeps the whole rows up to `last_step_kept` that the file already has, and drops the rest.
  DiagnosticsFile(const path& file, std::int64_t last_step_kept);

  // -1 if there are no rows.
  std::int64_t last_step() const { return last_step_; }

  // Does nothing if the file has this step already.
  void add(const Moment& moment, const Diagnostics& readings);

 private:
  // Set for a file that was begun with fewer columns, which it keeps.
  std::string last_column_;
  std::int64_t last_step_ = -1;
  std::optional<OutputStream> stream_;
};

// The lowest and highest in a heat run's file; nothing unless they differ.
std::optional<std::array<double, 2>> temperature_range(const path& file);

}  // namespace laplace::io
