#include "sim/heat/general/slab.hpp"

namespace laplace::heat {

Slab::Slab(const Settings& whole, const Ranks& ranks, int halo_layers)
    : ranks_(ranks),
      neighbours_(find_neighbours(whole, ranks.share())),
      halo_layers_(halo_layers),
      whole_layers_(whole.layers()),
      layer_size_(static_cast<int>(whole.cell_count() / whole.layers())) {
  const Range own = heat::own_layers(whole, ranks.share());
  Range held = own;
  for (const Neighbour& neighbour : neighbours_) {
    if (neighbour.side == 0) held.begin -= halo_layers;
    if (neighbour.side == 1) held.end += halo_layers;
  }
  held_ = ranks.are_several() ? cut_out(whole, held) : whole;
  grid_ = held_.grid();
  grid_.pitch = grid_.cells[0];
  own_ = {own.begin - held.begin, own.end - held.begin};
}

std::optional<Cell> Slab::find(Cell cell) const {
  cell[grid_.last_axis()] -= grid_.first_layer;
  return own_.contains(cell[grid_.last_axis()]) ? std::optional(cell) : std::nullopt;
}

std::vector<Cell> Slab::cells_beside(int wall) const {
  const int axis = grid_.last_axis();
  std::vector<Cell> cells;
  for (std::int64_t face = 0; face < grid_.faces(wall / 2); ++face) {
    Cell cell = grid_.cell_at(wall, face);
    if (wall / 2 == axis) cell[axis] = wall % 2 * (whole_layers_ - 1) - grid_.first_layer;
    if (own_.contains(cell[axis])) cells.push_back(cell);
  }
  return cells;
}

template <class Real>
void Slab::exchange(std::vector<Real>& values) const {
  if (neighbours_.empty()) return;
  const int size = halo_layers_ * layer_size_;
  for (int field = 0; field < std::ssize(values) / grid_.count(); ++field) {
    const Range own = own_cells(field);
    const auto layers_from = [&](int first) { return std::span(values).subspan(first, size); };
    std::vector<Outgoing> outgoing;
    std::vector<Incoming> incoming;
    for (const Neighbour& neighbour : neighbours_) {
      const bool is_below = neighbour.side == 0;
      outgoing.push_back(
          neighbour.gets(std::as_bytes(layers_from(is_below ? own.begin : own.end - size))));
      incoming.push_back(neighbour.gives(
          std::as_writable_bytes(layers_from(is_below ? own.begin - size : own.end))));
    }
    ranks_.exchange(outgoing, incoming, [] {});
  }
}

template <class Real>
std::vector<Real> Slab::widen(const std::vector<Real>& own) const {
  const std::ptrdiff_t size = own_cells().size();
  const auto fields = static_cast<int>(std::ssize(own) / size);
  std::vector<Real> held(fields * grid_.count());
  for (int field = 0; field < fields; ++field)
    std::copy_n(own.begin() + field * size, size, held.begin() + own_cells(field).begin);
  exchange(held);
  return held;
}

template <class Real>
std::vector<Real> Slab::narrow(const std::vector<Real>& held) const {
  std::vector<Real> own;
  for (int field = 0; field < std::ssize(held) / grid_.count(); ++field)
    own.insert(own.end(), held.begin() + own_cells(field).begin,
               held.begin() + own_cells(field).end);
  return own;
}

template void Slab::exchange(std::vector<float>&) const;
template void Slab::exchange(std::vector<double>&) const;
template std::vector<float> Slab::widen(const std::vector<float>&) const;
template std::vector<double> Slab::widen(const std::vector<double>&) const;
template std::vector<float> Slab::narrow(const std::vector<float>&) const;
template std::vector<double> Slab::narrow(const std::vector<double>&) const;

}  // namespace laplace::heat
