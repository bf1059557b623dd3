#include "tests/support/process.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <fstream>
#include <future>
#include <iostream>
#include <stdexcept>
#include <thread>
#include <utility>

#include <nlohmann/json.hpp>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace laplace::test {
namespace {

// CTest's own report of a timeout does not say which program hung, or where.
void describe_threads(pid_t id) {
  const std::filesystem::path process = "/proc/" + std::to_string(id);
  std::error_code gone;
  for (const auto& thread : std::filesystem::directory_iterator(process / "task", gone)) {
    for (const char* name : {"cmdline", "stat", "wchan", "syscall"}) {
      std::string line;
      std::getline(std::ifstream(thread.path() / name), line);
      std::ranges::replace(line, '\0', ' ');
      std::cerr << "still waiting, " << name << ": " << line << '\n';
    }
  }
}

}  // namespace

nlohmann::json Outcome::json() const {
  if (out.empty()) throw std::runtime_error("no JSON; stderr was: " + err);
  return nlohmann::json::parse(out);
}

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "status " << outcome.status << "\n" << outcome.out << outcome.err;
}

Process::Process(const Scratch& folder, const std::string& command) {
  std::array<std::string, 8> words{
      "sh",
      "-c",
      R"(cd "$1" && PATH=$2:$PATH && unset DISPLAY WAYLAND_DISPLAY && exec </dev/null >"$3" 2>"$4"; )" +
          command,
      "sh",
      folder.path(),
      std::filesystem::read_symlink("/proc/self/exe").parent_path(),
      streams_.write("out", ""),
      streams_.write("err", "")};
  std::array<char*, words.size() + 1> arguments{};
  for (std::size_t k = 0; k < words.size(); ++k) arguments.at(k) = words.at(k).data();
  if (posix_spawn(&id_, "/bin/sh", nullptr, nullptr, arguments.data(), environ) != 0) {
    throw std::runtime_error("cannot start " + command);
  }
}

Process::~Process() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::signal(int number) const {
  if (id_ == 0 || kill(id_, number) != 0) throw std::runtime_error("the process is gone");
}

bool Process::is_stopped() const {
  siginfo_t change{};
  return waitid(P_PID, id_, &change, WSTOPPED | WNOHANG | WNOWAIT) == 0 && change.si_pid == id_;
}

Outcome Process::wait() {
  int status = 0;
  const pid_t id = std::exchange(id_, 0);
  std::future<pid_t> ended = std::async(std::launch::async, waitpid, id, &status, 0);
  if (ended.wait_for(std::chrono::minutes(5)) == std::future_status::timeout) {
    describe_threads(id);
    std::cerr << err_so_far();
  }
  if (ended.get() < 0) throw std::runtime_error("cannot wait");
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), out_so_far(), err_so_far()};
}

Outcome shell(const Scratch& folder, const std::string& command) {
  return Process(folder, command).wait();
}

Outcome laplace(const Scratch& folder, const std::string& arguments) {
  return shell(folder, "exec laplace " + arguments);
}

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return true;
}

}  // namespace laplace::test
