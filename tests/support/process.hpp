// Running programs as a user would.
#pragma once

#include <functional>
#include <string>

#include <nlohmann/json_fwd.hpp>
#include <sys/types.h>

#include "tests/support/scratch.hpp"

namespace laplace::test {

struct Outcome {
  int status = 0;  // minus the signal, if one killed it
  std::string out;
  std::string err;

  nlohmann::json json() const;
};

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

// A command for sh, run in `folder` with no display and with the built `laplace` on PATH. Start it
// with `exec` for signals to reach the program itself.
class Process {
 public:
  Process(const Scratch& folder, const std::string& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void signal(int number) const;
  bool is_stopped() const;
  std::string out_so_far() const { return streams_.read("out"); }
  std::string err_so_far() const { return streams_.read("err"); }
  Outcome wait();

 private:
  Scratch streams_;
  pid_t id_ = 0;
};

Outcome shell(const Scratch& folder, const std::string& command);
Outcome laplace(const Scratch& folder, const std::string& arguments);

// Polls until the condition holds, for at most half a minute.
bool eventually(const std::function<bool()>& condition);

}  // namespace laplace::test
