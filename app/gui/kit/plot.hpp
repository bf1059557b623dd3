#pragma once

#include <span>
#include <string>
#include <vector>

#include "app/gui/kit/box.hpp"

namespace laplace::app {

// A quantity through time. However long that gets, it keeps a few hundred evenly spread samples.
class Trace {
 public:
  struct Sample {
    double time;
    double value;
  };

  // A time before the last sample's drops what came after it.
  void add(double time, double value);
  const std::vector<Sample>& samples() const { return samples_; }

 private:
  std::vector<Sample> samples_;
  double spacing_ = 0;
};

enum class Scale { linear, from_zero, logarithmic };

struct Curve {
  std::span<const Trace::Sample> samples;
  ImU32 colour;
};

// A small line chart, with its title and the ends of its range written in it.
void draw_plot(const Box& box, const std::vector<Curve>& curves, Scale scale,
               const std::string& title);

// 1, 2 or 5 times a power of ten, and no less than `least`.
double round_spacing(double least);

}  // namespace laplace::app
