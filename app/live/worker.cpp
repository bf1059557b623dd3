#include "app/live/worker.hpp"

#include <utility>

#include "sim/core/log.hpp"

namespace laplace::app {

Worker::Worker(const io::Source& source, bool paused, std::function<void()> wake)
    : wake_(std::move(wake)), paused_(paused) {
  std::promise<void> loaded;
  std::future<void> outcome = loaded.get_future();
  thread_ =
      std::thread([this, source, promise = std::move(loaded)]() mutable { run(source, promise); });
  try {
    outcome.get();
  } catch (...) {
    thread_.join();
    throw;
  }
}

Worker::~Worker() {
  {
    const std::lock_guard guard(mutex_);
    stopping_ = true;
    give_way_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void Worker::post(Command command) {
  const std::lock_guard guard(mutex_);
  commands_.push_back(std::move(command));
  changed_.notify_all();
}

void Worker::post_urgent(Command command) {
  const std::lock_guard guard(mutex_);
  commands_.push_back(std::move(command));
  give_way_ = true;
  changed_.notify_all();
}

void Worker::set_paused(bool paused) {
  const std::lock_guard guard(mutex_);
  paused_ = paused;
  changed_.notify_all();
}

bool Worker::is_idle() {
  const std::lock_guard guard(mutex_);
  return paused_ && !is_busy_ && commands_.empty() && !has_update_;
}

bool Worker::take(Update& update) {
  const std::lock_guard guard(mutex_);
  if (!std::exchange(has_update_, false)) return false;
  std::swap(update, newest_);
  newest_.message.reset();
  changed_.notify_all();
  return true;
}

void Worker::publish(Session& session) {
  session.draw(back_frame_);
  {
    const std::lock_guard guard(mutex_);
    std::swap(newest_.frame, back_frame_);
    newest_.status = session.status();
    if (message_) newest_.message = std::exchange(message_, std::nullopt);
    has_update_ = true;
  }
  wake_();
}

void Worker::attempt(Session& session, const Command& command, bool pauses_on_failure) {
  try {
    if (std::string text = command(session); !text.empty()) {
      note(text);
      message_ = {std::move(text)};
    }
  } catch (const std::exception& error) {
    warn(error.what());
    message_ = {error.what(), true};
    if (pauses_on_failure) paused_ = true;
  }
  try {
    publish(session);
  } catch (const std::exception& error) {
    warn(error.what());
    paused_ = true;
  }
}

void Worker::run(const io::Source& source, std::promise<void>& loaded) {
  Session session(turns_, give_way_);
  try {
    session.load(source);
    publish(session);
    loaded.set_value();
  } catch (...) {
    loaded.set_exception(std::current_exception());
    return;
  }
  const Command measure = [](Session& live) { return live.measure(), ""; };
  const Command play = [](Session& live) { return live.play(), ""; };

  // A change shows at once, and its colours and readings follow when the force pass ends.
  bool needs_measuring = true;
  std::unique_lock guard(mutex_);
  while (true) {
    is_busy_ = needs_measuring;
    if (!is_busy_) wake_();
    changed_.wait(guard, [&] {
      return stopping_ || !commands_.empty() || needs_measuring || (!paused_ && !has_update_);
    });
    if (stopping_ && commands_.empty()) return;  // a queued save must not be lost
    is_busy_ = true;
    Command next = needs_measuring ? measure : play;
    needs_measuring = !commands_.empty();
    if (needs_measuring) {
      next = std::move(commands_.front());
      commands_.pop_front();
      if (commands_.empty() && !stopping_) give_way_ = false;
    }
    guard.unlock();
    attempt(session, next, !needs_measuring);
    guard.lock();
  }
}

}  // namespace laplace::app
