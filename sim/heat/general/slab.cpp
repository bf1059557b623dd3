#include "sim/heat/general/slab.hpp"

namespace laplace::heat {

Slab::Slab(const Settings& whole, const Ranks& ranks, int halo_layers)
    : ranks_(ranks),
      neighbours_(find_neighbours(whole, ranks.share())),
      halo_layers_(halo_layers),
      whole_layers_(whole.layers()),
      layer_size_(static_cast<int>(whole.cell_count() / whole.layers())),
      wraps_(whole.is_periodic(whole.last_axis())) {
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

void Slab::exchange(const AnyBackend& backend, std::span<std::byte> own, std::size_t bytes) const {
  if (neighbours_.empty()) return;
  const bool is_direct = backend.sends_directly();
  if (!is_direct && bytes > mailbox_bytes_) {
    mailboxes_ = backend.allocate_mailbox(4 * bytes);
    mailbox_bytes_ = bytes;
  }
  const std::array edges{own.data(), own.data() + own.size() - bytes};
  const std::array halos{own.data() - bytes, own.data() + own.size()};
  const auto mailbox = [&](int number) {
    return static_cast<std::byte*>(mailboxes_.get()) + number * bytes;
  };
  std::vector<Outgoing> outgoing;
  std::vector<Incoming> incoming;
  for (const Neighbour& neighbour : neighbours_) {
    const int side = neighbour.side;
    if (!is_direct) backend.copy(mailbox(side), edges.at(side), bytes);
    outgoing.push_back(neighbour.gets({is_direct ? edges.at(side) : mailbox(side), bytes}));
    incoming.push_back(neighbour.gives({is_direct ? halos.at(side) : mailbox(2 + side), bytes}));
  }
  backend.wait();
  ranks_.exchange(outgoing, incoming, [] {});
  if (is_direct) return;
  for (const Neighbour& neighbour : neighbours_)
    backend.copy(halos.at(neighbour.side), mailbox(2 + neighbour.side), bytes);
  backend.wait();
}

template <class Real>
void Slab::exchange(DeviceArray<Real>& values) const {
  for (int field = 0; field < values.size() / grid_.count(); ++field) {
    const Range own = own_cells(field);
    exchange(values.backend(),
             std::as_writable_bytes(std::span(values.data() + own.begin, own.size())),
             sizeof(Real) * halo_layers_ * layer_size_);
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
