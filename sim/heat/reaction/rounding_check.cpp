#include "sim/heat/reaction/rounding_check.hpp"

#include <stdexcept>

#include <fmt/format.h>

#include "sim/heat/general/general_stepper.hpp"
#include "sim/heat/problem/slabs.hpp"

namespace laplace::heat {
namespace {

constexpr int trial_steps = 4;

// Some layers of the grid, as a problem by themselves.
struct Sample {
  Settings settings;
  Field field;
};

// The middle of the rank's own, and no more than a trial is quick on.
Sample take_sample(const Field& own, const Settings& whole, const Ranks& ranks) {
  constexpr std::int64_t most_cells = 1 << 20;
  if (whole.dimensions() == 1) return {whole, own};
  const Range held = own_layers(whole, ranks.share());
  const std::int64_t layer_size = whole.cell_count() / whole.layers();
  const auto count =
      static_cast<int>(std::clamp<std::int64_t>(most_cells / layer_size, 1, held.size()));
  if (count == whole.layers()) return {whole, own};
  const int skipped = (held.size() - count) / 2;
  Sample sample{cut_out(whole, {held.begin + skipped, held.begin + skipped + count})};
  Axis& axis = sample.settings.axes.back();
  axis = {count, count * axis.spacing(), axis.origin + sample.settings.cut->begin * axis.spacing()};
  sample.settings.cut.reset();
  sample.field = Field(sample.settings.cells(), Precision::float32, own.names);
  for (int field = 0; field < own.field_count(); ++field) {
    std::copy_n(
        std::get<std::vector<float>>(own.values).begin() +
            (std::int64_t{field} * held.size() + skipped) * layer_size,
        count * layer_size,
        std::get<std::vector<float>>(sample.field.values).begin() + layer_size * field * count);
  }
  return sample;
}

Field after_trial(const Field& start, Precision precision, const Settings& settings,
                  const Timeline& times) {
  const Placement one_core{.device = cpu_device(), .precision = precision};
  const auto stepper = make_formula_stepper(start, settings, one_core, times.after(0));
  stepper->advance(trial_steps, times);
  return stepper->field();
}

// Summed over short runs of cells first, so that unbiased noise cancels.
double distance(const Field& a, const Field& b, int field) {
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
  return total;
}

// For each field, as a mean over the cells. It is 0 where the loss is a small share of the change.
std::vector<double> estimate_rounding_drift(const Field& fields, const Settings& settings,
                                            const Timeline& times) {
  constexpr double worrying_share = 0.01;
  std::vector<double> drifts(fields.field_count());
  Field rounded;
  Field exact;
  Field later;
  try {
    rounded = after_trial(fields, Precision::float32, settings, times);
    exact = after_trial(fields, Precision::float64, settings, times);
    later = after_trial(exact, Precision::float64, settings, times.skipping(trial_steps));
  } catch (const std::runtime_error&) {
    return drifts;  // steps past the end need not be possible
  }
  for (int field = 0; field < fields.field_count(); ++field) {
    const double wanted = distance(exact, fields, field);
    const double lost = distance(exact, rounded, field);
    const double next = distance(later, exact, field);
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
  if (placement.precision != Precision::float32 || times.taken < std::int64_t{4} * trial_steps)
    return std::nullopt;
  const Sample sample = take_sample(stepper.field(), settings, *placement.ranks);
  std::vector<double> drifts = estimate_rounding_drift(sample.field, sample.settings, times);
  for (double& drift : drifts) drift = placement.ranks->max(drift);
  for (int field = 0; field < settings.field_count(); ++field) {
    const auto [sum, low, high] = seen[field];
    if (!(drifts[field] > std::max(1e-3 * (high - low), 1e-5 * std::max(-low, high)))) continue;
    return fmt::format(
        "single precision is stalling: floats cannot hold what a step adds to {}, and "
        "it is already off by about {:.1g}. Use --precision double",
        settings.fields.empty() ? "T" : settings.fields[field].name, drifts[field]);
  }
  return std::nullopt;
}

}  // namespace laplace::heat
