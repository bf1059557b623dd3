#include <algorithm>
#include <limits>

#include "sim/core/registry.hpp"
#include "sim/gravity/models/models.hpp"
#include "sim/gravity/planets/corrector.hpp"
#include "sim/scene/tables.hpp"

namespace laplace::io {

Keys source_keys(gravity::Component& part, bool is_used) {
  const bool has_model = is_used && part.file.empty();
  return {
      name_key("model", part.model, "Makes the bodies.",
               [&part](const std::string& name) {
                 part.model = find_row(gravity::models(), "model", name).name;
               })
          .excluding({"columns"})
          .replacing({"file", "columns", "bodies", "components"})
          .written_if(has_model),
      integer_key("n", part.n, 1, gravity::max_bodies, "How many bodies the model makes.")
          .written_if(has_model),
      integer_key("seed", part.seed, 0, std::numeric_limits<std::int64_t>::max(),
                  "Of the model's random numbers.")
          .written_if(has_model),
      path_key("file", part.file, "Bodies from a file, in place of a model.")
          .excluding({"model", "n", "seed"})
          .replacing({"model", "n", "seed", "bodies", "components", "w0", "masses", "mass_range"}),
      text_key("columns", part.columns, "What the file's columns hold.")};
}

void require_source(const TableReader& table) {
  if (table.has("file")) return;
  if (!table.has("model"))
    table.fail("model", R"(missing: write model = "plummer", or file = "bodies.csv")");
  if (!table.has("n")) table.fail("n", "missing: a model needs the number of bodies");
}

namespace {

Keys integrator_keys(gravity::Settings& settings) {
  gravity::IntegratorOptions& options = settings.options;
  const gravity::IntegratorOptions usual;
  return {
      name_key("integrator", settings.integrator->name, "The scheme that takes the steps, or auto.",
               [&settings](const std::string& name) {
                 settings.integrator = &gravity::integrators().find(name);
               }),
      bounded_key("tolerance", options.tolerance, 1e-15, 1e-2, "Sets the steps of ias15.")
          .written_if(options.tolerance != usual.tolerance),
      bounded_key("eta", options.eta, 1e-6, 0.5, "Sets the steps of hermite.")
          .written_if(options.eta != usual.eta),
      flag_key("regularise", options.regularises, "Whether hermite treats close bodies apart.")
          .written_if(!options.regularises),
      bounded_key("step_angle", options.step_angle, 1e-3, 2.0,
                  "Sets the steps of block-leapfrog: the most radians of an orbit in one.")
          .written_if(options.step_angle != usual.step_angle),
      integer_key("step_levels", options.step_levels, 1, 12,
                  "How many lengths of step block-leapfrog may use, each a fifth of the last.")
          .written_if(options.step_levels != usual.step_levels),
      integer_key("corrector", options.corrector, 0, gravity::highest_corrector,
                  "The order of the corrector of wisdom-holman; 0 for none.")
          .then([&options](const TableReader& table) {
            if (options.corrector == 1 || (options.corrector > 0 && options.corrector % 2 == 0))
              table.fail("corrector", "it must be 0, 3, 5, 7, 9 or 11");
          })
          .written_if(options.corrector != usual.corrector)};
}

Key force_error_key(double& error) {
  Key key =
      bounded_key("force_error", error, gravity::least_force_error, gravity::largest_force_error,
                  "In place of theta: the median relative error that the tree may have.");
  if (error == 0) key.default_value.clear();
  return std::move(key).excluding({"theta"}).replacing({"theta"}).written_if(error > 0);
}

Keys removal_keys(gravity::RemovalRules& rules) {
  Key escape = custom_key(
      "escape_radius", "number", "Bodies beyond it are removed.",
      [&rules](const TableReader& table) {
        rules.escape_radius = table.number("escape_radius", Sign::positive).value_or(0);
      },
      [&rules](toml::table& table) { table.insert("escape_radius", rules.escape_radius); });
  escape.limits = "above 0";
  return {choice_key("collisions", rules.collisions, "kind of collision", {"none", "merge", "stop"},
                     "What happens when bodies touch.")
              .written_if(rules.has_collisions()),
          std::move(escape).written_if(rules.has_escapes())};
}

}  // namespace

Keys gravity_keys(gravity::Settings& settings, const Parameters& parameters) {
  Keys keys = source_keys(settings, !settings.lists_its_bodies());
  for (Key& key : shaping_keys(settings.shaping)) keys.push_back(std::move(key));
  const std::vector<std::string> of_one_source = names_in(keys);
  const Keys others{
      name_key("units", settings.units.name, "Of length, time and mass.",
               [&settings](const std::string& name) {
                 settings.units = gravity::find_units(name);
                 settings.names_units = true;
               })
          .replacing({"G"}),
      number_key("G", settings.custom_g, Sign::positive, "In place of that of the units."),
      number_key("softening", settings.softening, Sign::not_negative,
                 "The length below which forces weaken."),
      number_key("theta", settings.theta, Sign::not_negative, "The accuracy of the tree kernels.")
          .then([&settings](const TableReader& table) {
            if (settings.theta > 1)
              table.fail("theta", "it must be from 0, for the exact sum, to 1");
          })
          .replacing({"force_error"})
          .written_if(settings.theta != gravity::default_theta),
      force_error_key(settings.force_error),
      flag_key("relativity", settings.has_relativity,
               "Orbits about the first body precess as in general relativity.")
          .written_if(settings.has_relativity),
      number_key("c", settings.light_speed, Sign::positive,
                 "The speed of light, in place of that of the units."),
      fields_key(settings, parameters).written_if(!settings.fields.empty()),
      readings_key(settings.readings).written_if(settings.readings != gravity::ReadingSettings{}),
      flag_key("barycentric", settings.is_barycentric, "Starts in the frame of the centre of mass.")
          .written_if(settings.is_barycentric),
      bodies_key(settings).excluding(of_one_source).written_if(settings.listed.size() > 0),
      components_key(settings).excluding(of_one_source).written_if(!settings.components.empty()),
      belts_key(settings).written_if(!settings.belts.empty())};
  for (const Keys& more : {others, integrator_keys(settings), removal_keys(settings.removal)})
    keys.insert(keys.end(), more.begin(), more.end());
  return keys;
}

gravity::Settings read_gravity_table(const TableReader& table, const Parameters& parameters) {
  gravity::Settings settings;
  table.forbid_both("bodies", "components");
  read_keys(table, gravity_keys(settings, parameters));
  if (settings.lists_its_bodies()) return settings;
  require_source(table);
  check_shaping(table, settings.shaping, settings.model);
  return settings;
}

}  // namespace laplace::io
