#include "app/cli/stop_request.hpp"

#include <array>
#include <atomic>
#include <cmath>
#include <csignal>

#include <fmt/format.h>

#include "app/console/failure.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace laplace::app {
namespace {

constexpr std::array stopping_signals{std::pair{SIGINT, "SIGINT"}, std::pair{SIGTERM, "SIGTERM"},
                                      std::pair{SIGUSR1, "SIGUSR1"}, std::pair{SIGHUP, "SIGHUP"}};

std::atomic<int> caught_signal = 0;
static_assert(decltype(caught_signal)::is_always_lock_free);

bool set_handler(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  return sigaction(signal, &action, nullptr) == 0;
}

bool is_ignored(int signal) {
  struct sigaction action{};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

// NaN where the text is not a number, 0 or more.
double amount(std::string_view text) {
  const double value = parse_double(text).value_or(NAN);
  return value >= 0 ? value : NAN;
}

// Numbers between colons, of which the first counts `unit` seconds and each next a sixtieth.
double sexagesimal(std::string_view text, double unit) {
  double seconds = 0;
  for (const std::string_view part : split(text, ':')) {
    if (unit < 1) return NAN;
    seconds += unit * amount(part);
    unit /= 60;
  }
  return seconds;
}

double seconds_in(std::string_view text) {
  // Slurm's forms. The dash in 1e-3 is not one of them.
  if (const auto parts = split(text, '-'); parts.size() == 2 && parse_double(parts[0]))
    return 86400 * amount(parts[0]) + sexagesimal(parts[1], 3600);
  if (const std::size_t parts = split(text, ':').size(); parts > 1)
    return sexagesimal(text, parts == 2 ? 60 : 3600);
  if (text.find_first_of("dhms") == std::string_view::npos) return amount(text);
  double seconds = 0;
  for (const auto& [unit, length] : {std::pair{'d', 86400}, {'h', 3600}, {'m', 60}, {'s', 1}}) {
    const std::size_t stop = text.find(unit);
    if (stop == std::string_view::npos) continue;
    seconds += length * amount(text.substr(0, stop));
    text.remove_prefix(stop + 1);
  }
  return text.empty() ? seconds : NAN;
}

}  // namespace

double parse_duration(const std::string& text) {
  const double seconds = seconds_in(text);
  if (std::isfinite(seconds)) return seconds;
  throw InputError(fmt::format(
      "--max-wall {}: write a time such as 1h30m, 90s, 30:00, 1:30:00 or 2-12:00", text));
}

void StopRequest::catch_signals() {
  is_catching_ = true;
  for (const auto& [signal, name] : stopping_signals) {
    if (signal == SIGHUP && is_ignored(signal)) continue;  // as under nohup
    if (!set_handler(signal, [](int number) { caught_signal = number; })) {
      throw RunError(fmt::format("cannot catch {}", name));
    }
  }
  // A log that has gone away is no reason to lose the run.
  if (!set_handler(SIGPIPE, SIG_IGN)) throw RunError("cannot ignore SIGPIPE");
}

StopRequest::~StopRequest() {
  if (!is_catching_) return;
  // A scheduler may repeat its signal, and must not turn a clean stop into a kill.
  for (const auto& [signal, name] : stopping_signals) {
    if (!is_ignored(signal)) set_handler(signal, caught_signal == 0 ? SIG_DFL : SIG_IGN);
  }
}

int StopRequest::own_exit_status() const {
  if (caught_signal != 0) return exit_signal_base + caught_signal;
  const bool is_late = has_progressed_ && wall_seconds_ && elapsed_.seconds() >= *wall_seconds_;
  return is_late ? exit_out_of_time : exit_success;
}

std::optional<Stop> StopRequest::pending(const Ranks& ranks) const {
  const auto status = static_cast<int>(ranks.max(own_exit_status()));
  for (const auto& [signal, name] : stopping_signals) {
    if (status == exit_signal_base + signal) return Stop{status, name};
  }
  return status == exit_success ? std::nullopt : std::optional(Stop{status, "--max-wall"});
}

}  // namespace laplace::app
