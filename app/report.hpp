// Results, on stdout or in run.json.
#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "sim/core/kernel.hpp"

namespace laplace::app {

using Json = nlohmann::ordered_json;

// 256 or "32x8", as in a scene; null for a CPU kernel.
Json block_json(const Placement& placement);

// kernel, block, precision, device, device_name and ranks.
Json placement_json(const Placement& placement);

std::string json_text(const Json& json);

// Throws RunError if stdout does not take it.
void print(std::string_view text);

}  // namespace laplace::app
