// What holds for bodies from any kind of file. `file` names it in the InputError.
#pragma once

#include <optional>
#include <string_view>

#include "sim/gravity/bodies.hpp"
#include "sim/gravity/settings.hpp"

namespace laplace::io {

// Throws unless there are from 1 to max_bodies.
void require_body_count(double count, std::string_view file);

// No bodies yet, but room for `count`. Throws if they would not fit in memory.
gravity::Bodies reserve_bodies(std::size_t count, std::string_view file);

// Throws for a negative mass, or a value that is not finite.
void require_possible_values(const gravity::Bodies& bodies, std::string_view file);

// Numbers the bodies from 0, and says so, if some ids were unusable or are repeated.
void settle_ids(gravity::Bodies& bodies, bool all_usable, std::string_view file,
                const gravity::BodySlab& slab = {});

// Speeds that are far from what gravity could hold are the usual sign of a wrong G.

// 2K/|W| about the centre of mass, which is near 1 for a system in balance. For over 2,000 bodies
// it is an estimate, in time proportional to their number. Tracers count only where they orbit a
// single mass. Nothing if no body pulls on another.
std::optional<double> estimate_virial_ratio(const gravity::Bodies& bodies, double g,
                                            double softening);

// Gas is held up by its pressure, and so may be as slow as it likes.
void warn_of_unlikely_g(const gravity::Bodies& bodies, const gravity::Settings& settings,
                        bool has_gas, std::string_view file);

}  // namespace laplace::io
