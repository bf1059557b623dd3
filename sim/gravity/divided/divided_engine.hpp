// The Engine of one rank, where ranks divide the bodies. Before each force pass, the bodies move to
// the rank whose stretch of the tree's curve they are on.
#pragma once

#include "sim/core/error.hpp"
#include "sim/gravity/backend_engine.hpp"
#include "sim/gravity/divided/divided_check.hpp"
#include "sim/gravity/tree/division.hpp"

namespace laplace::gravity {

struct SampleBody {
  Thinning thinning;
  const Vec3* position;
  const int* place;
  const float* work;  // may be null
  SampledBody* sample;

  LAPLACE_PORTABLE void operator()(std::int64_t i) const {
    if (const int number = thinning.number_of(place[i]); number >= 0)
      sample[number] = {position[i], double(place[i]), work != nullptr ? work[i] : 0};
  }
};

template <class Backend, class Real>
class DividedEngine final : public QueuingEngine {
 public:
  DividedEngine(const Bodies& slab, const EngineSetup& setup)
      : backend_(setup.placement),
        ranks_(*setup.placement.ranks),
        pacing_(setup.pacing),
        pacer_(backend_.make_stopwatch(), setup.pacing),
        law_(setup.law),
        scaling_(choose_scaling(sample_bodies(slab, ranks_).bodies, law_)),
        all_mass_(ranks_.total(slab.total_mass())),
        held_(backend_, slab),
        thinning_(Thinning::to(std::min(4096 * ranks_.count(), 65536), held_.all_bodies())),
        shared_work_(thinning_.count, 1),
        sample_(thinning_.count),
        centre_(1),
        first_broken_step_(upload(backend_, std::vector{never})),
        tree_(setup.make_pair_sum(backend_.launch(), held_.all_bodies())),
        make_exact_sum_(setup.make_one_sided_sum) {
    if (held_.all_bodies() < ranks_.count())
      throw InputError("compute.divide needs at least as many bodies as ranks");
  }

  double timed(const std::function<void()>& work) override {
    return pacer_.time([&] {
      work();
      apply_moves();
    });
  }

  void add_extra_forces(const Dynamics& dynamics, const Bodies& /*bodies*/) override {
    extra_forces_.emplace(backend_, dynamics, 0);
    evaluated_.reset();
  }

  void set_time(double time) override {
    if (!extra_forces_ || !extra_forces_->set_time(time)) return;
    apply_moves();
    evaluated_.reset();
  }

  double extra_energy() override {
    return extra_forces_ ? ranks_.total(extra_forces_->energy(arrays())) : 0;
  }

  std::optional<ForceError> force_error() override {
    if (all_mass_ == 0) return std::nullopt;
    timed([&] { evaluate(Want::acceleration); });
    // The check is of the tree alone.
    if (extra_forces_) timed([&] { sum_pairs(*evaluated_); });
    Launch launch = backend_.launch();
    launch.block = {one_sided_block};
    pack();
    const ForceError error =
        check_divided_forces(backend_, held_, points_.data(), pass<Want::acceleration>(),
                             *make_exact_sum_(launch, held_.count), pacing_);
    if (extra_forces_) extra_forces_->add_to(arrays(), sums_.data());
    return error;
  }

  Totals totals() override {
    const std::vector<Totals> sums = backend_.chunk_sums(
        divide_up(held_.count, chunk_size), BodyTotals{arrays(), has(Want::potential)});
    return ranks_.total(std::accumulate(sums.begin(), sums.end(), Totals{}));
  }

  std::vector<Influence> influences() override {
    std::vector<Influence> restored(held_.slab_size());
    if (!evaluated_) return restored;
    held_.send_to_slabs(sums_.data(), [&](int i, const ForceSum<double>& sum) {
      restored[i] = scaling_.restore(sum);
    });
    return restored;
  }

  void read_motion(Bodies& slab) override {
    held_.send_to_slabs(held_.position.data(), [&](int i, Vec3 at) { slab.position[i] = at; });
    held_.send_to_slabs(held_.velocity.data(),
                        [&](int i, Vec3 moving) { slab.velocity[i] = moving; });
  }

  std::optional<std::int64_t> first_broken_step() override {
    const std::int64_t step =
        std::ranges::min(ranks_.gather(download(backend_, first_broken_step_.data(), 1)[0]));
    return step == never ? std::nullopt : std::optional(step);
  }

  std::vector<double> shared_work() const override { return shared_work_; }
  void recall_shared_work(const std::vector<double>& work) override {
    if (work.size() == shared_work_.size()) shared_work_ = work;
  }

  std::optional<LaunchFacts> inspect(Want /*want*/) override { return std::nullopt; }

  // These are for the window and for integrators that place_scene() refuses.
  void place(const std::vector<Vec3>& /*at*/, const std::vector<Vec3>& /*moving*/) override {
    refuse();
  }
  void assume_potential(const std::vector<double>& /*potential*/) override { refuse(); }
  void draw(Frame& /*frame*/, const Framing& /*framing*/) override { refuse(); }
  void draw_potential(Frame& /*frame*/, const Framing& /*framing*/) override { refuse(); }
  std::vector<Cube> tree_cells(const Framing& /*framing*/) override { refuse(); }

