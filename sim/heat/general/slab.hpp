// A rank's own layers of a grid, with a halo of its neighbours' on either side. A single rank holds
// the whole grid, and no halo.
//
// Arrays have the cells that are held, row by row with no gaps, for one field after another.
#pragma once

#include "sim/heat/general/cell_values.hpp"
#include "sim/heat/general/own_part.hpp"
#include "sim/heat/problem/slabs.hpp"

namespace laplace::heat {

class Slab {
 public:
  Slab(const Settings& whole, const Ranks& ranks, int halo_layers);

  // Of the cells that are held. They are insulated where they were cut from the rest.
  const Settings& settings() const { return held_; }
  const Grid& grid() const { return grid_; }
  // Whether the whole grid is periodic along the axis that is cut.
  bool is_ring() const { return wraps_; }
  const Ranks& ranks() const { return ranks_; }
  // These count from the first that is held.
  Range own_layers() const { return own_; }
  Range own_cells(int field = 0) const {
    const int first = field * static_cast<int>(grid_.count());
    return {first + own_.begin * layer_size_, first + own_.end * layer_size_};
  }
  // Takes a cell of the whole grid. Nothing if another rank owns it.
  std::optional<Cell> find(Cell cell) const;
  OwnPart own_part() const { return {grid_, own_, whole_layers_}; }

  // Fills the halos, in an array of any number of fields.
  template <class Real>
  void exchange(DeviceArray<Real>& values) const;
  // The same for any array in which `bytes` before the own part, and after it, are its halos.
  void exchange(const AnyBackend& backend, std::span<std::byte> own, std::size_t bytes) const;
  // Whether there is a neighbour on that side: 0 below, and 1 above.
  bool is_cut(int side) const {
    return std::ranges::count(neighbours_, side, &Neighbour::side) > 0;
  }
  // From the own cells to all that are held, and back.
  template <class Real>
  DeviceArray<Real> widen(const AnyBackend& backend, const std::vector<Real>& own) const;
  template <class Real>
  std::vector<Real> narrow(const DeviceArray<Real>& held) const;

  // Adds up the ranks' values, in their order.
  template <class Sum>
  Sum total(const Sum& own) const {
    return ranks_.total(own);
  }

  // Of one field, over the whole grid. With `origins`, of the values less those.
  Extent extent(const CellValues& values, int field, const CellValues& origins = {}) const {
    return total(values.backend().sum(own_cells(field), Measure{values.data(), origins.data()}));
  }

 private:
  const Ranks& ranks_;
  std::vector<Neighbour> neighbours_;
  int halo_layers_;
  int whole_layers_;
  int layer_size_;
  Settings held_;
  Grid grid_;
  Range own_;
  // For a GPU whose memory the ranks cannot read: out and in, on each side.
  mutable std::shared_ptr<void> mailboxes_;
  mutable std::size_t mailbox_bytes_ = 0;
  bool wraps_;
};

}  // namespace laplace::heat
