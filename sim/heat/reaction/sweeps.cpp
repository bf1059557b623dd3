#include "sim/heat/reaction/sweeps.hpp"

#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/heat/reaction/band_sweep.hpp"

namespace laplace::heat {
namespace {

int count_bands(const Settings& settings, const Placement& placement) {
  if (settings.dimensions() == 1 || placement.device.is_cuda()) return 1;
  const int ranks = placement.ranks->count();
  return std::min(threads_for(4 * settings.cell_count() / ranks, placement.threads),
                  settings.layers() / ranks);
}

template <class Real>
class CpuSweeps final : public Sweeps<Real> {
 public:
  CpuSweeps(const ReactionProblem& problem, const Slab& slab, const Placement& placement,
            int most_stages)
      : steps_(most_stages / problem.order), results_(count_bands(slab.settings(), placement)) {
    const Range own = problem.grid.dimensions == 1 ? Range{0, 1} : slab.own_layers();
    const auto count = static_cast<int>(results_.size());
    bands_.reserve(count);
    for (int band = 0; band < count; ++band)
      bands_.emplace_back(problem, Share{band, count}.of(own), steps_);
  }

  int steps_in_pass() const override { return steps_; }

  SweepResult run(const Real* in, Real* out, int stages, const Timeline& times) override {
    const auto count = static_cast<int>(bands_.size());
    parallel_for(count, count, [&](std::int64_t band) {
      results_[band] = bands_[band].run(in, out, stages, times);
    });
    return std::accumulate(results_.begin(), results_.end(), SweepResult{});
  }

 private:
  int steps_;
  std::vector<SweepResult> results_;
  std::vector<BandSweep<Real>> bands_;
};

template <class Real>
class GpuSweeps final : public Sweeps<Real> {
 public:
  GpuSweeps(const ReactionProblem& problem, const Slab& slab, const AnyBackend& backend,
            int most_stages)
      : problem_(problem),
        most_stages_(most_stages),
        cut_{slab.own_layers().begin > 0, slab.own_layers().end < problem.grid.layers()},
        sweep_(backend, problem.grid, write_sweep_code(problem, backend.launch().precision),
               most_stages),
        extremes_(backend, 2 * problem.count_watched() + 1) {
    scheme_.extremes = extremes_.data();
    for (int field = 0; field < problem.fields; ++field) {
      for (int wall = 0; wall < most_walls; ++wall)
        scheme_.walls[field][wall] =
            faces_.emplace_back(backend, problem.unknowns[field].walls.at(wall)).data();
    }
  }

  int steps_in_pass() const override {
    return (sweep_.fused_stages() > 0 ? sweep_.fused_stages() : most_stages_) / problem_.order;
  }

  SweepResult run(const Real* in, Real* out, int stages, const Timeline& times) override {
    for (int field = 0; field < problem_.fields; ++field)
      scheme_.factors[field] = problem_.factors<Real>(field, times.dt);
    for (int axis = 0; axis < 3; ++axis)
      scheme_.wall_scales[axis] = problem_.wall_scale(axis, times.dt);
    extremes_.clear();
    sweep_.queue(in, out, stages, times, &scheme_, cut_);
    const std::vector<Real> sizes = extremes_.to_host();
    std::vector<Bounds> bounds(problem_.count_watched());
    for (std::size_t k = 0; k < bounds.size(); ++k) bounds[k] = {-sizes[2 * k], sizes[2 * k + 1]};
    return problem_.result_from(bounds, sizes.back() == 0);
  }

