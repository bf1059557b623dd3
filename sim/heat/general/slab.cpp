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

// By way of the host.
template <class Real>
void Slab::exchange(DeviceArray<Real>& values) const {
  if (neighbours_.empty()) return;
  const int size = halo_layers_ * layer_size_;
  std::array<std::vector<Real>, 2> outboxes;
  outboxes.fill(std::vector<Real>(size));
  auto inboxes = outboxes;
  for (int field = 0; field < values.size() / grid_.count(); ++field) {
    const Range own = own_cells(field);
    std::vector<Outgoing> outgoing;
    std::vector<Incoming> incoming;
    for (const Neighbour& neighbour : neighbours_) {
      const std::span outbox(outboxes.at(neighbour.side));
      values.read(neighbour.side == 0 ? own.begin : own.end - size, outbox);
      outgoing.push_back(neighbour.gets(std::as_bytes(outbox)));
      incoming.push_back(
          neighbour.gives(std::as_writable_bytes(std::span(inboxes.at(neighbour.side)))));
    }
    ranks_.exchange(outgoing, incoming, [] {});
    for (const Neighbour& neighbour : neighbours_)
      values.write(neighbour.side == 0 ? own.begin - size : own.end, inboxes.at(neighbour.side));
  }
}

template <class Real>
DeviceArray<Real> Slab::widen(const AnyBackend& backend, const std::vector<Real>& own) const {
  const std::ptrdiff_t size = own_cells().size();
  const auto fields = static_cast<int>(std::ssize(own) / size);
  DeviceArray<Real> held(backend, fields * grid_.count());
  for (int field = 0; field < fields; ++field)
    held.write(own_cells(field).begin, std::span(own).subspan(field * size, size));
  exchange(held);
  return held;
}

template <class Real>
std::vector<Real> Slab::narrow(const DeviceArray<Real>& held) const {
  const std::ptrdiff_t size = own_cells().size();
  const auto fields = static_cast<int>(held.size() / grid_.count());
  std::vector<Real> own(fields * size);
  for (int field = 0; field < fields; ++field)
    held.read(own_cells(field).begin, std::span(own).subspan(field * size, size));
  return own;
}

template void Slab::exchange(DeviceArray<float>&) const;
template void Slab::exchange(DeviceArray<double>&) const;
template DeviceArray<float> Slab::widen(const AnyBackend&, const std::vector<float>&) const;
template DeviceArray<double> Slab::widen(const AnyBackend&, const std::vector<double>&) const;
template std::vector<float> Slab::narrow(const DeviceArray<float>&) const;
template std::vector<double> Slab::narrow(const DeviceArray<double>&) const;

}  // namespace laplace::heat
