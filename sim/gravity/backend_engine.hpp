// The Engine for any backend. engine.cpp compiles it for the host, and cuda_engine.cu for a GPU.
#pragma once

#include <limits>
#include <numeric>
#include <type_traits>

#include "sim/device/backend.hpp"
#include "sim/device/pacer.hpp"
#include "sim/gravity/backend_extra_forces.hpp"
#include "sim/gravity/block_leapfrog.hpp"
#include "sim/gravity/diagnostics/force_check.hpp"
#include "sim/gravity/pass.hpp"
#include "sim/gravity/potential_plane.hpp"
#include "sim/gravity/queuing_engine.hpp"

namespace laplace::gravity {

struct EngineSetup {
  Law law;
  const Placement& placement;
  const Pacing& pacing;
  std::function<MakePairSum> make_pair_sum;
  std::function<MakePairSum>
      make_one_sided_sum;  // exact, and for targets that need not be the sources
};

// Bodies in a backend's memory, and what an engine must know of them.
template <class Backend>
struct LoadedBodies {
  template <class T>
  using Buffer = typename Backend::template Buffer<T>;

  Backend backend;
  int sources = 0;
  Scaling scaling{};
  Buffer<Vec3> position{};
  Buffer<Vec3> velocity{};  // only an engine that moves the bodies needs it
  Buffer<double> mass{};
  Buffer<int> slots{};  // see BodyArrays; empty if there are no tracers
};

template <class Backend>
LoadedBodies<Backend> load_bodies(const Bodies& bodies, const EngineSetup& setup) {
  LoadedBodies<Backend> loaded{Backend(setup.placement), count_sources(bodies),
                               choose_scaling(bodies, setup.law)};
  loaded.position = upload(loaded.backend, bodies.position);
  loaded.velocity = upload(loaded.backend, bodies.velocity);
  loaded.mass = upload(loaded.backend, bodies.mass);
  if (loaded.sources == bodies.size()) return loaded;
  std::vector<int> slots(bodies.size());
  for (int i = 0, sources = 0, tracers = loaded.sources; i < bodies.size(); ++i)
    slots[i] = bodies.mass[i] > 0 ? sources++ : tracers++;
  loaded.slots = upload(loaded.backend, slots);
  return loaded;
}

template <class Backend, class Real>
class BackendEngine final : public QueuingEngine {
 public:
  BackendEngine(LoadedBodies<Backend> bodies, const EngineSetup& setup)
      : backend_(std::move(bodies.backend)),
        pacer_(backend_.make_stopwatch(), setup.pacing),
        tracer_pacer_(make_nested_pacer(pacer_, setup.pacing)),
        step_pacer_(make_nested_pacer(pacer_, setup.pacing)),
        count_(static_cast<int>(bodies.mass.size())),
        sources_(bodies.sources),
        g_(setup.law.g),
        scaling_(bodies.scaling),
        softening_(scaling_.length * setup.law.softening),
        theta_(setup.law.theta),
        force_error_(setup.law.force_error),
        position_(std::move(bodies.position)),
        velocity_(std::move(bodies.velocity)),
        mass_(std::move(bodies.mass)),
        sums_(count_),
        centre_(upload(backend_, std::vector<Vec3>(1))),
        first_broken_step_(upload(backend_, std::vector{never})),
        points_(count_),
        pair_sum_(setup.make_pair_sum(backend_.launch(), sources_)),
        pacing_(setup.pacing),
        make_one_sided_sum_(setup.make_one_sided_sum),
        slots_(std::move(bodies.slots)) {
    backend_.for_each(count_, SetForceSum{sums_.data(), 0});
    if (ranks().are_several()) shared_sums_ = HostBuffer<ForceSum<double>>(count_);
    if (sources_ < count_ && !is_tree()) tracer_sum_ = make_one_sided_sum();
  }

  Backend& backend() { return backend_; }

  BodyArrays arrays() {
    return {count_,       position_.data(), velocity_.data(), mass_.data(),
            sums_.data(), scaling_,         slots_.data()};
  }

  double timed(const std::function<void()>& work) override {
    return pacer_.time([&] {
      work();
      apply_moves();
    });
  }

