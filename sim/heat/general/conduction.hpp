// The heat that is conducted between two cells of a general problem.
#pragma once

#include <algorithm>
#include <cfloat>

#include "sim/core/portable.hpp"

namespace laplace::heat {

// Through one face.
struct Gain {
  double heating = 0;
  double by_own = 0;    // how it falls as the cell's level rises
  double by_other = 0;  // how it rises with the level beyond
  double exchange = 0;  // in W/m³K, for the limit of stability
};

// Along one axis. It has no branches, so that a loop over a row becomes vector code.
struct Conduction {
  const double* k;
  const double* k_slope;
  const double* temperature;
  const double* temperature_slope;
  const int* medium;  // the same for two cells whose conductivities are one function of the state
  double per_area;

  // The harmonic mean is exact for layers, and the plain one for a conductivity that is linear in
  // T.
  LAPLACE_PORTABLE Gain into(int i, int j) const {
    const double own = k[i];
    const double other = k[j];
    const bool is_plain_mean = medium[i] == medium[j];
    const double harmonic_share = other / std::max(own + other, DBL_MIN);
    const double own_share = is_plain_mean ? 0.5 : harmonic_share;
    const double conductance = per_area * own_share * (own + (is_plain_mean ? other : own));
    const double rise = temperature[j] - temperature[i];
    // A derivative of the wrong sign would make the solver unstable.
    const auto slope = [&](int cell, double share, double towards) {
      const double change = 2 * share * share * per_area * k_slope[cell];
      return std::max(conductance * temperature_slope[cell] - towards * change, 0.0);
    };
    return {conductance * rise, slope(i, own_share, rise), slope(j, 1 - own_share, -rise),
            conductance};
  }

  // The same through a face of CutCells.
  LAPLACE_PORTABLE Gain through(int i, int j, double area, std::array<double, 2> lengths,
                                double contact) const {
    const bool is_plain_mean = medium[i] == medium[j];
    const double own = std::max(is_plain_mean ? (k[i] + k[j]) / 2 : k[i], 1e-150);
    const double other = std::max(is_plain_mean ? own : k[j], 1e-150);
    const double resistance = lengths[0] / own + lengths[1] / other + contact;
    const double conductance = area / resistance;
    const double rise = temperature[j] - temperature[i];
    const auto slope = [&](int cell, double length, double conductivity, double towards) {
      const double share =
          (is_plain_mean ? (lengths[0] + lengths[1]) / 2 : length) / conductivity / resistance;
      return conductance *
             std::max(temperature_slope[cell] - towards * share * k_slope[cell] / conductivity,
                      0.0);
    };
    return {conductance * rise, slope(i, lengths[0], own, rise), slope(j, lengths[1], other, -rise),
            conductance};
  }
};

}  // namespace laplace::heat
