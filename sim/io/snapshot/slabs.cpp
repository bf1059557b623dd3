#include "sim/io/snapshot/slabs.hpp"

#include <algorithm>

namespace laplace::io {
namespace {

using hdf5::Shape;

constexpr int slab_tag = 2;  // halos have 0 and 1

// Whole layers of a dataset, whose first dimension counts them.
struct Piece {
  Shape start;
  Shape extent;

  Piece(const Shape& shape, Range layers) : start(shape.size()), extent(shape) {
    start[0] = layers.begin;
    extent[0] = layers.size();
  }

  std::size_t size() const { return hdf5::element_count(extent); }
};

Range own_layers(const Shape& shape, const Share& share) {
  return share.of({0, static_cast<int>(shape[0])});
}

std::vector<Piece> pieces_of_slab(const Shape& shape, const Share& share) {
  constexpr std::size_t piece_size = std::size_t{1} << 21U;
  const auto layers =
      static_cast<int>(std::max<std::size_t>(piece_size / Piece(shape, {0, 1}).size(), 1));
  const Range own = own_layers(shape, share);
  std::vector<Piece> pieces;
  for (int first = own.begin; first < own.end; first += layers)
    pieces.emplace_back(shape, Range{first, std::min(first + layers, own.end)});
  return pieces;
}

}  // namespace

void read_rows(const hdf5::Dataset& dataset, Range rows, hdf5::Type as, void* values) {
  const Piece piece(dataset.shape(), rows);
  if (piece.size() > 0) dataset.read_block(piece.start, piece.extent, as, values);
}

void read_slab(const hdf5::Dataset& dataset, const Share& share, hdf5::Type as, void* values) {
  read_rows(dataset, own_layers(dataset.shape(), share), as, values);
}

template <class Value>
hdf5::Dataset write_slabs(const hdf5::Group& group, const std::string& name, const Shape& shape,
                          std::span<const Value> own, const Ranks& ranks) {
  constexpr hdf5::Type type = hdf5::type_of<Value>;
  hdf5::Dataset dataset = group.add_empty_dataset(name, type, shape);
  const Piece slab(shape, own_layers(shape, ranks.share()));
  dataset.write_block(slab.start, slab.extent, type, own.data());
  std::vector<Value> values;
  for (int rank = 1; rank < ranks.count(); ++rank) {
    for (const Piece& piece : pieces_of_slab(shape, {rank, ranks.count()})) {
      values.resize(piece.size());
      ranks.receive({rank, slab_tag, std::as_writable_bytes(std::span(values))});
      dataset.write_block(piece.start, piece.extent, type, values.data());
    }
  }
  dataset.flush();
  return dataset;
}

template <class Value>
void send_slab(const Shape& shape, std::span<const Value> own, const Ranks& ranks) {
  std::span<const Value> left = own;
  for (const Piece& piece : pieces_of_slab(shape, ranks.share())) {
    ranks.send({0, slab_tag, std::as_bytes(left.first(piece.size()))});
    left = left.subspan(piece.size());
  }
}

template hdf5::Dataset write_slabs(const hdf5::Group&, const std::string&, const Shape&,
                                   std::span<const float>, const Ranks&);
template hdf5::Dataset write_slabs(const hdf5::Group&, const std::string&, const Shape&,
                                   std::span<const double>, const Ranks&);
template hdf5::Dataset write_slabs(const hdf5::Group&, const std::string&, const Shape&,
                                   std::span<const std::uint8_t>, const Ranks&);
template hdf5::Dataset write_slabs(const hdf5::Group&, const std::string&, const Shape&,
                                   std::span<const std::int32_t>, const Ranks&);
template void send_slab(const Shape&, std::span<const std::int32_t>, const Ranks&);
template hdf5::Dataset write_slabs(const hdf5::Group&, const std::string&, const Shape&,
                                   std::span<const std::uint64_t>, const Ranks&);
template void send_slab(const Shape&, std::span<const std::uint64_t>, const Ranks&);
template void send_slab(const Shape&, std::span<const float>, const Ranks&);
template void send_slab(const Shape&, std::span<const double>, const Ranks&);
template void send_slab(const Shape&, std::span<const std::uint8_t>, const Ranks&);

}  // namespace laplace::io