  bool try_leapfrog_steps(double dt, LongRange steps) override {
    if (!pair_sum_->can_take_steps() || extra_forces_ || sources_ < count_ || ranks().are_several())
      return false;
    evaluate(Want::acceleration);
    if (moves_.second_kick.step != 0) apply_moves();
    step_pacer_.in_slices(steps.size(), [&](LongRange part) {
      const LongRange numbers{steps.begin + part.begin, steps.begin + part.end};
      pair_sum_->take_steps({arrays(), sums_.data(), first_broken_step_.data(),
                             softening_ * softening_, moves_.first_kick, dt, numbers});
      moves_.first_kick = {dt / 2, numbers.end - 1};
    });
    evaluated_ = Want::acceleration;
    return true;
  }

  std::int64_t take_block_step(const StepRequest& step, double angle, int levels) override {
    apply_moves();
    find_centre();
    if (!block_leapfrog_) block_leapfrog_.emplace(backend_, subset_passes());
    const std::int64_t body_steps = block_leapfrog_->step(step, angle, levels);
    evaluated_.reset();
    return body_steps;
  }

  void place(const std::vector<Vec3>& positions, const std::vector<Vec3>& velocities) override {
    backend_.copy(position_.data(), positions.data(), count_);
    if (!velocities.empty()) backend_.copy(velocity_.data(), velocities.data(), count_);
    evaluated_.reset();
  }

  void add_extra_forces(const Dynamics& dynamics, const Bodies& bodies) override {
    extra_forces_.emplace(backend_, dynamics, bodies.mass[0]);
    has_only_tracers_ = bodies.total_mass() == 0;
    evaluated_.reset();
  }

  void set_time(double time) override {
    if (!extra_forces_ || !extra_forces_->set_time(time)) return;
    apply_moves();
    evaluated_.reset();
  }

  double extra_energy() override { return extra_forces_ ? extra_forces_->energy(arrays()) : 0; }

  void assume_potential(const std::vector<double>& potential) override {
    std::vector<ForceSum<double>> sums(count_);
    for (int i = 0; i < count_; ++i) sums[slot(i)].potential = potential[i] / scaling_.potential;
    backend_.copy(sums_.data(), sums.data(), count_);
    evaluated_ = Want::potential;
  }

  std::optional<LaunchFacts> inspect(Want want) override {
    Pacer whole = Pacer::whole();
    auto facts = backend_.inspect(
        [&] { pair_sum_->run_for_inspection(any_pass(want, {0, sources_}), whole); });
    if (facts) facts->batch = pair_sum_->bodies_per_thread();
    return facts;
  }

  std::optional<ForceError> force_error() override {
    if (!is_tree() || has_only_tracers_) return std::nullopt;
    timed([&] { evaluate(Want::acceleration); });
    // The check is of the tree alone.
    if (extra_forces_) timed([&] { sum_pairs(*evaluated_); });
    if (!check_) check_.emplace(backend_, pacing_, make_one_sided_sum(), sources_, count_);
    const ForceError error = check_->measure(pass<Want::acceleration>({0, count_}));
    if (extra_forces_) extra_forces_->add_to(arrays(), sums_.data());
    return error;
  }

  Totals totals() override {
    const std::vector<Totals> sums = backend_.chunk_sums(divide_up(count_, chunk_size),
                                                         BodyTotals{arrays(), has(Want::potential)},
                                                         std::min(count_, +chunk_size));
    return std::accumulate(sums.begin(), sums.end(), Totals{});
  }

  std::vector<Influence> influences() override {
    std::vector<Influence> restored(count_);
    if (!evaluated_) return restored;
    std::vector<ForceSum<double>> sums(count_);
    backend_.copy(sums.data(), sums_.data(), count_);
    for (int i = 0; i < count_; ++i) restored[i] = scaling_.restore(sums[slot(i)]);
    return restored;
  }

  void draw(Frame& frame, const Framing& framing) override {
    const BodyLayout layout = choose_layout(framing);
    frame.layout = layout;
    backend_.fill_frame(frame, count_, DrawBody{arrays(), framing, layout});
  }

