// Runs a Session on a thread of its own, so that the window never waits for physics.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

#include "app/live/session.hpp"

namespace laplace::app {

struct Message {
  std::string text;
  bool is_error = false;
};

// What the worker has published since the window last asked.
struct Update {
  Status status;
  Frames frames;
  std::optional<Message> message;
};

class Worker {
 public:
  // It may return a message for the user. So does any exception from it.
  using Command = std::function<std::string(Session&)>;
  using Touch = std::function<void(Session&)>;

  // Returns once there is a first frame, or throws what opening threw. `wake` is called, on the
  // worker's thread, whenever there is an update.
  Worker(const io::Source& source, const Machine& machine, bool paused, std::function<void()> wake);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  // Commands run in order, between steps.
  void post(Command command);
  // The same, but a very slow step is abandoned for it.
  void post_urgent(Command command);
  // For what a drag sends at every frame: it goes into the next frame, and holds up no step. It
  // replaces a waiting touch with the same `topic`, unless that is empty.
  void touch(const std::string& topic, Touch change);

  void set_paused(bool paused);
  // Keeps it from playing for a while, as a pause that the user does not see.
  void hold(bool is_held);
  bool is_paused() const { return paused_; }
  // Whether all that has been asked for is done and taken, so that nothing will change by itself.
  bool is_idle();

  // Swaps the newest update into `update`, whose old frame memory the worker reuses. The worker
  // stays one frame ahead of the calls to this.
  bool take(Update& update);
  bool has_update();

  CardTurns& turns() { return turns_; }

 private:
  using Touches = std::vector<std::pair<std::string, Touch>>;

  void run(const io::Source& source, const Machine& machine, std::promise<void>& opened);
  void serve(Session& session);
  bool attempt(Session& session, const Command& command);
  void publish(Session& session);

  std::function<void()> wake_;
  CardTurns turns_;
  std::atomic<bool> give_way_ = false;
  std::atomic<bool> paused_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::pair<Command, bool>> commands_;  // and whether each is urgent
  Touches touches_;
  Update newest_;
  bool has_update_ = false;
  bool is_busy_ = true;
  bool is_held_ = false;
  bool stopping_ = false;

  Frames back_frames_;
  std::optional<Message> message_;
  std::thread thread_;
};

}  // namespace laplace::app
