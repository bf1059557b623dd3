// Bodies and grids from a caller's arrays. These throw InputError.
#pragma once

#include "sim/gravity/array_sum.hpp"
#include "sim/heat/problem/field.hpp"

namespace laplace {

// What messages and snapshots call them, where they would name a file.
inline constexpr std::string_view arrays_name = "arrays";

void require_shape(std::string_view name, const ArrayView& array,
                   std::span<const std::int64_t> shape);

// Checks only the shapes. One number stands for every mass.
gravity::ArrayBodies pair_up(ArrayView masses, const ArrayView& positions);

std::vector<Vec3> read_vectors(const ArrayView& rows);

// At rest, and numbered from 0. Their values are not checked.
gravity::Bodies read_bodies(const gravity::ArrayBodies& arrays);

// From (nx,), (ny, nx) or (nz, ny, nx), in double precision.
heat::Field read_temperatures(const ArrayView& array, std::string_view name = "temperature",
                              std::span<const double> solid = {});

}  // namespace laplace
