#include "app/failure.hpp"

#include <filesystem>
#include <new>

#include "app/exit_status.hpp"
#include "sim/core/error.hpp"
#include "sim/core/log.hpp"

namespace laplace::app {

Failure Failure::current() {
  try {
    throw;
  } catch (const InputError& error) {
    return {exit_bad_input, error.what()};
  } catch (const std::bad_alloc&) {
    return {exit_failed, "out of memory: use a smaller size"};
  } catch (const std::filesystem::filesystem_error& error) {
    return {exit_failed, "cannot use " + error.path1().string() + ": " + error.code().message()};
  } catch (const std::exception& error) {
    return {exit_failed, error.what()};
  }
}

void Failure::report() const {
  set_silent(false);
  note("error: " + message);
}

void Failure::raise() const {
  if (exit_status == exit_bad_input) throw InputError(message);
  throw RunError(message);
}

}  // namespace laplace::app
