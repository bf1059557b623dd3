// What a Gadget-style HDF5 file says about its bodies.
#pragma once

#include <string_view>
#include <vector>

#include "sim/io/hdf5.hpp"
#include "sim/io/input/file_units.hpp"

namespace laplace::io {

struct GadgetHeader {
  std::vector<double> mass_table;  // by type; of any length
  FileUnits units;
};

// Throws hdf5::Error, or InputError if the file claims more bodies than the limit.
GadgetHeader read_gadget_header(const hdf5::Group& root, std::string_view file);

}  // namespace laplace::io
