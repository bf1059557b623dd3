// What holds for bodies from any kind of file. `file` names it in the InputError.
#pragma once

#include <string_view>

#include "sim/gravity/bodies.hpp"

namespace laplace::io {

// Throws unless there are from 1 to max_bodies.
void require_body_count(double count, std::string_view file);

// No bodies yet, but room for `count`. Throws if they would not fit in memory.
gravity::Bodies reserve_bodies(std::size_t count, std::string_view file);

// Throws for a negative mass, or a value that is not finite.
void require_possible_values(const gravity::Bodies& bodies, std::string_view file);

// Numbers the bodies from 0, and says so, if some ids were unusable or are repeated.
void settle_ids(gravity::Bodies& bodies, bool all_usable, std::string_view file);

}  // namespace laplace::io
