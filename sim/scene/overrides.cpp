#include <algorithm>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/device/kernel_file.hpp"
#include "sim/gravity/kernel_table.hpp"
#include "sim/scene/kernels.hpp"
#include "sim/scene/table_reader.hpp"
#include "sim/scene/tables.hpp"

namespace laplace::io {
namespace {

// That of no key, if there is none so called.
KeyInfo find_key(std::string_view name) {
  const std::vector<std::string_view> parts = split(name, '.');
  for (const KeyInfo& key : scene_keys()) {
    const auto fits = [](std::string_view own, std::string_view given) {
      return own == "*" || own == given;
    };
    if (std::ranges::equal(split(key.name, '.'), parts, fits)) return key;
  }
  return {};
}

bool is_overridden(const Overrides& overrides, std::string_view key) {
  return std::ranges::find(overrides, key, &Override::key) != overrides.end();
}

// Shells strip quotes, so whatever is not a TOML value is taken as text.
toml::table parse_value(const Override& change) {
  const bool is_quoted = change.value.starts_with('"') || change.value.starts_with('\'');
  if (change.key == "heat.cells" && !parse_shape(change.value).empty()) {
    toml::array cells;
    for (const std::int64_t count : parse_shape(change.value)) cells.push_back(count);
    return toml::table{{"value", cells}};
  }
  if (is_quoted || !find_key(change.key).is_verbatim) {
    if (const auto integer = parse_integer(change.value)) return toml::table{{"value", *integer}};
    if (const auto number = parse_double(change.value)) return toml::table{{"value", *number}};
    try {
      toml::table parsed = parse_toml("value = " + change.value, "");
      if (parsed.size() == 1) return parsed;
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): it is text, then
    }
  }
  return toml::table{{"value", change.value}};
}

std::size_t list_index(const toml::array& list, std::string_view part, const Override& change) {
  const auto index = parse_integer(part);
  if (!index || *index < 0 || *index >= std::ssize(list)) {
    throw InputError(fmt::format("{}: '{}' is not an index into a list of {}, counted from 0",
                                 change.key, part, list.size()));
  }
  return *index;
}

// The table or list at `part` of `parent`. A table is made if there is none.
toml::node& descend(toml::node& parent, std::string_view part, const Override& change) {
  if (auto* list = parent.as_array()) return (*list)[list_index(*list, part, change)];
  toml::table& table = *parent.as_table();
  const toml::node* child = table.get(part);
  if (child == nullptr || child->is_value()) table.insert_or_assign(part, toml::table{});
  return *table.get(part);
}

void apply(toml::table& document, const Override& change, const Overrides& all) {
  const std::vector<std::string_view> parts = split(change.key, '.');
  if (parts.size() > most_key_parts) {
    throw InputError(fmt::format("the key {}.… has more than the limit of {} parts", parts.front(),
                                 most_key_parts));
  }
  toml::node* parent = &document;
  for (std::size_t k = 0; k + 1 < parts.size(); ++k) {
    parent = &descend(*parent, parts[k], change);
    if (parent->is_value()) {
      throw InputError(fmt::format("{}: '{}' has no parts to set", change.key, parts[k]));
    }
  }
  toml::table holder = parse_value(change);
  toml::node& value = *holder.get("value");
  const std::string_view name = parts.back();
  if (auto* list = parent->as_array()) {
    const auto index = static_cast<std::ptrdiff_t>(list_index(*list, name, change));
    list->replace(list->cbegin() + index, std::move(value));
    return;
  }
  toml::table& table = *parent->as_table();
  const std::string prefix = change.key.substr(0, change.key.size() - name.size());
  if (prefix == "parameters." && !table.contains(name)) {
    std::vector<std::string> known;
    for (const auto& [key, number] : table) known.emplace_back(key.str());
    if (!known.empty()) throw InputError(unknown_name_message("parameter", name, known));
  }
  table.insert_or_assign(name, std::move(value));
  for (const std::string& replaced : find_key(change.key).replaces) {
    if (!is_overridden(all, prefix + replaced)) table.erase(replaced);
  }
  // A wall's ambient goes with its convection, unless radiation still needs it.
  if (name == "flux" && !table.contains("convection") && !table.contains("emissivity") &&
      !is_overridden(all, prefix + "ambient"))
    table.erase("ambient");
}

// Of a kernel and a device that disagree, the one on the command line wins.
void reconcile_kernel_and_device(toml::table& document, const Overrides& overrides) {
  toml::table* compute = document["compute"].as_table();
  const bool kernel_is_set = is_overridden(overrides, "compute.kernel");
  if (compute == nullptr || kernel_is_set == is_overridden(overrides, "compute.device")) return;
  const std::string device = (*compute)["device"].value_or("auto");
  const auto kernels = document.contains("heat") ? heat_kernels() : gravity_kernels();
  const auto kernel =
      std::ranges::find(kernels, (*compute)["kernel"].value_or(std::string()), &KernelInfo::name);
  if (device == "auto" || kernel == kernels.end()) return;
  Processor processor = device == "cpu" ? Processor::cpu : Processor::cuda;
  if (device.starts_with("opencl")) processor = Processor::opencl;
  // OpenCL's `fused` takes fewer problems and blocks than CUDA's, and `auto` knows which.
  const bool is_other_fused =
      processor == Processor::opencl && !kernel_is_set && kernel->name == "fused";
  if (is_other_fused && !is_overridden(overrides, "compute.block")) compute->erase("block");
  if (kernel->runs_on(processor) && !is_other_fused) return;
  if (kernel->is_tree && !kernel_is_set) {
    compute->insert_or_assign("kernel", gravity::tree_kernel_on(processor));
  } else {
    compute->erase(kernel_is_set ? "device" : "kernel");
  }
}

// Returns whether the kernel is a file. One on the command line wins over the scene's precision.
bool imply_single_precision(toml::table& document, const Overrides& overrides) {
  if (!names_kernel_file(document["compute"]["kernel"].value_or(std::string()))) return false;
  toml::table& compute = *document["compute"].as_table();
  const bool wins =
      is_overridden(overrides, "compute.kernel") && !is_overridden(overrides, "compute.precision");
  if (wins || !compute.contains("precision")) compute.insert_or_assign("precision", "single");
  return true;
}

void refuse_other_problem(const toml::table& document, const Override& change) {
  for (const auto& [set, present] : {std::pair{"gravity.", "heat"}, {"heat.", "gravity"}}) {
    if (change.key.starts_with(set) && document.contains(present)) {
      throw InputError(fmt::format("{} does not apply to a {} scene", change.key, present));
    }
  }
}

}  // namespace

