#include "sim/heat/reaction/rounding_check.hpp"

#include <stdexcept>

#include <fmt/format.h>

#include "sim/heat/general/general_stepper.hpp"

namespace laplace::heat {
namespace {

constexpr int trial_steps = 4;

Field after_trial(const Field& start, Precision precision, const Settings& settings,
                  Placement placement, const Timeline& times) {
  placement.precision = precision;
  placement.kernel.name = "direct";  // which is quicker to compile
  const auto stepper = make_formula_stepper(start, settings, placement, times.after(0));
  stepper->advance(trial_steps, times);
  return stepper->field();
}

// Summed over short runs of cells first, so that unbiased noise cancels.
double distance(const Field& a, const Field& b, int field, const Ranks& ranks) {
  constexpr int run = 64;
  double total = 0;
  for (int row = 0; row < a.ny * a.nz; ++row) {
    for (int first = 0; first < a.nx; first += run) {
      double sum = 0;
      for (int x = first; x < std::min(first + run, a.nx); ++x)
        sum += a.at(x, row, field * a.nz) - b.at(x, row, field * a.nz);
      total += std::abs(sum);
    }
  }
  ranks.add_up({&total, 1});
  return total;
}

// For each field, as a mean over the cells. It is 0 where the loss is a small share of the change.
std::vector<double> estimate_rounding_drift(const Field& fields, const Settings& settings,
                                            const Placement& placement, const Timeline& times) {
  constexpr double worrying_share = 0.01;
  std::vector<double> drifts(fields.field_count());
  Field rounded;
  Field exact;
  Field later;
  try {
    rounded = after_trial(fields, Precision::float32, settings, placement, times);
    exact = after_trial(fields, Precision::float64, settings, placement, times);
    later =
        after_trial(exact, Precision::float64, settings, placement, times.skipping(trial_steps));
  } catch (const std::runtime_error&) {
    return drifts;  // steps past the end need not be possible
  }
  for (int field = 0; field < fields.field_count(); ++field) {
    const double wanted = distance(exact, fields, field, *placement.ranks);
    const double lost = distance(exact, rounded, field, *placement.ranks);
    const double next = distance(later, exact, field, *placement.ranks);
    if (!(lost > worrying_share * wanted)) continue;
    // A field that is settling forgets what it lost earlier.
    double trials = static_cast<double>(times.taken) / trial_steps;
    if (next < wanted) trials = std::min(trials, wanted / (wanted - next));
    drifts[field] = trials * lost / static_cast<double>(settings.cell_count());
  }
  return drifts;
}

}  // namespace

std::optional<std::string> find_stall(Stepper& stepper, std::span<const Summary> seen,
                                      const Settings& settings, const Placement& placement,
                                      const Timeline& times) {
  // Fewer steps cannot lose enough to show.
  if (placement.precision != Precision::float32 || times.taken < 256) return std::nullopt;
  const std::vector<double> drifts =
      estimate_rounding_drift(stepper.field(), settings, placement, times);
  for (int field = 0; field < settings.field_count(); ++field) {
    const auto [sum, low, high] = seen[field];
    if (!(drifts[field] > std::max(1e-3 * (high - low), 1e-5 * std::max(-low, high)))) continue;
    return fmt::format(
        "single precision is stalling: a step changes {} by too little for floats to hold, and "
        "it is already off by about {:.1g}. Use --precision double",
        settings.fields.empty() ? "T" : settings.fields[field].name, drifts[field]);
  }
  return std::nullopt;
}

}  // namespace laplace::heat
