// What the formulas say of every cell, at some levels and a time.
#pragma once

#include "sim/heat/general/cells_view.hpp"
#include "sim/heat/general/device_formula.hpp"
#include "sim/heat/general/device_shape.hpp"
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
  CellStates(const AnyBackend& on, const Settings& settings);

  // These throw BadValue. The second also does the first.
  void update_enthalpy(const CellValues& levels);
  void update(const CellValues& levels, double time);
  // Changes the levels until the cells have those enthalpies.
  void find_levels(const CellValues& enthalpies, CellValues& levels) const;

  const CellsView& view() const { return view_; }
  CellValues zeros() const { return {backend, static_cast<std::size_t>(lattice.count())}; }
  const CellValues& conductivity(int axis) const {
    return conductivity_[axis % conductivity_.size()];
  }
  // " at x = 0.5, where T = 300", for a place in or beside cell i.
  std::string describe(const Coordinates& place, int i) const;

  const AnyBackend& backend;
  Lattice lattice;
  DeviceShape shape;
  std::vector<Substance> substances;
  DeviceArray<std::uint8_t> numbers;  // of each cell's region, or of its field
  DeviceArray<Coordinates> places;
  CellValues level, temperature, temperature_slope, enthalpy, capacity, source, source_slope;
  std::vector<CellValues> reaction_slopes;  // as StencilMatrix::reaction

 private:
  // A substance's, on the backend.
  struct Formulas {
    DeviceArray<int> cells;
    DeviceArray<int> source_cells;  // these two are its RegionPart
    CellValues source_volumes;
    std::vector<DeviceFormula> conductivity;
    std::optional<DeviceFormula> source;
    std::vector<DeviceArray<IntegralPanel>> panels;
    DeviceArray<Integral> parts;
  };

  // One field's reaction, as a formula in another.
  struct CrossTerm {
    int field;
    int by;
    DeviceFormula formula;
  };

  SubstanceView upload(const Substance& own, Formulas& formulas);
  void find_cross_terms(const Settings& settings);
  // Returns whether the values may have changed.
  bool evaluate(DeviceFormula& formula, int number, CellValues& values, CellValues& slopes,
                double time);
  bool is_current(const DeviceFormula& formula, double time) const;
  bool update_sources(double time);
  void require_valid(const CellValues& values, double least, std::string Substance::* key);

  std::vector<std::string> names_;  // of the fields
  std::vector<Formulas> formulas_;
  DeviceArray<SubstanceView> substance_views_;
  DeviceArray<int> hints_;
  std::vector<CrossTerm> cross_terms_;
  CellValues unused_;
  std::array<CellValues, 2> part_source_;  // one region's values and slopes
  std::vector<CellValues> factors_;        // of each part of the enthalpy
  DeviceArray<const double*> factor_addresses_;
  std::vector<CellValues> conductivity_, conductivity_slope_;
  CellsView view_{};
  std::optional<double> time_;  // of the last whole update
};

}  // namespace laplace::heat
