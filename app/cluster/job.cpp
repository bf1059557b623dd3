#include "app/cluster/job.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "app/console/terminal.hpp"
#include "sim/core/messages.hpp"
#include "sim/core/text.hpp"

namespace laplace::app {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::int64_t number_in(const char* name) {
  return parse_integer(variable(name)).value_or(0);
}

// SLURM_NTASKS would not do: a batch script has it too, where nothing has been launched.
bool is_one_of_several() {
  if (number_in("OMPI_COMM_WORLD_SIZE") > 1 || number_in("PMI_SIZE") > 1) return true;
  if (number_in("SLURM_STEP_NUM_TASKS") < 2) return false;
  if (!variable("PMIX_RANK").empty()) return true;
  if (number_in("SLURM_PROCID") == 0)
    warn("srun gave its tasks no way to meet, so each runs alone. To share a run: srun --mpi=pmix");
  return false;
}

std::string describe_task(const std::vector<std::string>& arguments) {
  std::error_code gone;
  std::string task = std::filesystem::current_path(gone);
  for (const std::string& argument : arguments) task += '\0' + argument;
  return task;
}

}  // namespace

std::unique_ptr<Job> join_job(const std::vector<std::string>& arguments) {
  if (variable("LAPLACE_MPI") == "off" || !is_one_of_several()) return nullptr;
  std::unique_ptr<Job> job = start_mpi();
  if (!job) return nullptr;
  const std::vector<std::string> tasks = job->gather_texts(describe_task(arguments));
  if (job->are_several() && std::ranges::count(tasks, tasks[0]) == job->count()) {
    set_silent(!job->leads());
    return job;
  }
  // That is how a sweep over parameters is launched.
  if (job->are_several() && job->leads()) {
    note("the ranks differ in their arguments or folders, so each runs alone");
  } else if (job->leads()) {
    warn("the launcher is not that of this build's MPI, so each process runs alone");
  }
  job->finish();
  return nullptr;
}

}  // namespace laplace::app