  void draw_potential(Frame& frame, const Framing& framing) override {
    if (!plane_) plane_.emplace(backend_, pacing_, make_one_sided_sum(), sources_);
    pack();
    plane_->draw(frame, framing, source_points(), centre_.data(), scaling_, softening_,
                 choose_layout(framing).potential_unit);
  }

  std::vector<Cube> tree_cells(const Framing& framing) override {
    Vec3 centre;
    backend_.copy(&centre, centre_.data(), 1);
    const Vec3 origin = (1 / framing.radius) * (centre - framing.centre);
    const double scale = 1 / (scaling_.length * framing.radius);
    std::vector<Cube> cubes = pair_sum_->tree_cells();
    for (Cube& cube : cubes) {
      const Vec3 at = origin + scale * Vec3{cube.x, cube.y, cube.z};
      cube = {static_cast<float>(at.x), static_cast<float>(at.y), static_cast<float>(at.z),
              static_cast<float>(scale * cube.half_side)};
    }
    return cubes;
  }

  void read_motion(Bodies& bodies) override {
    backend_.copy(bodies.position.data(), position_.data(), count_);
    backend_.copy(bodies.velocity.data(), velocity_.data(), count_);
  }

  std::optional<std::int64_t> first_broken_step() override {
    std::int64_t step = never;
    backend_.copy(&step, first_broken_step_.data(), 1);
    return step == never ? std::nullopt : std::optional(step);
  }

 private:
  template <class T>
  using Buffer = typename Backend::template Buffer<T>;
  template <class T>
  using HostBuffer = typename Backend::template HostBuffer<T>;
  static constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

  bool is_tree() const { return backend_.launch().kernel.is_tree; }

  void move_bodies(const Moves& moves) override {
    backend_.for_each(count_, MoveBody{arrays(), moves, first_broken_step_.data()});
  }

  void find_sums(Want want) override {
    sum_pairs(want);
    if (extra_forces_ && want != Want::potential) extra_forces_->add_to(arrays(), sums_.data());
  }

  SubsetPasses<Real> subset_passes() {
    const auto among = [this](int count) {
      Pass subset = pass<Want::acceleration>({0, count});
      subset.sources.end = count;
      return subset;
    };
    return {arrays(),
            centre_.data(),
            points_.data(),
            first_broken_step_.data(),
            [this, among](int count, float* tides) { pair_sum_->find_tides(among(count), tides); },
            [this, among, since_pause = WallStopwatch()](int count) mutable {
              if (ranks().are_several()) backend_.for_each(count, SetForceSum{sums_.data(), 0});
              pair_sum_->run(among(count), pacer_);
              if (ranks().are_several()) add_up_sums(count);
              // Each pass may be short, and the step long.
              if (since_pause.seconds() < pacing_.slice_seconds) return;
              pacer_.pause();
              since_pause.start();
            },
            [this](Move move, double time) {
              set_time(time);
              evaluated_.reset();
              evaluate(Want::acceleration);
              move_bodies({.first_kick = move});
            }};
  }

  void sum_pairs(Want want) {
    pack();
    if (ranks().are_several() || has_only_tracers_)
      backend_.for_each(count_, SetForceSum{sums_.data(), 0});
    if (has_only_tracers_) return;
    pair_sum_->run(any_pass(left_to_sum(want), {0, sources_}), pacer_);
    if (sources_ < count_) {
      (is_tree() ? pair_sum_ : tracer_sum_)->run(any_pass(want, {sources_, count_}), tracer_pacer_);
    }
    if (ranks().are_several()) add_up_sums(count_);
  }

  // A kernel file sums the forces and the potential apart, and leaves the other as it is.
  Want left_to_sum(Want want) const {
    if (!evaluated_ || extra_forces_ || backend_.launch().kernel.file == nullptr) return want;
    return evaluated_ == Want::potential ? Want::acceleration : Want::potential;
  }

  const Ranks& ranks() const { return *backend_.launch().ranks; }

