// The Wisdom-Holman map in Jacobi coordinates, for planetary systems side by side, one a lane. With
// DualVec3 it carries a tangent vector along.
#pragma once

#include "sim/device/cpu/hardware_fma.hpp"
#include "sim/gravity/ensemble/planet.hpp"
#include "sim/gravity/ensemble/progress.hpp"
#include "sim/gravity/planets/jacobi_map.hpp"

namespace laplace::gravity {

inline std::vector<Motion> about_first(const std::vector<Motion>& motions) {
  std::vector<Motion> rest(motions.begin() + 1, motions.end());
  for (Motion& motion : rest) motion = motion - motions[0];
  return rest;
}

// Its drifts and kicks are in each lane's own steps.
template <class Vector>
class JacobiLanes {
 public:
  struct PlanetRow {
    MotionLanes<Vector> jacobi;
    MotionLanes<Vector> heliocentric;
    Lanes<Vector> pull;
    NumberLanes gm{}, mu{}, share{}, inverse_inner{};
  };

  explicit JacobiLanes(int planets) : rows(planets) {}

  void load(int lane, const PlanetarySystem& system, const MemberProgress& progress) {
    const std::vector<Motion> motions = to_jacobi(system, about_first(progress.motions));
    const std::vector<Motion> tangents =
        progress.tangents.empty() ? motions : to_jacobi(system, about_first(progress.tangents));
    double mu = star_gm_[lane] = system.star.gm;
    relativity_[lane] = system.relativistic_length;
    for (int i = 0; i < system.size(); ++i) {
      PlanetRow& row = rows[i];
      row.jacobi.set(lane, motion_from(motions[i], tangents[i], Vector{}));
      row.inverse_inner[lane] = 1 / mu;
      row.gm[lane] = system.planets[i].gm;
      row.mu[lane] = mu += row.gm[lane];
      row.share[lane] = row.gm[lane] / mu;
    }
  }

  void drift(double steps) {
    with_widest_vectors([&] {
      NumberLanes time;
      for_each_lane([&](int lane) { time[lane] = steps * dt[lane]; });
      MotionLanes<Vector> centre;
      for (PlanetRow& row : rows) kepler_drift(row.jacobi, row.mu, time);
      for (PlanetRow& row : rows) {
        for_each_lane([&](int lane) {
          row.heliocentric.set(lane, row.jacobi.get(lane) + centre.get(lane));
          centre.set(lane, centre.get(lane) + row.share[lane] * row.jacobi.get(lane));
        });
      }
    });
  }

  // After a drift. JacobiMap::kick is the same for one system.
  void kick(double steps) {
    with_widest_vectors([&] {
      for (auto row = rows.begin(); row != rows.end(); ++row) {
        for_each_lane([&](int lane) {
          row->pull.set(lane, star_gm_[lane] * stellar_pull(row->heliocentric.position.get(lane),
                                                            relativity_[lane]));
        });
        for (auto inner = rows.begin(); inner != row; ++inner) pull_together(*inner, *row);
      }
      Lanes<Vector> outer;
      for (auto row = rows.rbegin(); row != rows.rend(); ++row) {
        for_each_lane([&](int lane) {
          const auto [position, velocity] = row->jacobi.get(lane);
          outer.set(lane, outer.get(lane) + row->gm[lane] * row->pull.get(lane));
          const Vector rest = (row->pull.get(lane) + newtonian_pull(position, row->mu[lane])) +
                              row->inverse_inner[lane] * outer.get(lane);
          row->jacobi.velocity.set(lane, velocity + steps * dt[lane] * rest);
        });
      }
    });
  }

  // Scales a lane's tangent to length 1, and returns what that was.
  double normalise_tangent(int lane) {
    double square = 0;
    for (const PlanetRow& row : rows)
      square += tangent_square(tangent_of(row.jacobi.get(lane)), dt[lane]);
    const double length = std::sqrt(square);
    for (PlanetRow& row : rows) {
      const MotionOf<Vector> motion = row.jacobi.get(lane);
      row.jacobi.set(lane,
                     motion_from(values_of(motion), (1 / length) * tangent_of(motion), Vector{}));
    }
    return length;
  }

  std::vector<PlanetRow> rows;
  NumberLanes dt{};  // 0 in a lane that is not in use

 private:
  static void pull_together(PlanetRow& inner, PlanetRow& outer) {
    for_each_lane([&](int lane) {
      const Vector pull = newtonian_pull(
          outer.heliocentric.position.get(lane) - inner.heliocentric.position.get(lane), 1);
      inner.pull.set(lane, inner.pull.get(lane) + outer.gm[lane] * pull);
      outer.pull.set(lane, outer.pull.get(lane) - inner.gm[lane] * pull);
    });
  }

  NumberLanes star_gm_{};
  NumberLanes relativity_{};
};

}  // namespace laplace::gravity
