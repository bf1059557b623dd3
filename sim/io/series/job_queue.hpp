#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace laplace::io {

// Runs jobs in order on a background thread. Once one has thrown, the rest are dropped, and every
// member here throws the same.
class JobQueue {
 public:
  JobQueue();
  JobQueue(const JobQueue&) = delete;
  JobQueue& operator=(const JobQueue&) = delete;
  // Finishes the jobs.
  ~JobQueue();

  void push(std::function<void()> job);
  // Waits until at most `count` jobs are unfinished.
  void wait_until_at_most(std::size_t count);
  void rethrow_failure();

 private:
  void work();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> jobs_;  // the running one stays in until it ends
  std::exception_ptr failure_;
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace laplace::io
