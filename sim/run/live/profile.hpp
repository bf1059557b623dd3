// Where the time has gone.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <string>

#include "sim/core/stopwatch.hpp"

namespace laplace {

// In the order of the table.
enum class Activity { kernel, sums, filling, copy, hand_over, drawing };

struct Tally {
  std::int64_t calls = 0;
  double least = std::numeric_limits<double>::infinity();
  double most = 0;
  double total = 0;
};

class Profile {
 public:
  // Calls that were timed together each count with their mean.
  void add(Activity activity, const std::string& name, double seconds, std::int64_t calls = 1) {
    Tally& tally = rows_[{activity, name}];
    const double each = seconds / static_cast<double>(calls);
    tally = {tally.calls + calls, std::min(tally.least, each), std::max(tally.most, each),
             tally.total + seconds};
  }

  template <class Work>
  void time(Activity activity, const std::string& name, const Work& work) {
    const WallStopwatch stopwatch;
    work();
    add(activity, name, stopwatch.seconds());
  }

  const auto& rows() const { return rows_; }

 private:
  std::map<std::pair<Activity, std::string>, Tally> rows_;
};

}  // namespace laplace
