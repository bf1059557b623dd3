#include "app/gui/measurements.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

namespace laplace::app {

namespace {

// A lecturer's lesson may have the name of a recorded one, or have been edited since.
bool is_of(const Comparison& comparison, const std::vector<Result>& recorded) {
  return !comparison.name.starts_with("lesson/") ||
         std::ranges::equal(
             comparison.trials, recorded, [](const Trial& trial, const Result& result) {
               return trial.label == result.label &&
                      (result.trial.empty() ? trial.compute.kernel.value_or("") == result.kernel
                                            : result.trial == describe_trial(trial));
             });
}

// Of one scene, before and after what the panel can do to it.
bool takes_same_time(const Scene& before, const Scene& now) {
  if (now.gravity() != nullptr)
    return before.gravity()->theta == now.gravity()->theta &&
           before.gravity()->force_error == now.gravity()->force_error;
  const heat::Settings& heat = *now.heat();
  return before.heat()->cells() == heat.cells() && before.heat()->region_map == heat.region_map &&
         (now.has_stability_limit() ||
          (before.time.dt == now.time.dt && before.heat()->conductivity == heat.conductivity));
}

}  // namespace

Findings Measurements::look_at(const Comparison& comparison) {
  const auto is_beyond_machine = [&](const Trial& trial) {
    return !why_machine_cannot(trial, *machine_with_gaps_).empty();
  };
  const bool is_gap = machine_with_gaps_ && comparison.name.starts_with("lesson/") &&
                      std::ranges::any_of(comparison.trials, is_beyond_machine);
  if (recording_ && (shows_recording || is_gap)) {
    const auto found = recording_->results.find(comparison.name);
    if (found != recording_->results.end() && is_of(comparison, found->second))
      return {found->second, {}, true};
  }
  const std::vector<Trial>& trials = comparison.trials;
  if (trials.empty()) return {};
  Entry& entry = entries_[comparison.name];
  if (entry.edition == 0 || entry.size != trials.front().size ||
      entry.scene != trials.front().scene)
    entry = {trials.front().size, {}, ++editions_, trials.front().scene};

  Findings findings{entry.results};
  for (std::size_t k = entry.results.size(); k < trials.size(); ++k) {
    findings.awaited.push_back(trials[k].label);
    if (!next_) next_ = {comparison.name, trials[k]};
  }
  return findings;
}

bool Measurements::is_waiting() const {
  return running_ && running_->reply.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
}

void Measurements::keep_measuring(Worker& worker) {
  const auto next = std::exchange(next_, std::nullopt);
  is_measuring_ = next.has_value();
  worker.hold(is_measuring_);
  if (is_waiting()) return;
  if (running_) {
    std::optional<Result> result = running_->reply.get().result;
    Entry& entry = entries_[running_->name];
    if (result && entry.edition == running_->edition) entry.results.push_back(std::move(*result));
    running_.reset();
    // `next` may be the very trial that has just ended. The next frame will ask again.
    return;
  }
  if (!next) return;
  Trial trial = next->second;
  for (const auto& [name, entry] : entries_) {
    if (entry.edition != 0) std::ranges::copy(entry.results, std::back_inserter(trial.known));
  }
  running_ = {next->first, entries_[next->first].edition, worker.send(live::RunTrial{trial})};
}

void Measurements::forget(std::string_view names) {
  std::set<std::string> runs;
  for (auto& [name, entry] : entries_) {
    if (!name.starts_with(names)) continue;
    entry.edition = 0;
    for (const Result& result : entry.results) runs.insert(result.run);
  }
  // Other charts would give the old figures back.
  const auto is_forgotten = [&](const Result& result) {
    return !result.run.empty() && runs.contains(result.run);
  };
  for (auto& [name, entry] : entries_) {
    if (std::ranges::any_of(entry.results, is_forgotten)) entry.edition = 0;
  }
}

void Measurements::forget_kernel(std::string_view kernel) {
  for (auto& [name, entry] : entries_) {
    const auto first = std::ranges::find(entry.results, kernel, &Result::kernel);
    if (entry.edition == 0 || first == entry.results.end()) continue;
    entry.results.erase(first, entry.results.end());
    entry.edition = ++editions_;
  }
}

const std::shared_ptr<const Scene>& Measurements::problem_of(const Status& status) {
  const bool is_new = std::exchange(problem_openings_, status.openings) != status.openings;
  if (!problem_ || is_new || !takes_same_time(*problem_, status.scene))
    problem_ = std::make_shared<Scene>(status.scene);
  return problem_;
}

void Measurements::use(Recording recording) {
  recording_ = std::move(recording);
  shows_recording = true;
}

void Measurements::fill_gaps_of(const std::optional<Machine>& machine) {
  machine_with_gaps_ = machine;
  shows_recording = false;
}

const Result* Measurements::recorded_launch_of(const Status& status) const {
  if (!recording_ || !status.has_stand_in() || is_own_problem(status.scene)) return nullptr;
  const Placement& subject = status.subject;
  for (const auto& [name, results] : recording_->results) {
    for (const Result& result : results) {
      const bool is_subject = result.kernel == subject.kernel.name &&
                              result.precision == subject.precision &&
                              result.unit == status.work.unit;
      if (is_subject && result.launch &&
          (!subject.kernel.takes_block() || result.launch->block == subject.block))
        return &result;
    }
  }
  return nullptr;
}

std::optional<LaunchFacts> Measurements::launch_of(const Status& status) const {
  const Result* recorded = recorded_launch_of(status);
  return recorded != nullptr ? recorded->launch : status.launch;
}

}  // namespace laplace::app
