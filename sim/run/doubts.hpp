#pragma once

#include <optional>
#include <string>

#include "sim/run/scene.hpp"
#include "sim/run/state.hpp"

namespace laplace {

// Why an automatic dt may give this scene a wrong answer that no diagnostic would show.
std::optional<std::string> doubt_automatic_dt(const Scene& scene, const State& start);

}  // namespace laplace