  // Every rank has all the bodies, and moves them alike. Only the force work is shared.
  void add_up_sums(int count) {
    constexpr std::size_t parts = sizeof(ForceSum<double>) / sizeof(double);
    backend_.copy(shared_sums_.data(), sums_.data(), count);
    ranks().add_up({reinterpret_cast<double*>(shared_sums_.data()), parts * count});
    backend_.copy(sums_.data(), shared_sums_.data(), count);
  }

  std::unique_ptr<PairSum> make_one_sided_sum() const {
    Launch launch = backend_.launch();
    launch.block = {one_sided_block};
    return make_one_sided_sum_(launch, sources_);
  }

  int slot(int i) {
    if (sources_ == count_) return i;
    if (host_slots_.empty()) {
      host_slots_.resize(count_);
      backend_.copy(host_slots_.data(), slots_.data(), count_);
    }
    return host_slots_[i];
  }

  // Twice the mass-weighted means, which a few extreme bodies do not move. Round a star those are
  // the star's own, near 0, so an orbit at the edge of the picture sets a floor.
  BodyLayout choose_layout(const Framing& framing) {
    const Totals sum = totals();
    if (sum.mass <= 0) return {count_};
    const double orbit = g_ * sum.mass / framing.radius;
    return {count_, has(Want::potential) ? std::min(4 * sum.potential / sum.mass, -3 * orbit) : 0,
            2 * std::sqrt(std::max(2 * sum.kinetic / sum.mass, orbit))};
  }

  void find_centre() {
    if constexpr (std::is_same_v<Real, float>) {
      const FindCentre find{position_.data(), count_, centre_.data()};
      backend_.for_each(3 * find.sample_size(), find);
    }
  }

  void pack() {
    apply_moves();
    find_centre();
    backend_.for_each(count_, PackBody<Real>{arrays(), centre_.data(), points_.data()});
  }

  Points<Real> source_points() { return {{0, sources_}, points_.data()}; }

  template <Want want>
  Pass<Real, want> pass(Range targets) {
    return {{targets, points_.data()},
            source_points(),
            static_cast<Real>(softening_ * softening_),
            sums_.data(),
            theta_,
            ranks().share(),
            force_error_};
  }

  AnyPass any_pass(Want want, Range targets) {
    if (want == Want::acceleration) return pass<Want::acceleration>(targets);
    if (want == Want::potential) return pass<Want::potential>(targets);
    return pass<Want::both>(targets);
  }

  Backend backend_;
  Pacer pacer_;
  Pacer tracer_pacer_;
  Pacer step_pacer_;
  int count_;
  int sources_;
  std::vector<int> host_slots_;
  double g_;
  Scaling scaling_;
  double softening_;
  double theta_;
  double force_error_;
  Buffer<Vec3> position_;
  Buffer<Vec3> velocity_;
  Buffer<double> mass_;
  Buffer<ForceSum<double>> sums_;
  HostBuffer<ForceSum<double>> shared_sums_;
  Buffer<Vec3> centre_;
  Buffer<std::int64_t> first_broken_step_;
  Buffer<Point<Real>> points_;
  std::unique_ptr<PairSum> pair_sum_;
  Pacing pacing_;
  std::function<MakePairSum> make_one_sided_sum_;
  std::optional<PotentialPlane<Backend, Real>> plane_;
  std::optional<ForceCheck<Backend, Real>> check_;
  Buffer<int> slots_;
  std::unique_ptr<PairSum> tracer_sum_;  // a tree serves its tracers itself
  std::optional<BlockLeapfrog<Backend, Real>> block_leapfrog_;
  std::optional<BackendExtraForces<Backend>> extra_forces_;
  bool has_only_tracers_ = false;  // in a field
};

template <class Backend>
std::unique_ptr<Engine> make_backend_engine(const Bodies& bodies, const EngineSetup& setup) {
  LoadedBodies<Backend> loaded = load_bodies<Backend>(bodies, setup);
  if (setup.placement.precision == Precision::float32)
    return std::make_unique<BackendEngine<Backend, float>>(std::move(loaded), setup);
  return std::make_unique<BackendEngine<Backend, double>>(std::move(loaded), setup);
}

std::unique_ptr<Engine> make_cuda_engine(const Bodies& bodies, const EngineSetup& setup);

}  // namespace laplace::gravity
