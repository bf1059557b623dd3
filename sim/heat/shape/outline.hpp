// The form of a region, as the places where a line along an axis enters and leaves it.
#pragma once

#include <memory>

#include "sim/core/expr/formula_view.hpp"
#include "sim/heat/problem/settings.hpp"

namespace laplace::heat {

struct Crossing {
  double at;
  Coordinates normal;  // of unit length, and either way round
};

inline Crossing square_crossing(int axis, double at) {
  Crossing crossing{at, {}};
  crossing.normal.at(axis) = 1;
  return crossing;
}

class Outline {
 public:
  virtual ~Outline() = default;

  // Appends them in rising order, an exit after each entry. They may lie past the grid. Any number
  // of threads may call it. Throws InputError.
  virtual void cross(int axis, const Coordinates& through, std::vector<Crossing>& found) const = 0;
  // Where it has flat sides square to the axis.
  virtual std::vector<double> planes(int axis) const = 0;
  // Whether it may have any other sides.
  virtual bool is_curved() const = 0;
};

// The settings outlive it.
std::unique_ptr<Outline> make_outline(const Settings& settings, int region_number);
// What that gives for a `where` that is integrated, and for a mesh.
std::unique_ptr<Outline> make_formula_outline(const Settings& settings, int region_number);
std::unique_ptr<Outline> make_mesh_outline(const Settings& settings, int region_number);

}  // namespace laplace::heat
