#pragma once

#include <array>
#include <fstream>
#include <optional>

#include "sim/io/series/locked_folder.hpp"
#include "sim/run/solver.hpp"

namespace laplace::io {

// diagnostics.csv, which grows a row at a time. Whatever an earlier file has after the step that
// the run goes on from stays while the run repeats it. If it does not, a copy is set aside.
class DiagnosticsFile {
 public:
  // `columns` are any readings of the run. Throws InputError if the file cannot be read.
  DiagnosticsFile(LockedFolder& folder, const Diagnostics& columns, std::int64_t last_step_kept);

  // -1 if there are no rows.
  std::int64_t last_step() const { return last_step_; }

  // Does nothing if the file has this step already.
  void add(const Moment& moment, const Diagnostics& readings);
  // Ends the file at the last row that was added.
  void finish();

 private:
  void read_earlier_rows(const path& file, std::int64_t last_step_kept);
  void append(std::string_view lines);

  LockedFolder& folder_;
  std::string header_;
  std::size_t reading_count_ = 0;  // a file that was begun with fewer columns keeps them
  std::int64_t last_step_ = -1;
  // Past these bytes, the file has what the run has yet to repeat.
  std::uintmax_t bytes_kept_ = 0;
  std::optional<std::ifstream> earlier_;
  std::optional<OutputStream> stream_;
};

// The lowest and highest in a heat run's file; nothing unless they differ.
std::optional<std::array<double, 2>> temperature_range(const path& file, int field = 0);

}  // namespace laplace::io
