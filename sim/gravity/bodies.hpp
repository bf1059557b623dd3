#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/core/portable.hpp"
#include "sim/core/vec3.hpp"

namespace laplace::gravity {

// Kernels index bodies with 32-bit integers, and round their count up to whole tiles.
inline constexpr std::int64_t max_bodies = 1'000'000'000;

// Bodies on the host, in input order.
struct Bodies {
  std::vector<Vec3> position;
  std::vector<Vec3> velocity;
  std::vector<double> mass;
  std::vector<std::uint64_t> id;
  // Each of these is empty or has one value a body.
  std::vector<double> potential;
  std::vector<double> radius;
  std::vector<std::int32_t> type;
  std::vector<std::string> name;

  int size() const { return static_cast<int>(mass.size()); }
  double total_mass() const;
  double radius_of(int i) const { return radius.empty() ? 0 : radius[i]; }
  // Those at these places.
  Bodies select(const std::vector<int>& places) const;
  Bodies select(Range places) const;

  // Numbers the body by its place.
  void add(double body_mass, Vec3 at, Vec3 moving) {
    id.push_back(mass.size());
    mass.push_back(body_mass);
    position.push_back(at);
    velocity.push_back(moving);
  }
};

// Where most of the bodies are. A few far ones do not move it.
struct Framing {
  Vec3 centre;
  double radius = 1;
};

// Those that pull on the others: the ones with mass, or all if none has any.
int count_sources(const Bodies& bodies);

Vec3 median_position(const Bodies& bodies);

// The distance from `centre` within which `share` of the bodies elsewhere lie; 1 if none do.
double radius_holding(const Bodies& bodies, Vec3 centre, double share);

// What a picture should show. Bodies in an external field will go round the origin.
Framing frame_bodies(const Bodies& bodies, bool are_in_field = false);

// "body 7", or "body 7 (Neptune)".
std::string describe_body(const Bodies& bodies, int index);

inline constexpr double default_theta = 0.5;
inline constexpr double least_force_error = 1e-6;
inline constexpr double largest_force_error = 1e-2;

// A mass m at distance r gives the potential -g m / sqrt(r² + softening²).
struct Law {
  double g = 1;
  double softening = 0;
  // The tree kernels let a cell pull as one where it looks smaller than about this angle.
  double theta = default_theta;
  // If above 0, they go by this in its place: the median relative error of the accelerations.
  double force_error = 0;
};

}  // namespace laplace::gravity
