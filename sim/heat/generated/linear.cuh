// One step of a cell of one material in 2D, with a source that moves: the
// operations of Medium::heating, in the same order. Follows the generated
// function `source`, and has the members of reactions.cuh.
#pragma once

#include "sim/heat/generated/cell.cuh"

using Scheme = laplace::heat::LinearScheme<Real>;

struct State {
  static constexpr int size = 1;
  Real at[size];
};

struct Update {
  const Numbers& numbers;
  const Scheme& scheme;

  __device__ State step(int stage, const Cell& cell, const State& own,
                        const State* beside, const State* /*start*/,
                        unsigned walls, bool /*counts*/,
                        bool /*is_first*/) const {
    const auto for_each_wall = [&](const auto& visit) {
      visit(2), visit(0), visit(1), visit(3);
    };
    const auto is_at = [&](int wall) { return (walls >> wall & 1) != 0; };
    const auto of_face = [&](const Real* const* values, int wall) {
      return values[wall][cell.face(wall / 2)];
    };
    const Real centre = own.at[0];
    Real heating = 0;
    source(numbers, stage, cell, &heating);
    for_each_wall([&](int wall) {
      if (is_at(wall) && scheme.gives_heat[wall])
        heating += of_face(scheme.wall_values, wall);
    });
    // NOLINTBEGIN(bugprone-narrowing-conversions): it sees only the host's fma
    for_each_wall([&](int wall) {
      const Real coupling = scheme.couplings[wall / 2];
      const Real other = beside[wall].at[0];
      if (!is_at(wall)) {
        // A difference is written alike for both its cells, and taken once.
        heating = wall % 2 == 0 ? fma(-coupling, centre - other, heating)
                                : fma(coupling, other - centre, heating);
      } else if (scheme.wall_couplings[wall] != nullptr) {
        heating = fma(of_face(scheme.wall_couplings, wall),
                      of_face(scheme.wall_values, wall) - centre, heating);
      }
    });
    // NOLINTEND(bugprone-narrowing-conversions)
    return {fma(scheme.rate, heating, centre)};
  }

  // A linear problem is stable or not before it begins.
  __device__ void complete(State& /*state*/, const Grid& /*grid*/) const {}
  __device__ void check(const State& /*state*/, const Grid& /*grid*/) const {}
  __device__ void finish(bool /*counts*/) const {}
};
