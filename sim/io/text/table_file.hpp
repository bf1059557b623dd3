// The points of one of a scene's [tables], from a text file.
#pragma once

#include "sim/core/expr/table.hpp"

namespace laplace::io {

// Reads those that have a file and no points yet. Throws InputError.
void read_table_files(Tables& tables, const std::filesystem::path& folder);

}  // namespace laplace::io
