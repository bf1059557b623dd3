// The tables within [heat], read and written side by side.
#pragma once

#include "sim/heat/settings.hpp"
#include "sim/io/scene/table_reader.hpp"

namespace laplace::io {

// These need the settings' axes, material, method and parameters.
void read_walls(const TableReader& heat, heat::Settings& settings);
void read_regions(const TableReader& heat, heat::Settings& settings);
void read_probes(const TableReader& heat, heat::Settings& settings);

toml::table walls_to_table(const heat::Settings& settings);
toml::array regions_to_array(const heat::Settings& settings);
toml::array probes_to_array(const heat::Settings& settings);

// In the scene's coordinates; and for the second, where time passes, in t.
std::optional<Formula> formula_of_place(const TableReader& table, std::string_view key,
                                        const heat::Settings& settings);
std::optional<Formula> formula_of_event(const TableReader& table, std::string_view key,
                                        const heat::Settings& settings);
void insert_formula(toml::table& table, std::string_view key, const Formula& formula);

}  // namespace laplace::io
