#include <csignal>
#include <filesystem>
#include <new>
#include <string>

#include "app/command_line.hpp"
#include "app/exit_status.hpp"
#include "sim/core/error.hpp"
#include "sim/core/log.hpp"

namespace {

int fail(int status, const std::string& message) {
  laplace::note("error: " + message);
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace laplace;
  // A write past a file size limit should fail like any other, and not kill the process.
  if (std::signal(SIGXFSZ, SIG_IGN) == SIG_ERR) return fail(app::exit_failed, "cannot set signals");
  try {
    return app::run_command_line(argc, argv);
  } catch (const InputError& error) {
    return fail(app::exit_bad_input, error.what());
  } catch (const std::bad_alloc&) {
    return fail(app::exit_failed, "out of memory: use a smaller size");
  } catch (const std::filesystem::filesystem_error& error) {
    return fail(app::exit_failed,
                "cannot use " + error.path1().string() + ": " + error.code().message());
  } catch (const std::exception& error) {
    return fail(app::exit_failed, error.what());
  }
}
