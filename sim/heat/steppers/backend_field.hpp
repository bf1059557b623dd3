// What the steppers of all methods share, on any backend: the field, and looking at it.
#pragma once

#include "sim/heat/kernel_table.hpp"
#include "sim/heat/steppers/backend_medium.hpp"
#include "sim/heat/steppers/paint_loop.hpp"

namespace laplace::heat {

struct StepperSetup {
  const Field& field;
  const Settings& settings;
  const Placement& placement;
  const Kernel& kernel;
  double time;
  const Pacing& pacing;
  bool is_uniform_2d;  // of the whole grid, since a part must be stepped by the same formula

  StepperSetup for_part(const Field& its_field, const Settings& part) const {
    return {its_field, part, placement, kernel, time, pacing, is_uniform_2d};
  }
};

template <class Backend, class Real>
class BackendField : public Stepper {
 public:
  // The field may lack some layers at either end, and then begins at `first_layer`.
  explicit BackendField(const StepperSetup& setup, int first_layer = 0)
      : backend_(setup.placement),
        settings_(setup.settings),
        grid_(settings_.grid()),
        current_(grid_size()) {
    const auto& values = std::get<std::vector<Real>>(setup.field.values);
    backend_.copy_rows(current_.data() + first_layer * grid_.stride(grid_.last_axis()), grid_.pitch,
                       values.data(), settings_.nx(), settings_.nx(),
                       values.size() / settings_.nx());
  }

  Summary summary() override {
    return sum_over_cells(backend_, grid_, SummariseCell<Real>{grid_, current_.data()});
  }

  std::vector<double> values_at(const std::vector<Cell>& cells) override {
    std::vector<std::ptrdiff_t> indices;
    for (const Cell& cell : cells) indices.push_back(grid_.index(cell));
    if (gathered_.size() != cells.size()) {
      gathered_ = Buffer<double>(cells.size());
      indices_ = Buffer<std::ptrdiff_t>(cells.size());
    }
    backend_.copy(indices_.data(), indices.data(), indices.size());
    backend_.for_each(std::ssize(cells),
                      GatherCell<Real>{current_.data(), indices_.data(), gathered_.data()});
    std::vector<double> values(cells.size());
    backend_.copy(values.data(), gathered_.data(), values.size());
    return values;
  }

  Field field() override { return field_of({0, grid_.layers()}); }

  Field field_of(Range layers) {
    Cell cells = grid_.cells;
    cells[grid_.last_axis()] = layers.size();
    Field result(cells, backend_.launch().precision);
    backend_.copy_rows(std::get<std::vector<Real>>(result.values).data(), result.nx,
                       current_.data() + layers.begin * grid_.stride(grid_.last_axis()),
                       grid_.pitch, result.nx, cells[1] * cells[2]);
    return result;
  }

  void draw(Frame& frame) final {
    const GridLayout layout = layout_of(grid_, summary());
    frame.layout = layout;
    backend_.fill_frame(frame, std::int64_t{layout.width} * layout.height * layout.depth,
                        DrawTexel<Real>{grid_, current_.data(), layout});
  }

  void paint(const Stroke& stroke) final {
    const Brush brush(stroke, settings_);
    if (brush.cells() > 0)
      backend_.for_each(brush.cells(), PaintCell<Real>{brush, current_.data(), grid_.pitch});
  }

 protected:
  template <class T>
  using Buffer = typename Backend::template Buffer<T>;

  std::size_t grid_size() const { return grid_.pitch * grid_.rows(); }

  // A uniform 2D grid needs it only for its heat balance.
  BackendMedium<Backend, Real>& medium(double time) {
    if (!medium_) medium_.emplace(backend_, settings_, time);
    return *medium_;
  }

  // Of a step from `before` to `after`, during which `brought` joules came in.
  double imbalance(const Real* before, const Real* after, double brought, double gross,
                   const Ranks& sharers = Ranks::alone()) {
    const Flow stored = sharers.total(medium_->stored(after, before));
    const double scale = stored.gross + gross;
    return scale == 0 ? 0 : std::abs(stored.net.value() - brought) / scale;
  }

  Backend backend_;
  Settings settings_;
  Grid grid_;
  Buffer<Real> current_;

 private:
  std::optional<BackendMedium<Backend, Real>> medium_;
  Buffer<std::ptrdiff_t> indices_;
  Buffer<double> gathered_;
};

}  // namespace laplace::heat
