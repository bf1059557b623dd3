#include "sim/bench/bench.hpp"
#include "sim/bench/heat_problem.hpp"
#include "sim/bench/heat_reference.hpp"
#include "sim/core/parallel.hpp"
#include "sim/heat/problem/regions.hpp"
#include "sim/heat/problem/slabs.hpp"

namespace laplace {
namespace {

// `value_at` takes a row's number in the whole grid.
template <class Value, class ValueAt>
void fill_rows(std::vector<Value>& values, const heat::Grid& slab, const ValueAt& value_at) {
  const int nx = slab.cells[0];
  const std::int64_t first_row = std::int64_t{slab.first_layer} * (slab.rows() / slab.layers());
  parallel_for(slab.rows(), default_thread_count(), [&](std::int64_t row) {
    for (int x = 0; x < nx; ++x)
      values[row * nx + x] = static_cast<Value>(value_at(x, first_row + row));
  });
}

void lay_materials(heat::Settings& settings, const heat::Grid& slab, const Ranks& ranks) {
  std::vector<std::uint8_t> numbers(slab.count());
  fill_rows(numbers, slab, [ny = settings.ny()](int x, std::int64_t row) {
    return material_at({x, static_cast<int>(row % ny), static_cast<int>(row / ny)});
  });
  heat::set_regions(settings, std::move(numbers), ranks);
}

class HeatWorkload final : public Workload {
 public:
  HeatWorkload(const Scene& scene, const Ranks& ranks)
      : scene_(scene), slab_(own_slab(*scene.heat(), ranks.share()).grid()), reference_(scene) {
    if (!scene.heat()->regions.empty())
      lay_materials(std::get<heat::Settings>(scene_.problem), slab_, ranks);
  }

  Measurement measure(const Placement& placement, const Effort& effort) const override {
    Scene scene = scene_;
    scene.compute.precision = placement.precision;
    // Making the noise again costs no more than copying it, and holds no memory between rows.
    Simulation simulation(scene, {noise_field(slab_, placement.precision)}, placement);
    const End checked{HeatReference::steps};
    while (simulation.clock().step < checked.step) simulation.advance(checked, 1e6, false);
    const double error = reference_.error_of(std::get<heat::Field>(simulation.state().matter),
                                             slab_, *placement.ranks);
    Measurement found = time_steps(simulation, effort);
    found.error = error;
    return found;
  }

 private:
  Scene scene_;
  heat::Grid slab_;
  HeatReference reference_;
};

}  // namespace

heat::Field noise_field(const heat::Grid& slab, Precision precision) {
  heat::Field field(slab.cells, precision);
  std::visit(
      [&](auto& values) {
        fill_rows(values, slab, [](int x, std::int64_t row) { return noise_at(x, row); });
      },
      field.values);
  return field;
}

std::unique_ptr<Workload> make_heat_workload(const Scene& scene, const Ranks& ranks) {
  return std::make_unique<HeatWorkload>(scene, ranks);
}

}  // namespace laplace
