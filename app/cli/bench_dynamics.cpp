// `laplace bench --dynamics`: the integrators that sum their own forces, on whole jobs.
#include <future>

#include <fmt/format.h>

#include "app/cli/bench_output.hpp"
#include "app/cli/commands.hpp"
#include "app/console/failure.hpp"
#include "sim/bench/plan.hpp"
#include "sim/core/text.hpp"
#include "sim/gravity/hermite/jerk_sum.hpp"
#include "sim/io/source.hpp"
#include "sim/run/ensemble/ensemble_run.hpp"
#include "sim/run/report.hpp"

namespace laplace::app {
namespace {

constexpr std::string_view job_format = "{:<28}{:>8}{:>10}{:>11}{:>28}{:>10}\n";

struct TimedJob {
  std::string_view name;
  int size;
  Placement placement;
  double seconds;
  Work work;
  std::optional<double> energy_error{};
};

io::Start start_of(const std::string& scene, io::Overrides settings, const io::Overrides& compute) {
  settings.insert(settings.end(), compute.begin(), compute.end());
  return io::load_start(io::open_source(scene, settings));
}

// `take` does the work once, and returns its seconds.
double time_repeats(const std::function<double()>& take, const Effort& effort) {
  const auto repeat = [&](std::int64_t count) {
    double seconds = 0;
    for (std::int64_t k = 0; k < count; ++k) seconds += take();
    return seconds;
  };
  return time_samples(repeat, [](double /*seconds*/) { return 1; }, effort).median;
}

TimedJob run_job(std::string_view name, const io::Start& start, std::string_view unit,
                 const Effort& effort) {
  TimedJob job{name, start.scene.gravity()->n, start.placement};
  job.seconds = time_repeats(
      [&] {
        Simulation simulation(start.scene, start.state, start.placement);
        const End end = simulation.end_for(start.scene.time).value_or(End{});
        double seconds = 0;
        while (!end.is_reached_by(simulation.clock()))
          seconds += simulation.advance(end, 1, false).kernel_seconds;
        const auto steps = static_cast<double>(end.step);
        job.work = {steps, unit};
        if (unit == "body steps") job.work.amount *= job.size;
        if (unit == "interactions") job.work.amount *= simulation.work_per_step().amount;
        const Diagnostics readings = simulation.measure();
        job.energy_error = std::ranges::find(readings, "energy_error", &Reading::name)->value;
        return seconds;
      },
      effort);
  return job;
}

TimedJob sum_all_jerks(const io::Start& start, const Effort& effort) {
  const auto& bodies = std::get<gravity::Bodies>(start.state.matter);
  const double seconds = time_repeats(
      [&] { return sum_jerks(bodies, start.scene.gravity()->law(), start.placement, {}).seconds; },
      effort);
  return {"forces and jerks",
          bodies.size(),
          start.placement,
          seconds,
          {1.0 * bodies.size() * bodies.size(), "interactions"}};
}

TimedJob run_many_systems(const io::Overrides& compute, const Effort& effort) {
  const io::Start start =
      start_of("outer-solar-system",
               {{"gravity.integrator", "wisdom-holman"}, {"ensemble.megno", "false"}}, compute);
  const Placement& placement = start.placement;
  const bool is_on_gpu = placement.device.is_cuda();
  gravity::Member member = make_member(start.scene, 0);
  member.steps =
      is_on_gpu ? 100'000 / arithmetic_slowdown(placement.device, placement.precision) : 10'000;
  member.span = 10.0 * static_cast<double>(member.steps);
  const std::vector batch(is_on_gpu ? divide_up(65'536, placement.threads) : 4 * lane_count,
                          member);
  const auto run_batch = [&] {
    run_members(batch, {placement, [] { return true; }, [](std::size_t, const auto&) {}});
  };
  const double seconds = time_repeats(
      [&] {
        const WallStopwatch stopwatch;
        std::vector<std::future<void>> threads(placement.threads);
        for (auto& thread : threads) thread = std::async(std::launch::async, run_batch);
        for (auto& thread : threads) thread.get();
        return stopwatch.seconds();
      },
      effort);
  const int members = placement.threads * static_cast<int>(batch.size());
  return {"outer solar systems",
          members,
          placement,
          seconds,
          {static_cast<double>(members * member.steps), "system steps"}};
}

// For the jobs that are sized for their device.
io::Overrides on_best_device(io::Overrides compute) {
  const bool is_named = std::ranges::count(compute, "compute.device", &io::Override::key) > 0;
  if (!is_named && !survey_cuda().gpus.empty()) compute.push_back({"compute.device", "cuda"});
  return compute;
}

}  // namespace

int bench_dynamics_command(const BenchOptions& options) {
  const Effort effort = parse_effort(options.seconds);
  const io::Overrides compute = compute_settings(options);
  ResultPrinter results(
      options, fmt::format(job_format, "job", "size", "precision", "time", "rate", "ΔE/E"));
  const auto report = [&](const TimedJob& job) {
    const double rate = job.work.amount / job.seconds;
    const Json fields{{"job", job.name},
                      {"size", job.size},
                      {"seconds", job.seconds},
                      {"rate", rate},
                      {"unit", job.work.unit},
                      {"energy_error", job.energy_error ? Json(*job.energy_error) : Json()},
                      {"precision", name_of(job.placement.precision)},
                      {"device", job.placement.device.id()},
                      {"device_name", job.placement.device.name}};
    results.add(fields,
                fmt::format(job_format, job.name, job.size, name_of(job.placement.precision),
                            format_duration(job.seconds), format_rate(rate, job.work.unit),
                            job.energy_error ? fmt::format("{:.0e}", *job.energy_error) : ""));
  };
  for (const std::string& n : split_sizes("--n", options.n.empty() ? "2048" : options.n)) {
    for (const std::string& precision : precisions_of(options)) {
      const io::Start cluster = start_of(
          "core-collapse",
          {{"gravity.n", n}, {"time.until", "1"}, {"compute.precision", precision}}, compute);
      report(run_job("hermite, one time unit", cluster, "interactions", effort));
      report(sum_all_jerks(cluster, effort));
    }
  }
  report(run_job(
      "wisdom-holman, 8 planets",
      start_of(
          "solar-system",
          {{"gravity.integrator", "wisdom-holman"}, {"time.dt", "5"}, {"time.steps", "200000"}},
          compute),
      "steps", effort));
  const bool has_gpu =
      start_of("solar-system", {}, on_best_device(compute)).placement.device.is_cuda();
  report(run_job("wisdom-holman, tracers",
                 start_of("kirkwood",
                          {{"gravity.belts", fmt::format("[{{ n = {}, a = [2.1, 3.3], e = 0.05 }}]",
                                                         has_gpu ? 1 << 20 : 1 << 14)},
                           {"time.steps", has_gpu ? "10000" : "1000"}},
                          on_best_device(compute)),
                 "body steps", effort));
  report(run_many_systems(on_best_device(compute), effort));
  results.finish();
  return exit_success;
}

}  // namespace laplace::app
