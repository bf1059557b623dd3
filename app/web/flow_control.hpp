// When a page may be sent its next message. Nothing queues up: a page that is not ready misses
// frames, and gets the newest when it is.
#pragma once

#include <algorithm>
#include <deque>

namespace laplace::app::web {

inline constexpr double most_bytes_per_second = 19e6 / 8;

// Times are in seconds.
class FlowControl {
 public:
  // A link that is far but fast carries several messages at once. A slow one gets one at a time.
  bool is_ready(double now) const {
    if (now < paid_until_) return false;
    return under_way_.empty() || (bytes_under_way() < window_ && waited(now) < allowed_delay());
  }

  void note_sent(std::size_t bytes, double now) {
    constexpr double burst = 0.05;
    const auto size = static_cast<double>(bytes);
    under_way_.push_back({last_sent_at_ = now, size, bytes_under_way()});
    paid_until_ = std::max(paid_until_, now - burst) + size / most_bytes_per_second;
  }

  // Returns false if no message was under way.
  bool note_shown(double now) {
    if (under_way_.empty()) return false;
    const double delay = std::max(waited(now), 1e-4);
    least_delay_ = std::min(least_delay_, delay);
    window_ = (under_way_.front().bytes_ahead + under_way_.front().bytes) * allowed_delay() / delay;
    under_way_.pop_front();
    return true;
  }

  // For the oldest message to be shown.
  double waited(double now) const {
    return under_way_.empty() ? 0 : now - under_way_.front().sent_at;
  }

  // A page that hears nothing for long takes its link for lost.
  bool needs_heartbeat(double now) const { return now - last_sent_at_ > 4; }

 private:
  struct Message {
    double sent_at, bytes, bytes_ahead;
  };

  double allowed_delay() const { return least_delay_ + 0.05; }

  double bytes_under_way() const {
    double bytes = 0;
    for (const Message& message : under_way_) bytes += message.bytes;
    return bytes;
  }

  double last_sent_at_ = 0;
  std::deque<Message> under_way_;
  double window_ = 0;         // the bytes that the link has lately carried within the allowed delay
  double least_delay_ = 0.5;  // the round trip, since the first message has no picture
  double paid_until_ = 0;
};

}  // namespace laplace::app::web
