#pragma once

#include <optional>

#include "app/gui/model.hpp"

namespace laplace::app {

// What the mouse does on the picture: orbit, zoom, paint and throw.
class Pointer {
 public:
  // Once a frame, after the stage has been composed.
  void follow(Model& model);

 private:
  enum class Gesture { none, move, paint_hot, paint_cold, throw_mass };

  void begin(const Model& model);
  void paint(Model& model) const;
  void aim(Model& model, bool is_released) const;
  static void describe_cell(Model& model);

  Gesture gesture_ = Gesture::none;
  ImVec2 start_;
  ImVec2 last_;
};

}  // namespace laplace::app
