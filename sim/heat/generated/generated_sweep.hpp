// Explicit steps by the kernels `direct` and `fused` in this folder, with a
// scene's formulas compiled into them.
#pragma once

#include "sim/core/expr/cuda_source.hpp"
#include "sim/core/timeline.hpp"
#include "sim/device/generated_kernel.hpp"
#include "sim/heat/generated/arguments.hpp"
#include "sim/heat/problem/grid.hpp"

namespace laplace::heat {

// The particulars of a problem, from which its kernels are written.
struct SweepCode {
  CudaFormulas formulas;
  std::string scheme;  // the source of an Update, or the line that includes it
  int fields = 1;
  int order = 1;
  int values_in_cell = 1;  // in a State
  int watched = 0;         // ranges
  int operations = 0;      // in the formulas
  bool flushes_subnormals = false;

  // Of `fused`, as many as fit a thread's registers; or 0 if not even a few do.
  int count_stages(std::size_t real_bytes, int block_threads) const;
  // Whether the numbers of so many stages fit a kernel's arguments.
  bool fits(int stages) const;
  KernelSource write_direct(const Grid& grid) const;
  KernelSource write_fused(const Grid& grid, int stages,
                           int block_threads) const;
  // `direct`, and in 2D `fused` if it has room.
  std::vector<KernelSource> write_all(const Grid& grid, std::size_t real_bytes,
                                      int block_threads) const;
};

// A grid's, with the arrays that it points to.
template <class Real>
class OwnedKernelGrid {
 public:
  OwnedKernelGrid(const AnyBackend& backend, const Grid& grid);
  const KernelGrid<Real>* get() const { return &view_; }

 private:
  std::array<DeviceArray<Real>, 3> centres_;
  std::array<DeviceArray<double>, 3> exact_centres_;
  KernelGrid<Real> view_{};
};

template <class Real>
class GeneratedSweep {
 public:
  // With the backend's kernel `fused`, a pass takes up to `most_stages`. The
  // grid has under 2³¹ cells. Throws InputError.
  GeneratedSweep(const AnyBackend& backend, const Grid& grid, SweepCode code,
                 int most_stages);

  // How many go in one trip through memory; 0 if each makes its own.
  int fused_stages() const { return fused_ ? fused_stages_ : 0; }

  // `in` stays as it is. Each stage leaves out one more layer at an end that is
  // `cut` from other ranks' cells.
  void queue(const Real* in, Real* out, int stages, const Timeline& times,
             const void* scheme, std::array<bool, 2> cut = {});

 private:
  void queue_fused(const Real* in, Real* out, std::span<const double> times,
                   const void* scheme);

  Grid grid_;
  SweepCode code_;
  OwnedKernelGrid<Real> kernel_grid_;
  DeviceTables tables_;
  DeviceArray<Real> scratch_;
  GeneratedKernel direct_;
  int direct_blocks_;
  int fused_threads_;
  int fused_stages_;
  std::optional<GeneratedKernel> fused_;
  int fused_warps_ = 0;  // that run at once
  Rectangle inside_{};   // what `fused` takes
};

}  // namespace laplace::heat
