#pragma once

#include <string>

namespace laplace::app {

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
