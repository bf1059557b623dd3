#include "sim/scene/scene_file.hpp"

#include <sstream>

#include <fmt/format.h>

#include "sim/device/kernel_file.hpp"
#include "sim/scene/kernels.hpp"
#include "sim/scene/tables.hpp"

namespace laplace::io {
namespace {

Keys time_keys(TimeSettings& time, bool& is_backward) {
  return {plain_key("dt", time.dt, "number", "above 0, or auto", "The step.",
                    [](const TableReader& table, std::string_view key) {
                      return table.is_text(key, "auto") ? std::nullopt
                                                        : table.number(key, Sign::positive);
                    }),
          number_key("until", time.until, Sign::any, "The end.")
              .excluding({"steps"})
              .replacing({"steps"}),
          integer_key("steps", time.steps, 0, max_steps, "The end, as a step number.")
              .replacing({"until"}),
          flag_key("backward", is_backward, "Time runs backwards. Only for gravity.")
              .written_if(is_backward)};
}

Key tolerance_key(std::optional<double>& tolerance) {
  return number_key(
      "tolerance", tolerance, Sign::positive,
      "The error of an implicit step of heat, as a share of the temperatures' range.");
}

void settle_heat_steps(const TableReader& table, const Scene& scene, heat::Settings& heat) {
  if (heat.step_tolerance && (*heat.step_tolerance < 1e-12 || *heat.step_tolerance >= 1))
    table.fail("tolerance", "it must be from 1e-12 to below 1");
  heat.beyond_linear = heat.find_beyond_linear();
  if (heat.method != heat::Method::implicit) {
    heat.step_tolerance.reset();
  } else if (!scene.time.dt && !heat.find_general_physics().empty()) {
    heat.step_tolerance = heat.step_tolerance.value_or(1e-5);
  }
}

void read_time_table(const TableReader& table, Scene& scene) {
  auto* heat = std::get_if<heat::Settings>(&scene.problem);
  Keys keys = time_keys(scene.time, scene.is_backward);
  if (heat != nullptr) keys.push_back(tolerance_key(heat->step_tolerance));
  read_keys(table, keys);
  if (heat == nullptr) return;
  settle_heat_steps(table, scene, *heat);
  table.number("until", Sign::not_negative);
  if (scene.is_backward)
    table.fail("backward",
               "heat cannot run backwards, since any rounding would grow without limit");
}

Keys output_keys(OutputSettings& output) {
  return {integer_key("every", output.every, 1, max_steps, "Steps between snapshots.")
              .excluding({"interval"})
              .replacing({"interval"}),
          number_key("interval", output.interval, Sign::positive, "Time between snapshots.")
              .replacing({"every"}),
          integer_key("diagnostics_every", output.diagnostics_every, 1, max_steps,
                      "Steps between rows of diagnostics.csv.")
              .excluding({"diagnostics_interval"})
              .replacing({"diagnostics_interval"}),
          number_key("diagnostics_interval", output.diagnostics_interval, Sign::positive,
                     "Time between rows of diagnostics.csv.")
              .replacing({"diagnostics_every"}),
          number_key("checkpoint_minutes", output.checkpoint_minutes, Sign::positive,
                     "Wall time between checkpoints."),
          flag_key("gzip", output.gzip, "Compresses snapshots and checkpoints."),
          flag_key("regions", output.regions, "Snapshots of heat hold each cell's region.")
              .written_if(output.regions)};
}

Keys root_keys(Scene& scene) {
  return {text_key("title", scene.title, "Shown in the window and on pictures."),
          fixed_parameters_key(scene.fixed_parameters)};
}

std::string to_text(const toml::table& document) {
  std::ostringstream text;
  text << toml::toml_formatter(document, toml::format_flags::allow_unicode_strings) << '\n';
  return text.str();
}

// A row of a kernel table has only its file's name.
std::string kernel_name_or_path(const Scene& scene) {
  const std::string name = scene.compute.kernel.value_or("auto");
  for (const KernelInfo& kernel : kernels_for(scene)) {
    if (kernel.name == name && kernel.file != nullptr && !kernel.file->path.empty())
      return kernel.file->path;
  }
  return name;
}

toml::table stored_document(Scene scene) {
  // So that the same run from another folder gives the same bytes.
  if (scene.compute.kernel)
    scene.compute.kernel = std::filesystem::path(kernel_name_or_path(scene)).filename();
  toml::table document = write_keys(root_keys(scene));
  document.insert("compute", write_keys(compute_keys(scene.compute, {})));
  TimeSettings step{.dt = scene.is_steady() ? std::nullopt : scene.time.dt};
  toml::table time = write_keys(time_keys(step, scene.is_backward));
  if (auto* heat = std::get_if<heat::Settings>(&scene.problem)) {
    document.insert("heat", write_keys(heat_keys(*heat)));
    tables_key(heat->tables, heat->parameters).write(document);
    tolerance_key(heat->step_tolerance).write(time);
  }
  if (!time.empty()) document.insert("time", time);
  if (auto* gravity = std::get_if<gravity::Settings>(&scene.problem))
    document.insert("gravity", write_keys(gravity_keys(*gravity, gravity->parameters)));
  toml::table parameters;
  for (const auto& [name, value] :
       scene.heat() != nullptr ? scene.heat()->parameters : scene.gravity()->parameters)
    parameters.insert(name, value);
  if (!parameters.empty()) document.insert("parameters", parameters);
  // A file name need not be UTF-8, and TOML must. As it reads back, it equals the stored one.
  return parse_toml(to_text(document), "the scene");
}

EnsembleSettings read_ensemble(const TableReader& root, toml::table document,
                               const Parameters& parameters, const Overrides& overrides) {
  if (root.has("heat")) root.fail("ensemble", "it is only for gravity");
  EnsembleSettings ensemble;
  read_keys(root.table("ensemble"), ensemble_keys(ensemble, parameters));
  for (const EnsembleSettings::Axis& axis : ensemble.axes) {
    if (std::ranges::count(overrides, "parameters." + axis.name, &Override::key) > 0)
      throw InputError(
          fmt::format("parameters.{0} would have no effect, since the ensemble varies it: set "
                      "ensemble.vary.{0}",
                      axis.name));
  }
  for (const char* table : {"compute", "output", "view"}) document.erase(table);
  ensemble.whole_text = to_text(document);
  document["ensemble"].as_table()->erase("vary");
  ensemble.member_text = to_text(document);
  return ensemble;
}

void flatten(const toml::table& table, const std::string& prefix,
             std::map<std::string, std::string>& settings) {
  for (const auto& [key, value] : table) {
    const std::string name = prefix + std::string(key.str());
    if (value.is_table()) {
      flatten(*value.as_table(), name + ".", settings);
    } else if (value.is_array_of_tables()) {
      int index = 0;
      for (const toml::node& each : *value.as_array())
        flatten(*each.as_table(), fmt::format("{}.{}.", name, index++), settings);
    } else {
      settings[name] = to_toml(value);
    }
  }
}

}  // namespace

Keys compute_keys(Compute& compute, const std::vector<KernelInfo>& kernels) {
  constexpr int max_threads = 1024;
  // Each is written as `value`, unless that is empty.
  const auto text = [](const std::string& name, const std::string& value, const char* help,
                       const std::function<void(const std::string&)>& parse) {
    return custom_key(
               name, "text", help,
               [name, parse](const TableReader& table) {
                 const toml::node& node = *table.find(name);
                 const bool is_count = name == "block" && !node.is_string();
                 const std::string given = is_count ? to_toml(node) : table.text(name).value_or("");
                 table.about(name, [&] { parse(given); });
               },
               [name, value](toml::table& table) { table.insert(name, value); })
        .written_if(!value.empty());
  };
  // Which GPU of a machine it was makes no difference to the result.
  const std::string device = compute.device ? DeviceRequest{compute.device->processor}.text() : "";
  Key block =
      text("block", compute.block ? compute.block->text() : "", "Threads in a block, or auto.",
           [&compute](const std::string& given) { compute.block = parse_block(given); });
  block.is_verbatim = true;
  return {
      text("device", device, "cpu, cuda, opencl, either with :N, or auto.",
           [&compute](const std::string& given) { compute.device = parse_device(given); }),
      text("kernel", compute.kernel.value_or(""), "A kernel's name, a .cu or .cl file, or auto.",
           [&compute, kernels](const std::string& given) {
             if (given == "auto") return;
             compute.kernel =
                 names_kernel_file(given) ? given : std::string(find_kernel(kernels, given).name);
           }),
      text("kernel_sha256", compute.kernel_sha256.value_or(""),
           "Of the kernel file. Laplace writes it.",
           [&compute](const std::string& given) {
             if (names_kernel_file(compute.kernel.value_or(""))) compute.kernel_sha256 = given;
           }),
      block,
      integer_key("threads", compute.threads, 0, max_threads, "Of the CPU; 0 for all.")
          .written_if(false),
      flag_key("divide", compute.divides, "Ranks divide a tree's bodies and memory among them.")
          .written_if(compute.divides),
      text("precision", std::string(name_of(compute.precision)), "single or double.",
           [&compute](const std::string& given) { compute.precision = parse_precision(given); })};
}

Compute read_compute_table(const TableReader& table, const std::vector<KernelInfo>& kernels) {
  Compute compute;
  for (const Key& key : compute_keys(compute, kernels)) {
    if (table.has(key.name)) key.read(table);
  }
  if (names_kernel_file(compute.kernel.value_or("")) && !table.has("precision"))
    compute.precision = Precision::float32;
  return compute;
}

const std::vector<KeyInfo>& scene_keys() {
  static const std::vector<KeyInfo> all = [] {
    Scene scene;
    gravity::Settings gravity;
    EnsembleSettings ensemble;
    heat::Settings heat{.axes = {{}, {}, {}}};
    std::vector<KeyInfo> keys;
    for (const auto& [prefix, table] : std::initializer_list<std::pair<const char*, Keys>>{
             {"", root_keys(scene)},
             {"gravity.", gravity_keys(gravity, gravity.parameters)},
             {"ensemble.", ensemble_keys(ensemble, gravity.parameters)},
             {"heat.", heat_keys(heat)},
             {"", {tables_key(heat.tables, heat.parameters)}},
             {"time.", time_keys(scene.time, scene.is_backward)},
             {"time.", {tolerance_key(heat.step_tolerance)}},
             {"compute.", compute_keys(scene.compute, {})},
             {"output.", output_keys(scene.output)},
             {"view.", view_keys(scene.view, scene)},
             {"view.", view_keys(scene.view, {.problem = heat})}}) {
      for (const KeyInfo& key : describe_keys(table, prefix)) {
        if (std::ranges::count(keys, key.name, &KeyInfo::name) == 0) keys.push_back(key);
      }
    }
    return keys;
  }();
  return all;
}

Scene parse_scene(std::string_view text, const std::string& origin, const Overrides& overrides) {
  toml::table document = parse_toml(text, origin);
  apply_overrides(document, overrides);
  ParameterScope scope;
  const TableReader root(&document, "", &scope);
  root.allow_only({"title", "fixed_parameters", "parameters", "gravity", "heat", "time", "compute",
                   "output", "view", "ensemble", "tables"});
  if (root.has("gravity") == root.has("heat")) {
    throw InputError(fmt::format("{}{}a scene needs either [gravity] or [heat]", origin,
                                 origin.empty() ? "" : ": "));
  }
  Scene scene;
  for (const Key& key : root_keys(scene)) {
    if (root.has(key.name)) key.read(root);
  }
  read_parameters(root.table("parameters"), scope);
  if (root.has("gravity")) {
    if (root.has("tables")) root.fail("tables", "they are only for heat");
    scene.problem = read_gravity_table(root.table("gravity"), scope.values);
  } else {
    Tables tables;
    tables_key(tables, scope.values).read(root);
    scene.problem = read_heat_table(root.table("heat"), scope.values, std::move(tables));
  }
  // Of the tables to come, a snapshot stores only the dt and its tolerance.
  if (!root.table("time").is_text("dt", "auto")) root.table("time").number("dt", Sign::positive);
  root.table("time").number("tolerance", Sign::positive);
  scene.fixed_parameters.merge(scope.used);
  read_time_table(root.table("time"), scene);
  read_keys(root.table("compute"), compute_keys(scene.compute, kernels_for(scene)));
  read_keys(root.table("output"), output_keys(scene.output));
  if (auto* heat = std::get_if<heat::Settings>(&scene.problem))
    heat->stores_regions = scene.output.regions && heat->fields.empty();
  scene.view = read_view_table(root.table("view"), scene);
  if (scene.heat() != nullptr && !scene.takes_single_heat())
    scene.compute.precision = Precision::float64;
  // A steady state is a run that ends where it begins.
  if (scene.is_steady()) {
    scene.time = {.dt = 1, .steps = 0};
    scene.output.interval = scene.output.diagnostics_interval = std::nullopt;
  }
  if (root.has("ensemble")) scene.ensemble = read_ensemble(root, document, scope.values, overrides);
  return scene;
}

std::string stored_scene_text(const Scene& scene) {
  return to_text(stored_document(scene));
}

std::string scene_text(const Scene& scene) {
  toml::table document = stored_document(scene);
  Overrides rest = changeable_settings(scene);
  std::erase_if(rest, [](const Override& change) { return change.key.starts_with("compute."); });
  apply_overrides(document, rest);
  if (scene.compute.kernel) {
    toml::table& compute = *document["compute"].as_table();
    compute.insert_or_assign("kernel", kernel_name_or_path(scene));
    compute.erase("kernel_sha256");
  }
  ViewSettings view = scene.view;
  document.insert("view", write_keys(view_keys(view, scene)));
  return to_text(document);
}

std::map<std::string, std::string> stored_settings(const Scene& scene) {
  std::map<std::string, std::string> settings;
  flatten(stored_document(scene), "", settings);
  return settings;
}

Overrides changeable_settings(const Scene& scene) {
  const Compute& compute = scene.compute;
  Overrides settings{{"compute.device", compute.device ? compute.device->text() : "auto"},
                     {"compute.kernel", kernel_name_or_path(scene)},
                     {"compute.block", compute.block ? compute.block->text() : "auto"},
                     {"compute.threads", std::to_string(compute.threads)}};
  TimeSettings end{.until = scene.time.until, .steps = scene.time.steps};
  bool is_backward = false;  // which is no part of the end
  OutputSettings output = scene.output;
  for (const auto& [prefix, keys] :
       {std::pair{"time.", time_keys(end, is_backward)}, {"output.", output_keys(output)}}) {
    const toml::table table = write_keys(keys);
    for (const Key& key : keys) {
      if (const toml::node* value = table.get(key.name))
        settings.push_back({prefix + key.name, to_toml(*value)});
    }
  }
  return settings;
}

std::string with_overrides(std::string_view text, const Overrides& overrides) {
  toml::table document = parse_toml(text, "the stored scene");
  apply_overrides(document, overrides);
  return to_text(document);
}

}  // namespace laplace::io
