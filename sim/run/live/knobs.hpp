// The numbers of a scene that can be changed while it runs, and how far.
#pragma once

#include "sim/core/portable.hpp"
#include "sim/scene/scene.hpp"

namespace laplace {

enum class Knob { dt, softening, theta, diffusivity, force_error };

// What the ranges are measured from.
struct Knobs {
  double dt = 0;
  double length = 0;  // of the system of bodies
  double diffusivity = 0;
  Parameters parameters;
};

// What the window offers to change in heat beyond linear conduction.
struct Editable {
  struct Text {
    std::string key;
    std::string label;
    std::string formula;
  };

  std::vector<std::string> parameters;  // those that act after the start
  std::vector<Text> formulas;
};

Editable find_editable(const Scene& scene);

// All of these need the scene's dt to have been chosen.
Knobs first_knobs(const Scene& scene, double length);
double value_of(Knob knob, const Scene& scene);
// Above 0, and every value in it is valid.
RangeOf<double> range_of(Knob knob, const Scene& scene, const Knobs& first);
// To the nearest value in its range. A diffusivity that needs a shorter step gets one.
void turn(Knob knob, double value, Scene& scene, const Knobs& first);

// To this many cells along x, in the same proportions. Its regions and dt are left to the caller.
void resize_grid(Scene& scene, int nx);
// Makes dt as near to the stability limit as it was under other settings.
void keep_share_of_limit(Scene& scene, const heat::Settings& before);

// dt over the stability limit; 0 for a scene that has none.
double share_of_limit(const Scene& scene);
// Brings a dt that is past the limit back to a safe one.
void make_stable(Scene& scene);

}  // namespace laplace
