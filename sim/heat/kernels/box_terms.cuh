// What the layers of a box bring with them through the pipeline, beside their
// temperatures. Both readers have the same members.
#pragma once

#include "sim/heat/kernels/box_column.cuh"

namespace laplace::heat {

// In one material each coupling depends on one coordinate, so a layer brings
// next to nothing with it.
template <class Box>
class UniformTerms {
  using Real = typename Box::Real;

 public:
  static constexpr std::size_t table_bytes = 0;

  struct Layer {
    Real back;
    bool is_inside;

    __device__ Real below(int /*j*/, int /*k*/) const { return back; }
    __device__ Real supplied(int /*j*/, int /*k*/) const { return 0; }
    __device__ bool changes() const { return is_inside; }
  };

  static __device__ void fill_tables(const MediumSweep<Real>& /*sweep*/) {}

  __device__ UniformTerms(const Box& box, int /*first_layer*/)
      : box_(box),
        back_(between(2, box.layer(0), box.layer(-1))),
        between_layers_(between(2, {}, {})),
        front_(between(2, box.layer(box.grid().cells[2]), {})) {
#pragma unroll
    for (int k = 0; k <= Box::columns; ++k) {
      west_[k] = between(0, box.column(k), box.column(k - 1));
    }
#pragma unroll
    for (int j = 0; j <= Box::rows; ++j) {
      south_[j] = between(1, box.row(j), box.row(j - 1));
    }
    Box::for_each_cell([&](int j, int k) {
      const bool is_inside =
          box.row(j).beyond == 0 && box.column(k).beyond == 0;
      rates_[j].at[k] = is_inside ? box.sweep.rate_of(0) : 0;
    });
  }

  // Two layers a turn spare the moves between registers, if there are enough.
  static constexpr int inner_turns = 2;
  static __device__ bool has_inner_path(const Box& /*box*/) { return true; }

  // `is_inner` says that this layer and its neighbours are inside the grid.
  template <bool is_inner>
  __device__ Layer read(int z) const {
    if (is_inner) return {between_layers_, true};
    const int layers = box_.grid().cells[2];
    const bool is_inside = box_.grid().wraps[2] || (z >= 0 && z < layers);
    return {z == 0 ? back_ : (z == layers ? front_ : between_layers_),
            is_inside};
  }

  __device__ Real rate(const Layer&, int j, int k) const {
    return rates_[j].at[k];
  }
  __device__ Real west(const Layer&, int /*j*/, int k) const {
    return west_[k];
  }
  __device__ Real south(const Layer&, int j, int /*k*/) const {
    return south_[j];
  }

 private:
  __device__ Real between(int axis, Place one, Place other) const {
    const Medium<Real>& medium = box_.sweep.medium;
    return medium.between(axis, medium.kind(0, one.beyond),
                          medium.kind(0, other.beyond));
  }

  const Box& box_;
  Real west_[Box::columns + 1];
  Real south_[Box::rows + 1];
  typename Box::Patch rates_;  // 0 outside the grid
  Real back_, between_layers_, front_;
};

// With materials, a cell's four numbers would fill the registers. So a layer
// brings only its kinds, a byte a cell and a word a row, and each stage looks
// the numbers up in shared memory. One multiply-add of two words numbers the
// pairs of kinds for a whole row.
template <class Box>
class MaterialTerms {
  using Real = typename Box::Real;
  static constexpr int rows = Box::rows;
  static constexpr int columns = Box::columns;
  static constexpr int most_kinds = most_materials_in_a_pass + 2;
  static_assert(most_kinds * most_kinds <= 256 && columns <= 4);
  using Word = std::conditional_t<columns == 4, std::uint32_t, std::uint16_t>;

  struct Tables {
    Real couplings[3][most_kinds * most_kinds];
    Real rates[most_kinds];
    Real gains[most_kinds];
  };

 public:
  static constexpr std::size_t table_bytes = sizeof(Tables);

  struct Layer {
    unsigned kinds[rows + 2];  // from the row south of the patch
    unsigned x_pairs[rows], z_pairs[rows];
    typename Box::Patch heat;

    __device__ Real below(int j, int k) const {
      return look_up(tables().couplings[2], z_pairs[j], k);
    }
    __device__ Real supplied(int j, int k) const { return heat[j].at[k]; }
    __device__ bool changes() const { return true; }
  };

  // By the whole block, before a barrier.
  static __device__ void fill_tables(const MediumSweep<Real>& sweep) {
    const Medium<Real>& medium = sweep.medium;
    for (int i = threadIdx.x; i < medium.kinds * medium.kinds;
         i += blockDim.x) {
#pragma unroll
      for (int axis = 0; axis < 3; ++axis)
        tables().couplings[axis][i] = medium.couplings[axis][i];
      if (i >= medium.kinds) continue;
      const bool has_source = medium.source != nullptr && i < medium.kinds - 2;
      tables().rates[i] = sweep.rate_of(i);
      tables().gains[i] = has_source ? medium.source_gains[i] : 0;
    }
  }

