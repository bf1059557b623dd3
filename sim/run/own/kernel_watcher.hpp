// Notices when a kernel file is saved, and tries the new version while the simulation runs on.
#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <list>
#include <map>
#include <mutex>
#include <thread>

#include "sim/bench/machine.hpp"
#include "sim/core/stopwatch.hpp"
#include "sim/device/kernel_file.hpp"

namespace laplace {

struct SavedKernel {
  const KernelFile* file = nullptr;
  Block block;  // that it was tried with
  KernelVerdict verdict;
  WallStopwatch since_saved;
};

// It reads the files again and again, which sees every way of saving on every file system.
class KernelWatcher {
 public:
  // What a new version is tried for.
  struct Problem {
    bool is_gravity = true;
    std::array<int, 2> work{1, 1};
    Machine machine;
    const KernelFile* running = nullptr;
    Block block;  // of the one that is running
  };

  // `on_saved` is called on another thread, and not for a version that a later one has overtaken.
  explicit KernelWatcher(std::function<void(const SavedKernel&)> on_saved);
  KernelWatcher(const KernelWatcher&) = delete;
  KernelWatcher& operator=(const KernelWatcher&) = delete;
  ~KernelWatcher();

  // From now on it watches all that problem's files. It costs nothing until the first call.
  void follow(const Problem& problem);

 private:
  struct Watched {
    std::string tried;  // the hash of the newest version
    std::string seen;   // and of the last look
    WallStopwatch since_change;
    const KernelFile* newest = nullptr;
  };

  void watch();
  void look_at(const KernelFile& file, const Problem& problem);
  void try_out(SavedKernel saved, const Problem& problem);

  std::function<void(const SavedKernel&)> on_saved_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool stopping_ = false;
  Problem problem_;
  std::map<std::pair<bool, std::string>, Watched> files_;  // by problem and name
  std::list<std::future<void>> try_outs_;
  std::thread thread_;
};

}  // namespace laplace
