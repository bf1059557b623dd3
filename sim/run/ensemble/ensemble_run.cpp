#include "sim/run/ensemble/ensemble_run.hpp"

#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/core/error.hpp"
#include "sim/core/lanes.hpp"
#include "sim/io/bodies/first_bodies.hpp"
#include "sim/run/planning.hpp"
#include "sim/scene/scene_file.hpp"

namespace laplace {
namespace {

void plan_steps(gravity::Member& member, const Scene& scene, double dt) {
  const TimeSettings& time = scene.time;
  if (!time.until && !time.steps) throw InputError("the scene has no end: pass --until or --steps");
  member.span =
      time.until ? scene.direction() * *time.until : static_cast<double>(*time.steps) * dt;
  if (member.span <= 0) throw InputError("its end must come after its start, at t = 0");
  member.steps =
      std::max<std::int64_t>(plan_end({.until = member.span}, {}, dt).value_or(End{}).step, 1);
}

gravity::Member read_member(const Scene& whole, const io::Overrides& parameters) {
  Scene scene = io::parse_scene(whole.ensemble->member_text, "", parameters);
  auto& settings = std::get<gravity::Settings>(scene.problem);
  settings.integrator = whole.gravity()->integrator;
  if (settings.n > gravity::most_member_bodies)
    throw InputError(fmt::format("a member of an ensemble has at most {} bodies, and this has {}",
                                 gravity::most_member_bodies, settings.n));
  gravity::Member member{.bodies = io::make_first_bodies(settings, whole.folder),
                         .dynamics = dynamics_of(settings),
                         .integrator = settings.integrator,
                         .encounter = scene.ensemble->encounter.value_or(0),
                         .has_megno = scene.ensemble->has_megno};
  require_runnable(member);
  plan_steps(member, scene, choose_dt(scene, {member.bodies}));
  for (Vec3& velocity : member.bodies.velocity) velocity = scene.direction() * velocity;
  return member;
}

}  // namespace

gravity::Member make_member(const Scene& scene, int index) {
  const EnsembleSettings& ensemble = *scene.ensemble;
  const std::vector<double> values = ensemble.values_of(index);
  io::Overrides parameters;
  std::vector<std::string> named;
  for (std::size_t k = 0; k < values.size(); ++k) {
    parameters.push_back({"parameters." + ensemble.axes[k].name, fmt::format("{}", values[k])});
    named.push_back(fmt::format("{} = {}", ensemble.axes[k].name, values[k]));
  }
  try {
    return read_member(scene, parameters);
  } catch (const InputError& error) {
    if (named.empty()) throw;
    throw InputError(fmt::format("the member with {}: {}", fmt::join(named, ", "), error.what()));
  }
}

EnsembleRun::EnsembleRun(Scene scene, const Placement& placement, MemberResults known)
    : scene_(std::move(scene)), placement_(placement), results_(std::move(known)) {
  const int size = scene_.ensemble->size();
  // A range that goes too far most often shows at its ends.
  for (const int member : {0, size - 1}) make_member(scene_, member);
  results_.resize(size);
  const Share share = placement.ranks->share();
  for (int member = 0; member < size; ++member) {
    if (results_[member]) {
      ++known_;
    } else if (member / lane_count % share.ranks == share.rank) {
      pending_.push_back(member);
    }
  }
  left_ = pending_.size();
  batch_size_ = lane_count;
  if (placement.device.is_cuda()) deal_out_for_gpu();
  const std::size_t threads =
      std::min<std::size_t>(placement.threads, divide_up(left_, batch_size_));
  while (threads_.size() < threads) threads_.emplace_back([this] { work(); });
}

// The threads' batches together fill the GPU. Each gets members from all over, since the ones that
// need IAS15, and so the CPU, tend to lie together.
void EnsembleRun::deal_out_for_gpu() {
  constexpr std::size_t members_a_multiprocessor = 256;
  const std::size_t at_once =
      std::min(left_, members_a_multiprocessor * placement_.device.multiprocessors);
  batch_size_ = std::max(batch_size_, divide_up<std::size_t>(at_once, placement_.threads));
  const auto batches = static_cast<int>(divide_up(left_, batch_size_));
  std::ranges::stable_sort(pending_, {}, [&](int member) { return member % batches; });
}

EnsembleRun::~EnsembleRun() {
  const std::lock_guard guard(mutex_);
  is_stopping_ = true;
  changed_.notify_all();
}

bool EnsembleRun::may_go_on() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return is_working_ || is_stopping_; });
  return !is_stopping_;
}

std::span<const int> EnsembleRun::take_batch() {
  if (!may_go_on()) return {};
  const std::lock_guard guard(mutex_);
  const std::size_t count = std::min(batch_size_, pending_.size() - taken_);
  return std::span(pending_).subspan(std::exchange(taken_, taken_ + count), count);
}

void EnsembleRun::work() {
  try {
    for (std::span batch = take_batch(); !batch.empty(); batch = take_batch()) {
      std::vector<gravity::Member> members;
      for (const int member : batch) {
        if (!may_go_on()) return;
        members.push_back(make_member(scene_, member));
      }
      const auto report = [&](std::size_t k, gravity::MemberResult result) {
        result.time = scene_.direction() * result.time + 0;
        const std::lock_guard guard(mutex_);
        results_[batch[k]] = result;
        if (--left_ == 0) changed_.notify_all();
      };
      run_members(std::move(members), {placement_, [this] { return may_go_on(); }, report});
    }
  } catch (...) {
    const std::lock_guard guard(mutex_);
    if (!failure_) failure_ = std::current_exception();
    changed_.notify_all();
  }
}

bool EnsembleRun::work_for(double seconds) {
  std::unique_lock lock(mutex_);
  is_working_ = true;
  changed_.notify_all();
  changed_.wait_for(lock, std::chrono::duration<double>(seconds),
                    [&] { return left_ == 0 || failure_; });
  is_working_ = false;
  if (failure_) std::rethrow_exception(failure_);
  return left_ == 0;
}

int EnsembleRun::done() const {
  const std::lock_guard guard(mutex_);
  return known_ + static_cast<int>(pending_.size() - left_);
}

MemberResults EnsembleRun::results() const {
  const std::lock_guard guard(mutex_);
  return results_;
}

std::optional<gravity::MemberResult> EnsembleRun::result(int member) const {
  const std::lock_guard guard(mutex_);
  return results_[member];
}

}  // namespace laplace
