#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "sim/api/laplace.hpp"
#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"
#include "sim/core/text.hpp"
#include "sim/gravity/diagnostics/checks.hpp"
#include "sim/io/files.hpp"
#include "sim/io/snapshot/snapshot.hpp"
#include "sim/io/source.hpp"
#include "sim/run/own/kernel_files.hpp"
#include "sim/run/planning.hpp"
#include "sim/run/report.hpp"

namespace laplace {
namespace {

using gravity::Bodies;
using gravity::Influence;

void refuse_non_finite(const Bodies& bodies, const std::vector<Influence>& influences) {
  for (int i = 0; i < bodies.size(); ++i) {
    if (!is_finite(influences[i].acceleration) || !std::isfinite(influences[i].potential))
      refuse_infinite_force(bodies, i);
  }
}

void write_hdf5(const PotentialRequest& request, io::Start& start,
                const std::vector<Influence>& influences) {
  auto& bodies = std::get<Bodies>(start.state.matter);
  bodies.potential.resize(bodies.size());
  std::ranges::transform(influences, bodies.potential.begin(), &Influence::potential);
  std::vector<Vec3> accelerations;
  if (!request.only_potential) {
    accelerations.resize(bodies.size());
    std::ranges::transform(influences, accelerations.begin(), &Influence::acceleration);
  }
  pin_placement(start.scene, start.placement);
  io::PendingFile file(request.out, request.overwrite);
  io::write_snapshot(file, start.scene, start.state, {.accelerations = accelerations});
  file.commit();
}

}  // namespace

void write_potential_table(io::OutputStream out, const PotentialResult& result,
                           bool only_potential) {
  const auto& bodies = std::get<Bodies>(result.start.state.matter);
  const std::vector<Influence>& influences = result.influences;
  out.write(only_potential ? "id,potential\n" : "id,potential,ax,ay,az\n");
  for (int i = 0; i < bodies.size(); ++i) {
    // Adding 0 turns -0 into 0.
    const Vec3 acceleration = influences[i].acceleration + Vec3{};
    out.write(fmt::format("{},{:.17g}", bodies.id[i], influences[i].potential + 0));
    if (!only_potential)
      out.write(
          fmt::format(",{:.17g},{:.17g},{:.17g}", acceleration.x, acceleration.y, acceleration.z));
    out.write("\n");
  }
  out.flush();
}

PotentialResult compute_potential(const PotentialRequest& request, MessageSink messages) {
  const MessageScope scope(std::move(messages));
  io::Source source = io::open_source(request.source, request.overrides);
  if (source.scene.gravity() == nullptr) {
    throw InputError(fmt::format("{} is a heat scene, and potential needs bodies", request.source));
  }
  const std::string format = lower_case(request.out.extension().string());
  if (!request.out.empty()) {
    if (format != ".csv" && format != ".h5") throw InputError("--out must end in .csv or .h5");
    io::require_new(request.out, request.overwrite);
    io::refuse_to_replace_input(source, request.out);
  }

  // The kernel is for these sums to choose, and no step is taken.
  if (auto& integrator = std::get<gravity::Settings>(source.scene.problem).integrator;
      integrator->needs_tree)
    integrator = &gravity::integrators().find("leapfrog");
  read_kernel_file(source.scene);
  PotentialResult result{io::load_start(source)};
  io::Start& start = result.start;
  const auto& bodies = std::get<Bodies>(start.state.matter);
  const gravity::Law law = start.scene.gravity()->law();
  refuse_coincident_bodies(bodies, law);
  note(describe(start.placement));
  if (start.placement.precision == Precision::float32) {
    if (const auto warning = find_precision_warning(bodies, law)) warn(*warning);
  }
  if (!start.scene.gravity()->fields.empty() || start.scene.gravity()->has_relativity)
    note("these are the bodies' own forces, without external fields or relativity");
  if (const auto advice = suggest_tree(bodies, start.placement)) note(*advice);
  const auto engine = make_engine(bodies, law, start.placement);
  const double seconds = engine->timed([&] {
    engine->evaluate(request.only_potential ? gravity::Want::potential : gravity::Want::both);
  });
  result.influences = engine->influences();
  refuse_non_finite(bodies, result.influences);

  if (format == ".h5") {
    write_hdf5(request, start, result.influences);
  } else if (format == ".csv") {
    io::PendingFile file(request.out, request.overwrite);
    write_potential_table({file.temporary(), io::OutputStream::Mode::replace}, result,
                          request.only_potential);
    file.commit();
  }

  const gravity::Totals totals = engine->totals();
  note(fmt::format("{}: mass {:.15g}, kinetic energy {:.15g}, potential energy {:.15g}",
                   describe_size(start.scene, start.state), totals.mass, totals.kinetic,
                   totals.potential));
  Json& report = result.summary;
  report = {{"n", bodies.size()},
            {"mass", totals.mass},
            {"kinetic", totals.kinetic},
            {"potential", totals.potential},
            {"kernel_seconds", seconds}};
  if (const auto error = engine->force_error()) {
    note(describe_tree(law, *error));
    report.update(
        {{"force_error_median", error->median}, {"force_error_p99", error->percentile_99}});
  }
  report.update(placement_json(start.placement));
  return result;
}

}  // namespace laplace
