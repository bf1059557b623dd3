// The field stays on the device from step to step. To be measured, drawn or painted, it is copied
// into a stepper on the CPU, so the readings have the CPU's bits and need no double on the device.
#include "sim/heat/opencl/opencl_stepper.hpp"

#include "sim/heat/opencl/passes.hpp"

namespace laplace::heat {
namespace {

template <class Real>
class OpenClStepper final : public Stepper {
 public:
  explicit OpenClStepper(const StepperSetup& setup)
      : queue_(setup.placement.device),
        pacer_(queue_.make_stopwatch(), {.slice_seconds = 0.1}),
        grid_(setup.settings.grid()),
        size_(grid_.pitch * grid_.rows()),
        host_(make_host(setup)),
        current_(queue_, size_ * sizeof(Real)),
        next_(queue_, size_ * sizeof(Real)),
        flag_(queue_, sizeof(int)),
        find_non_finite_(load_grid_loop(queue_, setup.placement.precision, "find_non_finite")),
        pass_(make_opencl_pass(queue_, setup, host_)) {
    current_.write(host_.layer(0), size_);
  }

  double advance(std::int64_t steps, const Timeline& times) override {
    is_host_current_ = is_host_current_ && steps == 0;
    return pacer_.time([&] {
      for (std::int64_t done = 0; done < steps; std::swap(current_, next_))
        done += pass_->queue(current_, next_, within_a_pass(steps - done), times.skipping(done),
                             pacer_);
    });
  }

  std::optional<int> best_stride() const override { return pass_->best_steps(); }

  bool is_finite() override {
    int found = 0;
    flag_.write(&found, 1);
    find_non_finite_.with(current_, grid_.cells[0], grid_.rows(), cl_long{grid_.pitch}, flag_)
        .launch_over(grid_.cells[0], std::min(grid_.rows(), 1024));
    flag_.read(&found, 1);
    return found == 0;
  }

  Summary summary() override { return on_host().summary(); }
  std::vector<double> values_at(const std::vector<Cell>& cells) override {
    return on_host().values_at(cells);
  }
  Powers powers(double time) override { return on_host().powers(time); }
  Audit audit(const Timeline& times) override { return on_host().audit(times); }
  RoundingLoss rounding_loss(const Timeline& times) override {
    return on_host().rounding_loss(times);
  }
  Field field() override { return on_host().field(); }
  void draw(Frame& frame) override { on_host().draw(frame); }

  void paint(const Stroke& stroke) override {
    on_host().paint(stroke);
    current_.write(host_.layer(0), size_);
  }

  std::optional<LaunchFacts> inspect(std::int64_t steps, const Timeline& times) override {
    Pacer whole = Pacer::whole();
    int taken = 0;
    auto facts = queue_.inspect(
        [&] { taken = pass_->queue(current_, next_, within_a_pass(steps), times, whole); });
    if (facts) facts->batch = std::min(taken, pass_->best_steps());
    return facts;
  }

 private:
  static int within_a_pass(std::int64_t steps) {
    return static_cast<int>(std::min<std::int64_t>(steps, 144));
  }

  static ExplicitStepper<CpuBackend, Real> make_host(const StepperSetup& setup) {
    const Kernel& kernel = kernel_table().find("cpu-simd");
    const Placement on_cpu{
        kernel, cpu_device(), {}, setup.placement.threads, setup.placement.precision};
    return ExplicitStepper<CpuBackend, Real>({setup.field, setup.settings, on_cpu, kernel,
                                              setup.time, setup.pacing, setup.is_uniform_2d});
  }

  Stepper& on_host() {
    if (!is_host_current_) current_.read(host_.layer(0), size_);
    is_host_current_ = true;
    return host_;
  }

  opencl::Queue queue_;
  Pacer pacer_;
  Grid grid_;
  std::size_t size_;
  ExplicitStepper<CpuBackend, Real> host_;
  bool is_host_current_ = true;
  opencl::Buffer current_, next_, flag_;
  opencl::Kernel find_non_finite_;
  std::unique_ptr<OpenClPass> pass_;
};

}  // namespace

std::unique_ptr<Stepper> make_opencl_stepper(const StepperSetup& setup) {
  if (setup.placement.precision == Precision::float32)
    return std::make_unique<OpenClStepper<float>>(setup);
  return std::make_unique<OpenClStepper<double>>(setup);
}

}  // namespace laplace::heat
