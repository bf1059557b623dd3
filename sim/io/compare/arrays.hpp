// Grids and columns in memory, from text or from a snapshot, with NaN let through.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace laplace::io {

struct Array {
  std::string name;
  std::vector<std::uint64_t> shape;
  std::vector<double> values;
  std::string unit;
};

// Shaped (ny, nx).
Array read_grid(const std::filesystem::path& file);
Array transposed(const Array& grid);
// Throws InputError if nothing would be left.
Array trimmed(const Array& grid, int rings);

// Names are in lower case, and a body's quantities have their usual ones: m, x, vx.
struct Columns {
  std::vector<Array> numbers;
  std::vector<std::string> texts;
};

Columns read_columns(const std::filesystem::path& file);

}  // namespace laplace::io
