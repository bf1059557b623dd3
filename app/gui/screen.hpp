#pragma once

#include <string>

#include "app/gui/model.hpp"

namespace laplace::app {

// Shares out the window, and fills each part: the panel, the tabs, a view, the picture's legend,
// the replay's slider and the messages.
void compose_screen(Model& model);

// The user's, with larger letters for a slide of text alone.
UiStyle style_of_screen(const Model& model);

// What is in the window, for its title bar.
std::string window_title(Model& model);

// `key` is as Window names it. An unbound one does nothing.
void press_key(Model& model, const std::string& key);

// Over everything else.
void draw_key_list(Model& model);

}  // namespace laplace::app
