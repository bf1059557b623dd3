#include <limits>

#include "sim/core/table.hpp"
#include "sim/gravity/models.hpp"
#include "sim/io/scene/tables.hpp"

namespace laplace::io {
namespace {

void read_origin_of_bodies(const TableReader& table, gravity::Settings& settings) {
  for (const char* model_key : {"model", "n", "seed"}) table.forbid_both("file", model_key);
  table.forbid_both("model", "columns");
  if (const auto file = table.text("file")) {
    if (file->empty()) table.fail("file", "it is empty");
    settings.file = *file;
    settings.columns = table.text("columns").value_or("");
    return;
  }
  const auto model = table.text("model");
  if (!model) table.fail("model", R"(missing: write model = "plummer", or file = "bodies.csv")");
  settings.model =
      table.about("model", [&] { return find_row(gravity::models(), "model", *model).name; });
  const auto count = table.integer("n", 1, gravity::max_bodies);
  if (!count) table.fail("n", "missing: a model needs the number of bodies");
  settings.n = static_cast<int>(*count);
  settings.seed = table.integer("seed", 0, std::numeric_limits<std::int64_t>::max()).value_or(1);
}

}  // namespace

gravity::Settings read_gravity_table(const TableReader& table) {
  table.allow_only(
      {"model", "n", "seed", "file", "columns", "units", "G", "softening", "integrator"});
  gravity::Settings settings;
  read_origin_of_bodies(table, settings);
  if (const auto units = table.text("units")) {
    settings.units = table.about("units", [&] { return gravity::find_units(*units); });
    settings.names_units = true;
  }
  settings.custom_g = table.number("G", Sign::positive);
  settings.softening = table.number("softening", Sign::not_negative).value_or(0);
  if (const auto name = table.text("integrator"); name && *name != "leapfrog") {
    table.fail("integrator", unknown_name_message("integrator", *name, {"leapfrog"}));
  }
  return settings;
}

toml::table to_table(const gravity::Settings& settings) {
  toml::table table{{"units", settings.units.name},
                    {"softening", settings.softening},
                    {"integrator", "leapfrog"}};
  if (settings.custom_g) table.insert("G", *settings.custom_g);
  if (settings.file.empty()) {
    table.insert("model", settings.model);
    table.insert("n", settings.n);
    table.insert("seed", settings.seed);
  } else {
    // Only the name, so that the same run from another folder gives the same bytes.
    table.insert("file", settings.file.filename().string());
    if (!settings.columns.empty()) table.insert("columns", settings.columns);
  }
  return table;
}

}  // namespace laplace::io
