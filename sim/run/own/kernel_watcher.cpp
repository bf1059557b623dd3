#include "sim/run/own/kernel_watcher.hpp"

#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"
#include "sim/core/system/disk_cache.hpp"
#include "sim/io/files.hpp"
#include "sim/run/own/kernel_files.hpp"
#include "sim/run/own/kernel_version.hpp"
#include "sim/run/planning.hpp"

namespace laplace {
namespace {

constexpr std::chrono::milliseconds time_between_looks(30);
// An editor may empty the file, or move it away, before it writes the new one.
constexpr double seconds_to_wait_for_file = 1;

}  // namespace

KernelWatcher::KernelWatcher(std::function<void(const SavedKernel&)> on_saved)
    : on_saved_(std::move(on_saved)) {}

KernelWatcher::~KernelWatcher() {
  {
    const std::lock_guard guard(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  if (thread_.joinable()) thread_.join();
  try_outs_.clear();
}

void KernelWatcher::follow(const Problem& problem) {
  const std::lock_guard guard(mutex_);
  problem_ = problem;
  if (thread_.joinable()) return;
  thread_ = std::thread([this, sink = current_message_sink()] {
    const MessageScope messages(sink);
    watch();
  });
}

void KernelWatcher::watch() {
  std::unique_lock guard(mutex_);
  while (!changed_.wait_for(guard, time_between_looks, [&] { return stopping_; })) {
    const Problem problem = problem_;
    guard.unlock();
    for (const KernelInfo& row : problem.is_gravity ? gravity_kernels() : heat_kernels()) {
      if (row.file != nullptr && !row.file->path.empty()) look_at(*row.file, problem);
    }
    try_outs_.remove_if([](const std::future<void>& job) {
      return job.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    guard.lock();
  }
}

void KernelWatcher::look_at(const KernelFile& file, const Problem& problem) {
  std::string bytes;
  std::string unreadable;
  try {
    bytes = io::read_file(file.path, largest_kernel_file);
  } catch (const std::exception&) {
    unreadable = describe_current_error();
  }
  const std::string hash = unreadable.empty() ? sha256(bytes) : unreadable;

  const std::lock_guard guard(mutex_);
  Watched& watched =
      files_.try_emplace({file.is_gravity, file.name}, Watched{file.sha256, file.sha256})
          .first->second;
  // Only what two looks have seen is taken, and so not a file that is half written.
  if (std::exchange(watched.seen, hash) != hash) return watched.since_change.start();
  const bool may_come = bytes.empty() && watched.since_change.seconds() < seconds_to_wait_for_file;
  if (hash == watched.tried || may_come) return;
  watched.tried = hash;
  watched.newest = &make_next_version(file, std::move(bytes));

  // A block that the user has chosen stays, unless the file now asks for another.
  SavedKernel saved{watched.newest, watched.newest->default_block, {}, watched.since_change};
  const KernelFile* running = problem.running;
  if (running != nullptr && running->name == file.name && running->default_block == saved.block)
    saved.block = problem.block;
  if (!unreadable.empty()) saved.verdict = {false, {{0, unreadable}}};
  try_outs_.push_back(
      std::async(std::launch::async, [this, saved, problem, sink = current_message_sink()] {
        const MessageScope messages(sink);
        try_out(saved, problem);
      }));
}

void KernelWatcher::try_out(SavedKernel saved, const Problem& problem) {
  const KernelFile& file = *saved.file;
  try {
    if (saved.verdict.may_run)
      saved.verdict =
          file.try_out(problem.machine.device_for_file(file.name), saved.block, problem.work);
  } catch (const std::exception&) {
    saved.verdict = {false, {{0, describe_current_error()}}};
  }
  const std::lock_guard guard(mutex_);
  if (!stopping_ && files_.at({file.is_gravity, file.name}).newest == &file) on_saved_(saved);
}

}  // namespace laplace
