// Refuses a problem that will not fit, before anything is allocated.
#pragma once

#include <string_view>

#include "sim/core/device.hpp"

namespace laplace {

// Throws InputError, naming `what` and both amounts, if the device has less than `bytes` free.
// So many processes of this machine each need as much.
void require_memory(const Device& device, double bytes, std::string_view what, int processes = 1);

}  // namespace laplace
