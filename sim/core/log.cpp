#include "sim/core/log.hpp"

#include <atomic>
#include <cstdio>
#include <string>

#include <unistd.h>

namespace laplace {
namespace {

constexpr std::string_view erase_line = "\r\033[K";
std::atomic<bool> status_line_shown = false;
std::atomic<bool> silenced = false;

// A closed or full stderr must not end a run, so the result is ignored.
void write(const std::string& text) {
  if (!silenced) std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace

void note(std::string_view message) {
  write(std::string(status_line_shown.exchange(false) ? erase_line : "").append(message) + '\n');
}

void warn(std::string_view message) {
  note(std::string("warning: ").append(message));
}

void set_silent(bool silent) {
  silenced = silent;
}

bool is_silent() {
  return silenced;
}

bool stderr_is_terminal() {
  return isatty(STDERR_FILENO) != 0;
}

void show_status_line(std::string_view text) {
  status_line_shown = true;
  write(std::string(erase_line).append(text));
}

}  // namespace laplace
