// What the steppers of formulas share: a slab's fields on any device, and looking at them.
#pragma once

#include "sim/heat/general/general_stepper.hpp"
#include "sim/heat/general/shape_view.hpp"
#include "sim/heat/general/slab.hpp"
#include "sim/heat/steppers/cell_loops.hpp"
#include "sim/heat/steppers/paint_loop.hpp"

namespace laplace::heat {

struct SlabSetup {
  const Field& field;
  const Settings& settings;
  const Placement& placement;
  double time;
  const Pacing& pacing;
};

template <class Real>
struct Summarise {
  const Real* values;
  ShapeView shape;
  double scale;  // which makes the mean of the volumes 1

  LAPLACE_PORTABLE Summary operator()(int i) const {
    if (!shape.is_cut()) return {{values[i]}, values[i], values[i]};
    return shape.is_void(i)
               ? Summary{}
               : Summary{{scale * shape.of(i).volume * values[i]}, values[i], values[i]};
  }
};

template <class Real>
class SlabFields : public FormulaStepper {
 public:
  SlabFields(const SlabSetup& setup, int halo_layers)
      : backend_(setup.placement),
        stopwatch_(backend_.make_stopwatch()),
        slab_(setup.settings, *setup.placement.ranks, halo_layers),
        values_(slab_.widen(backend_, std::get<std::vector<Real>>(setup.field.values))),
        pacing_(setup.pacing) {}

  void select(int field) final { selected_ = field; }

  Summary summary() final { return summarise(values_); }

  std::vector<double> values_at(const std::vector<Cell>& cells) final {
    return from_owners(cells, [&](const Cell& own) { return values_.at(index_of(own)); });
  }

  Field field() override {
    Field result({}, backend_.launch().precision, slab_.settings().field_names());
    std::tie(result.nx, result.ny, result.nz) = std::tuple_cat(own_grid().cells);
    result.values = slab_.narrow(values_);
    return result;
  }

  void draw(Frame& frame) override {
    const Grid own = own_grid();
    const GridLayout layout = layout_of(own, summary());
    frame.layout = layout;
    backend_.fill_frame(frame, layout.width * layout.height * layout.depth,
                        DrawTexel<Real>{own, own_values(), layout});
  }

  void paint(const Stroke& stroke) override {
    const Brush brush(stroke, slab_.settings());
    backend_.for_each(static_cast<int>(brush.cells()),
                      PaintCell<Real>{brush, own_values(), slab_.grid().pitch});
  }

 protected:
  // These two are of the selected field.
  int index_of(const Cell& cell) const {
    return static_cast<int>(selected_ * slab_.grid().count() + slab_.grid().index(cell));
  }
  Summary summarise(const DeviceArray<Real>& values) const {
    return slab_.total(backend_.sum(slab_.own_cells(selected_),
                                    Summarise<Real>{values.data(), shape_, volume_scale_}));
  }

  // Takes cells of the whole grid. The rank that owns one calls `read` with its own number for it.
  template <class Read>
  std::vector<double> from_owners(const std::vector<Cell>& cells, const Read& read) const {
    // Adding a negative zero changes nothing, not even the sign of a zero.
    std::vector<double> values(cells.size(), -0.0);
    for (std::size_t k = 0; k < cells.size(); ++k) {
      if (const auto own = slab_.find(cells[k])) values[k] = read(*own);
    }
    slab_.ranks().add_up(values);
    return values;
  }

  void pause_if_due() {
    if (!pacing_.between_slices || since_pause_.seconds() < pacing_.slice_seconds) return;
    backend_.wait();
    pacing_.between_slices();
    since_pause_.start();
  }

  AnyBackend backend_;
  std::unique_ptr<Stopwatch> stopwatch_;
  Slab slab_;
  DeviceArray<Real> values_;
  int selected_ = 0;
  ShapeView shape_{};  // see Summarise
  double volume_scale_ = 1;

 private:
  Grid own_grid() const {
    Grid own = slab_.grid();
    own.cells[own.last_axis()] = slab_.own_layers().size();
    return own;
  }
  Real* own_values() { return values_.data() + slab_.own_cells(selected_).begin; }

  Pacing pacing_;
  WallStopwatch since_pause_;
};

}  // namespace laplace::heat
