#pragma once

#include "sim/io/files.hpp"
#include "sim/run/scene.hpp"
#include "sim/run/state.hpp"

namespace laplace::io {

// Bodies under a header, or a grid from its lowest row up, as text that reads back exactly.
void write_as_text(OutputStream& out, const Scene& scene, const State& state, char separator);

}  // namespace laplace::io
