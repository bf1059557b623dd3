// `fused` for a box. A block streams through it from back to
// front, holding one tile of each layer, and takes several steps on the way.
//
// Each thread has a patch of the tile in registers. Neighbours in x come by
// shuffle, and those in z are its own. Only a patch's lowest and highest rows
// go through shared memory. Tiles overlap, because their edges go stale a cell
// a step. Blocks that run together read the overlap at about the same time, so
// most of it comes from the cache.
#include "sim/device/cuda/handles.hpp"
#include "sim/device/cuda/intrinsics.cuh"
#include "sim/heat/kernels/box_terms.cuh"
#include "sim/heat/kernels/bricks.hpp"
#include "sim/heat/kernels/pipeline.cuh"

namespace laplace::heat {

LaunchMediumSweep launch_direct_medium;

namespace {

// For one warp. Two sets take turns, so that one barrier a layer is enough.
template <int stages, class Row>
struct Edges {
  Row lowest[2][stages][warp_size];
  Row highest[2][stages][warp_size];
};

template <int stages, int max_threads, class Box, class Terms, class Real>
__global__ void __launch_bounds__(max_threads, 1)
    fused_box(const __grid_constant__ MediumSweep<Real> sweep,
              const BrickPlan plan) {
  extern __shared__ float4 shared[];
  auto* const edges = reinterpret_cast<Edges<stages, typename Box::Row>*>(
      shared + Terms::table_bytes / sizeof(float4));
  Terms::fill_tables(sweep);
  const auto lowest = [&](int thread, int z, int t) -> auto& {
    return edges[thread / warp_size].lowest[z & 1][t][thread % warp_size];
  };
  const auto highest = [&](int thread, int z, int t) -> auto& {
    return edges[thread / warp_size].highest[z & 1][t][thread % warp_size];
  };

  const int me = threadIdx.x;
  const Brick brick = plan.brick(blockIdx.x);
  const int across = brick.lanes_across;
  const int x = brick.x.begin - plan.halo_x() + me % across * Box::columns;
  const int y = brick.y.begin - plan.steps() + me / across * Box::rows;
  // The grid may end early in its last tiles. Whole warps past that leave, and
  // barriers do not wait for those.
  const bool is_needed = cuda::uniform(y) < brick.y.end + plan.steps();
  const int working = __syncthreads_count(is_needed);
  if (!is_needed) return;
  const int south = max(me - across, 0);
  const int north = min(me + across, working - 1);
  const Range streamed{brick.z.begin - plan.steps(), brick.z.end + stages};

  Box box(sweep, x, y);
  Terms terms(box, streamed.begin);
  const auto rate = [&](const auto& layer, int j, int k) {
    return terms.rate(layer, j, k);
  };
  Pipeline<stages, Box, typename Terms::Layer> pipeline(plan.steps());
  unsigned written_rows = 0;
#pragma unroll
  for (int j = 0; j < Box::rows; ++j) {
    if (brick.x.contains(x) && brick.y.contains(y + j)) written_rows |= 1U << j;
  }

  box.request(streamed.begin);
  const int layers = box.grid().cells[2];
  const auto take_layer = [&](int z, auto is_inner) {
    const auto arriving = box.take();
    const auto result = pipeline.template push<is_inner>(
        arriving, terms.template read<is_inner>(z), rate);

    Real* const out = box.layer_in(sweep.out, z - stages);
    const unsigned due = brick.z.contains(z - stages) ? written_rows : 0;
#pragma unroll
    for (int j = 0; j < Box::rows; ++j) {
      if (due >> j & 1) result[j].store_for_good(out + box.offset(j));
    }
    is_inner ? box.request_vectors(z + 1) : box.request(z + 1);
#pragma unroll
    for (int t = 0; t < stages; ++t) {
      lowest(me, z, t) = pipeline.kept(t).front();
      highest(me, z, t) = pipeline.kept(t).back();
      pipeline.heat_along_x(
          t, [&](int j, int k) { return terms.west(pipeline.layer(t), j, k); });
    }
    __syncthreads();  // Every patch's rows are there before any is read.
#pragma unroll
    for (int t = 0; t < stages; ++t) {
      const auto coupling = [&](int j, int k) {
        return terms.south(pipeline.layer(t), j, k);
      };
      pipeline.heat_along_y(t, coupling, highest(south, z, t),
                            lowest(north, z, t));
    }
  };

  // Away from the ends of the box, a shorter loop leaves out their tests.
  const bool has_inner_path = __syncthreads_and(
      plan.steps() == stages && box.is_regular() && Terms::has_inner_path(box));
  const int inner_end = has_inner_path ? min(streamed.end, layers - 1) : 0;
  constexpr int turns = Terms::inner_turns;
  for (int z = streamed.begin; z < streamed.end; ++z) {
    for (; z > stages && z + turns < inner_end; z += turns) {
#pragma unroll
      for (int k = 0; k < turns; ++k) take_layer(z + k, std::true_type{});
    }
    take_layer(z, std::false_type{});
  }
}

template <int stages, int max_threads, int rows, template <class> class Reader,
          class Real>
int launch_stages(const MediumSweep<Real>& sweep, int wanted,
                  const Launch& launch) {
  using Box = BoxColumn<Real, rows, 16 / sizeof(Real)>;
  const BrickPlan plan(
      sweep.medium.grid.cells, {Box::columns, rows}, launch.block.x,
      std::min(wanted, stages),
      launch.device.multiprocessors * (max_threads / launch.block.x));
  const auto kernel = fused_box<stages, max_threads, Box, Reader<Box>, Real>;
  const auto bytes =
      Reader<Box>::table_bytes +
      launch.block.x / warp_size * sizeof(Edges<stages, typename Box::Row>);
  cuda::allow_shared_bytes(kernel, bytes);
  kernel<<<plan.bricks(), launch.block.x, bytes, launch.stream>>>(sweep, plan);
  cuda::check_launch("fused");
  return plan.steps();
}

}  // namespace

int launch_fused_box(const AnyMediumSweep& any_sweep, int steps,
                     const Launch& launch) {
  return std::visit(
      [&]<class Real>(const MediumSweep<Real>& sweep) {
        const bool is_uniform = sweep.medium.is_even;
        constexpr bool is_single = std::is_same_v<Real, float>;
        const Grid& grid = sweep.medium.grid;
        // A patch finds its cells in a layer by an int.
        if (grid.stride(2) > INT32_MAX)
          return launch_direct_medium(any_sweep, steps, launch);
        // As many steps, and then as many rows, as a thread's registers hold.
        if (launch.block.x > 256) {
          if (!is_uniform)
            return launch_direct_medium(any_sweep, steps, launch);
          return launch_stages<1, max_block_threads, 2, UniformTerms>(
              sweep, steps, launch);
        }
        if (is_uniform)
          return launch_stages<is_single ? 4 : 3, 256, is_single ? 4 : 5,
                               UniformTerms>(sweep, steps, launch);
        return launch_stages<is_single ? 4 : 2, 256, is_single ? 2 : 4,
                             MaterialTerms>(sweep, steps, launch);
      },
      any_sweep);
}

}  // namespace laplace::heat
