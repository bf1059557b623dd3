// Whether steps of some length deliver what the walls and sources ask for.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "sim/device/ranks.hpp"
#include "sim/heat/problem/field.hpp"
#include "sim/heat/sampling/loads.hpp"
#include "sim/heat/sampling/signal.hpp"

namespace laplace::heat {

class TimeCheck {
 public:
  // The run covers `times`, and starts with the field, which is this rank's slab.
  TimeCheck(const Settings& settings, const Field& field, Interval times, const Ranks& ranks);

  // What steps of dt get wrong, with both figures; nothing if they are good to 1%.
  std::optional<std::string> find_miss(double dt) const;

  // A step below `too_long` that is good to 0.1%. `fit` gives the next shorter one that is allowed.
  double find_dt(double too_long, const std::function<double(double)>& fit) const;

 private:
  struct Limits;
  struct Errors;

  // A load at one of the places that stand for it.
  struct Track {
    Signal signal;
    double baseline;  // for a temperature, which has no natural zero
    double gross;
    double variation;
    double first_jump;  // from the body's temperature, which a first step cannot help blurring
    std::vector<Pulse> pulses;
  };
  struct TrackedLoad {
    std::string key;
    std::vector<Track> tracks;
  };

  void track_loads(const Settings& settings, const Field& field, const Ranks& ranks);
  Errors errors_of(const TrackedLoad& load, double dt) const;
  Errors errors_of_pulses(const TrackedLoad& load, double dt) const;
  // 1 if the step is good enough.
  double shortening_for(double dt) const;

  std::span<const TimeStage> stages_;
  Interval times_;
  std::vector<TrackedLoad> loads_;
};

}  // namespace laplace::heat
