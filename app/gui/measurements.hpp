// The comparisons that the window charts. They are measured when something first shows them, one
// trial at a time, and only for as long as it does.
#pragma once

#include <future>
#include <span>

#include "app/teach/recording.hpp"
#include "sim/run/live/worker.hpp"

namespace laplace::app {

struct Findings {
  std::span<const Result> results;   // so far
  std::vector<std::string> awaited;  // the labels of the rest
  bool is_recorded = false;
};

class Measurements {
 public:
  // Good until the end of the frame.
  Findings look_at(const Comparison& comparison);
  // At the end of each frame.
  void keep_measuring(Worker& worker);
  // Whether anything that the last frame showed is incomplete.
  bool is_measuring() const { return is_measuring_; }
  // Whether the worker is in the middle of a trial.
  bool is_waiting() const;
  // Those whose names begin so are measured again.
  void forget(std::string_view names);
  // So is whatever has a result of that kernel, from that result on.
  void forget_kernel(std::string_view kernel);

  // The status's scene, for trials. It is one and the same until what is timed has changed.
  const std::shared_ptr<const Scene>& problem_of(const Status& status);

  void use(Recording recording);
  // From now on this machine is measured. The recording serves only the lessons that it cannot run,
  // or with no machine, none.
  void fill_gaps_of(const std::optional<Machine>& machine);
  const std::optional<Recording>& recording() const { return recording_; }
  // If not, the recording is put aside and this machine is measured.
  bool shows_recording = false;

  // A launch of the status's subject: from this machine, or else from the recording.
  std::optional<LaunchFacts> launch_of(const Status& status) const;
  const Result* recorded_launch_of(const Status& status) const;

 private:
  struct Entry {
    ProblemSize size;
    std::vector<Result> results;
    int edition = 0;  // results for an earlier one are dropped
    std::shared_ptr<const Scene> scene;
  };
  struct Running {
    std::string name;
    int edition;
    std::future<live::Reply> reply;
  };

  std::map<std::string, Entry, std::less<>> entries_;
  int editions_ = 0;
  std::shared_ptr<const Scene> problem_;
  int problem_openings_ = 0;
  bool is_measuring_ = false;
  std::optional<std::pair<std::string, Trial>> next_;
  std::optional<Running> running_;
  std::optional<Recording> recording_;
  std::optional<Machine> machine_with_gaps_;
};

}  // namespace laplace::app
