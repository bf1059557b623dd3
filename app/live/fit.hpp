#pragma once

#include "sim/run/scene.hpp"

namespace laplace::app {

// Adapts a scene that is for watching. A faulty card gives way to the CPU with a warning, where a
// batch run would stop; and a scene that allows it gets as many bodies as can move smoothly.
void fit_to_machine(Scene& scene);

}  // namespace laplace::app