 private:
  const ReactionProblem& problem_;
  int most_stages_;
  std::array<bool, 2> cut_;
  GeneratedSweep<Real> sweep_;
  DeviceArray<Real> extremes_;
  std::vector<DeviceArray<LinearFace>> faces_;
  ReactionScheme<Real> scheme_{};
};

template <class Value>
std::string write_list(std::string_view name, const std::vector<Value>& values) {
  return fmt::format(
      "__device__ constexpr int {}(int k) {{\n  constexpr int all[] = {{{:d}}};\n  return "
      "all[k];\n}}\n",
      name, fmt::join(std::vector<int>(values.begin(), values.end()), ", "));
}

}  // namespace

// The CPU keeps the stages' layers in its second cache. Bands and slabs overlap by little.
int count_most_stages(const Settings& settings, const Placement& placement) {
  constexpr std::int64_t cache_bytes = 524'288;
  constexpr std::int64_t cells_in_a_launch = 1 << 28;  // which a window can wait for
  const Ranks& ranks = *placement.ranks;
  const bool is_gpu = placement.device.is_cuda();
  const int layers = settings.dimensions() == 1 ? 1 : settings.layers();
  const std::int64_t values = settings.cell_count() * settings.field_count();
  const auto ring_bytes =
      static_cast<std::int64_t>(2 * values / layers * bytes_of(placement.precision));
  std::int64_t stages =
      is_gpu ? std::max<std::int64_t>(cells_in_a_launch / values, 8) : cache_bytes / ring_bytes;
  if (layers > 1 && (!is_gpu || ranks.are_several()))
    stages = std::min<std::int64_t>(stages,
                                    layers / ranks.count() / count_bands(settings, placement) / 8);
  const int order = settings.explicit_order();
  return std::clamp(static_cast<int>(ranks.min(static_cast<double>(stages))) / order, 1,
                    32 / order) *
         order;
}

template <class Real>
std::unique_ptr<Sweeps<Real>> make_sweeps(const ReactionProblem& problem, const Slab& slab,
                                          const AnyBackend& backend, int most_stages) {
  if (backend.is_gpu())
    return std::make_unique<GpuSweeps<Real>>(problem, slab, backend, most_stages);
  return std::make_unique<CpuSweeps<Real>>(problem, slab, backend.launch(), most_stages);
}

template std::unique_ptr<Sweeps<float>> make_sweeps(const ReactionProblem&, const Slab&,
                                                    const AnyBackend&, int);
template std::unique_ptr<Sweeps<double>> make_sweeps(const ReactionProblem&, const Slab&,
                                                     const AnyBackend&, int);

SweepCode write_sweep_code(const ReactionProblem& problem, Precision precision) {
  SweepCode code{
      .formulas = CudaFormulas(bytes_of(precision)),
      .fields = problem.fields,
      .order = problem.order,
      .values_in_cell = problem.fields * (problem.conducts_variably ? 2 : 1),
      .watched = problem.count_watched(),
      .operations = count_operations(problem.tape) + count_operations(problem.conductivities),
      .flushes_subnormals = true};
  const std::vector<bool> are_uniform = code.formulas.add("react", problem.tape);
  code.formulas.add("conduct", problem.conductivities);
  std::vector<int> cores;
  std::vector<bool> react;
  for (const ReactionProblem::Unknown& unknown : problem.unknowns) {
    cores.push_back(unknown.reaction.core);
    react.push_back(unknown.reacts);
  }
  const bool is_polynomial = std::ranges::all_of(problem.tape.steps, [](const TapeStep& step) {
    return operand_count(step.op) == 0 || step.op == Op::negate ||
           (step.op >= Op::add && step.op <= Op::multiply);
  });
  code.scheme = fmt::format(R"(constexpr int core_count = {};
constexpr int slope_cores = {};
constexpr bool conducts_variably = {};
constexpr bool may_have_pole = {};
constexpr bool is_polynomial = {};
{}{}{}#include "sim/heat/generated/reactions.cuh"
)",
                            are_uniform.size(), problem.slope_cores, problem.conducts_variably,
                            problem.may_have_pole, is_polynomial, write_list("core_of", cores),
                            write_list("reacts", react), write_list("is_uniform", are_uniform));
  return code;
}

}  // namespace laplace::heat
