// How a gravity pass and a heat sweep become calls of the kernel file in `launch.kernel`.
#pragma once

#include <functional>
#include <memory>

#include "sim/gravity/pass.hpp"
#include "sim/heat/problem/medium.hpp"
#include "sim/heat/problem/square_cells.hpp"

namespace laplace {

using heat::SquareCells;

std::unique_ptr<gravity::PairSum> make_file_sum(const Launch& launch, int bodies);
std::function<heat::LaunchMediumSweep> make_file_sweep(const heat::Settings& settings,
                                                       const Launch& launch);

// `built_in` sums what the file does not, and is null if that is nothing.
std::unique_ptr<gravity::PairSum> make_cuda_file_sum(const Launch& launch, int bodies,
                                                     std::unique_ptr<gravity::PairSum> built_in);
std::function<heat::LaunchMediumSweep> make_cuda_file_sweep(const SquareCells& cells,
                                                            const Launch& launch);

}  // namespace laplace
