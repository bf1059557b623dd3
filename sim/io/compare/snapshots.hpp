#pragma once

#include "sim/io/compare/compare.hpp"

namespace laplace::io {

// Compares the time and every dataset of two HDF5 files, a block at a time.
std::vector<Difference> compare_snapshots(const std::filesystem::path& found,
                                          const std::filesystem::path& reference,
                                          const CompareOptions& options);

}  // namespace laplace::io
