#pragma once

#include "sim/gravity/bodies.hpp"
#include "sim/gravity/settings.hpp"
#include "sim/io/input/input_file.hpp"

namespace laplace::io {

// Bodies from a text table, one a row, in the scene's units. Says on stderr how it read the
// columns. Throws InputError.
gravity::Bodies parse_body_table(InputFile file, gravity::Settings& settings);

}  // namespace laplace::io
