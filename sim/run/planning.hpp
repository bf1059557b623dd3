// The decisions that a scene leaves open: where it runs, and with what step.
#pragma once

#include <string>
#include <vector>

#include "sim/core/expr/interval.hpp"
#include "sim/run/state.hpp"
#include "sim/scene/kernels.hpp"

namespace laplace {

// Why that kernel of the scene's problem cannot run this scene; empty if it can.
std::string why_unsuited(std::string_view kernel, const Scene& scene);
// Whether `auto` would keep to the CPU on any machine.
bool is_too_small_for_a_gpu(const Scene& scene);
bool names_tree(const Scene& scene);
// By its kernel or its device.
bool asks_for_gpu(const Scene& scene);

// If the scene's integrator is `auto`, puts the one that suits the bodies in its place, with a
// note.
void settle_integrator(Scene& scene, const gravity::Bodies& bodies,
                       const Ranks& ranks = Ranks::alone());

// For the kernel's WorkModel. What a launch would have told is taken to be as usual.
WorkShape shape_of_work(const Scene& scene, const Placement& placement,
                        const std::optional<LaunchFacts>& launch);

// Chooses the device, kernel and block. Throws InputError if the problem will not fit in memory,
// or the ranks cannot share it.
Placement place_scene(const Scene& scene, const Ranks& ranks = Ranks::alone());

// Writes the choices into the scene's [compute].
void pin_placement(Scene& scene, const Placement& placement);

// Placing a scene where the GPU is far slower in double precision than in single, as a GeForce is.

// As place(), but `auto` takes the CPU where that is the faster in double precision. Wherever slow
// double precision bears on the scene, a note says so, once for the process.
Placement place_minding_slow_double(const Scene& scene, const Recommendation& recommended,
                                    const Ranks& ranks);

// The step that a run takes.

// One core chooses the step of formulas, so that it is the same on any device, unless that would be
// slow.
bool finds_dt_on_its_device(const heat::Settings& settings);

// Whether a given dt is past the stability limit, by more than rounding.
bool is_unstable(const Scene& scene);

// Throws InputError if it is.
void check_dt(const Scene& scene);

// The scene's dt, or else a safe one that divides the output interval and follows the walls and
// sources. Throws InputError if that would take too many steps.
double choose_dt(const Scene& scene, const State& start, const Ranks& ranks = Ranks::alone());

// From now to the end. A scene without one is looked at for as long as someone might watch it.
Interval times_of_run(const Scene& scene, Moment now, double dt);

// Chooses the scene's dt if that is open. Returns what can be seen to mislead before the first
// step: a grid or a step too coarse for the scene.
std::vector<std::string> settle_dt(Scene& scene, const State& start,
                                   const Ranks& ranks = Ranks::alone());

}  // namespace laplace
