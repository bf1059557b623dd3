#pragma once

#include <string>

#include "app/gui/model.hpp"

namespace laplace::app {

// `key` is as render::Window names it. An unbound one does nothing.
void press_key(Model& model, const std::string& key);

// Over everything else.
void draw_key_list(Model& model);

}  // namespace laplace::app
