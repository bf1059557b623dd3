// One stage of a cell with simple formulas: the operations of row_loops.cpp, in
// the same order. Follows the generated functions `react` and `conduct`.
#pragma once

#include "sim/heat/generated/cell.cuh"
#include "sim/heat/generated/watch.cuh"

using Scheme = laplace::heat::ReactionScheme<Real>;

// The fields, and then their conductivities if those vary.
struct State {
  static constexpr int size = conducts_variably ? 2 * fields : fields;
  Real at[size];
};

// What is watched, in order: the slopes' cores, the conductivities, and each
// field before and after.
constexpr int first_conductivity = slope_cores;
constexpr int first_before = first_conductivity + State::size - fields;
constexpr int first_after = first_before + fields;

struct Update {
  const Numbers& numbers;
  const Scheme& scheme;
  Watch<may_have_pole ? first_after + fields : first_before> watch;

  // Once its fields are set.
  __device__ void complete(State& state, const Grid& grid) const {
    if constexpr (conducts_variably)
      conduct(numbers, 0, Cell{grid, {}, {}, state.at}, state.at + fields);
  }

  __device__ static Real conducted(int field, const State& low,
                                   const State& own, const State& high) {
    if constexpr (conducts_variably) {
      // Written alike for both its cells, so that it is worked out once.
      const auto through = [&](const State& a, const State& b) {
        return (a.at[fields + field] + b.at[fields + field]) *
               (b.at[field] - a.at[field]);
      };
      return through(own, high) - through(low, own);
    } else {
      return fma(Real(-2), own.at[field], low.at[field] + high.at[field]);
    }
  }

  // Beyond a wall lies the cell's mirror image, and `walls` has a bit for each.
  // Only a cell that `counts` is watched.
  __device__ State step(int stage, Cell cell, const State& own,
                        const State* beside, const State* start, unsigned walls,
                        bool counts, bool is_first) {
    Real cores[core_count];
    cell.values = own.at;
    react(numbers, stage, cell, cores);
    State next;
#pragma unroll
    for (int field = 0; field < fields; ++field) {
      const auto& factors = scheme.factors[field];
      Real gain = 0;
      if (reacts(field)) {
        gain = fma(factors.own, own.at[field], factors.offset);
        gain = fma(factors.scale, cores[core_of(field)], gain);
      }
#pragma unroll
      for (int axis = 0; axis < dimensions; ++axis) {
        gain =
            fma(factors.shares[axis],
                conducted(field, beside[2 * axis], own, beside[2 * axis + 1]),
                gain);
      }
      Real& value = next.at[field] = own.at[field] + gain;
      if (start != nullptr) value = Real(0.5) * (start->at[field] + value);
      if (walls != 0)
        add_walls(field, cell, own, walls, start != nullptr, value);
    }
    if (counts) look_at(cores, own, next, is_first);
    return next;
  }

  __device__ void add_walls(int field, const Cell& cell, const State& own,
                            unsigned walls, bool is_second, Real& value) const {
#pragma unroll
    for (int wall = 0; wall < 2 * dimensions; ++wall) {
      const auto* faces = scheme.walls[field][wall];
      if ((walls >> wall & 1) == 0 || faces == nullptr) continue;
      const auto& face = faces[cell.face(wall / 2)];
      double inflow = face.inflow(own.at[field]);
      if constexpr (conducts_variably)
        inflow *= face.share(own.at[fields + field]);
      value +=
          Real(scheme.wall_scales[wall / 2] / (is_second ? 2 : 1) * inflow);
    }
  }

  __device__ void look_at(const Real* cores, const State& own,
                          const State& next, bool is_first) {
#pragma unroll
    for (int k = 0; k < slope_cores; ++k) {
      // Every pass has cells that `direct` takes.
      if (stages > 1 && is_uniform(k)) continue;
      watch.add(k, is_polynomial || isfinite(cores[k]) ? cores[k] : 0);
    }
#pragma unroll
    for (int field = 0; field < fields; ++field) {
      if constexpr (conducts_variably)
        watch.add(first_conductivity + field, own.at[fields + field]);
      if constexpr (may_have_pole) {
        if (is_first) watch.add(first_before + field, own.at[field]);
        watch.add(first_after + field, next.at[field]);
      }
    }
  }

  // Of a state that is stored.
  __device__ void check(State state, const Grid& grid) {
    complete(state, grid);
#pragma unroll
    for (int field = 0; field < fields; ++field) {
      watch.check(state.at[field]);
      if constexpr (conducts_variably)
        watch.add(first_conductivity + field, state.at[fields + field]);
    }
  }
  __device__ void finish(bool counts) {
    watch.publish(scheme.extremes, counts);
  }
};
