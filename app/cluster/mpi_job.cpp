// The only file that knows MPI.
//
// A rank that fails sends its message to the first and waits. The first looks out for that whenever
// it waits for anything, throws it as its own failure, and so tidies up, reports and ends the job.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <thread>

#include <fmt/format.h>
#include <mpi.h>
#include <sched.h>
#if defined(OPEN_MPI)
#include <mpi-ext.h>
#endif

#include "app/cluster/job.hpp"
#include "sim/core/error.hpp"
#include "sim/core/stopwatch.hpp"
#include "sim/device/device.hpp"

namespace laplace::app {
namespace {

constexpr int failure_tag = 1000;
constexpr std::size_t largest_count = std::size_t{1} << 27U;  // MPI counts in an int

void check(int result, const char* doing) {
  if (result == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> reason{};
  int length = 0;
  if (MPI_Error_string(result, reason.data(), &length) != MPI_SUCCESS) length = 0;
  throw RunError(
      fmt::format("MPI failed while {}: {}", doing, std::string_view(reason.data(), length)));
}

template <class T, class Visit>
void in_pieces(std::span<T> values, const Visit& visit) {
  for (std::size_t first = 0; first < values.size(); first += largest_count)
    visit(&values[first], static_cast<int>(std::min(largest_count, values.size() - first)));
}

Share share_in(MPI_Comm group) {
  Share share;
  check(MPI_Comm_rank(group, &share.rank), "counting ranks");
  check(MPI_Comm_size(group, &share.ranks), "counting ranks");
  return share;
}

// A launcher may bind each rank to its own cores, several to one socket, or none at all.
int count_own_threads(MPI_Comm machine) {
  if (std::getenv("OMP_NUM_THREADS") != nullptr) return default_thread_count();
  cpu_set_t own{};
  if (sched_getaffinity(0, sizeof(own), &own) != 0) CPU_ZERO(&own);
  std::vector<cpu_set_t> all(share_in(machine).ranks);
  check(MPI_Allgather(&own, sizeof(own), MPI_BYTE, all.data(), sizeof(own), MPI_BYTE, machine),
        "sharing out the cores");
  const auto rivals = std::ranges::count_if(all, [&](cpu_set_t other) {
    CPU_AND(&other, &other, &own);
    return CPU_COUNT(&other) > 0 || CPU_COUNT(&own) == 0;
  });
  return std::max(1, default_thread_count() / static_cast<int>(rivals));
}

Seat find_seat() {
  MPI_Comm machine = MPI_COMM_NULL;
  check(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine),
        "finding the machine's ranks");
  const Share local = share_in(machine);
  Seat seat{local.rank, local.ranks, count_own_threads(machine)};
  check(MPI_Comm_free(&machine), "finding the machine's ranks");
  // All have equal shares of the work, so more threads on some would gain nothing.
  check(MPI_Allreduce(MPI_IN_PLACE, &seat.threads, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD),
        "sharing out the cores");
  return seat;
}

#if defined(MPIX_CUDA_AWARE_SUPPORT) || defined(MPIX_GPU_SUPPORT_CUDA)
// Open MPI 4 claims to know CUDA even where this setting turns that off, as conda-forge's does.
bool is_cuda_turned_off() {
  const char* doing = "reading opal_cuda_support";
  int threading = 0, index = 0, count = 0;
  check(MPI_T_init_thread(MPI_THREAD_SINGLE, &threading), doing);
  int is_on = 1;  // wide enough for a bool or an int
  if (MPI_T_cvar_get_index("opal_cuda_support", &index) == MPI_SUCCESS) {
    MPI_T_cvar_handle setting = MPI_T_CVAR_HANDLE_NULL;
    check(MPI_T_cvar_handle_alloc(index, nullptr, &setting, &count), doing);
    check(MPI_T_cvar_read(setting, &is_on), doing);
    check(MPI_T_cvar_handle_free(&setting), doing);
  }
  check(MPI_T_finalize(), doing);
  return is_on == 0;
}

bool claims_cuda() {
  return MPIX_Query_cuda_support() != 0 && !is_cuda_turned_off();
}
#else
bool claims_cuda() {
  return false;
}
#endif

// Only if that of every rank is. LAPLACE_MPI=host is for an MPI that claims more than it can do.
bool is_cuda_aware() {
  const char* choice = std::getenv("LAPLACE_MPI");
  int is_aware = (choice == nullptr || std::string_view(choice) != "host") && claims_cuda() ? 1 : 0;
  check(MPI_Allreduce(MPI_IN_PLACE, &is_aware, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD),
        "asking about CUDA");
  return is_aware > 0;
}

struct FailureNotice {
  int rank = 0;
  int exit_status = 0;
  std::array<char, 2000> message{};
};

// The checker takes a request for lost when another function waits for it.
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker)
class MpiJob final : public Job {
 public:
  MpiJob() : Job(share_in(MPI_COMM_WORLD), find_seat()), is_cuda_aware_(is_cuda_aware()) {
    if (!leads()) return;
    check(MPI_Irecv(&notice_, sizeof(notice_), MPI_BYTE, MPI_ANY_SOURCE, failure_tag,
                    MPI_COMM_WORLD, &lookout_),
          "listening for failures");
  }

