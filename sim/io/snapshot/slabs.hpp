// A snapshot's grid or bodies, where ranks divide them. Each reads its own slab from the file. For
// writing, the slabs pass through the first rank a piece at a time.
#pragma once

#include "sim/device/ranks.hpp"
#include "sim/io/hdf5.hpp"

namespace laplace::io {

// Some places along the first dimension.
void read_rows(const hdf5::Dataset& dataset, Range rows, hdf5::Type as, void* values);

// `values` must have room for this rank's slab.
void read_slab(const hdf5::Dataset& dataset, const Share& share, hdf5::Type as, void* values);

// While the first rank calls this, the others must call send_slab.
template <class Value>
hdf5::Dataset write_slabs(const hdf5::Group& group, const std::string& name,
                          const hdf5::Shape& shape, std::span<const Value> own, const Ranks& ranks);

template <class Value>
void send_slab(const hdf5::Shape& shape, std::span<const Value> own, const Ranks& ranks);

}  // namespace laplace::io
