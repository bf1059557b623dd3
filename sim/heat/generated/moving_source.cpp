#include "sim/heat/generated/moving_source.hpp"

#include <map>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/expr/graph.hpp"
#include "sim/heat/generated/generated_sweep.hpp"
#include "sim/heat/problem/forcing.hpp"

namespace laplace::heat {
namespace {

SweepCode begin_code(Precision precision) {
  using Parts = CudaFormulas::UniformParts;
  return {CudaFormulas(bytes_of(precision), precision == Precision::float32
                                                ? Parts::by_host
                                                : Parts::by_device)};
}

void add_source(SweepCode& code, std::string_view name, const Term& term,
                Precision precision) {
  using Rewriting = FormulaGraph::Rewriting;
  FormulaGraph graph(precision == Precision::float32 ? Rewriting::divisors
                                                     : Rewriting::none);
  const Tape tape = graph.record(std::array{graph.add(term, 3)});
  code.formulas.add(name, tape);
  code.operations += count_operations(tape);
  if (!code.fits(1))
    throw InputError("a source has too many numbers to compile");
}

// Its scheme is the function that picks a material's source.
SweepCode code_of_sources(const Settings& settings, Precision precision) {
  SweepCode code = begin_code(precision);
  std::map<Formula, std::size_t> first_users;
  std::string cases;
  const std::vector<Formula> sources = settings.sources();
  for (std::size_t material = 0; material < sources.size(); ++material) {
    const Term term = settings.term(sources[material]);
    if (separate(term)) continue;
    const auto [first, is_new] =
        first_users.emplace(sources[material], material);
    const std::string name = fmt::format("source_{}", first->second);
    if (is_new) add_source(code, name, term, precision);
    cases += fmt::format("    case {}: return {}(numbers, 0, cell, out);\n",
                         material, name);
  }
  code.scheme = fmt::format(R"(
#include "sim/heat/generated/cell.cuh"

__device__ void source_in(int material, const Numbers& numbers,
                          const Cell& cell, Real* out) {{
  switch (material) {{
{}  }}
}}

#include "sim/heat/generated/set_sources.cuh"
)",
                            cases);
  return code;
}

KernelSource write_set_sources(const SweepCode& code) {
  return {code.formulas.source(1) + code.scheme, "set_sources"};
}

SweepCode code_of_pass(const Settings& settings, Precision precision) {
  SweepCode code = begin_code(precision);
  add_source(code, "source", settings.term(settings.source), precision);
  code.scheme = "#include \"sim/heat/generated/linear.cuh\"\n";
  return code;
}

bool has_extreme_number(const Term& term) {
  return (term.op == Op::constant && term.value != 0 &&
          std::abs(std::log10(std::abs(term.value))) > 25) ||
         std::ranges::any_of(term.operands, has_extreme_number);
}

// Floats must tell places apart well within a cell, and have room for products.
bool suits_floats(const Settings& settings) {
  const auto is_far_off = [](const Axis& axis) {
    return std::abs(axis.origin) + axis.size > 1e5 * axis.spacing();
  };
  return std::ranges::none_of(settings.axes, is_far_off) &&
         std::ranges::none_of(settings.sources(), [&](const Formula& source) {
           return has_extreme_number(settings.term(source));
         });
}

// A formula that is too long stays with the interpreter.
std::optional<SweepCode> try_code(SweepCode (*make)(const Settings&, Precision),
                                  const Settings& settings,
                                  const Launch& launch) {
  if (settings.interprets_sources ||
      (launch.precision == Precision::float32 && !suits_floats(settings)) ||
      !compiles_formulas(launch.device))
    return std::nullopt;
  try {
    return make(settings, launch.precision);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

template <class Real>
class CompiledSources {
 public:
  CompiledSources(SweepCode code, const Grid& grid, const Launch& launch)
      : backend_(launch, launch.stream),
        grid_(grid),
        kernel_grid_(backend_, grid),
        code_(std::move(code)),
        kernel_(write_set_sources(code_), launch) {}

  void queue(const std::uint8_t* regions, Real* values, double time) const {
    constexpr int threads = 128;
    const int rows_a_thread = static_cast<int>(
        std::clamp<std::int64_t>(grid_.count() / 500'000, 1, 16));
    kernel_.queue(
        divide_up(grid_.cells[0], threads) *
            divide_up(grid_.rows(), rows_a_thread),
        threads,
        {code_.formulas.numbers({&time, 1}, nullptr).data(), kernel_grid_.get(),
         bytes_of_pointer(regions), bytes_of_pointer(values), &rows_a_thread});
  }

 private:
  AnyBackend backend_;
  Grid grid_;
  OwnedKernelGrid<Real> kernel_grid_;
  SweepCode code_;
  GeneratedKernel kernel_;
};

template <class Real>
class CompiledPass {
 public:
  CompiledPass(SweepCode code, const Settings& settings, const Launch& launch)
      : backend_(launch, launch.stream),
        sweep_(backend_, settings.grid(), std::move(code), usual_steps),
        inverse_capacity_(
            static_cast<Real>(1 / settings.materials()[0].capacity)) {
    for (const int axis : {0, 1})
      scheme_.couplings[axis] =
          static_cast<Real>(couplings_between_kinds(settings, axis)[0]);
  }

  int best_steps() const {
    return sweep_.fused_stages() > 0 ? sweep_.fused_stages() : usual_steps;
  }

  int queue(const MediumSweep<Real>& pass, int wanted, const Timeline& times) {
    scheme_.rate = pass.dt * inverse_capacity_;
    for (int wall = 0; wall < 4; ++wall) {
      const WallFaces<Real>& faces = pass.medium.walls[wall];
      scheme_.wall_couplings[wall] = faces.coupling;
      scheme_.wall_values[wall] = faces.value;
      scheme_.gives_heat[wall] = faces.gives_heat;
    }
    const int steps = std::min(wanted, best_steps());
    sweep_.queue(pass.in, pass.out, steps, times, &scheme_);
    return steps;
  }

 private:
  static constexpr int usual_steps = 12;

  AnyBackend backend_;
  GeneratedSweep<Real> sweep_;
  Real inverse_capacity_;
  LinearScheme<Real> scheme_{};
};

}  // namespace

template <class Real>
SetMovingSources<Real> compile_moving_sources(const Settings& settings,
                                              const Launch& launch) {
  std::optional<SweepCode> code = try_code(code_of_sources, settings, launch);
  if (!code) return {};
  return std::bind_front(&CompiledSources<Real>::queue,
                         std::make_shared<CompiledSources<Real>>(
                             std::move(*code), settings.grid(), launch));
}

template <class Real>
MovingSourcePass<Real> compile_moving_source_pass(const Settings& settings,
                                                  const Launch& launch) {
  std::optional<SweepCode> code = try_code(code_of_pass, settings, launch);
  if (!code) return {};
  const auto pass =
      std::make_shared<CompiledPass<Real>>(std::move(*code), settings, launch);
  return {std::bind_front(&CompiledPass<Real>::queue, pass),
          pass->best_steps()};
}

std::vector<KernelSource> write_moving_source_kernels(const Settings& settings,
                                                      Precision precision) {
  constexpr int threads = 128;
  std::vector kernels{write_set_sources(code_of_sources(settings, precision))};
  if (!settings.has_only_a_moving_source()) return kernels;
  const SweepCode code = code_of_pass(settings, precision);
  std::ranges::move(
      code.write_all(settings.grid(), bytes_of(precision), threads),
      std::back_inserter(kernels));
  return kernels;
}

template SetMovingSources<float> compile_moving_sources(const Settings&,
                                                        const Launch&);
template SetMovingSources<double> compile_moving_sources(const Settings&,
                                                         const Launch&);
template MovingSourcePass<float> compile_moving_source_pass(const Settings&,
                                                            const Launch&);
template MovingSourcePass<double> compile_moving_source_pass(const Settings&,
                                                             const Launch&);

}  // namespace laplace::heat
