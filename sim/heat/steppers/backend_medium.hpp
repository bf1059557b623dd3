// The memory behind a Medium, on any backend, and the sums of what flows in it.
#pragma once

#include <numeric>
#include <utility>

#include "sim/core/error.hpp"
#include "sim/device/backend.hpp"
#include "sim/heat/generated/moving_source.hpp"
#include "sim/heat/problem/forcing.hpp"
#include "sim/heat/problem/regions.hpp"
#include "sim/heat/steppers/cell_loops.hpp"
#include "sim/heat/steppers/flow.hpp"

namespace laplace::heat {

// For each m³ of a cell. They are not yet rounded, so it does not show how ranks have shared them.
struct Flows {
  std::array<Flow, most_walls> walls{};
  Flow source;

  Flows operator+(const Flows& other) const {
    Flows both{.source = source + other.source};
    for (int wall = 0; wall < most_walls; ++wall)
      both.walls.at(wall) = walls.at(wall) + other.walls.at(wall);
    return both;
  }

  template <class Real>
  Powers in_watts(double volume) const {
    Powers found{.source = volume * source.net.value(), .gross = volume * source.gross};
    for (int wall = 0; wall < most_walls; ++wall) {
      const Flow& flow = walls.at(wall);
      found.walls.at(wall) = volume * flow.net.value();
      found.gross += volume * flow.gross;
      found.wall_rounding += volume * flow.gross * std::numeric_limits<Real>::epsilon() / 4;
    }
    return found;
  }
};

template <class Real>
struct FlowThroughWall {
  Medium<Real> medium;
  const Real* field;
  int wall;
  int depth;     // how many cells in from the wall
  Range layers;  // those that count

  LAPLACE_PORTABLE Flow operator()(std::int64_t chunk, int k) const {
    const std::int64_t face = chunk * chunk_size + k;
    if (face >= medium.grid.faces(wall / 2)) return {};
    Cell cell = medium.grid.cell_at(wall, face);
    cell[wall / 2] += wall % 2 == 0 ? depth : -depth;
    if (!layers.contains(cell[medium.grid.last_axis()])) return {};
    const std::ptrdiff_t i = medium.grid.index(cell);
    const double inflow = medium.inflow(field, wall, cell, i, depth == 0);
    const Real* coupling = medium.walls[wall].coupling;
    return {
        {inflow},
        std::abs(inflow) + (coupling != nullptr ? std::abs(double{coupling[face]} * field[i]) : 0)};
  }
};

template <class Real>
struct Generated {
  Medium<Real> medium;

  LAPLACE_PORTABLE Flow operator()(const Cell& cell) const {
    return Flow::of(medium.generated(medium.grid.index(cell)));
  }
};

// The heat in `field`, less that in `before` if it is given.
template <class Real>
struct Stored {
  Medium<Real> medium;
  const double* capacities;
  const Real* field;
  const Real* before;

  LAPLACE_PORTABLE Flow operator()(const Cell& cell) const {
    const std::ptrdiff_t i = medium.grid.index(cell);
    const double capacity = capacities[medium.material(i)];
    const double temperature = field[i];
    return {{capacity * (before != nullptr ? temperature - before[i] : temperature)},
            capacity * std::abs(temperature)};
  }
};

template <class Backend, class Real>
class BackendMedium {
 public:
  BackendMedium(Backend& backend, const Settings& settings, double time)
      : backend_(backend),
        grid_(settings.grid()),
        forcing_(settings),
        code_(upload(backend, forcing_.code)),
        couplings_(forcing_.faces),
        values_(forcing_.faces),
        time_(time),
        is_even_(settings.is_even()) {
    upload_materials(settings);
    if (!forcing_.sources.empty()) {
      programs_ = upload(backend, forcing_.sources);
      gains_ = Buffer<Real>(forcing_.sources.size());
      source_ = Buffer<Real>(grid_.pitch * grid_.rows());
    }
    evaluate(false);
    if (forcing_.cells_vary)
      set_moving_sources_ = compile_moving_sources<Real>(settings, backend.launch());
    if (set_moving_sources_) evaluate(true);
    if (!std::isfinite(generated().gross)) {
      throw InputError("a source is not finite in every cell, or is too large for this precision");
    }
  }

  // Its sums leave out any other layers, which are another rank's.
  void count_only(Range layers) { counted_layers_ = layers; }

  bool couplings_vary() const { return forcing_.couplings_vary; }
  const double* capacities() { return capacities_.data(); }

  // As of the last call of at().
  Medium<Real> view() {
    Medium<Real> medium{grid_,
                        static_cast<int>(inverse_capacities_.size()),
                        regions_.data(),
                        {},
                        inverse_capacities_.data(),
                        {},
                        source_.data(),
                        gains_.data(),
                        is_even_};
    for (int axis = 0; axis < 3; ++axis) medium.couplings[axis] = kind_couplings_[axis].data();
    for (int wall = 0; wall < most_walls; ++wall) {
      const WallProgram& program = forcing_.walls[wall];
      const bool is_coupled =
          program.law.kind == WallKind::temperature || program.law.kind == WallKind::convection;
      medium.walls[wall] = {is_coupled ? couplings_.data() + program.first_face : nullptr,
                            values_.data() + program.first_face, program.gives_heat};
    }
    return medium;
  }

