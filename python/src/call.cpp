#include "python/src/call.hpp"

#include <atomic>
#include <thread>
#include <utility>

#include "python/src/values.hpp"

namespace laplace::python {
namespace {

using namespace std::chrono_literals;

constexpr double seconds_between_polls = 0.05;

thread_local Call* current_call = nullptr;
std::atomic<int> calls_under_way = 0;
std::atomic<std::thread::id> exiting_thread;

bool is_left_behind() {
  const std::thread::id exiting = exiting_thread;
  return exiting != std::thread::id() && exiting != std::this_thread::get_id();
}

nb::object from_messages_module(const char* name) {
  return nb::module_::import_("laplace_sim._messages").attr(name);
}

}  // namespace

void Call::run(const std::function<void()>& work) {
  Call call;
  std::exception_ptr failure;
  Call* const outer = std::exchange(current_call, &call);
  ++calls_under_way;
  {
    const nb::gil_scoped_release released;
    const MessageScope messages([&call](Severity severity, std::string_view text) {
      const std::lock_guard guard(call.mutex_);
      call.messages_.emplace_back(severity, text);
    });
    try {
      if (!is_left_behind()) work();
    } catch (...) {
      failure = std::current_exception();
    }
    if (outer == nullptr && is_left_behind()) {
      --calls_under_way;
      while (true) std::this_thread::sleep_for(1h);
    }
  }
  --calls_under_way;
  current_call = outer;
  if (call.progress_line_) call.progress_line_.attr("close")();
  if (call.raised_) std::rethrow_exception(call.raised_);
  call.pass_on_messages();
  if (failure) std::rethrow_exception(failure);
}

void Call::with_gil(const std::function<void()>& python) {
  Call& call = *current_call;
  if (call.raised_ || is_left_behind()) return;
  const nb::gil_scoped_acquire acquired;
  try {
    python();
  } catch (...) {
    call.raised_ = std::current_exception();
  }
}

bool Call::should_stop() {
  Call& call = *current_call;
  if (call.since_poll_.seconds() > seconds_between_polls) {
    with_gil([&] {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      call.pass_on_messages();
      call.update_progress_line();
    });
    call.since_poll_.start();
  }
  return call.raised_ || is_left_behind();
}

void Call::show_progress_towards(Moment start, const End& end) {
  current_call->progress_ = {start, end, start};
}

void Call::note_progress(Moment now) {
  if (current_call->progress_) current_call->progress_->now = now;
}

void Call::pass_on_messages() {
  std::vector<std::pair<Severity, std::string>> messages;
  {
    const std::lock_guard guard(mutex_);
    messages.swap(messages_);
  }
  for (const auto& [severity, text] : messages)
    from_messages_module(severity == Severity::warning ? "warn" : "note")(to_str(text));
}

void Call::update_progress_line() {
  if (!progress_) return;
  const auto& [start, end, now] = *progress_;
  nb::object share = nb::none();
  if (end.step < max_steps && end.step > start.step) {
    share = nb::float_(static_cast<double>(now.step - start.step) /
                       static_cast<double>(end.step - start.step));
  } else if (end.time && *end.time != start.time) {
    share = nb::float_((now.time - start.time) / (*end.time - start.time));
  }
  if (!progress_line_) progress_line_ = from_messages_module("ProgressLine")();
  progress_line_.attr("update")(share, to_str(end.unit), now.step, now.time);
}

void Call::stop_other_threads() {
  constexpr double patience_seconds = 10;
  exiting_thread = std::this_thread::get_id();
  const nb::gil_scoped_release released;
  for (const WallStopwatch waited; calls_under_way > 0 && waited.seconds() < patience_seconds;)
    std::this_thread::sleep_for(5ms);
}

}  // namespace laplace::python
