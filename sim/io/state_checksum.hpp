#pragma once

#include <cstdint>
#include <string_view>

#include "sim/run/state.hpp"

namespace laplace::io {

// CRC-32 of all that a resumed run reads. HDF5 checks its own structure, but not the values.
std::uint32_t state_checksum(const State& state, std::string_view scene_text);

}  // namespace laplace::io
