// Several steps through a medium, for one trip to memory.
//
// Each stage takes one step. It keeps one layer, and the heating of its cells
// from every side but above. The next layer to arrive completes that sum, and
// the stage passes its own on to the next stage, a step older. The terms are
// added in the order of Medium::heating, so the bits are those of `direct`.
#pragma once

#include "sim/heat/kernels/cells.cuh"

namespace laplace::heat {

// `Layer` is what a layer brings with it beside its temperatures: its rate(),
// what is supplied(), and its couplings to the cells below() it.
template <int stages, class Shape, class Layer>
class Pipeline {
 public:
  using Real = typename Shape::Real;
  using Row = typename Shape::Row;
  using Patch = typename Shape::Patch;

  // Stages past `steps` pass their layers on as they are.
  __device__ explicit Pipeline(int steps) : steps_(steps) {}

  // Takes a layer in, and gives back the one `stages` below it, stepped.
  // `rate(layer, j, k)` is that of row j and column k.
  // With `all_change`, every stage steps, and no layer is past a wall.
  template <bool all_change = false, class Rate>
  __device__ Patch push(Patch arriving, const Layer& layer, const Rate& rate) {
#pragma unroll
    for (int t = stages; t > 0; --t) layers_[t] = layers_[t - 1];
    layers_[0] = layer;
#pragma unroll
    for (int t = 0; t < stages; ++t) {
      Shape::for_each_cell([&](int j, int k) {
        Real& kept = kept_[t][j].at[k];
        Real& heating = heating_[t][j].at[k];
        const Real before = kept;
        kept = arriving[j].at[k];
        const Real coupling = layers_[t].below(j, k);
        const Real rise = kept - before;
        const Real after = fma(rate(layers_[t + 1], j, k),
                               fma(coupling, rise, heating), before);
        const bool changes =
            all_change || (t < steps_ && layers_[t + 1].changes());
        arriving[j].at[k] = changes ? after : before;
        heating = fma(-coupling, rise, layers_[t].supplied(j, k));
      });
    }
    return arriving;
  }

  __device__ const Patch& kept(int t) const { return kept_[t]; }
  __device__ const Layer& layer(int t) const { return layers_[t]; }

  // Call for each stage after each push. `coupling(j, k)` is to the west of
  // that cell.
  template <class Coupling>
  __device__ void heat_along_x(int t, const Coupling& coupling) {
#pragma unroll
    for (int j = 0; j < Shape::rows; ++j) {
      const Row& row = kept_[t][j];
      const Real west = row.west();
      const Real east = row.east();
#pragma unroll
      for (int k = 0; k < Shape::columns; ++k) {
        add(heating_[t][j].at[k], coupling(j, k), coupling(j, k + 1),
            k > 0 ? row.at[k - 1] : west, row.at[k],
            k + 1 < Shape::columns ? row.at[k + 1] : east);
      }
    }
  }

  // And in 3D then this, with the rows on either side of the patch.
  template <class Coupling>
  __device__ void heat_along_y(int t, const Coupling& coupling, Row south,
                               Row north) {
    const Patch& patch = kept_[t];
    Shape::for_each_cell([&](int j, int k) {
      add(heating_[t][j].at[k], coupling(j, k), coupling(j + 1, k),
          (j > 0 ? patch[j - 1] : south).at[k], patch[j].at[k],
          (j + 1 < Shape::rows ? patch[j + 1] : north).at[k]);
    });
  }

 private:
  // A difference is written alike for both its cells, and so taken only once.
  static __device__ void add(Real& heating, Real to_before, Real to_after,
                             Real before, Real here, Real after) {
    heating = fma(-to_before, here - before, heating);
    heating = fma(to_after, after - here, heating);
  }

  int steps_;
  Layer layers_[stages + 1] = {};
  Patch kept_[stages] = {};
  Patch heating_[stages] = {};
};

}  // namespace laplace::heat
