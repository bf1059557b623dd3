// The larger tables of a scene, read and written side by side.
#pragma once

#include "sim/io/scene/table_reader.hpp"
#include "sim/run/scene.hpp"

namespace laplace::io {

gravity::Settings read_gravity_table(const TableReader& table);
heat::Settings read_heat_table(const TableReader& table, const Parameters& parameters);
ViewSettings read_view_table(const TableReader& table, const Scene& scene);
// Leaves other keys to the caller.
Compute read_compute_table(const TableReader& table, const std::vector<KernelInfo>& kernels);

toml::table to_table(const gravity::Settings& settings);
toml::table to_table(const heat::Settings& settings);
toml::table view_to_table(const Scene& scene);

}  // namespace laplace::io
