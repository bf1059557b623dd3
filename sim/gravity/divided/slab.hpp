// Where ranks divide the bodies, each has on its host a slab of them: a run, in the input's order.
#pragma once

#include <algorithm>

#include "sim/device/ranks.hpp"
#include "sim/gravity/bodies.hpp"

namespace laplace::gravity {

// Which of some bodies a rank makes or reads. By default, all.
struct BodySlab {
  Range kept{0, max_bodies};
  const Ranks* ranks = &Ranks::alone();

  // Throws InputError if there are more ranks than bodies.
  static BodySlab of(int bodies, const Ranks& ranks);
  // Among the bodies from `first` on.
  BodySlab from(int first) const { return {{kept.begin - first, kept.end - first}, ranks}; }
  // Those that are kept of the first `count`.
  Range among(int count) const {
    return {std::clamp(kept.begin, 0, count), std::clamp(kept.end, 0, count)};
  }
};

// Takes all bodies in turn, and keeps those of a slab.
struct SlabFiller {
  BodySlab slab;
  Bodies kept{};
  int count = 0;

  void add(double mass, Vec3 position, Vec3 velocity) {
    if (slab.kept.contains(count++)) kept.add(mass, position, velocity);
  }
};

// Picks one body in each `stride`, at a place that is in step with no pattern of the input.
struct Thinning {
  int stride;
  int count;  // of those that are picked

  // At least `wanted`, if there are so many.
  static constexpr Thinning to(int wanted, int bodies) {
    const int stride = std::max(bodies / wanted, 1);
    return {stride, bodies / stride};
  }

  // A body's number among those that are picked, or -1.
  constexpr int number_of(int place) const {
    const int number = place / stride;
    std::uint64_t bits = number + 1;
    for (int round = 0; round < 3; ++round) bits = (bits ^ (bits >> 29U)) * 0x9E3779B97F4A7C15ULL;
    const auto picked = static_cast<int>((bits >> 32U) % static_cast<unsigned>(stride));
    return number < count && place % stride == picked ? number : -1;
  }
};

// For rows of doubles alone.
template <class Row>
void add_up_rows(const Ranks& ranks, std::vector<Row>& rows) {
  ranks.add_up(
      {reinterpret_cast<double*>(rows.data()), rows.size() * sizeof(Row) / sizeof(double)});
}

// Where each rank's slab begins, and then the count of all bodies.
std::vector<int> find_slab_borders(const Bodies& slab, const Ranks& ranks);

// Some tens of thousands of the bodies, and the same on every rank.
struct BodySample {
  Bodies bodies;
  double heavy = INFINITY;  // those above this mass are all there, as far as there is room
  int stands_for = 1;       // each of the others

  // With each light body as heavy as those that it stands for.
  Bodies weighted() const;
};

BodySample sample_bodies(const Bodies& slab, const Ranks& ranks);

}  // namespace laplace::gravity
