// Takes each dt in the block steps of ../hermite. Between two, all bodies are at the same time and
// in no group, so that the bodies and their memory are all the state.
#include <numeric>

#include "sim/core/build.hpp"
#include "sim/gravity/engine.hpp"
#include "sim/gravity/hermite/groups.hpp"
#include "sim/gravity/integrators/memory.hpp"
#include "sim/gravity/removal/contacts.hpp"

namespace laplace::gravity {
namespace {

std::vector<int> sources_first(const Bodies& bodies) {
  std::vector<int> order;
  for (const bool has_mass : {true, false}) {
    for (int i = 0; i < bodies.size(); ++i) {
      if ((bodies.mass[i] > 0) == has_mass) order.push_back(i);
    }
  }
  return order;
}

class Hermite final : public Integrator {
 public:
  explicit Hermite(const IntegratorStart& start)
      : engine_(start.engine),
        dynamics_(start.dynamics),
        placement_(start.placement),
        pacing_(start.pacing),
        order_(sources_first(start.bodies)),
        bodies_(start.bodies.select(order_)),
        largest_radius_(dynamics_.removal.has_collisions() ? std::ranges::max(bodies_.radius) : 0),
        memory_(as_rows<HermiteMemory>(
            start.recall("Hermite", numbers_in<HermiteMemory> * order_.size()))) {
    memory_.resize(order_.size());
    decltype(&make_gpu_steps) const make = LAPLACE_IF_CUDA(make_gpu_steps);
    if (placement_.device.is_cuda())
      gpu_ = make(bodies_.size(), dynamics_.fields, placement_, own_pacing());
  }

  double step(const StepRequest& request) override {
    contacts_.clear();
    BlockSteps steps(bodies_, memory_, dynamics_, placement_, own_pacing(), gpu_.get(), request);
    std::optional<Groups> groups;
    // Softened pairs are never so close as to need it.
    if (dynamics_.options.regularises && dynamics_.law.softening == 0 && bodies_.mass[0] > 0)
      groups.emplace(steps, bodies_, dynamics_);
    while (steps.left() > 0 && contacts_.empty()) {
      if (groups) groups->review();
      steps.move_on();
      if (groups) groups->catch_up();
      if (largest_radius_ > 0) find_contacts(steps, groups);
      if (gpu_ && contacts_.empty()) {
        steps.go_on_with_gpu(groups ? groups->watched() : std::vector<int>(), largest_radius_);
      } else {
        steps.correct_held();
      }
    }
    std::vector<int> all(order_.size());
    std::iota(all.begin(), all.end(), 0);
    if (groups) groups->advance_all();
    steps.hold(all);
    if (groups) groups->dissolve_all();
    for (const int i : all) {
      set_motion(bodies_, i, steps.trajectory(i).motion);
      memory_[i] = steps.memory(i);
    }
    body_steps_ = steps.body_steps();
    return steps.elapsed();
  }

  void synchronise() override {
    std::vector<Vec3> position(order_.size());
    std::vector<Vec3> velocity(order_.size());
    for (int k = 0; k < bodies_.size(); ++k) {
      position[order_[k]] = bodies_.position[k];
      velocity[order_[k]] = bodies_.velocity[k];
    }
    engine_.place(position, velocity);
  }

  IntegratorMemory memory() const override {
    if (memory_[0].wanted_step == 0) return {};
    return {{"Hermite", as_numbers(memory_)}};
  }

  std::vector<Contact> contacts() const override { return contacts_; }
  std::int64_t body_steps() const override { return body_steps_; }

 private:
  Pacing own_pacing() {
    return {pacing_.slice_seconds, [this] { pause_if_due(); }};
  }

  void pause_if_due() {
    if (!pacing_.between_slices || since_pause_.seconds() < pacing_.slice_seconds) return;
    pacing_.between_slices();
    since_pause_.start();
  }

  // Of each pair, the one with the shorter step looks, since the other's series covers that.
  void find_contacts(BlockSteps& steps, const std::optional<Groups>& groups) {
    const auto is_body = [&](int i) { return !groups || !groups->is_centre(i); };
    for (const int i : steps.held()) {
      if (!is_body(i)) continue;
      const double h = steps.age(i);
      const Trajectory own = steps.trajectory(i);
      const double range =
          1.5 * (bodies_.radius[i] + largest_radius_) + h * h * length(own.pull.acceleration);
      for (const int j : steps.passing(own.motion, -h, 0, range)) {
        const double distance = bodies_.radius[i] + bodies_.radius[j];
        const bool is_its_turn =
            steps.age(j) > h || (steps.age(j) == h && (j > i || !steps.is_held(j)));
        if (!is_its_turn || !is_body(j) || distance == 0 || bodies_.mass[i] + bodies_.mass[j] == 0)
          continue;
        const Trajectory apart = steps.trajectory(j) - own;
        if (const auto after = first_touch(apart.after(-h), apart.motion, h, distance))
          contacts_.push_back({steps.elapsed() - h + *after, order_[i], order_[j]});
      }
    }
  }

  Engine& engine_;
  const Dynamics& dynamics_;
  Placement placement_;
  Pacing pacing_;
  WallStopwatch since_pause_;
  std::vector<int> order_;  // the places that the engine has them in
  Bodies bodies_;
  double largest_radius_;
  std::vector<HermiteMemory> memory_;
  std::unique_ptr<GpuSteps> gpu_;
  std::vector<Contact> contacts_;
  std::int64_t body_steps_ = 0;
};

}  // namespace

std::unique_ptr<Integrator> make_hermite(const IntegratorStart& start) {
  return std::make_unique<Hermite>(start);
}

}  // namespace laplace::gravity
