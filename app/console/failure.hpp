#pragma once

#include <string>

namespace laplace::app {

inline constexpr int exit_success = 0;
inline constexpr int exit_different = 1;
inline constexpr int exit_bad_input = 2;
inline constexpr int exit_failed = 3;
inline constexpr int exit_out_of_time = 75;  // EX_TEMPFAIL: try again
inline constexpr int exit_signal_base = 128;

// Why the program ends badly.
struct Failure {
  int exit_status = 0;
  std::string message;

  // Of the exception that is being handled.
  static Failure current();

  void report() const;
  // Throws what current() would turn into this.
  [[noreturn]] void raise() const;
};

}  // namespace laplace::app
