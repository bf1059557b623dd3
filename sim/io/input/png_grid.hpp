#pragma once

#include "sim/heat/field.hpp"
#include "sim/io/input/input_file.hpp"

namespace laplace::io {

// A PNG of up to 16 bits as a float64 field, upright: its top row is the highest y.
// Throws InputError.
heat::Field parse_png_grid(const InputFile& file, double black, double white);

}  // namespace laplace::io
