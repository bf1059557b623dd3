// The tables of a scene. Each has a function that lists its keys, bound to the given settings, and
// one that reads them and checks what concerns several.
#pragma once

#include "sim/scene/keys.hpp"
#include "sim/scene/scene.hpp"

namespace laplace::io {

// `table` must have that scope, which gets their values.
void read_parameters(const TableReader& table, ParameterScope& scope);
Key fixed_parameters_key(std::set<std::string>& names);
// Throws InputError if it would change one of those.
void refuse_fixed_parameter(const toml::table& document, const Override& change);

// Those of [gravity] that hold tables. They need the settings' G.
Key bodies_key(gravity::Settings& settings);
Key components_key(gravity::Settings& settings);
Key belts_key(gravity::Settings& settings);
Key fields_key(gravity::Settings& settings, const Parameters& parameters);
Key readings_key(gravity::ReadingSettings& readings);
// Those of one model or file, alone or as a component.
Keys source_keys(gravity::Component& part, bool is_used = true);
void require_source(const TableReader& table);
Keys shaping_keys(gravity::Shaping& shaping);
void check_shaping(const TableReader& table, const gravity::Shaping& shaping,
                   std::string_view model);

// The parameters, here and below, must outlive the keys.
Keys gravity_keys(gravity::Settings& settings, const Parameters& parameters);
gravity::Settings read_gravity_table(const TableReader& table, const Parameters& parameters);

Keys ensemble_keys(EnsembleSettings& settings, const Parameters& parameters);

Keys heat_keys(heat::Settings& settings);
heat::Settings read_heat_table(const TableReader& table, const Parameters& parameters,
                               Tables tables);

Key tables_key(Tables& tables, const Parameters& parameters);

// The keys of a material, in [heat] or in a region. `numbers` are its conductivity, density and
// specific heat.
template <class Number>
Keys material_keys(std::array<Number*, 3> numbers, heat::MaterialFormulas& formulas,
                   const heat::Settings& settings);
// After all of a material's keys have been read.
void check_melting(const TableReader& table, const heat::MaterialFormulas& formulas,
                   const heat::Settings& settings);
Key velocity_key(heat::Settings& settings);

// Those of [heat] that hold tables. They need the settings' axes, material, method and parameters.
Key walls_key(heat::Settings& settings);
// The settings' own field has them.
Key field_walls_key(heat::CoupledField& field, const heat::Settings& settings);
// Before any other key but the axes, since formulas may use the fields' names.
void read_field_names(const TableReader& table, heat::Settings& settings);
// After the regions have been read.
void check_regions_of_fields(const TableReader& table, const heat::Settings& settings);
Key coupled_fields_key(heat::Settings& settings);
// After all of [heat] has been read.
void check_periodic_walls(const TableReader& table, const heat::Settings& settings);
// Of a void.
Key field_surfaces_key(heat::CoupledField& field, const heat::Settings& settings);
Key surface_key(heat::Region& region, const heat::Settings& settings);
Key regions_key(heat::Settings& settings);
Key probes_key(heat::Settings& settings);

// Those of [heat] that are read after the regions.
Keys grid_shape_keys(heat::Settings& settings);
Keys region_form_keys(heat::Region& region, const heat::Settings& settings);
std::array<std::vector<double>, 3> read_edges(const TableReader& heat);
// After all of [heat] has been read. It grades the axes.
void finish_shapes(const TableReader& table, heat::Settings& settings);

// What a formula may use besides the scene's coordinates. Each has what the one before has.
enum class Inputs { place, tables, time, temperature, liquid, fields };

Formula read_formula(const TableReader& table, std::string_view key, const toml::node& node,
                     const heat::Settings& settings, Inputs inputs);
// `setting` is a Formula, or an optional one.
template <class Setting>
Key formula_key(const std::string& name, Setting& setting, const heat::Settings& settings,
                Inputs inputs, std::string help) {
  return custom_key(
      name,
      fmt::format(
          "formula of x, y, z{}{}", inputs >= Inputs::time ? ", t" : "",
          inputs == Inputs::fields ? ", the fields" : (inputs >= Inputs::temperature ? ", T" : "")),
      std::move(help),
      [=, &setting, &settings](const TableReader& table) {
        setting = read_formula(table, name, *table.find(name), settings, inputs);
      },
      [name, &setting](toml::table& table) {
        if (const std::optional<Formula> formula = setting)
          std::visit([&](const auto& value) { table.insert(name, value); }, *formula);
      });
}

Keys view_keys(ViewSettings& view, const Scene& scene);
ViewSettings read_view_table(const TableReader& table, const Scene& scene);

Keys compute_keys(Compute& compute, const std::vector<KernelInfo>& kernels);
// Leaves other keys to the caller.
Compute read_compute_table(const TableReader& table, const std::vector<KernelInfo>& kernels);

// Throws InputError.
void apply_overrides(toml::table& document, const Overrides& overrides);

}  // namespace laplace::io
