#pragma once

#include "sim/heat/field.hpp"
#include "sim/io/input/input_file.hpp"

namespace laplace::io {

// A PNG of up to 16 bits as a float64 field, upright: its top row is the highest y.
// Throws InputError.
heat::Field parse_png_grid(const InputFile& file, double black, double white);

// The start of the file is enough.
std::size_t count_pixels(const InputFile& file);

}  // namespace laplace::io
