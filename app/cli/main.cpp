#include <csignal>
#include <exception>
#include <string_view>

#include <fcntl.h>
#include <unistd.h>

#include "app/cli/commands.hpp"
#include "app/cluster/job.hpp"
#include "app/console/terminal.hpp"
#include "sim/check/exchange.hpp"
#include "sim/core/error.hpp"
#include "sim/device/opencl/survey.hpp"

int main(int argc, char** argv) {
  using namespace laplace;
  const MessageScope messages(app::write_message);
  std::unique_ptr<app::Job> job;
  try {
    set_laplace_program(std::filesystem::read_symlink("/proc/self/exe"));
    if (argc == 3 && std::string_view(argv[1]) == "child" &&
        std::string_view(argv[2]) == "opencl-survey") {
      app::print(opencl::list_devices_here());
      return 0;
    }
    // Laplace runs a user's kernel in a copy of itself, which must not join an MPI job.
    if (argc > 1 && std::string_view(argv[1]) == "child")
      return check::child_main({argv + 2, argv + argc});
    // A write past a file size limit should fail like any other, and not kill the process.
    if (std::signal(SIGXFSZ, SIG_IGN) == SIG_ERR) throw RunError("cannot set signals");
    // A file must not take the place of a closed stdout or stderr, and get what is meant for it.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
      if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDONLY) != stream)
        throw RunError("cannot open /dev/null");
    }
    job = app::join_job({argv + 1, argv + argc});
    const int status = app::run_command_line(argc, argv, job ? *job : Ranks::alone());
    if (job) job->finish();
    return status;
  } catch (const std::exception&) {
    const app::Failure failure = app::Failure::current();
    if (job) {
      job->abort(failure);
    } else {
      failure.report();
    }
    return failure.exit_status;
  }
}
