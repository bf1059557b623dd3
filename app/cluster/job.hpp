// The ranks that mpirun or srun has started.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/console/failure.hpp"
#include "sim/device/ranks.hpp"

namespace laplace::app {

class Job : public Ranks {
 public:
  using Ranks::Ranks;

  // Waits for all ranks, and leaves the job.
  virtual void finish() = 0;
  // Ends all ranks. However many fail, one reports it.
  virtual void abort(const Failure& failure) noexcept = 0;
};

// Null if this process is to run alone. A plain run never initialises MPI.
std::unique_ptr<Job> join_job(const std::vector<std::string>& arguments);

// In mpi_job.cpp, or else in no_mpi.cpp, where it returns null.
std::unique_ptr<Job> start_mpi();

}  // namespace laplace::app
