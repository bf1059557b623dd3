#include "sim/io/series/diagnostics_file.hpp"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <system_error>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/io/series/run_folder.hpp"

namespace laplace::io {
namespace {

// A probe's name is the user's text. Spreadsheets split at semicolons too, and run what follows =.
std::string as_field(const std::string& name) {
  if (name.find_first_of(",\";=") == std::string::npos) return name;
  std::string quoted = "\"";
  for (const char letter : name) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

// Without what an editor may add to a header and leave its meaning.
std::string bare_header(std::string line) {
  std::erase(line, '"');
  line.erase(0, line.find_first_not_of("\xef\xbb\xbf# "));
  return std::string(trim(line));
}

void require_no_read_error(const std::ifstream& rows, const path& file) {
  if (rows.is_open() && !rows.bad()) return;
  throw InputError(
      fmt::format("cannot read {}: {}", file.string(), std::generic_category().message(errno)));
}

}  // namespace

DiagnosticsFile::DiagnosticsFile(LockedFolder& folder, const Diagnostics& columns,
                                 std::int64_t last_step_kept)
    : folder_(folder), header_("step,time") {
  for (const Reading& reading : columns) {
    if (!reading.is_column) continue;
    header_ += "," + as_field(reading.name);
    ++reading_count_;
  }
  const path file = folder_.checked_path() / diagnostics_name;
  if (std::filesystem::exists(file)) read_earlier_rows(file, last_step_kept);
  stream_.emplace(file, OutputStream::Mode::append);
}

void DiagnosticsFile::read_earlier_rows(const path& file, std::int64_t last_step_kept) {
  std::ifstream& rows = earlier_.emplace(file, std::ios::binary);
  const std::string whole_header = bare_header(header_);
  std::optional<std::size_t> commas;  // once the header has been seen
  std::uintmax_t bytes_read = 0;
  // A line that reaches the end of the file has no newline: it was cut short.
  for (std::string line; std::getline(rows, line) && !rows.eof();) {
    const bool follows_kept_row = last_step_ >= 0 && bytes_read == bytes_kept_;
    bytes_read += line.size() + 1;
    const auto step = parse_integer(std::string_view(line).substr(0, line.find(',')));
    if (step && *step <= last_step_kept) {
      // New rows could not be told from, or would not fit, those of a rearranged table.
      if (*step < last_step_ || commas != std::ranges::count(line, ',') + std::size_t{0}) {
        last_step_ = -1;
        bytes_kept_ = 0;
        break;
      }
      last_step_ = *step;
      bytes_kept_ = bytes_read;
    } else if (follows_kept_row && (line.starts_with('#') || trim(line).empty())) {
      bytes_kept_ = bytes_read;
    } else if (const std::string header = bare_header(line); header == whole_header) {
      commas = reading_count_ + 1;
    } else if ((header.ends_with(",lz") && whole_header.starts_with(header)) ||
               whole_header.starts_with(fmt::format("{},{}left", header, heat_flow_prefix))) {
      commas = std::ranges::count(header, ',');
    }
  }
  require_no_read_error(rows, file);
  if (last_step_ >= 0 && commas) reading_count_ = *commas - 1;
  rows.clear();
  rows.seekg(static_cast<std::streamoff>(bytes_kept_));
}

void DiagnosticsFile::add(const Moment& moment, const Diagnostics& readings) {
  if (moment.step <= last_step_) return;
  std::string row = fmt::format("{},{:.17g}", moment.step, moment.time);
  std::size_t count = 0;
  for (const Reading& reading : readings) {
    if (reading.is_column && count++ < reading_count_)
      row += fmt::format(",{:.17g}", reading.value);
  }
  append((last_step_ < 0 ? header_ + '\n' : "") + row + '\n');
  last_step_ = moment.step;
}

void DiagnosticsFile::append(std::string_view lines) {
  const path file = folder_.checked_path() / diagnostics_name;
  // Editors save a file by putting a new one in its place.
  if (!stream_->is_at(file)) {
    earlier_.reset();
    stream_.emplace(file, OutputStream::Mode::append);
    if (last_step_ >= 0 && std::filesystem::is_empty(file)) stream_->write(header_ + '\n');
  }
  if (earlier_) {
    std::string found(lines.size(), '\0');
    earlier_->read(found.data(), std::ssize(found));
    require_no_read_error(*earlier_, file);
    found.resize(earlier_->gcount());
    if (lines.starts_with(found)) {
      bytes_kept_ += found.size();
      lines.remove_prefix(found.size());
    }
    if (lines.empty()) return;
    finish();
  }
  stream_->write(lines);
  stream_->flush();
}

void DiagnosticsFile::finish() {
  if (!earlier_) return;
  earlier_.reset();
  const path file = folder_.checked_path() / diagnostics_name;
  if (!stream_->is_at(file) || std::filesystem::file_size(file) <= bytes_kept_) return;
  folder_.set_copy_aside(
      diagnostics_name,
      bytes_kept_ == 0 ? "it is not as this run writes it, so a new one is begun"
                       : fmt::format("after step {} it is not as this run writes it", last_step_));
  std::filesystem::resize_file(file, bytes_kept_);
}

std::optional<std::array<double, 2>> temperature_range(const path& file, int field) {
  const std::size_t least = 3 + 3 * field;  // after step, time and mean
  std::array<double, 2> range{HUGE_VAL, -HUGE_VAL};
  std::ifstream rows(file);
  for (std::string row; std::getline(rows, row);) {
    const std::vector<std::string_view> fields = split(row, ',');
    if (fields.size() < least + 2) continue;
    range = {std::min(range[0], parse_double(fields[least]).value_or(INFINITY)),
             std::max(range[1], parse_double(fields[least + 1]).value_or(-INFINITY))};
  }
  return range[0] < range[1] && std::isfinite(range[1] - range[0]) ? std::optional(range)
                                                                   : std::nullopt;
}

}  // namespace laplace::io
