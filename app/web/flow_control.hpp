// When a page may be sent its next message. Nothing queues up: a page that is not ready misses
// frames, and gets the newest when it is.
#pragma once

#include <algorithm>
#include <deque>
#include <limits>

namespace laplace::app::web {

inline constexpr double most_bytes_per_second = 19e6 / 8;

// Times are in seconds.
class FlowControl {
 public:
  // A link that is far but fast carries several messages at once. A slow one gets one at a time.
  bool is_ready(double now) const {
    if (now < paid_until_) return false;
    return sent_at_.empty() ||
           (last_delay_ < least_delay_ + 0.1 && waited(now) < least_delay_ + 0.05);
  }

  void note_sent(std::size_t bytes, double now) {
    constexpr double burst = 0.05;
    sent_at_.push_back(last_sent_at_ = now);
    paid_until_ =
        std::max(paid_until_, now - burst) + static_cast<double>(bytes) / most_bytes_per_second;
  }

  // Returns false if no message was under way.
  bool note_shown(double now) {
    if (sent_at_.empty()) return false;
    last_delay_ = waited(now);
    least_delay_ = std::min(least_delay_, last_delay_);
    sent_at_.pop_front();
    return true;
  }

  // For the oldest message to be shown.
  double waited(double now) const { return sent_at_.empty() ? 0 : now - sent_at_.front(); }

  // A page that hears nothing for long takes its link for lost.
  bool needs_heartbeat(double now) const { return now - last_sent_at_ > 4; }

 private:
  double last_sent_at_ = 0;
  std::deque<double> sent_at_;
  double last_delay_ = std::numeric_limits<double>::infinity();
  double least_delay_ = 0.5;  // the round trip, since the first message has no picture
  double paid_until_ = 0;
};

}  // namespace laplace::app::web
