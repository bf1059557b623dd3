// Built-in initial conditions. Each has total mass 1 and is at rest at the origin.
#pragma once

#include <span>
#include <string_view>

#include "sim/gravity/elements.hpp"
#include "sim/gravity/models/shaping.hpp"

namespace laplace {
class Random;
}

namespace laplace::gravity {

struct Model {
  std::string_view name;
  Bodies (*sample)(int count, Random& random, const BodySlab& slab);  // for G = 1
  bool has_one_kind = true;  // of body, so that a mass function can be given to it
};

std::span<const Model> models();

Bodies make_model(std::string_view name, int count, std::int64_t seed, double g = 1,
                  double w0 = default_w0, const BodySlab& slab = {});

// Moves the bodies so that their centre of mass rests at the origin, and returns how it moved
// before. Several ranks each have a slab of them.
Motion bring_to_rest(Bodies& bodies, const Ranks& ranks = Ranks::alone());
// The same for a user's bodies. Throws InputError if they have no mass.
void make_barycentric(Bodies& bodies, const Ranks& ranks);

// In Hénon units.
Bodies sample_king(int count, Random& random, const BodySlab& slab, double w0);
Bodies sample_hernquist(int count, Random& random, const BodySlab& slab);
Bodies sample_galaxy(int count, Random& random, const BodySlab& slab);
Bodies sample_collision(int count, Random& random, const BodySlab& slab);

}  // namespace laplace::gravity