  bool reads_gpu_memory() const override { return is_cuda_aware_; }

  void add_up(std::span<double> values) const override {
    in_pieces(values, [&](double* first, int count) {
      MPI_Request request = MPI_REQUEST_NULL;
      check(
          MPI_Iallreduce(MPI_IN_PLACE, first, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request),
          "adding up");
      wait(request);
    });
  }

  void exchange(const std::vector<Outgoing>& outgoing, const std::vector<Incoming>& incoming,
                const std::function<void()>& meanwhile) const override {
    std::vector<MPI_Request> requests;
    for (const Incoming& message : incoming) {
      in_pieces(message.bytes, [&](std::byte* first, int count) {
        check(MPI_Irecv(first, count, MPI_BYTE, message.from, message.tag, MPI_COMM_WORLD,
                        &requests.emplace_back()),
              "receiving");
      });
    }
    for (const Outgoing& message : outgoing) {
      in_pieces(message.bytes, [&](const std::byte* first, int count) {
        check(MPI_Isend(first, count, MPI_BYTE, message.to, message.tag, MPI_COMM_WORLD,
                        &requests.emplace_back()),
              "sending");
      });
    }
    // An exception must not free the buffers while messages are on their way.
    std::exception_ptr failure;
    try {
      meanwhile();
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    for (MPI_Request& request : requests) wait(request);
    if (failure) std::rethrow_exception(failure);
  }

  // A launcher ends all ranks as soon as one exits with a status, so none may go before the first
  // has written its files.
  void finish() override {
    MPI_Request request = MPI_REQUEST_NULL;
    check(MPI_Ibarrier(MPI_COMM_WORLD, &request), "finishing");
    wait(request);
    if (lookout_ != MPI_REQUEST_NULL) {
      check(MPI_Cancel(&lookout_), "finishing");
      check(MPI_Wait(&lookout_, MPI_STATUS_IGNORE), "finishing");
    }
    check(MPI_Finalize(), "finishing");
  }

  void abort(const Failure& failure) noexcept override {
    if (leads()) {
      failure.report();
    } else {
      tell_first_rank(failure);
      Failure{failure.exit_status, name_rank(share().rank, failure.message)}.report();
    }
    MPI_Abort(MPI_COMM_WORLD, failure.exit_status);
  }

 private:
  static std::string name_rank(int rank, std::string_view message) {
    return fmt::format("on rank {}: {}", rank, message);
  }

  void gather_bytes(std::span<const std::byte> own, std::span<std::byte> all) const override {
    const auto count = static_cast<int>(own.size());
    MPI_Request request = MPI_REQUEST_NULL;
    check(MPI_Iallgather(own.data(), count, MPI_BYTE, all.data(), count, MPI_BYTE, MPI_COMM_WORLD,
                         &request),
          "gathering");
    wait(request);
  }

  void wait(MPI_Request& request) const {
    if (!leads()) return check(MPI_Wait(&request, MPI_STATUS_IGNORE), "waiting");
    if (lookout_ != MPI_REQUEST_NULL) {
      std::array both{request, lookout_};
      int done = 0;
      check(MPI_Waitany(both.size(), both.data(), &done, MPI_STATUS_IGNORE), "waiting");
      request = both[0];
      lookout_ = both[1];
    }
    // Where all ranks meet the same failure, this lets the first get there too.
    constexpr double grace_seconds = 1;
    if (request == MPI_REQUEST_NULL || completes_within(request, grace_seconds)) return;
    Failure{notice_.exit_status, name_rank(notice_.rank, notice_.message.data())}.raise();
  }

  static bool completes_within(MPI_Request& request, double seconds) {
    int is_done = 0;
    for (const WallStopwatch waited; is_done == 0 && waited.seconds() < seconds;) {
      if (MPI_Test(&request, &is_done, MPI_STATUS_IGNORE) != MPI_SUCCESS) return false;
      std::this_thread::yield();
    }
    return is_done != 0;
  }

  // Returns only if the first rank is too busy to end the job. Of several, the lowest returns
  // first.
  void tell_first_rank(const Failure& failure) {
    notice_ = {share().rank, failure.exit_status};
    failure.message.copy(notice_.message.data(), notice_.message.size() - 1);
    const double patience = 30 + 0.25 * share().rank;
    const WallStopwatch waited;
    MPI_Request request = MPI_REQUEST_NULL;
    if (MPI_Isend(&notice_, sizeof(notice_), MPI_BYTE, 0, failure_tag, MPI_COMM_WORLD, &request) ==
        MPI_SUCCESS) {
      completes_within(request, patience);
      std::this_thread::sleep_for(std::chrono::duration<double>(patience - waited.seconds()));
    }
  }

  bool is_cuda_aware_;
  FailureNotice notice_;
  mutable MPI_Request lookout_ = MPI_REQUEST_NULL;  // the first rank's, until a notice has come
};
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

}  // namespace

std::unique_ptr<Job> start_mpi() {
  int granted = 0;
  check(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted), "starting");
  check(MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN), "starting");
  return std::make_unique<MpiJob>();
}

}  // namespace laplace::app
