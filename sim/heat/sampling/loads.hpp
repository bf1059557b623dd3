// A scene's formulas as the functions that its user meant, before a grid or a step samples them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sim/core/expr/interval.hpp"
#include "sim/heat/problem/settings.hpp"

namespace laplace::heat {

enum class LoadKind { heat, coefficient, temperature };

// A source, or a value of a wall.
struct Load {
  std::string key;  // in the scene
  LoadKind kind;
  Term term;     // 0 where a region overrides it
  EventBox box;  // flat along the axes that it does not extend in; its time is left to the caller
  bool is_on_a_void = false;  // its box is then the body's
};

// Those that are not just a number all over their box.
std::vector<Load> varying_loads(const Settings& settings);

EventBox body_box(const Settings& settings);

// The regions as their `where` draws them. Material 0 is what no region covers.
class RegionShapes {
 public:
  explicit RegionShapes(const Settings& settings);

  // The cells outside which a region's `where` is false.
  const std::array<Range, 3>& cells_around(std::size_t material) const { return cells_[material]; }
  EventBox box_around(std::size_t material) const;

  // Within box_around(near), each material's value where that material is.
  Term piecewise(std::size_t near, const std::function<Term(std::size_t material)>& value) const;
  // 1 where the material is, and else 0.
  Term indicator(std::size_t material) const;

 private:
  const Settings& settings_;
  std::vector<Term> conditions_;
  std::vector<std::array<Range, 3>> cells_;
};

}  // namespace laplace::heat