 private:
  template <class T>
  using Buffer = typename Backend::template Buffer<T>;
  static constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

  [[noreturn]] static void refuse() {
    throw std::logic_error("the bodies are divided among ranks");
  }

  BodyArrays arrays() {
    return {held_.count,
            held_.position.data(),
            held_.velocity.data(),
            held_.mass.data(),
            sums_.data(),
            scaling_,
            nullptr};
  }

  void move_bodies(const Moves& moves) override {
    backend_.for_each(held_.count, MoveBody{arrays(), moves, first_broken_step_.data()});
    has_moved_ = has_moved_ || moves.drift.step != 0;
  }

  void find_sums(Want want) override {
    // The same positions get the same cuts again, so that a second pass changes no bit.
    if (has_moved_ || !curve_) share_out();
    sum_pairs(want);
    if (extra_forces_ && want != Want::potential) extra_forces_->add_to(arrays(), sums_.data());
  }

  std::vector<SampledBody> take_sample(const float* work) {
    backend_.for_each(thinning_.count, Fill<SampledBody>{sample_.data(), {}});
    backend_.for_each(held_.count, SampleBody{thinning_, held_.position.data(), held_.place.data(),
                                              work, sample_.data()});
    std::vector<SampledBody> sample = download(backend_, sample_.data(), thinning_.count);
    add_up_rows(ranks_, sample);
    return sample;
  }

  void share_out() {
    // What a body costs besides its walk, in leaves of that.
    constexpr double other_work = 16;
    const bool knows_work = curve_ && all_mass_ > 0;
    std::vector<SampledBody> sample = take_sample(knows_work ? work_.data() : nullptr);
    for (std::size_t k = 0; k < sample.size(); ++k) {
      // The run is about to end with an error.
      if (!is_finite(sample[k].position) || !std::isfinite(sample[k].work)) return;
      if (knows_work) shared_work_[k] = other_work + sample[k].work;
    }
    curve_ = lay_curve(sample, scaling_);
    std::vector<CurvePlace> places;
    for (const SampledBody& body : sample)
      places.push_back(curve_->place_of<Real>(body.position, static_cast<int>(body.place)));
    held_.template migrate<Real>(*curve_, cut_curve(places, shared_work_, ranks_.count()), sums_);
    make_room(sums_, held_.count);
    make_room(points_, held_.count);
    make_room(work_, held_.count);
    backend_.copy(centre_.data(), &curve_->centre, 1);
    has_moved_ = false;
  }

  void pack() {
    backend_.for_each(held_.count, PackBody<Real>{arrays(), centre_.data(), points_.data()});
  }

  template <Want want>
  Pass<Real, want> pass() {
    const Points<Real> own{{0, held_.count}, points_.data()};
    const double softening = scaling_.length * law_.softening;
    return {own,
            own,
            static_cast<Real>(softening * softening),
            sums_.data(),
            law_.theta,
            {},
            law_.force_error};
  }

  void sum_pairs(Want want) {
    if (all_mass_ == 0 || !curve_)
      return backend_.for_each(held_.count, SetForceSum{sums_.data(), 0});
    pack();
    const tree::Division division{curve_->grid, held_.all_bodies(), scaling_.mass * all_mass_,
                                  work_.data()};
    if (want == Want::acceleration)
      return tree_->run_divided(pass<Want::acceleration>(), division, pacer_);
    if (want == Want::potential)
      return tree_->run_divided(pass<Want::potential>(), division, pacer_);
    tree_->run_divided(pass<Want::both>(), division, pacer_);
  }

  Backend backend_;
  const Ranks& ranks_;
  Pacing pacing_;
  Pacer pacer_;
  Law law_;
  Scaling scaling_;
  double all_mass_;
  HeldBodies<Backend> held_;
  Thinning thinning_;
  std::vector<double> shared_work_;  // of each body of the sample
  std::optional<HilbertCurve> curve_;
  bool has_moved_ = false;  // since the bodies were shared out
  Buffer<SampledBody> sample_;
  Buffer<Vec3> centre_;
  Buffer<std::int64_t> first_broken_step_;
  Buffer<ForceSum<double>> sums_;
  Buffer<Point<Real>> points_;
  Buffer<float> work_;
  std::unique_ptr<PairSum> tree_;
  std::function<MakePairSum> make_exact_sum_;
  std::optional<BackendExtraForces<Backend>> extra_forces_;
};

template <class Backend>
std::unique_ptr<Engine> make_engine_on(const Bodies& bodies, const EngineSetup& setup) {
  if (!setup.placement.divides_bodies) return make_backend_engine<Backend>(bodies, setup);
  if (setup.placement.precision == Precision::float32)
    return std::make_unique<DividedEngine<Backend, float>>(bodies, setup);
  return std::make_unique<DividedEngine<Backend, double>>(bodies, setup);
}

}  // namespace laplace::gravity
