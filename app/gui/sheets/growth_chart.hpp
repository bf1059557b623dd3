// Time against the number of bodies, on logarithmic axes, and where the curves cross.
#pragma once

#include "app/gui/model.hpp"

namespace laplace::app {

// Returns the row of the legend that was clicked.
std::optional<int> draw_growth_chart(const Findings& findings, std::optional<int> chosen);

}  // namespace laplace::app
