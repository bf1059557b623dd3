#pragma once

#include "sim/gravity/engine.hpp"

namespace laplace::gravity {

std::unique_ptr<Engine> make_opencl_engine(const Bodies& bodies, Law law,
                                           const Placement& placement, const Pacing& pacing);

}  // namespace laplace::gravity
