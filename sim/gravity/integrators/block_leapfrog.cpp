// The row of the integrators' table. The engine takes the steps: see gravity/block_leapfrog.hpp.
#include "sim/gravity/dynamics.hpp"
#include "sim/gravity/engine.hpp"

namespace laplace::gravity {
namespace {

class BlockLeapfrogSteps final : public Integrator {
 public:
  explicit BlockLeapfrogSteps(const IntegratorStart& start)
      : engine_(start.engine), options_(start.dynamics.options) {}

  double step(const StepRequest& request) override {
    body_steps_ = engine_.take_block_step(request, options_.step_angle, options_.step_levels);
    engine_.set_time(request.end_time);
    return request.dt;
  }

  std::int64_t body_steps() const override { return body_steps_; }

 private:
  Engine& engine_;
  IntegratorOptions options_;
  std::int64_t body_steps_ = 0;
};

}  // namespace

std::unique_ptr<Integrator> make_block_leapfrog(const IntegratorStart& start) {
  return std::make_unique<BlockLeapfrogSteps>(start);
}

}  // namespace laplace::gravity
