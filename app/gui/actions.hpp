// Everything the user can do. The panel and the keys both call these.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/gui/model.hpp"

namespace laplace::app {

// Runs `action`, and shows what it throws as a message.
void attempt(Model& model, const std::function<void()>& action);

void toggle_pause(Model& model);
void step_once(Model& model);
void reset(Model& model);
void save_snapshot(Model& model);
void save_scene(Model& model);
void seek(Model& model, int snapshot);
void leave_replay(Model& model);

// A built-in scene, or a file or folder of any kind that the window can show.
void open_by_name(Model& model, const std::string& name);
// Puts the panel back, if the scene has since failed to open.
void undo_failed_opening(Model& model);
// Goes on with a file, if the worker has since looked into it.
void finish_opening_file(Model& model);
void choose_size(Model& model, int size);
void choose_kernel(Model& model, const KernelInfo& kernel);
void choose_block(Model& model, Block block);
void choose_precision(Model& model, Precision precision);
void choose_steps_per_frame(Model& model, std::int64_t steps);
void turn_knob(Model& model, Knob knob, double value);
void show_well(Model& model, bool shows);
void show_cells(Model& model, bool shows);
void show_orbits(Model& model, bool shows);
void show_recording(Model& model, const std::string& name);

void open_lesson(Model& model, int place, int page = 0);
// Makes the open lesson the one at `place`, whose scene is already there or on its way.
void enter_lesson(Model& model, int place, int page);
// Of the open lesson. A slide pauses the scene.
void show_page(Model& model, int page);
// One on or one back, and past a lesson's end into its neighbour.
void turn_page(Model& model, int direction);
// Runs the row's kernel in the scene, or shows its experiment's source. A row of the stability
// experiment also gives the scene its step.
void choose_row(Model& model, int row);
// The row that was chosen, or else the first that has the kernel in question.
std::optional<int> chosen_row(const Model& model);

// Empty for heat and cold, which a steady state would forget at once.
std::string brush_material(const Model& model);

// The number of bodies, or of cells along x.
int size_of(const Scene& scene);
std::vector<int> size_choices(const Scene& scene);

}  // namespace laplace::app
