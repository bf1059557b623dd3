// What the formulas say of every cell, at some levels and a time.
#pragma once

#include "sim/heat/general/stencil_solver.hpp"
#include "sim/heat/general/substance.hpp"

namespace laplace::heat {

// A value that makes no sense. A solver may step back from it.
struct BadValue {
  std::string message;
};

// Slopes are by the level.
class CellStates {
 public:
  // Throws InputError.
  CellStates(const Settings& settings, int threads);

  // These throw BadValue. The second also does the first.
  void update_enthalpy(const CellValues& levels);
  void update(const CellValues& levels, double time);
  // Changes the levels until the cells have those enthalpies.
  void find_levels(const CellValues& enthalpies, CellValues& levels) const;

  int number_of(int i) const { return numbers_ != nullptr ? numbers_[i] : 0; }
  const Substance& substance(int i) const { return substances[number_of(i)]; }
  BatchFormula::Result enthalpy_at(int i, double level) const;
  // That of cell j, as if it were of the material at i.
  double enthalpy_seen_from(int i, int j) const;
  const CellValues& conductivity(int axis) const {
    return conductivity_[axis % conductivity_.size()];
  }
  const CellValues& conductivity_slope(int axis) const {
    return conductivity_slope_[axis % conductivity_.size()];
  }
  // " at x = 0.5, where T = 300"
  std::string describe(const BatchFormula::Place& place, double its_temperature) const;

  Lattice lattice;
  std::vector<Substance> substances;
  std::vector<BatchFormula::Place> places;
  CellValues level, temperature, temperature_slope, enthalpy, capacity, source, source_slope;

 private:
  void evaluate(const BatchFormula& formula, int number, CellValues& values, CellValues& slopes,
                double time, const std::string& key, double least);

  int threads_;
  std::shared_ptr<const RegionMap> region_map_;
  const std::uint8_t* numbers_;
  std::vector<std::vector<int>> cells_of_;  // each substance
  std::vector<CellValues> factors_;         // of each part of the enthalpy
  std::vector<CellValues> conductivity_, conductivity_slope_;
  std::optional<double> time_;  // of the last whole update
};

}  // namespace laplace::heat
