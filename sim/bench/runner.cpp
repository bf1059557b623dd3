#include "sim/bench/runner.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "sim/bench/bench.hpp"
#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"
#include "sim/run/planning.hpp"

namespace laplace {
namespace {

int steps_per_pass(const heat::Settings& settings, const BenchRow& row) {
  if (row.found.launch) return row.found.launch->batch;
  // The CPU takes several steps a pass only on a uniform 2D grid.
  return settings.is_uniform_2d() ? row.placement.kernel.work_model.usual_batch : 1;
}

class Runner {
 public:
  Runner(const std::vector<DeviceCeilings>& ceilings, const Effort& effort)
      : ceilings_(ceilings), effort_(effort) {}

  void run(const BenchGroup& group, const std::function<void(const BenchRow&)>& report) {
    forget_workloads_unused_by(group);
    std::map<const BenchCase*, std::vector<BenchRow>> measured;
    const auto rows_of = [&](const BenchCase& planned) -> std::vector<BenchRow>& {
      if (!measured.contains(&planned)) measured[&planned] = measure_case(planned);
      return measured[&planned];
    };
    for (const BenchCase& planned : group) {
      const auto baseline =
          std::ranges::find(group, baseline_on(planned.placement.device),
                            [](const BenchCase& other) { return other.placement.kernel.name; });
      const auto base_rate =
          baseline != group.end() ? usual_rate(rows_of(*baseline)) : std::nullopt;
      for (BenchRow& row : rows_of(planned)) {
        if (base_rate) row.speedup = row.found.rate() / *base_rate;
        report(row);
      }
    }
  }

 private:
  // At the block that the kernel has outside a sweep.
  static std::optional<double> usual_rate(const std::vector<BenchRow>& rows) {
    for (const BenchRow& row : rows) {
      if (row.placement.block == row.planned->placement.block) return row.found.rate();
    }
    return std::nullopt;
  }

  std::vector<BenchRow> measure_case(const BenchCase& planned) {
    if (planned.sweep.empty()) return {measure_row(planned, planned.placement)};
    std::vector<BenchRow> rows;
    for (const Block block : planned.sweep) {
      Scene scene = planned.scene;
      pin_placement(scene, planned.placement);
      scene.compute.block = block;
      try {
        rows.push_back(measure_row(planned, place_scene(scene)));
      } catch (const InputError& refusal) {
        // If no block will do, the block is not the cause.
        if (rows.empty() && block == planned.sweep.back()) throw;
        note(fmt::format("skipped {} {} with block {}: {}", problem_name(scene),
                         planned.placement.kernel.name, block.text(), refusal.what()));
      }
    }
    const auto best =
        std::ranges::max_element(rows, {}, [](const BenchRow& row) { return row.found.rate(); });
    for (BenchRow& row : rows) row.is_best = &row == &*best;
    return rows;
  }

  BenchRow measure_row(const BenchCase& planned, const Placement& placement) {
    BenchRow row{&planned, placement, workload_for(planned).measure(placement, effort_)};
    Demand demand;
    if (const auto* heat = planned.scene.heat()) {
      row.steps_per_pass = steps_per_pass(*heat, row);
      demand = heat_demand(*heat, placement.precision, *row.steps_per_pass);
    } else if (placement.kernel.is_tree) {
      return row;
    } else {
      demand = gravity_demand(placement.kernel.name, placement.precision, planned.want);
    }
    row.limit = least_limit(demand, ceilings_for(ceilings_, placement), placement.precision);
    row.limit->rate *= placement.ranks->count();
    return row;
  }

  const Workload& workload_for(const BenchCase& planned) {
    std::unique_ptr<Workload>& workload = workloads_[describe_size(planned.scene)];
    if (!workload) {
      workload = planned.scene.heat() != nullptr
                     ? make_heat_workload(planned.scene, *planned.placement.ranks)
                     : make_gravity_workload(planned.scene, planned.want);
    }
    return *workload;
  }

  void forget_workloads_unused_by(const BenchGroup& group) {
    std::erase_if(workloads_, [&](const auto& kept) {
      return std::ranges::none_of(group, [&](const BenchCase& planned) {
        return describe_size(planned.scene) == kept.first;
      });
    });
  }

  const std::vector<DeviceCeilings>& ceilings_;
  const Effort& effort_;
  std::map<std::string, std::unique_ptr<Workload>> workloads_;  // by their size, in words
};

}  // namespace

std::string_view baseline_on(const Device& device) {
  return device.is_cpu() ? "cpu-scalar" : "direct";
}

void run_bench(const std::vector<BenchGroup>& groups, const std::vector<DeviceCeilings>& ceilings,
               const Effort& effort, const std::function<void(const BenchRow&)>& report) {
  Runner runner(ceilings, effort);
  for (const BenchGroup& group : groups) runner.run(group, report);
}

}  // namespace laplace
