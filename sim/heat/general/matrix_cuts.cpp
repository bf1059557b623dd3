#include "sim/heat/general/matrix_cuts.hpp"

#include <numeric>

namespace laplace::heat {

MatrixCuts::MatrixCuts(const AnyBackend& backend, const Slab& slab, const Lattice& finest)
    : slab_(slab), layers_(backend, std::size_t{4} * CutFaces{finest, 0}.count()) {
  for (const int side : {0, 1}) {
    if (slab.is_cut(side)) sides_.push_back(side);
  }
}

void MatrixCuts::exchange(const Lattice& lattice, std::array<const double*, 2> values) {
  const std::size_t count = CutFaces{lattice, 0}.count();
  for (const int side : sides_) {
    layers_.backend().for_each(
        static_cast<int>(count),
        CopyCutCell{{lattice, side}, values.at(side), layers_.data() + (1 + side) * count});
  }
  slab_.exchange(layers_.backend(),
                 std::as_writable_bytes(std::span(layers_.data() + count, 2 * count)),
                 count * sizeof(double));
}

const double* MatrixCuts::halo(const Lattice& lattice, int side) const {
  return layers_.data() + std::ptrdiff_t{3} * side * CutFaces{lattice, side}.count();
}

void MatrixCuts::add_halos(const MatrixView& matrix, const CellValues& x, double sign,
                           CellValues& result) {
  exchange(matrix.lattice, {x.data(), x.data()});
  for (const int side : sides_) {
    const CutFaces faces{matrix.lattice, side};
    x.backend().for_each(faces.count(), AddHalo{faces, matrix.coupling.at(faces.wall()),
                                                halo(matrix.lattice, side), sign, result.data()});
  }
}

void MatrixCuts::coarsen(const MatrixView& fine, const MatrixView& coarse) {
  const int low_wall = CutFaces{fine.lattice, 0}.wall();
  exchange(fine.lattice, {fine.coupling.at(low_wall), fine.coupling.at(low_wall + 1)});
  for (const int side : sides_) {
    const CutFaces faces{coarse.lattice, side};
    layers_.backend().for_each(faces.count(),
                               CoarsenCut{faces, fine, coarse, halo(fine.lattice, side)});
  }
}

Lattice MatrixCuts::join(const Lattice& own) const {
  const int axis = own.dimensions - 1;
  Lattice whole = own;
  whole.cells.at(axis) = slab_.total(own.cells.at(axis));
  whole.wraps.at(axis) = slab_.is_ring();
  return whole;
}

void MatrixCuts::gather(const CellValues& own, int fields, CellValues& whole) const {
  const std::vector<std::vector<double>> parts = slab_.ranks().gather_lists(own.to_host());
  std::vector<double> all;
  for (int field = 0; field < fields; ++field) {
    for (const std::vector<double>& part : parts) {
      const auto size = std::ssize(part) / fields;
      all.insert(all.end(), part.begin() + field * size, part.begin() + (field + 1) * size);
    }
  }
  whole.write(0, all);
}

void MatrixCuts::take_own_part(const CellValues& whole, int fields, CellValues& own) const {
  const std::ptrdiff_t size = own.size() / fields;
  const std::vector<std::ptrdiff_t> sizes = slab_.ranks().gather(size);
  const double* first =
      whole.data() +
      std::accumulate(sizes.begin(), sizes.begin() + slab_.ranks().share().rank, std::ptrdiff_t{0});
  for (std::ptrdiff_t field = 0; field < fields; ++field)
    own.backend().copy(own.data() + field * size, first + field * (whole.size() / fields),
                       size * sizeof(double));
}

}  // namespace laplace::heat
