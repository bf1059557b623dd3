// One call from Python into the library: the GIL, Ctrl-C, warnings and progress.
#pragma once

#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <nanobind/nanobind.h>

#include "sim/run/batch/request.hpp"
#include "sim/run/simulation.hpp"

namespace laplace::python {

namespace nb = nanobind;

class Call {
 public:
  // Does the work without the GIL. It may throw StepInterrupted once should_stop() has said yes.
  static void run(const std::function<void()>& work);

  // The rest is for the work. This runs Python's signal handlers ten times a second, and passes on
  // messages and progress.
  static bool should_stop();
  // What it raises is kept until the work has ended, and makes should_stop() say yes.
  static void with_gil(const std::function<void()>& python);
  static void show_progress_towards(Moment start, const End& end);
  static void note_progress(Moment now);

  // For the interpreter's exit, which would end a daemon thread in the midst of our code. This
  // stops the calls of all other threads, and they never return.
  static void stop_other_threads();

 private:
  struct Progress {
    Moment start;
    End end;
    Moment now;
  };

  void pass_on_messages();
  void update_progress_line();

  WallStopwatch since_poll_;
  std::exception_ptr raised_;
  std::mutex mutex_;  // messages may come from the library's own threads
  std::vector<std::pair<Severity, std::string>> messages_;
  std::optional<Progress> progress_;
  nb::object progress_line_;
};

template <class Work>
auto without_gil(const Work& work) {
  if constexpr (std::is_void_v<decltype(work())>) {
    Call::run(std::cref(work));
  } else {
    std::optional<decltype(work())> result;
    Call::run([&] { result.emplace(work()); });
    return *std::move(result);
  }
}

}  // namespace laplace::python
