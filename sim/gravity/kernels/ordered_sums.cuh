// Lets many blocks add to the same bodies' totals in a fixed order, which
// floating-point atomics cannot do.
//
// There are a few pages, each with a total for every body. On each page
// every tile of bodies has a counter of the entries made so far, and a block
// waits until the counter reaches its turn. It cannot wait for ever: blocks
// take their work in order from a ticket machine, so whoever has the turn
// before is already running.
#pragma once

#include <cuda/atomic>

#include "sim/gravity/pair.hpp"

namespace laplace::gravity {

// One body's total, from its place on the first page.
template <class Real>
__device__ ForceSum<double> add_pages(const ForceSum<Real>* first, int pages,
                                      std::size_t page_size) {
  // Loading a batch before adding any of it waits for memory only once.
  constexpr int batch = 72 / sizeof(Real);
  ForceSum<double> total{};
  for (int page = 0; page < pages; page += batch) {
    ForceSum<Real> parts[batch];
#pragma unroll
    for (int k = 0; k < batch; ++k) {
      parts[k] =
          page + k < pages ? first[(page + k) * page_size] : ForceSum<Real>{};
    }
#pragma unroll
    for (int k = 0; k < batch; ++k) total += parts[k];
  }
  return total;
}

struct OrderedSums {
  ForceSum<double>* totals;     // [page][tile][body in tile]
  unsigned long long* entries;  // [page][tile], and then the ticket machine
  int pages;
  int tiles;
  int tile_bodies;

  constexpr int counters() const { return pages * tiles + 1; }

  // The same number for the whole block: 0 for the first block to ask, and so
  // on through all the launches of a pass.
  __device__ unsigned long long take_ticket() const {
    __shared__ unsigned long long ticket;
    if (threadIdx.x == 0) ticket = atomicAdd(entries + pages * tiles, 1ULL);
    __syncthreads();  // Everyone sees the ticket.
    return ticket;
  }

  // Adds each thread's sums to bodies threadIdx.x + k * blockDim.x of a tile.
  template <int held, class Real>
  __device__ void enter(int page, int tile, int turn,
                        const ForceSum<Real> (&sums)[held]) const {
    const int account = page * tiles + tile;
    ::cuda::atomic_ref<unsigned long long, ::cuda::thread_scope_device> count(
        entries[account]);
    if (turn > 0) {
      while (threadIdx.x == 0 &&
             count.load(::cuda::memory_order_acquire) != unsigned(turn)) {
        __nanosleep(100);
      }
      __syncthreads();  // Nobody reads the totals before the block's turn.
    }
    ForceSum<double>* mine =
        totals + std::size_t(account) * tile_bodies + threadIdx.x;
#pragma unroll
    for (int k = 0; k < held; ++k) {
      ForceSum<double> total =
          turn > 0 ? mine[k * blockDim.x] : ForceSum<double>{};
      total += sums[k];
      mine[k * blockDim.x] = total;
    }
    __syncthreads();  // All have written before the turn passes on.
    if (threadIdx.x == 0) count.store(turn + 1, ::cuda::memory_order_release);
  }

  // A body's total over all pages, once every block has finished. Totals that
  // no block enters must be 0.
  __device__ ForceSum<double> balance(int body) const {
    return add_pages(totals + body, pages, std::size_t(tiles) * tile_bodies);
  }
};

}  // namespace laplace::gravity
