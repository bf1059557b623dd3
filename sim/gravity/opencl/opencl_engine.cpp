// The bodies stay on the device from step to step. To be measured or drawn, they are copied into an
// engine on the CPU, which never sums a pair of them.
#include "sim/gravity/opencl/opencl_engine.hpp"

#include <numeric>
#include <stdexcept>
#include <utility>

#include "sim/gravity/kernel_table.hpp"
#include "sim/gravity/opencl/pair_sums.hpp"
#include "sim/gravity/queuing_engine.hpp"

namespace laplace::gravity {
namespace {

// The body in each of the device's slots.
std::vector<int> put_sources_first(const Bodies& bodies) {
  std::vector<int> order(bodies.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(order, [&](int i) { return bodies.mass[i] > 0; });
  return order;
}

class OpenClEngine final : public QueuingEngine {
 public:
  OpenClEngine(const Bodies& bodies, Law law, const Placement& placement, const Pacing& pacing)
      : queue_(placement.device),
        pacer_(queue_.make_stopwatch(), pacing),
        precision_(placement.precision),
        count_(bodies.size()),
        order_(put_sources_first(bodies)),
        scaling_(choose_scaling(bodies, law)),
        position_(queue_, in_slots(bodies.position)),
        velocity_(queue_, in_slots(bodies.velocity)),
        mass_(precision_ == Precision::float32 ? upload_masses<float>(bodies)
                                               : upload_masses<double>(bodies)),
        points_(queue_, 4 * bytes_of(precision_) * count_),
        sums_(queue_, sizeof(ForceSum<double>) * count_),
        centre_(queue_, sizeof(Vec3)),
        first_broken_(queue_, std::vector{none_broken}),
        move_(load_body_loop(queue_, precision_, "move_bodies")),
        find_centre_(load_body_loop(queue_, precision_, "find_centre")),
        pack_(load_body_loop(queue_, precision_, "pack_bodies")),
        pair_sum_(make_opencl_sum({queue_, points_, sums_, count_, count_sources(bodies),
                                   scaling_.length * law.softening},
                                  placement)),
        host_(make_engine(
            bodies, law,
            {kernel_table().find("cpu-simd"), cpu_device(), {}, placement.threads, precision_})) {}

  double timed(const std::function<void()>& work) override {
    return pacer_.time([&] {
      work();
      apply_moves();
    });
  }

  void place(const std::vector<Vec3>& positions, const std::vector<Vec3>& velocities) override {
    position_.write(in_slots(positions).data(), count_);
    if (!velocities.empty()) velocity_.write(in_slots(velocities).data(), count_);
    evaluated_.reset();
    is_host_current_ = false;
  }

  void add_extra_forces(const Dynamics& /*dynamics*/, const Bodies& /*bodies*/) override {
    throw std::logic_error("place_scene() refuses fields and relativity on OpenCL");
  }
  void set_time(double /*time*/) override {}
  double extra_energy() override { return 0; }

  void assume_potential(const std::vector<double>& potential) override {
    std::vector<ForceSum<double>> sums(count_);
    for (int k = 0; k < count_; ++k) sums[k].potential = potential[order_[k]] / scaling_.potential;
    sums_.write(sums.data(), count_);
    evaluated_ = Want::potential;
    is_host_current_ = false;
  }

  std::optional<LaunchFacts> inspect(Want want) override {
    Pacer whole = Pacer::whole();
    auto facts = queue_.inspect([&] { pair_sum_->run(want, whole); });
    if (facts) facts->batch = pair_sum_->bodies_per_thread();
    return facts;
  }

  std::optional<ForceError> force_error() override { return std::nullopt; }

  std::vector<Influence> influences() override {
    std::vector<Influence> restored(count_);
    if (evaluated_)
      std::ranges::transform(download<ForceSum<double>>(sums_), restored.begin(),
                             [&](const ForceSum<double>& sum) { return scaling_.restore(sum); });
    return restored;
  }

  Totals totals() override { return on_host().totals(); }
  void draw(Frame& frame, const Framing& framing) override { on_host().draw(frame, framing); }
  void draw_potential(Frame& frame, const Framing& framing) override {
    on_host().draw_potential(frame, framing);
  }
  std::vector<Cube> tree_cells(const Framing& /*framing*/) override { return {}; }
  void read_motion(Bodies& bodies) override { on_host().read_motion(bodies); }

  std::optional<std::int64_t> first_broken_step() override {
    int found = none_broken;
    first_broken_.read(&found, 1);
    if (found != none_broken) return step_zero_.value_or(0) + found;
    step_zero_.reset();
    return std::nullopt;
  }

 private:
  static constexpr int none_broken = INT32_MAX;

  template <class T>
  std::vector<T> in_slots(const std::vector<T>& values) const {
    std::vector<T> ordered(count_);
    for (int k = 0; k < count_; ++k) ordered[k] = values[order_[k]];
    return ordered;
  }

  template <class T>
  std::vector<T> download(const opencl::Buffer& buffer) const {
    std::vector<T> ordered(count_);
    buffer.read(ordered.data(), count_);
    std::vector<T> values(count_);
    for (int k = 0; k < count_; ++k) values[order_[k]] = ordered[k];
    return values;
  }

  template <class Real>
  opencl::Buffer upload_masses(const Bodies& bodies) {
    std::vector<Real> scaled(count_);
    for (int k = 0; k < count_; ++k)
      scaled[k] = static_cast<Real>(scaling_.mass * bodies.mass[order_[k]]);
    return {queue_, scaled};
  }

  Engine& on_host() {
    if (is_host_current_) return *host_;
    host_->place(download<Vec3>(position_), download<Vec3>(velocity_));
    if (has(Want::potential)) {
      std::vector<double> potential(count_);
      std::ranges::transform(influences(), potential.begin(), &Influence::potential);
      host_->assume_potential(potential);
    }
    is_host_current_ = true;
    return *host_;
  }

  // OpenCL 1.2 has atomics only for an int, so steps count from the last look at first_broken_.
  int relative_step(const Move& move) {
    if (move.step == 0) return 0;
    if (!step_zero_) step_zero_ = move.step - 1;
    return static_cast<int>(std::clamp<std::int64_t>(move.step - *step_zero_, 1, none_broken - 1));
  }

  void find_sums(Want want) override {
    if (precision_ == Precision::float32) {
      const int members = std::min(count_, +FindCentre::largest_sample);
      find_centre_.with(position_, members, count_ / members, centre_).launch_over(3 * members);
    }
    pack_.with(count_, position_, mass_, centre_, scaling_.length, points_, sums_)
        .launch_over(count_);
    pair_sum_->run(want, pacer_);
    is_host_current_ = false;
  }

  void move_bodies(const Moves& moves) override {
    const auto [first, second, drift] = moves;
    move_
        .with(3 * count_, position_, velocity_, sums_, scaling_.acceleration,
              cl_double4{{first.dt, second.dt, drift.dt}},
              cl_int4{{relative_step(first), relative_step(second), relative_step(drift)}},
              first_broken_)
        .launch_over(3 * count_);
    is_host_current_ = false;
  }

  opencl::Queue queue_;
  Pacer pacer_;
  Precision precision_;
  int count_;
  std::vector<int> order_;
  Scaling scaling_;
  opencl::Buffer position_, velocity_, mass_, points_, sums_, centre_, first_broken_;
  opencl::Kernel move_, find_centre_, pack_;
  std::unique_ptr<OpenClSum> pair_sum_;
  std::unique_ptr<Engine> host_;
  bool is_host_current_ = true;
  std::optional<std::int64_t> step_zero_;
};

}  // namespace

std::unique_ptr<Engine> make_opencl_engine(const Bodies& bodies, Law law,
                                           const Placement& placement, const Pacing& pacing) {
  return std::make_unique<OpenClEngine>(bodies, law, placement, pacing);
}

}  // namespace laplace::gravity
