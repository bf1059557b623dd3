#include "sim/heat/sampling/time_check.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/heat/problem/slabs.hpp"
#include "sim/heat/sampling/cubature.hpp"

namespace laplace::heat {

// These are StepErrors as shares of the gross.
struct TimeCheck::Limits {
  double at_end;
  double on_the_way;
  double unresolved;
};

struct TimeCheck::Errors : Limits {
  bool are_within(const Limits& limits) const {
    return std::abs(at_end) <= limits.at_end && on_the_way <= limits.on_the_way &&
           unresolved <= limits.unresolved;
  }
};

namespace {

constexpr int places_for_a_load = 32;
constexpr int pieces_for_all_loads = 1 << 18;

std::span<const TimeStage> stages_of(const Settings& settings) {
  static constexpr std::array heun_stages{TimeStage{0, 0.5}, TimeStage{1, 0.5}};
  if (settings.method == Method::forward_euler && settings.explicit_order() == 2)
    return heun_stages;
  return time_stages(settings.method);
}

// Where a load that is not f(x, y, z) · g(t) has most of its effect. For one that is, any will do.
std::vector<Event> places_to_track(const Load& load, const Settings& settings, Interval times) {
  constexpr double effort = 4e6;
  const bool is_temperature = load.kind == LoadKind::temperature;
  const auto factors = separate(load.term);
  const bool is_alike = factors && !(is_temperature && factors->of_space.uses_space());
  EventBox box = load.box;
  if (!is_alike) box[time_axis] = times;
  const Cubature cubature(is_alike ? factors->of_space : load.term, box, settings.axes, effort);
  return cubature.typical_events(is_temperature && !is_alike ? cubature.usual_value() : 0,
                                 is_alike ? 1 : places_for_a_load);
}

double temperature_near(const Event& at, const Settings& settings, const Field& field,
                        const Ranks& ranks) {
  Cell cell{};
  for (int k = 0; k < settings.dimensions(); ++k)
    cell.at(k) = cell_holding(settings.axes[k], at.place.at(k));
  const Range layers = own_layers(settings, ranks.share());
  double temperature = 0;
  if (int& layer = cell.at(settings.last_axis()); layers.contains(layer)) {
    layer -= layers.begin;
    temperature = field.at(cell[0], cell[1], settings.own_field.value_or(0) * field.nz + cell[2]);
  }
  ranks.add_up({&temperature, 1});
  // In a void.
  return std::isnan(temperature) ? settings.expression(settings.initial)(at) : temperature;
}

}  // namespace

TimeCheck::TimeCheck(const Settings& settings, const Field& field, Interval times,
                     const Ranks& ranks)
    : stages_(stages_of(settings)), times_(times) {
  if (!(times.width() > 0)) return;
  for (int own = 0; own < settings.field_count(); ++own)
    track_loads(settings.of_field(own), field, ranks);
}

void TimeCheck::track_loads(const Settings& settings, const Field& field, const Ranks& ranks) {
  const Interval times = times_;
  std::vector<Load> loads = varying_loads(settings);
  std::erase_if(loads, [](const Load& load) { return !load.term.uses_time(); });
  for (const Load& load : loads) {
    const std::vector<Event> places = places_to_track(load, settings, times);
    TrackedLoad tracked{load.key};
    // Where a load is too fast to follow to the end, it is about as fast at the next place.
    Interval followed = times;
    for (const Event& at : places) {
      const auto pieces = pieces_for_all_loads / static_cast<int>(loads.size() * places.size());
      Signal signal(load.term, at.place, followed, std::max(pieces, 1024));
      followed.high = signal.end();
      const bool is_temperature = load.kind == LoadKind::temperature;
      const double baseline = is_temperature ? signal.usual_value() : 0;
      const double first_jump =
          is_temperature ? std::abs(baseline - temperature_near(at, settings, field, ranks)) : 0;
      // The run itself reports a value that is not finite, with its time.
      if (!signal.is_finite()) continue;
      const double variation = signal.variation();
      const double gross = signal.gross(baseline);
      // Neither rounding, nor what lasts no time at all, as the 0 in "t > 0 ? 100 : 0" does.
      if (variation <= 1e-12 * std::abs(signal.peak()) ||
          gross <= 1e-15 * variation * times.width())
        continue;
      std::vector<Pulse> pulses = signal.find_pulses();
      std::erase_if(pulses, [&](const Pulse& pulse) {
        // What fills much of the run is no pulse, but the drift of a slower signal.
        return pulse.times.width() > times.width() / 4 ||
               (is_temperature && pulse.times.low == times.low);
      });
      tracked.tracks.push_back(
          {std::move(signal), baseline, gross, variation, first_jump, std::move(pulses)});
    }
    if (!tracked.tracks.empty()) loads_.push_back(std::move(tracked));
  }
}

// The places are spread as the load is, so the mean of their shares is the share of the whole.
TimeCheck::Errors TimeCheck::errors_of(const TrackedLoad& load, double dt) const {
  Errors mean{};
  for (const Track& track : load.tracks) {
    // No rule for a step can err by more than this.
    if (dt * track.variation < 1e-4 * track.gross) continue;
    const StepErrors errors = track.signal.step_errors({dt, times_.low}, times_, stages_);
    const double scale = track.gross * static_cast<double>(load.tracks.size());
    const auto share = [&](double error) {
      return std::max(std::abs(error) - 1.001 * dt * track.first_jump, 0.0) / scale;
    };
    mean.at_end += std::copysign(share(errors.at_end), errors.at_end);
    mean.on_the_way += share(errors.on_the_way);
    mean.unresolved += share(errors.unresolved);
  }
  return mean;
}

// A late pulse may be all that the end shows, however little it adds to the whole run's integral.
// So those that take few steps are also measured against their own area.
TimeCheck::Errors TimeCheck::errors_of_pulses(const TrackedLoad& load, double dt) const {
  constexpr double many_steps = 200;
  constexpr double least_share_of_gross = 1e-4;
  Errors mean{};
  for (const Track& track : load.tracks) {
    StepErrors sum;
    double area = 0;
    for (const Pulse& pulse : track.pulses) {
      if (pulse.times.width() > many_steps * dt) continue;
      const StepErrors errors = track.signal.step_errors({dt, times_.low}, pulse.times, stages_);
      sum.at_end += pulse.area < 0 ? -errors.at_end : errors.at_end;
      sum.unresolved += errors.unresolved;
      area += std::abs(pulse.area);
    }
    if (area < least_share_of_gross * track.gross) continue;
    mean.at_end += sum.at_end / area / static_cast<double>(load.tracks.size());
    mean.unresolved += sum.unresolved / area / static_cast<double>(load.tracks.size());
  }
  // Their edges fall anywhere among the steps, so they get more room.
  mean.at_end /= 3;
  return mean;
}

// Across a jump the error depends on where the steps fall, so a close search ends far sooner than
// the worst case would. Only what is unresolved shrinks steadily with the step.
double TimeCheck::shortening_for(double dt) const {
  constexpr Limits wanted{0.001, 0.01, 0.1};
  const auto factor = [&](const Errors& errors) {
    return std::clamp(wanted.unresolved / errors.unresolved, 0.25, 0.985);
  };
  for (const TrackedLoad& load : loads_) {
    if (const Errors errors = errors_of(load, dt); !errors.are_within(wanted))
      return factor(errors);
    if (const Errors errors = errors_of_pulses(load, dt); !errors.are_within(wanted))
      return factor(errors);
  }
  return 1;
}

std::optional<std::string> TimeCheck::find_miss(double dt) const {
  constexpr Limits tolerable{0.01, 0.05, 0.3};
  for (const TrackedLoad& load : loads_) {
    const Errors errors = errors_of(load, dt);
    const std::string steps = fmt::format("steps of dt = {:.3g}", dt);
    if (errors.are_within(tolerable)) {
      if (errors_of_pulses(load, dt).are_within(tolerable)) continue;
      return fmt::format("{} are too long for the pulses of {}", steps, load.key);
    }
    if (std::abs(errors.at_end) <= tolerable.at_end)
      return fmt::format("{} are too long to follow how {} varies with t", steps, load.key);
    const Track& first = load.tracks.front();
    const double due = first.signal.integral() - first.baseline * (first.signal.end() - times_.low);
    if (std::abs(due) < 0.99 * first.gross) {
      return fmt::format("{} miss the integral of {} over time by {:.3g}% of its swings", steps,
                         load.key, 100 * std::abs(errors.at_end));
    }
    return fmt::format("{} deliver {:.1f}% of the integral of {} over time", steps,
                       std::abs(100 + 100 * (due > 0 ? errors.at_end : -errors.at_end)), load.key);
  }
  return std::nullopt;
}

double TimeCheck::find_dt(double too_long, const std::function<double(double)>& fit) const {
  const double shortest = 1e-15 * times_.width();
  double dt = fit(std::min(too_long, times_.width()));
  while (dt > shortest) {
    const double factor = shortening_for(dt);
    if (!(factor < 1)) break;
    dt = fit(factor * dt);
  }
  return dt;
}

}  // namespace laplace::heat
