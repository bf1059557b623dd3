// The [gravity] and [heat] tables of a scene, read and written side by side.
#pragma once

#include "sim/gravity/settings.hpp"
#include "sim/heat/settings.hpp"
#include "sim/io/scene/table_reader.hpp"

namespace laplace::io {

gravity::Settings read_gravity_table(const TableReader& table);
heat::Settings read_heat_table(const TableReader& table, const Parameters& parameters);

toml::table to_table(const gravity::Settings& settings);
toml::table to_table(const heat::Settings& settings);

}  // namespace laplace::io