  __device__ MaterialTerms(const Box& box, int first_layer)
      : box_(box), medium_(box.sweep.medium) {
#pragma unroll
    for (int j = -1; j <= rows; ++j) {
#pragma unroll
      for (int k = 0; k < columns; ++k) {
        const int beyond =
            box.row(j).beyond != 0 ? box.row(j).beyond : box.column(k).beyond;
        if (beyond == 0) inner_bytes_[j + 1] |= 0xFFU << 8 * k;
        if (beyond != 0) wall_kinds_[j + 1] |= medium_.kind(0, beyond) << 8 * k;
      }
    }
    load<false>(first_layer);
  }

  static constexpr int inner_turns = 1;
  static __device__ bool has_inner_path(const Box& box) {
    return !box.sweep.medium.has_flux_wall() || !box.touches_a_side();
  }

  // Call for each layer in turn. Loads run one layer ahead.
  template <bool is_inner>
  __device__ Layer read(int z) {
    const Place at = is_inner ? Place{z} : box_.layer(z);
    Layer layer;
#pragma unroll
    for (int j = -1; j <= rows; ++j) {
      layer.kinds[j + 1] =
          at.beyond != 0
              ? medium_.kind(0, at.beyond) * 0x01010101U
              : (materials_[j + 1] & inner_bytes_[j + 1]) | wall_kinds_[j + 1];
    }
#pragma unroll
    for (int j = 0; j < rows; ++j) {
      const unsigned own = layer.kinds[j + 1];
      const unsigned to_west = __shfl_up_sync(~0U, own, 1) << 8 * (4 - columns);
      layer.x_pairs[j] = pairs_of(own, __funnelshift_l(to_west, own, 8));
      layer.z_pairs[j] = pairs_of(own, kinds_below_[j]);
      kinds_below_[j] = own;
#pragma unroll
      for (int k = 0; k < columns; ++k) {
        const Real source =
            inner_bytes_[j + 1] >> 8 * k & 1 ? sources_[j].at[k] : 0;
        layer.heat[j].at[k] = source * look_up(tables().gains, own, k);
      }
    }
    if (!is_inner && medium_.has_flux_wall() &&
        (box_.touches_a_side() || z < 1 || z >= box_.grid().cells[2] - 1)) {
      Box::for_each_cell([&](int j, int k) {
        layer.heat[j].at[k] =
            medium_.supplied({box_.column(k).cell, box_.row(j).cell, at.cell});
      });
    }
    load<is_inner>(z + 1);
    return layer;
  }

  __device__ Real rate(const Layer& layer, int j, int k) const {
    return look_up(tables().rates, layer.kinds[j + 1], k);
  }
  __device__ Real west(const Layer& layer, int j, int k) const {
    const Real coupling =
        look_up(tables().couplings[0], layer.x_pairs[j], k % columns);
    return k < columns ? coupling : __shfl_down_sync(~0U, coupling, 1);
  }
  __device__ Real south(const Layer& layer, int j, int k) const {
    return look_up(tables().couplings[1],
                   pairs_of(layer.kinds[j + 1], layer.kinds[j]), k);
  }

 private:
  static __device__ Tables& tables() {
    extern __shared__ float4 shared[];
    return *reinterpret_cast<Tables*>(shared);
  }

  // A dot product of bytes picks byte k and scales it, in one instruction.
  static __device__ Real look_up(const Real* table, unsigned word, int k) {
    const unsigned offset = __dp4a(word, unsigned{sizeof(Real)} << 8 * k, 0U);
    return *reinterpret_cast<const Real*>(
        reinterpret_cast<const std::byte*>(table) + offset);
  }

  __device__ unsigned pairs_of(unsigned one, unsigned other) const {
    return one * medium_.kinds + other;
  }

  template <bool is_inner>
  __device__ void load(int z) {
    const Place at = is_inner ? Place{z} : box_.layer(z);
    const std::uint8_t* regions = box_.layer_in(medium_.regions, at.cell);
    const Real* source = box_.layer_in(medium_.source, at.cell);
#pragma unroll
    for (int j = -1; j <= rows; ++j) {
      if (medium_.regions != nullptr)
        materials_[j + 1] =
            __ldg(reinterpret_cast<const Word*>(regions + box_.offset(j)));
      if (medium_.source != nullptr && j >= 0 && j < rows)
        sources_[j].load(source + box_.offset(j));
    }
    if (!is_inner && !box_.is_regular()) load_cell_by_cell(at);
  }

  __device__ void load_cell_by_cell(Place at) {
#pragma unroll
    for (int j = -1; j <= rows; ++j) {
      materials_[j + 1] = 0;
#pragma unroll
      for (int k = 0; k < columns; ++k) {
        const auto i =
            box_.grid().index({box_.column(k).cell, box_.row(j).cell, at.cell});
        materials_[j + 1] |= medium_.material(i) << 8 * k;
        if (medium_.source != nullptr && j >= 0 && j < rows)
          sources_[j].at[k] = medium_.source[i];
      }
    }
  }

  const Box& box_;
  const Medium<Real>& medium_;
  unsigned inner_bytes_[rows + 2] = {};  // of the cells inside the grid
  unsigned wall_kinds_[rows + 2] = {};   // for the others
  unsigned materials_[rows + 2] = {};
  unsigned kinds_below_[rows] = {};
  typename Box::Patch sources_ = {};
};

}  // namespace laplace::heat
