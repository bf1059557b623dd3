// How a live run fits a scene to the machine, and paints materials into it.
#pragma once

#include <string>
#include <vector>

#include "sim/bench/machine.hpp"
#include "sim/heat/problem/field.hpp"
#include "sim/heat/problem/settings.hpp"
#include "sim/scene/scene.hpp"

namespace laplace {

// Adapts a scene that is for watching, where a batch run would stop or crawl.

// Puts it on the machine's device and threads. A faulty GPU gives way to the CPU with a warning,
// and a scene that allows it gets as many bodies as can move smoothly.
void fit_to_machine(Scene& scene, const Machine& machine);

// If it needs a GPU and the machine has none that works, puts a CPU kernel in its place. On a
// machine that uses OpenCL, it goes there if it can.
void stand_in_for_gpu(Scene& scene, const Machine& machine);

// Painting a grid's regions.

// What can be painted: the background, the scene's regions, and an insulator and a conductor if it
// has none so named.
std::vector<std::string> paintable_materials(const heat::Settings& settings);

// `material` is a name in that list. From then on the regions are a picture, and no longer where
// their expressions say, so snapshots hold them.
void paint_material(heat::Settings& settings, const heat::Stroke& stroke,
                    const std::string& material);

}  // namespace laplace
