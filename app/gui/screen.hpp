#pragma once

#include "app/gui/model.hpp"

namespace laplace::app {

// Shares out the window, and fills each part: the panel, the tabs, a sheet, the picture's legend,
// the replay's slider and the messages.
void compose_screen(Model& model);

// What is in the window, for its title bar.
std::string window_title(Model& model);

}  // namespace laplace::app
