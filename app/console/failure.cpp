#include "app/console/failure.hpp"

#include "app/console/terminal.hpp"
#include "sim/core/error.hpp"

namespace laplace::app {

Failure Failure::current() {
  try {
    throw;
  } catch (const InputError& error) {
    return {exit_bad_input, error.what()};
  } catch (const std::exception&) {
    return {exit_failed, describe_current_error()};
  }
}

void Failure::report() const {
  set_silent(false);
  write_message(Severity::note, "error: " + message);
}

void Failure::raise() const {
  if (exit_status == exit_bad_input) throw InputError(message);
  throw RunError(message);
}

}  // namespace laplace::app
