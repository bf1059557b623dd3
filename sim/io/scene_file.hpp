// Scenes to and from TOML.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sim/run/scene.hpp"

namespace laplace::io {

// As in --set heat.walls.left.temperature=5.
struct Override {
  std::string key;
  std::string value;
};

using Overrides = std::vector<Override>;

// `origin` names the text in messages. Throws InputError.
Scene parse_scene(std::string_view text, const std::string& origin,
                  const Overrides& overrides = {});

// As a scene file that stands beside its input file, if it has one.
std::string scene_text(const Scene& scene);

// The scene as a snapshot holds it: all that decides the result, and neither the end, the output
// nor the number of threads, which do not.
std::string stored_scene_text(const Scene& scene);
// The same, as a value for each dotted key.
std::map<std::string, std::string> stored_settings(const Scene& scene);

// What it leaves out or pins down: the end, [output], and [compute] as it was asked for.
Overrides changeable_settings(const Scene& scene);

std::string with_overrides(std::string_view text, const Overrides& overrides);

}  // namespace laplace::io
