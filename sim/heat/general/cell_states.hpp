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
  void find_levels(const CellValues& enthalpies, CellValues& levels);

  // Of its region, or of its field.
  int number_of(int i) const { return numbers_[i]; }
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
  // The fields, for a formula at cell i alone.
  BatchFormula::Fields fields_at(int i) const {
    return {&level[i % lattice.size()], lattice.size()};
  }
  // " at x = 0.5, where T = 300", for a place in or beside cell i.
  std::string describe(const BatchFormula::Place& place, int i) const;

  Lattice lattice;
  std::vector<Substance> substances;
  std::vector<BatchFormula::Place> places;
  CellValues level, temperature, temperature_slope, enthalpy, capacity, source, source_slope;
  std::vector<CellValues> reaction_slopes;  // as StencilMatrix::reaction

 private:
  // One field's reaction, as a formula in another.
  struct CrossTerm {
    int field;
    int by;
    BatchFormula formula;
  };

  // Calls `visit` on several threads, with a substance and some consecutive cells of it.
  template <class Visit>
  void for_each_span(int operations_a_cell, const Visit& visit) const;
  BatchFormula::Result add_local_parts(const Substance& own, int i, double its_level,
                                       BatchFormula::Result sum) const;
  void find_level(const Substance& own, int i, double its_enthalpy, double& its_level);
  void find_cross_terms(const Settings& settings);
  void evaluate(const BatchFormula& formula, int number, CellValues& values, CellValues& slopes,
                double time, const std::string& key, double least);

  int threads_;
  std::vector<std::string> names_;  // of the fields
  std::vector<std::uint8_t> numbers_;
  std::vector<Range> runs_;
  std::vector<int> hints_;  // for each cell's Integral
  std::vector<CrossTerm> cross_terms_;
  CellValues unused_;
  std::vector<std::vector<int>> cells_of_;  // each substance
  std::vector<CellValues> factors_;         // of each part of the enthalpy
  std::vector<CellValues> conductivity_, conductivity_slope_;
  std::optional<double> time_;  // of the last whole update
};

}  // namespace laplace::heat
