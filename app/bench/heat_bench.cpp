#include "app/bench/bench.hpp"
#include "app/bench/heat_problem.hpp"
#include "app/bench/heat_reference.hpp"
#include "sim/core/parallel.hpp"
#include "sim/heat/regions.hpp"

namespace laplace::app {
namespace {

template <class Value, class ValueAt>
void fill_rows(std::vector<Value>& values, int nx, const ValueAt& value_at) {
  parallel_for(std::ssize(values) / nx, default_thread_count(), [&](std::int64_t row) {
    for (int x = 0; x < nx; ++x) values[row * nx + x] = static_cast<Value>(value_at(x, row));
  });
}

heat::Field noise_field(const Cell& cells, Precision precision) {
  heat::Field field(cells, precision);
  std::visit(
      [&](auto& values) {
        fill_rows(values, field.nx, [](int x, std::int64_t row) { return noise_at(x, row); });
      },
      field.values);
  return field;
}

void lay_materials(heat::Settings& settings) {
  std::vector<std::uint8_t> numbers(settings.cell_count());
  fill_rows(numbers, settings.nx(), [ny = settings.ny()](int x, std::int64_t row) {
    return material_at({x, static_cast<int>(row % ny), static_cast<int>(row / ny)});
  });
  heat::set_regions(settings, std::move(numbers));
}

class HeatWorkload final : public Workload {
 public:
  explicit HeatWorkload(const Scene& scene) : scene_(scene), reference_(scene) {
    if (!scene.heat()->regions.empty()) lay_materials(std::get<heat::Settings>(scene_.problem));
  }

  Measurement measure(const Placement& placement, const Effort& effort) const override {
    Scene scene = scene_;
    scene.compute.precision = placement.precision;
    // Making the noise again costs no more than copying it, and holds no memory between rows.
    Simulation simulation(scene, {noise_field(scene.heat()->cells(), placement.precision)},
                          placement);
    const End checked{HeatReference::steps};
    while (simulation.clock().step < checked.step) simulation.advance(checked, 1e6, false);
    const double error = reference_.error_of(std::get<heat::Field>(simulation.state().matter));
    Measurement found = time_steps(simulation, effort);
    found.error = error;
    return found;
  }

 private:
  Scene scene_;
  HeatReference reference_;
};

}  // namespace

std::unique_ptr<Workload> make_heat_workload(const Scene& scene) {
  return std::make_unique<HeatWorkload>(scene);
}

}  // namespace laplace::app
