#include "sim/heat/reaction/band_sweep.hpp"

#include "sim/device/cpu/hardware_fma.hpp"
#include "sim/device/cpu/subnormals.hpp"

namespace laplace::heat {

template <class Real>
BandSweep<Real>::BandSweep(const ReactionProblem& problem, Range layers, int most_steps)
    : problem_(problem),
      layers_(layers),
      axis_(layer_axis(problem.grid)),
      rows_(axis_ == 2 ? problem.grid.cells[1] : 1),
      row_vectors_(divide_up(problem.grid.cells[0] + 1, lanes) + 1),
      values_(problem.conducts_variably ? 2 * problem.fields : problem.fields),
      field_stride_(std::ptrdiff_t{rows_} * row_vectors_ * lanes),
      tape_(problem.tape),
      conductivity_tape_(problem.conductivities),
      most_stages_(most_steps * problem.order),
      factors_(problem.fields) {
  const std::size_t slots =
      problem.order == 1 ? 2 * most_stages_ + 3 : most_stages_ + 3 + 3 * most_steps;
  rings_.resize(slots * values_ * rows_ * row_vectors_ + 1);
}

// A result takes the place of a layer that has just been read for the last time, and so is in the
// first cache: the one below it, or with Heun's method that at the start of the step.
template <class Real>
int BandSweep<Real>::slot_of(int stage, int layer) const {
  if (problem_.order == 1) return wrap(layer - stage, 2 * most_stages_ + 3);
  if (stage % 2 == 0) return wrap(layer, most_stages_ + 3);
  return most_stages_ + 3 + 3 * (stage / 2) + wrap(layer, 3);
}

template <class Real>
Real* BandSweep<Real>::row(int stage, int layer, int field, int y) {
  const std::size_t ring = slot_of(stage, layer) * values_ + field;
  return rings_[(ring * rows_ + y) * row_vectors_ + 1].values;
}

template <class Real>
Cell BandSweep<Real>::first_cell(int layer, int y) const {
  Cell cell{0, y, 0};
  cell[axis_] = inside(layer, problem_.grid.cells[axis_], true);
  return cell;
}

// They run on round a periodic axis.
template <class Real>
Range BandSweep<Real>::layers_at(int stages_left) const {
  const Range wide{layers_.begin - stages_left, layers_.end + stages_left};
  if (problem_.grid.wraps[axis_]) return wide;
  return {std::max(wide.begin, 0), std::min(wide.end, problem_.grid.cells[axis_])};
}

// Beyond a wall lies the cell's mirror image. What the wall lets in is added later.
template <class Real>
void BandSweep<Real>::close_row(Real* values) const {
  const int last = problem_.grid.cells[0] - 1;
  values[-1] = values[problem_.grid.wraps[0] ? last : 0];
  values[last + 1] = values[problem_.grid.wraps[0] ? 0 : last];
}

template <class Real>
void BandSweep<Real>::find_conductivities(int stage, int layer, int y) {
  const int length = problem_.grid.cells[0];
  Real* const first = row(stage, layer, 0, y);
  Real* const results = first + problem_.fields * field_stride_;
  for (int begin = 0; begin < length; begin += RowTape<Real>::longest_run) {
    const int count = std::min(RowTape<Real>::longest_run, length - begin);
    std::array<const Real*, most_fields> fields{};
    for (int field = 0; field < problem_.fields; ++field)
      fields[field] = first + field * field_stride_ + begin;
    conductivity_tape_.run(std::span(problem_.x).subspan(begin, count), fields);
    for (int field = 0; field < problem_.fields; ++field)
      std::copy_n(conductivity_tape_.output(field), count, results + field * field_stride_ + begin);
  }
  for (int field = 0; field < problem_.fields; ++field) {
    widen(watched_[problem_.slope_cores + field], results + field * field_stride_, length);
    close_row(results + field * field_stride_);
  }
}

template <class Real>
void BandSweep<Real>::load(const Real* in, int layer) {
  const Grid& grid = problem_.grid;
  for (int y = 0; y < rows_; ++y) {
    for (int field = 0; field < problem_.fields; ++field) {
      Real* own = row(0, layer, field, y);
      std::copy_n(in + field * grid.count() + grid.index(first_cell(layer, y)), grid.cells[0], own);
      if (problem_.may_have_pole) widen(before(field), own, grid.cells[0]);
      close_row(own);
    }
  }
}

template <class Real>
void BandSweep<Real>::store(Real* out, int stage, int layer) {
  const Grid& grid = problem_.grid;
  const int count = grid.cells[0];
  for (int field = 0; field < problem_.fields; ++field) {
    for (int y = 0; y < rows_; ++y) {
      const Real* from = row(stage, layer, field, y);
      Real* to = out + field * grid.count() + grid.index(first_cell(layer, y));
      Real zero_if_finite = 0;
#pragma omp simd reduction(+ : zero_if_finite)
      for (int k = 0; k < count; ++k) {
        to[k] = from[k];
        zero_if_finite += 0 * from[k];
      }
      is_finite_ = is_finite_ && zero_if_finite == 0;
    }
  }
}

template <class Real>
void BandSweep<Real>::add_walls(int field, const Cell& first, const Real* from, Real* to,
                                double dt) const {
  const Grid& grid = problem_.grid;
  for (int wall = 0; wall < 2 * grid.dimensions; ++wall) {
    const std::vector<LinearFace>& faces = problem_.unknowns[field].walls[wall];
    const int axis = wall / 2;
    const int end = wall % 2 * (grid.cells[axis] - 1);
    if (faces.empty() || (axis > 0 && first[axis] != end)) continue;
    const Range cells = axis == 0 ? Range{end, end + 1} : Range{0, grid.cells[0]};
    const LinearFace* face = &faces[grid.face_of(axis, first)];
    const double scale = problem_.wall_scale(axis, dt);
    for (int k = cells.begin; k < cells.end; ++k, ++face) {
      const double share =
          problem_.conducts_variably ? face->share(from[problem_.fields * field_stride_ + k]) : 1;
      to[k] += Real(scale * (face->inflow(from[k]) * share));
    }
  }
}

// That of the first field.
template <class Real>
StageRun<Real> BandSweep<Real>::whole_row(int stage, int layer, int y) {
  const Grid& grid = problem_.grid;
  const auto in_layer = [&](int other) {
    return row(stage - 1, grid.wraps[axis_] ? other : std::clamp(other, 0, grid.cells[axis_] - 1),
               0, y);
  };
  const auto in_row = [&](int other) {
    return row(stage - 1, layer, 0, inside(other, rows_, grid.wraps[1]));
  };
  StageRun<Real> run{.cells = in_layer(layer),
                     .beside = {in_layer(layer - 1), in_layer(layer + 1)},
                     .start = is_second_stage(stage) ? row(stage - 2, layer, 0, y) : nullptr,
                     .out = row(stage, layer, 0, y),
                     .count = grid.cells[0]};
  if (axis_ == 2) run.beside = {in_row(y - 1), in_row(y + 1), run.beside[0], run.beside[1]};
  return run;
}

template <class Real>
void BandSweep<Real>::update_row(int stage, int layer, int y, const Timeline& times) {
  const Cell first = first_cell(layer, y);
  if (tape_.varies_by_row()) {
    const auto place = problem_.grid.centre(first);
    tape_.set_row(place[1], place[2], times.after(problem_.order == 2 ? stage / 2 : stage - 1));
  }
  const StageRun<Real> whole = whole_row(stage, layer, y);
  for (int begin = 0; begin < whole.count; begin += RowTape<Real>::longest_run) {
    const int count = std::min(RowTape<Real>::longest_run, whole.count - begin);
    std::array<const Real*, most_fields> fields{};
    for (int field = 0; field < problem_.fields; ++field)
      fields[field] = whole.cells + field * field_stride_ + begin;
    tape_.run(std::span(problem_.x).subspan(begin, count), fields);
    for (int core = 0; core < problem_.slope_cores; ++core)
      widen(watched_[core], tape_.output(core), tape_.is_uniform(core) ? 1 : count);
    for (int field = 0; field < problem_.fields; ++field) {
      const auto own = [&](auto* cells) {
        return cells != nullptr ? cells + field * field_stride_ + begin : nullptr;
      };
      const auto [south, north, back, front] = whole.beside;
      take_stage(StageRun<Real>{&factors_[field],
                                fields[field],
                                {own(south), own(north), own(back), own(front)},
                                tape_.output(problem_.unknowns[field].reaction.core),
                                own(whole.start),
                                own(whole.out),
                                count,
                                (values_ - problem_.fields) * field_stride_});
    }
  }
  for (int field = 0; field < problem_.fields; ++field) {
    Real* own = whole.out + field * field_stride_;
    add_walls(field, first, whole.cells + field * field_stride_, own,
              is_second_stage(stage) ? times.dt / 2 : times.dt);
    if (problem_.may_have_pole) widen(after(field), own, whole.count);
    close_row(own);
  }
}

template <class Real>
SweepResult BandSweep<Real>::run(const Real* in, Real* out, int stages, const Timeline& times) {
  [[maybe_unused]] const SubnormalsFlushed flushed;
  is_finite_ = true;
  watched_.assign(problem_.count_watched(), {});
  for (int field = 0; field < problem_.fields; ++field)
    factors_[field] = problem_.factors<Real>(field, times.dt);
  // Each stage is one layer behind the one before.
  for (int lead = layers_at(stages).begin; lead < layers_.end + stages; ++lead) {
    if (layers_at(stages).contains(lead)) load(in, lead);
    with_widest_vectors([&] {
      for (int stage = 0; stage <= stages; ++stage) {
        if (!layers_at(stages - stage).contains(lead - stage)) continue;
        for (int y = 0; y < rows_; ++y) {
          if (stage > 0) update_row(stage, lead - stage, y, times);
          if (problem_.conducts_variably) find_conductivities(stage, lead - stage, y);
        }
      }
      if (layers_.contains(lead - stages)) store(out, stages, lead - stages);
    });
  }
  std::vector<Bounds> bounds(watched_.size());
  std::ranges::transform(watched_, bounds.begin(), [](const LaneBounds<Real>& own) {
    return Bounds{std::ranges::min(own.low), std::ranges::max(own.high)};
  });
  return problem_.result_from(bounds, is_finite_);
}

template class BandSweep<float>;
template class BandSweep<double>;

}  // namespace laplace::heat
