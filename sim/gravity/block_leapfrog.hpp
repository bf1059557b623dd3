// Leapfrog with block steps, on any backend. It splits the pairs, and not the bodies, by their
// steps (Pelupessy, Jänes and Portegies Zwart 2012).
//
// Level 0 has all bodies. Those for which its step is too long also make up level 1, which takes
// five steps meanwhile, and so on. A pair is kicked only at the deepest level that has both. So a
// deep level sums the forces among its own bodies alone, and momentum is kept as well as ever.
//
// A step is drift, kick, drift. The middle one of five steps kicks at the same time as the level
// above, which lets one pass both give its own kick and take its pairs out of the longer one.
#pragma once

#include <deque>
#include <functional>

#include "sim/device/selection.hpp"
#include "sim/gravity/body_loops.hpp"
#include "sim/gravity/integrators/integrator.hpp"

namespace laplace::gravity {

// What an engine does for it. A subset's bodies are the first `count` points.
template <class Real>
struct SubsetPasses {
  BodyArrays bodies;
  const Vec3* centre;
  Point<Real>* points;
  std::int64_t* first_broken_step;
  std::function<void(int count, float* tides)> find_tides;
  std::function<void(int count)> sum_forces;
  std::function<void(Move, double time)> kick_all;  // by all forces, external ones too
};

// A level's bodies.
struct Members {
  const int* list;  // null for all
  int count;

  LAPLACE_PORTABLE int operator[](std::int64_t k) const {
    return list != nullptr ? list[k] : static_cast<int>(k);
  }
};

template <class Real>
struct PackMember {
  BodyArrays bodies;
  Members members;
  const Vec3* centre;
  double ahead;  // the time for which it moves straight on
  Point<Real>* points;

  LAPLACE_PORTABLE void operator()(std::int64_t k) const {
    const int i = members[k];
    const Vec3 position = bodies.position[i] + ahead * bodies.velocity[i];
    points[k] = pack_point<Real>(bodies.scaling, position - *centre, bodies.mass[i]);
  }
};

struct MoveMember {
  MoveBody mover;
  Members members;
  const std::uint8_t* skipped;  // may be null

  LAPLACE_PORTABLE void operator()(std::int64_t k) const {
    if (skipped != nullptr && skipped[k] != 0) return;
    const BodyArrays& bodies = mover.bodies;
    const int i = members[k];
    mover.move(i, bodies.position[i], bodies.velocity[i],
               bodies.scaling.restore(bodies.sums[k]).acceleration);
  }
};

// The tide is taken where the body will be in mid-step. Taken at the start, it would give steps
// that are too long on the way in and too short on the way out, and the energy would drift ten
// times as fast. But a straight line leads far away from a tight orbit, so the tide at the start of
// the longest step sets a looser bound.
struct NeedsShorterStep {
  Members members;
  const float* tides_ahead;
  const float* first_tides;  // of all bodies
  float most, most_at_first;

  LAPLACE_PORTABLE bool operator()(int k) const {
    return tides_ahead[k] > most || first_tides[members[k]] > most_at_first;
  }
};

struct ListMember {
  Members members;
  int* chosen;

  LAPLACE_PORTABLE void operator()(std::int64_t k) const { chosen[k] = members[chosen[k]]; }
};

template <class Backend, class Real>
class BlockLeapfrog {
 public:
  BlockLeapfrog(Backend& backend, SubsetPasses<Real> passes)
      : backend_(backend),
        passes_(std::move(passes)),
        tides_(passes_.bodies.count),
        first_tides_(passes_.bodies.count) {}

  // No body turns by more than `angle` in a step, unless it is in the last of the levels.
  std::int64_t step(const StepRequest& request, double angle, int levels) {
    request_ = request;
    angle_ = angle;
    faster_.resize(levels);
    body_steps_ = 0;
    if (levels > 1) find_tides(0, 0, first_tides_.data());
    take_steps(0, 1);
    return body_steps_;
  }

 private:
  static constexpr int ratio = 5;

  Members members(int level) {
    if (level == 0) return {nullptr, passes_.bodies.count};
    return {faster_[level - 1].chosen(), faster_[level - 1].size()};
  }
  bool has_faster(int level) const { return faster_[level].size() > 0; }
  double dt(int level) const { return request_.dt / std::pow(ratio, level); }

  // NOLINTBEGIN(misc-no-recursion): as deep as there are levels
  void take_steps(int level, int count) {
    for (int k = 0; k < count; ++k) {
      go_to_middle(level);
      kick(level);
      go_to_end(level);
    }
  }

  void go_to_middle(int level) {
    choose_faster(level);
    body_steps_ += members(level).count - faster_[level].size();
    drift(level);
    if (!has_faster(level)) return;
    take_steps(level + 1, ratio / 2);
    go_to_middle(level + 1);
  }

  void go_to_end(int level) {
    drift(level);
    if (!has_faster(level)) return;
    go_to_end(level + 1);
    take_steps(level + 1, ratio / 2);
  }
  // NOLINTEND(misc-no-recursion)

  // That level, and all below it.
  void kick(int top) {
    for (int level = top; level == top || has_faster(level - 1); ++level) {
      const Move move{dt(level) - (level > top ? dt(level - 1) : 0), request_.number};
      if (level == 0) {
        passes_.kick_all(move, request_.time + request_.dt / 2);
        continue;
      }
      pack(level, 0);
      passes_.sum_forces(members(level).count);
      move_members(level, {.first_kick = move}, nullptr);
    }
  }

  // By half a step, those that no deeper level moves.
  void drift(int level) {
    move_members(level, {.drift = {dt(level) / 2, request_.number}},
                 has_faster(level) ? faster_[level].marks() : nullptr);
  }

  void move_members(int level, const Moves& moves, const std::uint8_t* skipped) {
    const MoveBody mover{passes_.bodies, moves, passes_.first_broken_step};
    backend_.for_each(members(level).count, MoveMember{mover, members(level), skipped});
  }

  void pack(int level, double ahead) {
    backend_.for_each(
        members(level).count,
        PackMember<Real>{passes_.bodies, members(level), passes_.centre, ahead, passes_.points});
  }

  void find_tides(int level, double ahead, float* tides) {
    pack(level, ahead);
    passes_.find_tides(members(level).count, tides);
  }

  void choose_faster(int level) {
    Selection<Backend>& faster = faster_[level];
    if (level + 1 == std::ssize(faster_)) return faster.clear();
    find_tides(level, dt(level) / 2, tides_.data());
    const Scaling& scaling = passes_.bodies.scaling;
    const double frequency = angle_ / dt(level);
    const double most = frequency * frequency / scaling.acceleration / scaling.length;
    faster.choose(
        backend_, members(level).count,
        NeedsShorterStep{members(level), tides_.data(), first_tides_.data(),
                         static_cast<float>(most), static_cast<float>(ratio * ratio * most)});
    backend_.for_each(faster.size(), ListMember{members(level), faster.chosen()});
  }

  Backend& backend_;
  SubsetPasses<Real> passes_;
  typename Backend::template Buffer<float> tides_, first_tides_;
  std::deque<Selection<Backend>> faster_;  // for each level, the next one's members
  StepRequest request_;
  double angle_ = 0;
  std::int64_t body_steps_ = 0;
};

}  // namespace laplace::gravity
