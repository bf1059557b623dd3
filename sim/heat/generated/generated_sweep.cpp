#include "sim/heat/generated/generated_sweep.hpp"

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/heat/kernels/strips.hpp"

namespace laplace::heat {
namespace {

constexpr int direct_threads = 256;

std::string write_common(const SweepCode& code, const Grid& grid, int stages) {
  return fmt::format(R"({}
constexpr int dimensions = {};
constexpr int fields = {};
constexpr int order = {};
constexpr int stages = {};
{})",
                     code.formulas.source(stages), grid.dimensions, code.fields,
                     code.order, stages, code.scheme);
}

}  // namespace

int SweepCode::count_stages(std::size_t real_bytes, int block_threads) const {
  constexpr int most_operations = 600;  // in the loop, for a short compilation
  constexpr int other_registers = 40;
  const int words = static_cast<int>(real_bytes) / 4;
  const int registers = std::min(65536 / block_threads, 255) - other_registers -
                        2 * watched * words;
  // Two rows for each stage, and about three on their way.
  const int rows = registers / (cells_per_lane * values_in_cell * words);
  int stages = std::min({(rows - 3) / 2,
                         most_operations / (operations + 8 * fields), 8}) /
               2 * 2;
  while (stages > 0 && !fits(stages)) stages -= 2;
  return std::max(stages, 0);
}

bool SweepCode::fits(int stages) const {
  return formulas.numbers(std::vector<double>(stages), nullptr).size() <=
         most_number_bytes;
}

KernelSource SweepCode::write_direct(const Grid& grid) const {
  if (!fits(1))
    throw InputError(
        "the formulas have too many numbers for a GPU: use --device cpu");
  return {write_common(*this, grid, 1) +
              "#include \"sim/heat/generated/direct.cuh\"\n",
          "direct", flushes_subnormals};
}

KernelSource SweepCode::write_fused(const Grid& grid, int stages,
                                    int block_threads) const {
  return {fmt::format(R"({}
constexpr int block_threads = {};
constexpr bool rows_are_aligned = {};
#include "sim/heat/generated/fused.cuh"
)",
                      write_common(*this, grid, stages), block_threads,
                      grid.pitch % cells_per_lane == 0),
          "fused", flushes_subnormals};
}

std::vector<KernelSource> SweepCode::write_all(const Grid& grid,
                                               std::size_t real_bytes,
                                               int block_threads) const {
  const int stages = count_stages(real_bytes, block_threads);
  if (grid.dimensions != 2 || stages == 0) return {write_direct(grid)};
  return {write_direct(grid), write_fused(grid, stages, block_threads)};
}

template <class Real>
OwnedKernelGrid<Real>::OwnedKernelGrid(const AnyBackend& backend,
                                       const Grid& grid) {
  view_.pitch = grid.pitch;
  view_.field_stride = grid.pitch * grid.rows();
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> places;
    for (Cell cell{}; cell[axis] < grid.cells[axis]; ++cell[axis])
      places.push_back(grid.centre(cell)[axis]);
    centres_.at(axis) = {backend,
                         std::vector<Real>(places.begin(), places.end())};
    exact_centres_.at(axis) = {backend, places};
    view_.cells[axis] = grid.cells[axis];
    view_.wraps[axis] = grid.wraps[axis];
    view_.centres[axis] = centres_.at(axis).data();
    view_.exact_centres[axis] = exact_centres_.at(axis).data();
  }
}

template <class Real>
GeneratedSweep<Real>::GeneratedSweep(const AnyBackend& backend,
                                     const Grid& grid, SweepCode code,
                                     int most_stages)
    : grid_(grid),
      code_(std::move(code)),
      kernel_grid_(backend, grid),
      tables_(backend, code_.formulas.tables()),
      scratch_(backend, code_.fields * grid.pitch * grid.rows()),
      direct_(code_.write_direct(grid), backend.launch()),
      direct_blocks_(direct_.resident_blocks(direct_threads)),
      fused_threads_(backend.launch().block.threads()),
      fused_stages_(std::min(code_.count_stages(sizeof(Real), fused_threads_),
                             most_stages / 2 * 2)) {
  const auto [width, height, depth] = grid.cells;
  if (backend.launch().kernel.name != "fused" || grid.dimensions != 2 ||
      fused_stages_ == 0 || width < strip_width || height <= 4 * fused_stages_)
    return;
  fused_.emplace(code_.write_fused(grid, fused_stages_, fused_threads_),
                 backend.launch());
  fused_warps_ =
      fused_->resident_blocks(fused_threads_) * fused_threads_ / warp_size;
  const int halo = strip_halo(fused_stages_);
  inside_ = {halo, width / cells_per_lane * cells_per_lane - halo,
             fused_stages_, height - fused_stages_};
}

// Stages take turns to write `out` and the scratch grid, so that the last
// writes `out`. Around what `fused` takes, each needs one more cell than the
// next.
template <class Real>
void GeneratedSweep<Real>::queue(const Real* in, Real* out, int stages,
                                 const Timeline& times, const void* scheme,
                                 std::array<bool, 2> cut) {
  const bool fuses = stages == fused_stages();
  std::vector<double> stage_times;
  KernelStage<Real> stage{.in = in};
  for (int number = 1; number <= stages; ++number) {
    const int left = stages - number;
    const bool is_second = code_.order == 2 && number % 2 == 0;
    stage.start = is_second ? (number == 2 ? in : out) : nullptr;
    stage.out = left % 2 == 0 ? out : scratch_.data();
    stage.is_first = number == 1;
    stage.first_layer = cut[0] ? number : 0;
    stage.end_layer = grid_.layers() - (cut[1] ? number : 0);
    Rectangle& hole = stage.hole;
    if (fuses)
      hole = {inside_.left + left, inside_.right - left, inside_.bottom + left,
              inside_.top - left};
    stage.count = static_cast<unsigned>(grid_.count()) -
                  (hole.right - hole.left) * (hole.top - hole.bottom);
    const double& time = stage_times.emplace_back(
        times.after(code_.order == 2 ? number / 2 : number - 1));
    const std::vector<std::byte> numbers =
        code_.formulas.numbers({&time, 1}, tables_.views());
    const auto blocks = std::min<unsigned>(
        divide_up<unsigned>(stage.count, direct_threads), direct_blocks_);
    direct_.queue(static_cast<int>(blocks), direct_threads,
                  {numbers.data(), scheme, kernel_grid_.get(), &stage});
    stage.in = stage.out;
  }
  if (fuses) queue_fused(in, out, stage_times, scheme);
}

// One piece for each warp that runs at once, so that all end together.
template <class Real>
void GeneratedSweep<Real>::queue_fused(const Real* in, Real* out,
                                       std::span<const double> times,
                                       const void* scheme) {
  const int strips =
      divide_up(inside_.right - inside_.left, strip_stride(fused_stages_));
  const int rows = inside_.top - inside_.bottom;
  const int piece_rows = divide_up(rows, std::max(fused_warps_ / strips, 1));
  const int pieces = strips * divide_up(rows, piece_rows);
  const std::vector<std::byte> numbers =
      code_.formulas.numbers(times, tables_.views());
  fused_->queue(
      divide_up(pieces, fused_threads_ / warp_size), fused_threads_,
      {numbers.data(), scheme, kernel_grid_.get(), bytes_of_pointer(in),
       bytes_of_pointer(out), &inside_, &strips, &piece_rows});
}

template class OwnedKernelGrid<float>;
template class OwnedKernelGrid<double>;
template class GeneratedSweep<float>;
template class GeneratedSweep<double>;

}  // namespace laplace::heat
