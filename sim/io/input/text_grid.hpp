#pragma once

#include <filesystem>

#include "sim/heat/field.hpp"
#include "sim/io/input/text_table.hpp"

namespace laplace::io {

// Rows of numbers as a float64 field; the first row is the lowest y. Throws InputError.
heat::Field read_text_grid(const std::filesystem::path& file,
                           NonFinite non_finite = NonFinite::refuse);
heat::Field parse_text_grid(InputFile file, NonFinite non_finite = NonFinite::refuse);

}  // namespace laplace::io
