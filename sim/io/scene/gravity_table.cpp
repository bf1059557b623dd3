#include <algorithm>
#include <limits>

#include "sim/core/table.hpp"
#include "sim/gravity/models.hpp"
#include "sim/io/scene/tables.hpp"

namespace laplace::io {
namespace {

Vec3 read_vector(const TableReader& table, std::string_view key) {
  std::vector<double> parts = table.numbers(key, Sign::any);
  if (parts.size() != 2 && parts.size() != 3) table.fail(key, "expected [x, y, z], or [x, y]");
  parts.resize(3);
  return {parts[0], parts[1], parts[2]};
}

gravity::Bodies read_listed_bodies(const TableReader& gravity) {
  constexpr std::size_t most = 200;  // more belong in a file
  gravity::Bodies bodies;
  for (const TableReader& body : gravity.tables("bodies", most)) {
    body.allow_only({"name", "mass", "position", "velocity"});
    const auto mass = body.number("mass", Sign::not_negative);
    if (!mass) body.fail("mass", "missing: write mass = 0 for a tracer");
    bodies.add(*mass, read_vector(body, "position"),
               body.has("velocity") ? read_vector(body, "velocity") : Vec3{});
    bodies.name.push_back(body.text("name").value_or(""));
  }
  if (bodies.size() == 0) gravity.fail("bodies", "it is empty");
  if (std::ranges::all_of(bodies.name, &std::string::empty)) bodies.name.clear();
  return bodies;
}

toml::array to_array(const gravity::Bodies& bodies) {
  const auto to_list = [](Vec3 vector) { return toml::array{vector.x, vector.y, vector.z}; };
  toml::array all;
  for (int i = 0; i < bodies.size(); ++i) {
    toml::table body{{"mass", bodies.mass[i]},
                     {"position", to_list(bodies.position[i])},
                     {"velocity", to_list(bodies.velocity[i])}};
    if (!bodies.name.empty()) body.insert("name", bodies.name[i]);
    all.push_back(body);
  }
  return all;
}

void read_origin_of_bodies(const TableReader& table, gravity::Settings& settings) {
  for (const char* key : {"model", "n", "seed", "file", "columns"})
    table.forbid_both("bodies", key);
  if (table.has("bodies")) {
    settings.listed = read_listed_bodies(table);
    settings.n = settings.listed.size();
    return;
  }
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
  table.allow_only({"model", "n", "seed", "file", "columns", "units", "G", "softening", "theta",
                    "integrator", "bodies"});
  gravity::Settings settings;
  read_origin_of_bodies(table, settings);
  if (const auto units = table.text("units")) {
    settings.units = table.about("units", [&] { return gravity::find_units(*units); });
    settings.names_units = true;
  }
  settings.custom_g = table.number("G", Sign::positive);
  settings.softening = table.number("softening", Sign::not_negative).value_or(0);
  settings.theta = table.number("theta", Sign::not_negative).value_or(gravity::default_theta);
  if (settings.theta > 1) table.fail("theta", "it must be from 0, for the exact sum, to 1");
  const auto& names = gravity::integrator_names;
  const std::string name = table.text("integrator").value_or("leapfrog");
  const auto* found = std::ranges::find(names, name);
  if (found == names.end())
    table.fail("integrator",
               unknown_name_message("integrator", name, {names.begin(), names.end()}));
  settings.integrator = static_cast<gravity::Integrator>(found - names.begin());
  return settings;
}

toml::table to_table(const gravity::Settings& settings) {
  toml::table table{
      {"units", settings.units.name},
      {"softening", settings.softening},
      {"integrator", gravity::integrator_names.at(static_cast<std::size_t>(settings.integrator))}};
  if (settings.theta != gravity::default_theta) table.insert("theta", settings.theta);
  if (settings.custom_g) table.insert("G", *settings.custom_g);
  if (settings.listed.size() > 0) {
    table.insert("bodies", to_array(settings.listed));
  } else if (settings.file.empty()) {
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
