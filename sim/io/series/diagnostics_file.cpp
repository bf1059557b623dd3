#include "sim/io/series/diagnostics_file.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>

#include <fmt/format.h>

#include "sim/core/text.hpp"

namespace laplace::io {

constexpr std::string_view first_columns = "step,time";

namespace {

// A probe's name is the user's text.
std::string as_field(const std::string& name) {
  if (name.find_first_of(",\"") == std::string::npos) return name;
  std::string quoted = "\"";
  for (const char letter : name) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace

DiagnosticsFile::DiagnosticsFile(const path& file, std::int64_t last_step_kept) {
  std::uintmax_t bytes_kept = 0;
  std::ifstream earlier(file, std::ios::binary);
  // Only the tail goes, whatever someone has done to the lines above it. A line that reaches the
  // end of the file has no newline: it was cut short.
  for (std::string line; std::getline(earlier, line) && !earlier.eof();) {
    const auto step = parse_integer(std::string_view(line).substr(0, line.find(',')));
    if (line.starts_with(first_columns) && line.ends_with(",lz")) last_column_ = "lz";
    if (!step || *step > last_step_kept) continue;
    last_step_ = *step;
    bytes_kept = earlier.tellg();
  }
  stream_.emplace(file, OutputStream::Mode::append);
  std::filesystem::resize_file(file, bytes_kept);
}

void DiagnosticsFile::add(const Moment& moment, const Diagnostics& readings) {
  if (moment.step <= last_step_) return;
  std::string header(first_columns);
  std::string row = fmt::format("{},{:.17g}", moment.step, moment.time);
  for (const Reading& reading : readings) {
    if (!reading.is_column) continue;
    header += "," + as_field(reading.name);
    row += fmt::format(",{:.17g}", reading.value);
    if (last_step_ >= 0 && reading.name == last_column_) break;
  }
  if (last_step_ < 0) stream_->write(header + '\n');
  stream_->write(row + '\n');
  stream_->flush();
  last_step_ = moment.step;
}

std::optional<std::array<double, 2>> temperature_range(const path& file) {
  std::array<double, 2> range{HUGE_VAL, -HUGE_VAL};
  std::ifstream rows(file);
  for (std::string row; std::getline(rows, row);) {
    const std::vector<std::string_view> fields = split(row, ',');  // step, time, mean, min, max
    if (fields.size() < 5) continue;
    range = {std::min(range[0], parse_double(fields[3]).value_or(INFINITY)),
             std::max(range[1], parse_double(fields[4]).value_or(-INFINITY))};
  }
  return range[0] < range[1] && std::isfinite(range[1] - range[0]) ? std::optional(range)
                                                                   : std::nullopt;
}

}  // namespace laplace::io