  // With its walls and sources as they are then. Only queues work.
  Medium<Real> at(double time) {
    if (std::exchange(time_, time) != time) evaluate(true);
    return view();
  }

  // Through the faces that are `depth` cells in from a wall.
  Flow inward(const Real* field, int wall, int depth, double time) {
    const auto chunks =
        backend_.chunk_sums(divide_up<std::int64_t>(grid_.faces(wall / 2), chunk_size),
                            FlowThroughWall<Real>{at(time), field, wall, depth, counted_layers_});
    return std::accumulate(chunks.begin(), chunks.end(), Flow{});
  }

  Flows flows(const Real* field, double time) {
    at(time);
    Flows found{.source = generated()};
    for (int wall = 0; wall < 2 * grid_.dimensions; ++wall)
      found.walls.at(wall) = inward(field, wall, 0, time);
    return found;
  }
  Powers powers(const Real* field, double time) {
    return flows(field, time).template in_watts<Real>(grid_.volume());
  }

  // In joules.
  Flow stored(const Real* field, const Real* before = nullptr) {
    const Flow sum = sum_over_counted(Stored<Real>{view(), capacities(), field, before});
    return {{grid_.volume() * sum.net.value()}, grid_.volume() * sum.gross};
  }

 private:
  template <class T>
  using Buffer = typename Backend::template Buffer<T>;

  template <class Term>
  Flow sum_over_counted(const Term& term) {
    return sum_over_cells(backend_, grid_,
                          InLayers<Term>{term, grid_.last_axis(), counted_layers_});
  }

  void upload_materials(const Settings& settings) {
    std::vector<double> conductivities;
    std::vector<double> capacities;
    std::vector<Real> inverses;
    for (const Material& own : settings.materials()) {
      conductivities.push_back(own.conductivity);
      capacities.push_back(own.capacity);
      inverses.push_back(static_cast<Real>(1 / own.capacity));
    }
    inverses.resize(inverses.size() + 2);
    for (int axis = 0; axis < grid_.dimensions; ++axis) {
      const std::vector<double> table = couplings_between_kinds(settings, axis);
      kind_couplings_.at(axis) = upload(backend_, std::vector<Real>(table.begin(), table.end()));
    }
    conductivities_ = upload(backend_, conductivities);
    capacities_ = upload(backend_, capacities);
    inverse_capacities_ = upload(backend_, inverses);

    if (!settings.region_map) return;
    regions_ = Buffer<std::uint8_t>(grid_.pitch * grid_.rows());
    backend_.copy_rows(regions_.data(), grid_.pitch, settings.region_map->numbers.data(),
                       grid_.cells[0], grid_.cells[0], grid_.rows());
  }

  void evaluate(bool only_varying) {
    if (!only_varying || forcing_.faces_or_gains_vary) {
      backend_.for_each(
          forcing_.faces + std::ssize(forcing_.sources),
          SetFaceOrGain<Real>{view(), code_.data(), forcing_.walls, forcing_.faces,
                              programs_.data(), conductivities_.data(), couplings_.data(),
                              values_.data(), gains_.data(), time_, only_varying});
    }
    if (set_moving_sources_) return set_moving_sources_(regions_.data(), source_.data(), time_);
    // A short row would not repay the walk over its formula.
    if (only_varying && forcing_.cells_vary && !backend_.launch().device.is_cuda() &&
        grid_.cells[0] >= 16) {
      update_sources_by_rows(forcing_, view(), source_.data(), time_, backend_.launch().threads);
    } else if (only_varying ? forcing_.cells_vary : !forcing_.sources.empty()) {
      backend_.for_each_cell(grid_.cells, SetSource<Real>{view(), code_.data(), programs_.data(),
                                                          source_.data(), time_, only_varying});
    }
  }

  Flow generated() {
    return forcing_.sources.empty() ? Flow{} : sum_over_counted(Generated<Real>{view()});
  }

  Backend& backend_;
  Grid grid_;
  Range counted_layers_{0, grid_.layers()};
  Forcing forcing_;
  Buffer<Instruction> code_;
  Buffer<SourceProgram> programs_;
  Buffer<std::uint8_t> regions_;
  Buffer<double> conductivities_;
  Buffer<double> capacities_;
  Buffer<Real> inverse_capacities_;
  std::array<Buffer<Real>, 3> kind_couplings_;
  Buffer<Real> couplings_;
  Buffer<Real> values_;
  Buffer<Real> gains_;
  Buffer<Real> source_;
  SetMovingSources<Real> set_moving_sources_;
  double time_;
  bool is_even_;
};

}  // namespace laplace::heat
