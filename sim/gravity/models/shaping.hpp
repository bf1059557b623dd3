// Giving a model, or the bodies of a file, their masses, size and place.
#pragma once

#include <optional>

#include "sim/gravity/divided/slab.hpp"

namespace laplace::gravity {

enum class MassFunction { equal, kroupa, salpeter };

inline constexpr double default_w0 = 6;

struct Shaping {
  double w0 = default_w0;  // of King's model: its central potential, over σ²
  MassFunction masses = MassFunction::equal;
  std::array<double, 2> mass_range{0.08, 100};  // in solar masses
  std::optional<double> mass;
  std::optional<double> radius;        // virial: G M² / 2|W|
  std::optional<double> virial_ratio;  // 2K / |W|
  Vec3 position;                       // added
  Vec3 velocity;
  std::optional<double> body_radius;

  bool operator==(const Shaping&) const = default;
};

// For a model of equal masses. Their total stays as it is, unless there is a `solar_mass` to give
// them their own. The speeds follow the total.
void draw_masses(Bodies& bodies, const Shaping& shaping, std::int64_t seed,
                 std::optional<double> solar_mass, const BodySlab& slab);

// About their centre of mass, by their own unsoftened energies. A new mass or radius keeps the
// virial ratio. Throws InputError if they have nothing to scale.
void scale_and_place(Bodies& bodies, const Shaping& shaping, double g, const Ranks& ranks);

}  // namespace laplace::gravity
