// What the window says of a kernel, against the CUDA runtime and against counting by hand.
#include <algorithm>
#include <map>

#include <gmock/gmock.h>

#include "app/teach/listing.hpp"
#include "sim/bench/bench.hpp"
#include "sim/bench/trial.hpp"
#include "sim/core/registry.hpp"
#include "sim/device/opencl/survey.hpp"
#include "sim/heat/kernels/tiles.hpp"
#include "sim/io/source.hpp"
#include "sim/run/planning.hpp"
#include "tests/support/kernels.hpp"

namespace laplace::app {
namespace {

Owner owner_in(const std::vector<KernelInfo>& kernels, std::string_view name, WorkShape work, int x,
               int y = 0) {
  return find_kernel(kernels, name).work_model.owners(work)(x, y);
}

TEST(WorkModel, OwnersAreThoseThatTheIndexArithmeticGives) {
  const auto expect = [](Owner owner, int block, int thread) {
    EXPECT_EQ(owner.block, block);
    EXPECT_EQ(owner.thread, thread);
  };
  const WorkShape grid{.block = {32, 8}, .nx = 100, .ny = 100};
  expect(owner_in(heat_kernels(), "direct", grid, 70, 19), 2 * 4 + 2, 3 * 32 + 6);
  expect(owner_in(heat_kernels(), "strided", grid, 19, 70), 2 * 13 + 2, 3 * 32 + 6);
  expect(owner_in(gravity_kernels(), "tiled", {.block = {256}}, 600), 2, 88);
  expect(owner_in(gravity_kernels(), "registers", {.block = {128}, .batch = 4}, 600), 1, 22);
  expect(owner_in(gravity_kernels(), "symmetric", {.block = {128}, .batch = 4}, 700), 1, 60);
}

class Launches : public test::EachKernel {
 protected:
  static void check(bool is_gravity) {
    io::Overrides overrides = choose_kernel();
    overrides.push_back(is_gravity ? io::Override{"gravity.n", "5000"}
                                   : io::Override{"heat.cells", "700x300"});
    io::Start start = io::load_start(io::open_source(is_gravity ? "plummer" : "heat", overrides));
    Simulation simulation(start.scene, start.state, start.placement);
    const auto launch = simulation.inspect(24);
    ASSERT_EQ(launch.has_value(), is_cuda() || is_opencl());
    const KernelInfo& kernel = start.placement.kernel;
    const WorkShape work = shape_of_work(start.scene, start.placement, launch);
    EXPECT_GT(kernel.work_model.cost(work).bytes, 0);
    if (!launch) return;

    if (kernel.takes_block()) {
      EXPECT_EQ(launch->block, start.placement.block);
    }
    if (is_opencl()) return;
    const BlockLimits& limits = launch->limits;
    EXPECT_EQ(std::min({limits.warps, limits.block_slots, limits.registers, limits.shared_memory}),
              launch->resident_blocks);
    const bool uses_shared =
        source_text(source_path(is_gravity, kernel)).find("__shared__") != std::string::npos;
    // `fused` queues rows there only in a deep pass, which this grid is too small for.
    EXPECT_EQ(launch->shared_bytes > 0, uses_shared && kernel.name != "fused");
    check_ptx(source_path(is_gravity, kernel), launch->function);
    if (kernel.work_model.owners != nullptr) check_owners(kernel, work, *launch);

    // Looking must not run anything.
    Simulation unseen(start.scene, start.state, start.placement);
    for (Simulation* each : {&simulation, &unseen}) each->advance({1}, 1, true);
    EXPECT_EQ(simulation.measure()[2].value, unseen.measure()[2].value);
  }

  static void check_ptx(const std::string& path, const std::string& function) {
    if (function.empty()) return;
    const std::vector<PtxEntry> entries = ptx_entries(path);
    EXPECT_EQ(
        short_function_name(entries[find_entry(entries, function, GetParam().precision)].function),
        short_function_name(function));
  }

