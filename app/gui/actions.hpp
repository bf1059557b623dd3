// Everything the user can do. The panel and the keys both call these.
#pragma once

#include <string>
#include <vector>

#include "app/gui/model.hpp"

namespace laplace::app {

void toggle_pause(Model& model);
void step_once(Model& model);
void reset(Model& model);
void save_snapshot(Model& model);
void choose_scene(Model& model, const std::string& name);
void choose_size(Model& model, int size);
void choose_kernel(Model& model, const KernelInfo& kernel);
void choose_block(Model& model, Block block);
void choose_precision(Model& model, Precision precision);
void choose_steps_per_frame(Model& model, std::int64_t steps);

// The number of bodies, or of cells along x.
int size_of(const Scene& scene);
std::vector<int> size_choices(const Scene& scene);
std::vector<Block> block_choices(const KernelInfo& kernel);

struct KeyBinding {
  std::string_view keys;  // the characters that trigger it
  std::string_view label;
  std::string_view help;
  void (*act)(Model& model, char key);
};

std::span<const KeyBinding> key_bindings();

}  // namespace laplace::app
