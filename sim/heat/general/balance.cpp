#include "sim/heat/general/balance.hpp"

#include <numeric>

#include "sim/core/parallel.hpp"
#include "sim/device/cpu/hardware_fma.hpp"

namespace laplace::heat {
namespace {

// Of Gains. The last two may be null.
struct Sums {
  double *heating, *exchange, *by_own, *by_other;
};

void conduct_along(const Conduction& along, Range cells, int step, const Sums& into) {
  with_widest_vectors([&] {
    const Conduction conduction = along;
    const Sums sums = into;
    const auto loop = [=]<bool has_slopes>() {
#pragma omp simd
      for (int i = cells.begin; i < cells.end; ++i) {
        const auto [heating, by_own, by_other, exchange] = conduction.into(i, i + step);
        sums.heating[i] += heating;
        sums.exchange[i] += exchange;
        if constexpr (has_slopes) {
          sums.by_own[i] += by_own;
          sums.by_other[i] = by_other;
        }
      }
    };
    sums.by_own != nullptr ? loop.template operator()<true>() : loop.template operator()<false>();
  });
}

// Of the cells that are held. The two ends of a periodic axis are one face.
std::vector<double> list_edges(const Settings& settings, int axis) {
  const Grid grid = settings.grid();
  const Axis& whole = settings.axes[axis];
  const int first = axis == grid.last_axis() ? grid.first_layer : 0;
  const bool wraps = grid.wraps[axis] || first < 0 || first + grid.cells[axis] > whole.cells;
  std::vector<double> edges;
  for (int face = first; face <= first + grid.cells[axis]; ++face)
    edges.push_back(whole.edge(wraps ? wrap(face, whole.cells) : face));
  return edges;
}

// On the CPU, where the faces that only conduct go a vector at a time.
void add_row(const AddGains& gains, int row) {
  const BalanceView& balance = gains.balance;
  const Lattice& lattice = balance.cells.lattice;
  const Cell first = lattice.first_in_row(row);
  const Range all{row * lattice.cells[0], (row + 1) * lattice.cells[0]};
  for (int i = all.begin; i < all.end; ++i) gains.begin(i);
  for (int wall = 0; wall < 2 * lattice.dimensions; ++wall) {
    const int axis = wall / 2;
    Range plain = axis == 0 ? Range{all.begin + 1 - wall, all.end - wall} : all;
    if (balance.has_flow || (axis > 0 && first[axis] == wall % 2 * (lattice.cells[axis] - 1)))
      plain = {all.end, all.end};
    const int step = wall % 2 == 0 ? -lattice.stride(axis) : lattice.stride(axis);
    const Sums sums{gains.heating, gains.exchanges, gains.fall.diagonal, gains.fall.coupling[wall]};
    if (plain.size() > 0) conduct_along(balance.conduction(axis), plain, step, sums);
    for (const Range rest : {Range{all.begin, plain.begin}, Range{plain.end, all.end}}) {
      for (int i = rest.begin; i < rest.end; ++i)
        gains.add_face(wall, i, {i - all.begin, first[1], first[2]});
    }
  }
}

}  // namespace

Balance::Balance(const AnyBackend& backend, const Slab& slab)
    : cells(backend, slab.settings()),
      heating(cells.zeros()),
      slab_(slab),
      grid_(slab.grid()),
      surfaces_(backend, slab.settings()),
      exchanges_(heating) {
  const Settings& settings = slab.settings();
  for (int axis = 0; axis < grid_.dimensions; ++axis) {
    std::vector<std::uint8_t> flags;
    for (const Substance& own : cells.substances)
      flags.push_back(own.conductivity[axis % own.conductivity.size()].uses_space() ? 1 : 0);
    const DeviceArray are_local(backend, flags);
    media_.at(axis) = {backend, static_cast<std::size_t>(heating.size())};
    backend.for_each(heating.size(),
                     FindMedium{cells.numbers.data(), are_local.data(), media_.at(axis).data()});
    backend.wait();
  }
  for (const Formula& formula : settings.velocity)
    velocity_.emplace_back(backend, BatchFormula(settings.expression(formula).term()));
  if (!has_flow()) return;
  std::vector<int> indices(heating.size());
  std::iota(indices.begin(), indices.end(), 0);
  all_cells_ = {backend, indices};
  face_places_ = cells.places;
  std::fill_n(speeds_.begin(), 2 * grid_.dimensions, heating);
  for (int axis = 0; axis < grid_.dimensions; ++axis)
    edges_.at(axis) = {backend, list_edges(settings, axis)};
}

BalanceView Balance::view() const {
  BalanceView own{
      cells.view(), grid_, surfaces_.views(), surfaces_.faces(), surfaces_.first_patch(),
      has_flow()};
  std::ranges::transform(speeds_, own.speeds.begin(), &CellValues::data);
  std::ranges::transform(media_, own.media.begin(), &DeviceArray<int>::data);
  return own;
}

bool Balance::is_linear() const {
  return !has_flow() && std::ranges::all_of(cells.substances, &Substance::is_linear) &&
         !slab_.ranks().any(!surfaces_.are_linear());
}

bool Balance::is_anchored(int field) const {
  if (slab_.ranks().any(surfaces_.set_level_of(field))) return true;
  const auto reacts = [](const Substance& own) {
    return own.source && own.source->uses_temperature();
  };
  return cells.lattice.fields == 1 ? std::ranges::any_of(cells.substances, reacts)
                                   : reacts(cells.substances[field]);
}

void Balance::update_velocity(double time) {
  if (velocity_time_ &&
      (time == velocity_time_ || std::ranges::none_of(velocity_, &BatchFormula::uses_time)))
    return;
  velocity_time_.reset();
  for (int wall = 0; wall < 2 * std::ssize(velocity_); ++wall) {
    const int axis = wall / 2;
    double* const speeds = speeds_[wall].data();
    cells.backend.for_each_cell(
        heating.size(), grid_.cells,
        PlaceFace{wall, edges_.at(axis).data(), cells.places.data(), face_places_.data()});
    velocity_[axis].evaluate_at(all_cells_, {face_places_.data(), nullptr, speeds, nullptr}, time);
    if (const FirstFault fault = cells.backend.sum(heating.all(), CheckValue{speeds, -HUGE_VAL}))
      throw BadValue{"heat.velocity is not finite" +
                     cells.describe(face_places_.at(fault.index), fault.index)};
  }
  velocity_time_ = time;
}

void Balance::update(const CellValues& levels, double time, StencilMatrix* fall) {
  fail_together([&] { update_slab(levels, time, fall); });
}

void Balance::update_enthalpy(const CellValues& levels) {
  fail_together([&] { cells.update_enthalpy(levels); });
}

void Balance::fail_together(const std::function<void()>& work) const {
  const Ranks& ranks = slab_.ranks();
  if (!ranks.are_several()) return work();
  std::string fault;
  try {
    work();
  } catch (const BadValue& failure) {
    fault = failure.message;
  }
  if (!ranks.any(!fault.empty())) return;
  const std::vector<std::string> faults = ranks.gather_texts(fault);
  throw BadValue{*std::ranges::find_if_not(faults, &std::string::empty)};
}

void Balance::update_slab(const CellValues& levels, double time, StencilMatrix* fall) {
  // An explicit substep begins where the last one has ended.
  if (fall == nullptr && time == time_ &&
      extent_of_change(cells.level, levels, levels.all()).total_size == 0)
    return;
  time_.reset();
  cells.update(levels, time);
  surfaces_.update(cells, time);
  if (has_flow()) update_velocity(time);
  const AddGains gains{view(), heating.data(), exchanges_.data(),
                       fall != nullptr ? fall->view() : MatrixView{}};
  if (cells.backend.is_gpu() || cells.shape.view().is_cut()) {
    cells.backend.for_each_cell(heating.size(), grid_.cells, gains);
  } else {
    parallel_for(cells.lattice.rows(),
                 all_threads_or_one(8LL * levels.size(), cells.backend.launch().threads),
                 [&](int row) { add_row(gains, row); });
  }
  cells.shape.merge_groups(exchanges_);
  if (fall == nullptr) time_ = time;
  for (std::size_t field = 0; fall != nullptr && field < cells.reaction_slopes.size(); ++field)
    cells.shape.weigh_by_volume(fall->reaction.at(field) = cells.reaction_slopes[field]);
}

}  // namespace laplace::heat
