// [[heat.regions]] and [[heat.probes]].
#include <algorithm>
#include <cmath>

#include "sim/core/messages.hpp"
#include "sim/scene/tables.hpp"

namespace laplace::io {
namespace {

constexpr std::size_t max_probes = 200;

bool is_control(unsigned char letter) {
  return letter < ' ';
}

Keys region_keys(heat::Region& region, const heat::Settings& settings) {
  Keys keys{
      text_key("name", region.name, "For messages and the window."),
      number_key("diffusivity", region.conductivity, Sign::positive, "Its own, with the body's ρc.")
          .then([&region, &settings](const TableReader& table) {
            if (settings.formulas.density || settings.formulas.specific_heat)
              table.fail("diffusivity", "the body's ρc varies, so give a conductivity");
            region.conductivity =
                region.conductivity.value_or(0) * settings.density * settings.specific_heat;
          })
          .excluding({"conductivity", "density", "specific_heat"})
          .replacing({"conductivity", "density", "specific_heat"})
          .written_if(false),
      formula_key("initial", region.initial, settings, Inputs::tables, "Its own."),
      formula_key("source", region.source, settings, Inputs::liquid, "Its own.")
          .replacing({"power"}),
      formula_key("power", region.power, settings, Inputs::time, "In W, spread evenly over it.")
          .then([&region, &settings](const TableReader& table) {
            if (settings.expression(*region.power).term().uses_space())
              table.fail("power", "it is a total, so it cannot depend on the place: use `source`");
          })
          .excluding({"source"})
          .replacing({"source"}),
      flag_key("void", region.is_void, "It is not solved.")
          .then([&region](const TableReader& table) {
            for (const std::string& key : table.keys()) {
              if (region.is_void &&
                  std::ranges::count(split("name where box mesh scale label void surface", ' '),
                                     key) == 0)
                table.fail(key, "a void has no material, and is not solved");
            }
          })
          .written_if(region.is_void),
      surface_key(region, settings)};
  const Keys material =
      material_keys(std::array{&region.conductivity, &region.density, &region.specific_heat},
                    region.formulas, settings);
  keys.insert(keys.begin() + 1, material.begin(), material.end());
  const Keys form = region_form_keys(region, settings);
  keys.insert(keys.begin() + 1, form.begin(), form.end());
  return keys;
}

void read_regions(const TableReader& heat, heat::Settings& settings) {
  for (const TableReader& table : heat.tables("regions", heat::max_regions)) {
    heat::Region region;
    read_keys(table, region_keys(region, settings));
    if (!table.has("where") && !region.box && region.mesh.empty() && !heat.has("regions_file"))
      table.fail("where", R"(missing: write where = "x < 0.1", or give a box, a mesh or a label)");
    if (region.is_void && (std::ranges::count(heat::wall_names, region.name) > 0 ||
                           std::ranges::any_of(region.name, is_control)))
      table.fail("name",
                 "a void's heat flow goes by its name, which must be on one line, and no wall's");
    check_melting(table, region.formulas, settings);
    settings.regions.push_back(region);
    const heat::Material material = settings.materials().back();
    if (const double diffusivity = material.conductivity / material.capacity;
        !std::isnormal(diffusivity))
      table.fail("conductivity", fmt::format("the region's diffusivity would be {}", diffusivity));
    if (heat.has("diffusivity") && table.has("conductivity")) {
      warn(
          fmt::format("heat.regions.{} has a conductivity, and the rest only a diffusivity, which "
                      "then counts as a conductivity of {}",
                      settings.regions.size() - 1, settings.conductivity));
    }
  }
}

void read_probe_place(const TableReader& table, heat::Probe& probe,
                      const heat::Settings& settings) {
  const std::vector<double> at = table.numbers("at", Sign::any);
  if (at.size() != settings.axes.size())
    table.fail("at", fmt::format("expected {} coordinates, as in cells", settings.axes.size()));
  for (std::size_t k = 0; k < at.size(); ++k) {
    const heat::Axis& axis = settings.axes[k];
    const double rounding = 1e-9 * axis.size;
    if (at[k] < axis.origin - rounding || at[k] > axis.origin + axis.size + rounding) {
      table.fail("at", fmt::format("{} = {} is outside the body, which spans {} to {:.15g}",
                                   "xyz"[k], at[k], axis.origin, axis.origin + axis.size));
    }
    probe.at.at(k) = at[k];
  }
}

Keys probe_keys(heat::Probe& probe, const heat::Settings& settings) {
  return {text_key("name", probe.name, "Of its reading."),
          custom_key(
              "at", "a number for each axis", "Where it is.",
              [&probe, &settings](const TableReader& table) {
                read_probe_place(table, probe, settings);
              },
              [&probe, &settings](toml::table& table) {
                toml::array at;
                for (std::size_t k = 0; k < settings.axes.size(); ++k) at.push_back(probe.at.at(k));
                table.insert("at", at);
              })};
}

void read_probes(const TableReader& heat, heat::Settings& settings) {
  for (const TableReader& table : heat.tables("probes", max_probes)) {
    heat::Probe probe;
    read_keys(table, probe_keys(probe, settings));
    if (probe.name.empty() || std::ranges::any_of(probe.name, is_control))
      table.fail("name", "a probe needs a name, on one line");
    if (std::ranges::count(settings.probes, probe.name, &heat::Probe::name) > 0)
      table.fail("name", "another probe has that name");
    if (!table.has("at")) read_probe_place(table, probe, settings);
    settings.probes.push_back(probe);
  }
}

template <class Item>
Key list_key(const std::string& name, std::string help, heat::Settings& settings,
             const std::vector<Item>& items, Keys (*keys_of)(Item&, const heat::Settings&),
             void (*read)(const TableReader&, heat::Settings&)) {
  Key key = custom_key(
      name, "tables", std::move(help),
      [read, &settings](const TableReader& heat) { read(heat, settings); },
      [name, keys_of, &items, &settings](toml::table& heat) {
        toml::array all;
        // Keys bind to what they may change.
        std::vector<Item> copies = items;
        for (Item& item : copies) all.push_back(write_keys(keys_of(item, settings)));
        heat.insert(name, all);
      });
  Item item;
  key.parts = describe_keys(keys_of(item, settings), name + ".*.");
  return key;
}

}  // namespace

Key regions_key(heat::Settings& settings) {
  return list_key("regions", "Parts with values of their own. A later one covers an earlier one.",
                  settings, settings.regions, region_keys, read_regions);
}

Key probes_key(heat::Settings& settings) {
  return list_key("probes", "Points whose temperature is reported.", settings, settings.probes,
                  probe_keys, read_probes);
}

}  // namespace laplace::io