std::string key_of_keyword(std::string_view keyword) {
  static const auto keys = [] {
    std::map<std::string, std::string, std::less<>> all{
        {"parameters", "parameters"}, {"view", "view"}, {"tables", "tables"}};
    for (const KeyInfo& key : scene_keys()) {
      const std::vector<std::string_view> parts = split(key.name, '.');
      if (parts.size() > 2 || parts[0] == "view" || key.name == "time.tolerance") continue;
      const auto [entry, is_new] = all.emplace(parts.back(), key.name);
      if (!is_new && parts[0] == "heat") entry->second = "*." + entry->first;
    }
    return all;
  }();
  if (const auto found = keys.find(keyword); found != keys.end()) return found->second;
  if (keyword.find('.') != not_found) return std::string(keyword);
  std::vector<std::string> known;
  known.reserve(keys.size());
  for (const auto& [name, key] : keys) known.push_back(name);
  throw InputError(unknown_name_message("setting", keyword, known));
}

void apply_overrides(toml::table& document, const Overrides& overrides) {
  for (Override change : overrides) {
    if (change.key.starts_with("*."))
      change.key.replace(0, 1, document.contains("heat") ? "heat" : "gravity");
    refuse_other_problem(document, change);
    refuse_fixed_parameter(document, change);
    // A path on the command line is relative to where the user stands, not to the scene.
    const bool is_kernel_file =
        change.key == "compute.kernel" &&
        names_kernel_file(parse_value(change)["value"].value_or(std::string()));
    if ((find_key(change.key).type == "path" && !change.value.empty()) || is_kernel_file) {
      const std::string file = parse_value(change)["value"].value_or("");
      change.value = std::filesystem::absolute(file).string();
    }
    apply(document, change, overrides);
  }
  auto* view = document["view"].as_table();
  if (view != nullptr && is_overridden(overrides, "gravity.n")) view->erase("fit_to_machine");
  if (!imply_single_precision(document, overrides))
    reconcile_kernel_and_device(document, overrides);
}

}  // namespace laplace::io
