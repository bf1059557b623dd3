#include "app/batch/progress.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/core/log.hpp"
#include "sim/core/text.hpp"

namespace laplace::app {
namespace {

constexpr double terminal_period = 0.1;
constexpr double shortest_log_period = 2;
constexpr double longest_log_period = 600;
constexpr int bar_width = 20;

}  // namespace

Progress::Progress(std::int64_t first_step, std::int64_t last_step, std::string_view unit)
    : first_step_(first_step),
      last_step_(last_step),
      unit_(unit),
      on_terminal_(stderr_is_terminal()),
      next_report_(on_terminal_ ? 0 : shortest_log_period) {}

void Progress::update(const Moment& now) {
  const double elapsed = stopwatch_.seconds();
  if (now.step == first_step_ || (elapsed < next_report_ && now.step < last_step_)) return;
  const double done =
      static_cast<double>(now.step - first_step_) / static_cast<double>(last_step_ - first_step_);
  const std::string left =
      done < 1 ? ", " + format_duration(elapsed * (1 - done) / done) + " left" : "";
  const std::string text =
      fmt::format("{:3}%  {} {} of {}, t = {:.4g}{}", static_cast<int>(100 * done), unit_, now.step,
                  last_step_, now.time, left);
  if (on_terminal_) {
    const std::string filled(static_cast<std::size_t>(done * bar_width), '#');
    show_status_line(fmt::format("[{:<{}}] {}", filled, bar_width, text));
    next_report_ = elapsed + terminal_period;
  } else {
    note(text);
    next_report_ = elapsed + std::clamp(elapsed / 4, shortest_log_period, longest_log_period);
  }
}

}  // namespace laplace::app
