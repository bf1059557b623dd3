#include "app/console/terminal.hpp"

#include <algorithm>
#include <atomic>
#include <cstdio>

#include <fmt/format.h>
#include <unistd.h>

#include "sim/core/messages.hpp"
#include "sim/core/text.hpp"
#include "sim/io/files.hpp"
#include "sim/scene/scene.hpp"

namespace laplace::app {
namespace {

constexpr double terminal_period = 0.1;
constexpr double shortest_log_period = 2;
constexpr double longest_log_period = 600;
constexpr int bar_width = 20;

constexpr std::string_view erase_line = "\r\033[K";
std::atomic<bool> is_status_line_shown = false;
std::atomic<bool> is_silent = false;

// A closed or full stderr must not end a run, so the result is ignored.
void write_to_stderr(const std::string& text) {
  if (!is_silent) std::fwrite(text.data(), 1, text.size(), stderr);
}

// Rewrites the terminal's last line. The next message replaces it.
void show_status_line(std::string_view text) {
  is_status_line_shown = true;
  write_to_stderr(std::string(erase_line).append(text));
}

}  // namespace

void write_message(Severity severity, std::string_view message) {
  write_to_stderr(fmt::format("{}{}{}\n", is_status_line_shown.exchange(false) ? erase_line : "",
                              severity == Severity::warning ? "warning: " : "", message));
}

void print(std::string_view text) {
  if (is_silent) return;
  auto out = io::OutputStream::standard_output();
  out.write(text);
  out.flush();
}

void set_silent(bool silent) {
  is_silent = silent;
}

Progress::Progress(Moment start, const End& end, std::string_view unit)
    : start_(start),
      end_(end),
      unit_(unit),
      on_terminal_(isatty(STDERR_FILENO) != 0),
      next_report_(on_terminal_ ? 0 : shortest_log_period) {}

bool Progress::is_by_time() const {
  return end_.time && end_.step == max_steps;
}

double Progress::share_done(const Moment& now) const {
  if (now.step == start_.step) return 0;
  return is_by_time() ? (now.time - start_.time) / (end_.time.value_or(0) - start_.time)
                      : static_cast<double>(now.step - start_.step) /
                            static_cast<double>(end_.step - start_.step);
}

std::string Progress::text(const Moment& now) const {
  const double done = share_done(now);
  const std::string left =
      done > 0 && done < 1
          ? ", " + format_duration(stopwatch_.seconds() * (1 - done) / done) + " left"
          : "";
  return fmt::format("{:3}%  {} {}{}{}{}", static_cast<int>(100 * done), unit_, now.step,
                     is_by_time() ? "" : fmt::format(" of {}", end_.step),
                     now.time == 0 ? "" : fmt::format(", t = {:.4g}", now.time), left);
}

void Progress::update(const Moment& now) {
  const double elapsed = stopwatch_.seconds();
  if (now.step == start_.step || (elapsed < next_report_ && !end_.is_reached_by(now))) return;
  if (on_terminal_) {
    const std::string filled(static_cast<std::size_t>(share_done(now) * bar_width), '#');
    show_status_line(fmt::format("[{:<{}}] {}", filled, bar_width, text(now)));
    next_report_ = elapsed + terminal_period;
  } else {
    note(text(now));
    next_report_ = elapsed + std::clamp(elapsed / 4, shortest_log_period, longest_log_period);
  }
}

}  // namespace laplace::app
