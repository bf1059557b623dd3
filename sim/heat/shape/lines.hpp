// Bundles of lines through the grid along each axis, with the regions that each passes. All volumes
// and areas are sums over them. No flat side that is square to an axis falls within a line's
// cross-section, so those are exact.
#pragma once

#include <span>

#include "sim/heat/shape/outline.hpp"

namespace laplace::heat {

// It ends where the next begins, or with the grid.
struct Stretch {
  double begin;
  std::array<float, 3> normal;  // of the border there
  int region;
};

struct Line {
  int axis;
  Symmetry symmetry;
  Coordinates through;
  double section;  // in the grid's own coordinates
  std::span<const Stretch> stretches;
  Coordinates widths{};  // of that section

  // These two count the turn about an axis or a centre.
  double area_at(double place) const;
  double volume(double from, double to) const;
  // The stretch that one is in on leaving that place, in the direction 1 or -1.
  int stretch_from(double place, int direction) const;
};

class Lines {
 public:
  // The settings outlive it. Throws InputError.
  Lines(const Settings& settings, int threads);

  // Calls `visit` on several threads, with the first cell of each row of cells along the axis, and
  // the lines through that row.
  void for_each_row(int axis,
                    const std::function<void(const Cell&, std::span<const Line>)>& visit) const;
  // Any other one.
  std::vector<Stretch> cast(int axis, const Coordinates& through) const;

 private:
  struct Strip {
    double middle;
    double width;
  };

  // The parts of each cell along an axis.
  struct Strips {
    std::vector<Strip> all;
    std::vector<int> first;
  };

  Strips make_strips(int axis) const;
  double snap(int axis, double place) const;
  void cover(std::vector<Stretch>& line, int axis, const Crossing& entry, const Crossing& exit,
             int region) const;

  const Settings& settings_;
  int threads_;
  double mesh_rounding_;  // 0 with no mesh
  std::vector<std::unique_ptr<Outline>> outlines_;
  std::array<Strips, 3> strips_;
  std::array<std::vector<std::vector<Stretch>>, 3> lines_;
};

}  // namespace laplace::heat