  static void check_owners(const KernelInfo& kernel, const WorkShape& work,
                           const LaunchFacts& launch) {
    const OwnerMap owner_of = kernel.work_model.owners(work);
    std::map<int, int> last_thread;
    for (int y = 0; y < work.ny; ++y) {
      for (int x = 0; x < work.nx; ++x) {
        const Owner owner = owner_of(x, y);
        last_thread[owner.block] = std::max(last_thread[owner.block], owner.thread);
      }
    }
    const auto blocks = static_cast<int>(last_thread.size());
    EXPECT_EQ(last_thread.rbegin()->first, blocks - 1);
    // The last warps of a tile of `resident` hold only its halo.
    const int idle_warps =
        kernel.name == "resident" ? work.batch / heat::usual_patch(work.real_bytes).rows : 0;
    EXPECT_EQ(last_thread[0] / warp_size, launch.warps_per_block() - 1 - idle_warps);
    // `symmetric` has a block for each pair of tiles, and `registers` several rows of blocks.
    EXPECT_EQ(kernel.name == "symmetric" ? blocks * (blocks + 1) / 2 : blocks,
              launch.grid_x * (work.ny > 1 ? launch.grid_y : 1));
  }
};

using GravityLaunch = Launches;
using HeatLaunch = Launches;

TEST_P(GravityLaunch, AgreesWithTheOverlayAndThePtx) {
  check(true);
}

TEST_P(HeatLaunch, AgreesWithTheOverlayAndThePtx) {
  check(false);
}

INSTANTIATE_TEST_SUITE_P(, GravityLaunch, testing::ValuesIn(test::gravity_cases()),
                         test::case_name);
INSTANTIATE_TEST_SUITE_P(, HeatLaunch, testing::ValuesIn(test::heat_cases()), test::case_name);

TEST(WorkModel, UpdatingInPlaceIsReallyWrong) {
  const Result result =
      run_trial({.compute = {.kernel = "in-place"}, .size = {false, 2048, 2048}}, {}, {});
  if (!result.skipped.empty()) GTEST_SKIP() << result.skipped;
  EXPECT_TRUE(result.is_wrong);
  EXPECT_GT(result.error.value_or(0), 1e-6);
  EXPECT_LT(result.error.value_or(1), 0.1) << "but it does diffuse";
}

Result run_experiment_named(const std::string& name, double amount = 0) {
  Machine machine;
  if (name.starts_with("opencl") && opencl::survey().first_device() != nullptr)
    machine.device = DeviceRequest{Processor::opencl, opencl::survey().first_device()->index};
  return run_trial({"", &find_row(lab::experiments(), "experiment", name), amount}, machine, {});
}

class Experiment : public testing::TestWithParam<std::string> {};

TEST_P(Experiment, ComputesWhatItSays) {
  const lab::Experiment& experiment = find_row(lab::experiments(), "experiment", GetParam());
  const bool takes_count =
      GetParam() == "divergence" || GetParam() == "banks" || GetParam().starts_with("streams");
  const double amount =
      GetParam() == "one-step-for-all" ? experiment.most_amount : experiment.least_amount;
  const Result result = run_experiment_named(GetParam(), takes_count ? 5 : amount);
  if (result.skipped == "needs a GPU") GTEST_SKIP() << result.skipped;
  ASSERT_EQ(result.skipped, "");
  EXPECT_TRUE(std::isnormal(result.rate));
  // The ceilings compute nothing, and of the five steps of an addition only the launch does.
  // FormulasOnGpu checks the kernels that formulas.cpp times.
  const bool only_times = experiment.file.find("_ceilings") != std::string_view::npos ||
                          experiment.file == "errors.cu" || experiment.file == "formulas.cpp" ||
                          (experiment.file == "vector_add.cu" && GetParam() != "add-launch");
  ASSERT_EQ(result.error.has_value(), !only_times);
  if (only_times) return;
  // One float that takes millions of additions keeps about four digits, and the scheme's own error
  // is about as large.
  const bool is_rough = GetParam().starts_with("reduce") && GetParam() != "reduce-cub";
  const bool is_coarse = GetParam() == "stability" || GetParam() == "one-step-for-all";
  EXPECT_LT(result.error.value_or(NAN), is_rough || is_coarse ? 5e-4 : 1e-6);
}

INSTANTIATE_TEST_SUITE_P(, Experiment, testing::ValuesIn(names_in(lab::experiments())),
                         [](const auto& which) {
                           std::string name = which.param;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

TEST(WorkModel, WrongCallsReturnTheirCodesAndLeaveThisProcessWorking) {
  for (const auto& [name, code] :
       {std::pair{"error-block", "cudaErrorInvalid(Configuration|Value)"},
        {"error-memory", "cudaErrorMemoryAllocation"},
        {"fault-launch", "cudaSuccess"},
        {"fault-wait", "cudaErrorIllegalAddress"},
        {"fault-after", "cudaErrorIllegalAddress"},
        {"error-none", "cudaSuccess"}}) {
    const Result result = run_experiment_named(name);
    if (result.skipped == "needs a GPU") GTEST_SKIP() << result.skipped;
    EXPECT_THAT(result.outcome, testing::MatchesRegex(code)) << name << ": " << result.skipped;
  }
}

TEST(WorkModel, TheSchemeBlowsUpJustPastTheLimitAndNotAtIt) {
  const auto error_at = [](double share) {
    return run_trial({"", &find_row(lab::experiments(), "experiment", "stability"), share}, {}, {})
        .error.value_or(NAN);
  };
  EXPECT_LT(error_at(1), 1e-3);
  EXPECT_GT(error_at(1.01), 1);
}

}  // namespace
}  // namespace laplace::app
