// The child's side of the exchange.
#include <array>
#include <bit>
#include <cerrno>
#include <cstdio>
#include <new>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/uio.h>
#include <unistd.h>

#include "sim/check/cpu/cpu_task.hpp"
#include "sim/check/exchange.hpp"
#include "sim/check/exchange_format.hpp"
#include "sim/check/gpu/gpu_task.hpp"
#include "sim/check/grade/trial.hpp"
#include "sim/check/opencl/opencl_runner.hpp"
#include "sim/check/unwatched.hpp"
#include "sim/core/error.hpp"

namespace laplace::check {
namespace {

using ChildTask = void (*)(const Job& job, const Reporter& reporter);

ChildTask find_child_task(std::string_view name) {
  static const std::map<std::string_view, ChildTask> tasks{
      {"cpu", run_cpu_task},
      {"gpu", run_gpu_task},
      {"grade", grading::run_trial_task},
      {"opencl", run_opencl_task},
      {"unwatched", run_unwatched_task},
  };
  const auto row = tasks.find(name);
  if (row == tasks.end()) throw RunError(fmt::format("this build has no task '{}'", name));
  return row->second;
}

// One call, so that the records of threads and signal handlers do not mix.
void append_record(int descriptor, RecordHeader::Kind kind, std::int64_t number,
                   std::array<std::string_view, 3> texts = {}) {
  RecordHeader header{kind, number, {}};
  std::array<iovec, 4> parts{iovec{&header, sizeof header}};
  std::size_t total = sizeof header;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    header.sizes[i] = texts[i].size();
    parts[i + 1] = {const_cast<char*>(texts[i].data()), texts[i].size()};
    total += texts[i].size();
  }
  if (writev(descriptor, parts.data(), parts.size()) == static_cast<ssize_t>(total)) return;
  _exit(unwritable_records_status);
}

}  // namespace

Reporter::Reporter(const std::filesystem::path& file)
    : descriptor_(open(file.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)) {
  if (descriptor_ < 0)
    throw InputError("`laplace child` is started by Laplace itself: use `laplace check`");
}

Reporter::~Reporter() {
  close(descriptor_);
}

void Reporter::begin_case(std::size_t index) const {
  append_record(descriptor_, RecordHeader::Kind::begin_case, static_cast<std::int64_t>(index));
}

void Reporter::result(std::size_t index, std::span<const Array> arguments) const {
  for (const Array& argument : arguments) {
    const std::string_view bytes(reinterpret_cast<const char*>(argument.bytes.data()),
                                 argument.bytes.size());
    append_record(descriptor_, RecordHeader::Kind::argument, static_cast<std::int64_t>(index),
                  {bytes});
  }
}

void Reporter::finding(const Finding& finding) const {
  this->finding(finding.kind, finding.line, finding.message, finding.hint);
}

void Reporter::finding(std::string_view kind, int line, std::string_view message,
                       std::string_view hint) const {
  append_record(descriptor_, RecordHeader::Kind::finding, line, {kind, message, hint});
}

void Reporter::advice(const Finding& advice) const {
  append_record(descriptor_, RecordHeader::Kind::advice, advice.line,
                {advice.kind, advice.message, advice.hint});
}

void Reporter::not_checked(std::string_view what_and_why) const {
  append_record(descriptor_, RecordHeader::Kind::not_checked, 0, {what_and_why});
}

void Reporter::seconds(double seconds) const {
  append_record(descriptor_, RecordHeader::Kind::seconds, std::bit_cast<std::int64_t>(seconds));
}

// No destructors run, since the student's code may have left the heap or the GPU in any state.
void Reporter::finish() const {
  append_record(descriptor_, RecordHeader::Kind::finished, 0);
  _exit(0);
}

int child_main(std::span<char* const> arguments) {
  const std::filesystem::path folder = arguments.size() == 2 ? arguments[1] : "/dev/null";
  const Reporter reporter(folder / records_file_name);
  // What was printed before a crash is often the best clue.
  if (std::setvbuf(stdout, nullptr, _IOLBF, 0) != 0) throw RunError("cannot set up stdout");
  try {
    find_child_task(arguments[0])(read_job(folder / job_file_name), reporter);
  } catch (const InputError& error) {
    append_record(reporter.descriptor_, RecordHeader::Kind::input_error, 0, {error.what()});
  } catch (const RunError& error) {
    append_record(reporter.descriptor_, RecordHeader::Kind::run_error, 0, {error.what()});
  } catch (const std::bad_alloc&) {
    reporter.finding("crash", 0, "The solution asked for more memory than there is.",
                     "Check the size of each allocation.");
  } catch (const std::exception& error) {
    reporter.finding("crash", 0, fmt::format("An exception was not caught: {}", error.what()), "");
  }
  std::fflush(stdout);
  reporter.finish();
}

}  // namespace laplace::check
