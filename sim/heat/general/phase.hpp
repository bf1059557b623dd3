// The one unknown of a cell is its level: the temperature, plus the latent heat that it has taken
// up over a specific heat. Unlike the temperature, that goes on rising while the cell melts.
#pragma once

#include <algorithm>

#include "sim/core/expr/program.hpp"

namespace laplace::heat {

struct Phase {
  double solidus = INFINITY;
  double range = 0;  // up to the liquidus
  double shift = 0;  // of a liquid's level

  LAPLACE_PORTABLE double width() const { return range + shift; }
  LAPLACE_PORTABLE bool is_melting(double level) const {
    return level > solidus && level < solidus + width();
  }

  LAPLACE_PORTABLE double liquid(double level) const {
    return is_melting(level) ? (level - solidus) / width() : (level > solidus ? 1 : 0);
  }
  LAPLACE_PORTABLE double temperature(double level) const {
    if (is_melting(level)) return solidus + range * liquid(level);
    return level > solidus ? level - shift : level;
  }
  // Of the temperature, by the level.
  LAPLACE_PORTABLE double slope(double level) const {
    return is_melting(level) ? range / width() : 1;
  }

  // `share` of it is liquid, if the temperature leaves that open.
  LAPLACE_PORTABLE double level(double temperature, double share = 0) const {
    if (temperature < solidus) return temperature;
    if (temperature > solidus + range) return temperature + shift;
    return solidus + width() * (range > 0 ? (temperature - solidus) / range : share);
  }

  // Newton's method must look again just past the next change of phase.
  LAPLACE_PORTABLE double limit_move(double from, double to) const {
    if (shift == 0) return to;
    const double nudge = 1e-12 * (std::abs(solidus) + width());
    for (const double change : {solidus, solidus + width()}) {
      if (from <= change) to = std::min(to, change + nudge);
      if (from >= change) to = std::max(to, change - nudge);
    }
    return to;
  }

  // The same term, with Op::temperature standing for the level.
  Term in_level(const Term& term) const;
};

}  // namespace laplace::heat
