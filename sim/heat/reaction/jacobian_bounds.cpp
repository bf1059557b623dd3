#include "sim/heat/reaction/jacobian_bounds.hpp"

namespace laplace::heat {
namespace {

using Square = std::array<std::array<double, most_fields>, most_fields>;

// Of a matrix with no negative entry: the 1,024th root of the size of its 1,024th power.
double spectral_radius(Square matrix, int size) {
  double radius = 1;
  for (int squarings = 0; squarings <= 10; ++squarings) {
    double largest = 0;
    for (const auto& row : matrix) largest = std::max(largest, std::ranges::max(row));
    if (largest == 0) return 0;
    radius *= std::pow(largest, std::ldexp(1, -squarings));
    for (auto& row : matrix) {
      for (double& entry : row) entry /= largest;
    }
    Square square{};
    for (int a = 0; a < size; ++a) {
      for (int k = 0; k < size; ++k) {
        for (int b = 0; b < size; ++b) square[a][b] += matrix[a][k] * matrix[k][b];
      }
    }
    matrix = square;
  }
  return radius;
}

}  // namespace

JacobianBounds JacobianBounds::operator+(const JacobianBounds& other) const {
  JacobianBounds both = *this;
  for (int field = 0; field < most_fields; ++field) {
    for (int by = 0; by < most_fields; ++by)
      both.at(field, by) = at(field, by) + other.at(field, by);
  }
  return both;
}

double JacobianBounds::coupling_rate(int fields) const {
  if (fields <= 2) return std::sqrt(at(0, 1).size()) * std::sqrt(at(1, 0).size());
  Square sizes{};
  for (int field = 0; field < fields; ++field) {
    for (int by = 0; by < fields; ++by) sizes[field][by] = field == by ? 0 : at(field, by).size();
  }
  return spectral_radius(sizes, fields);
}

// Two fields that act on each other with opposite signs move the eigenvalues off the real axis.
double JacobianBounds::turning_rate(int field, int fields) const {
  double rate = 0;
  for (int other = 0; other < fields; ++other) {
    if (other == field) continue;
    const Bounds there = at(field, other);
    const Bounds back = at(other, field);
    rate += std::sqrt(std::max(-there.low * back.high, -there.high * back.low));
  }
  return rate;
}

double JacobianBounds::rate_to_follow_swings(int fields) const {
  constexpr double steps_a_radian = 20;
  double rate = fields > 2 ? coupling_rate(fields) / 4 : 0;
  for (int field = 0; field < fields; ++field) rate = std::max(rate, turning_rate(field, fields));
  return steps_a_radian * rate;
}

// Two fields that act on each other with the same sign add to the decay, which may use half of the
// stable range, as diffusion does.
double JacobianBounds::safe_rate(std::span<const double> diffusion) const {
  const auto fields = static_cast<int>(diffusion.size());
  const double coupling = coupling_rate(fields);
  double rate = 0;
  for (int a = 0; a < fields; ++a) {
    double decay = -at(a, a).low;
    for (int b = 0; b < fields; ++b) {
      if (b != a)
        decay += std::sqrt(std::max(at(a, b).low * at(b, a).low, at(a, b).high * at(b, a).high));
    }
    // A loop through three fields or more may point any way.
    const double turning = std::max(turning_rate(a, fields), fields > 2 ? coupling : 0);
    rate =
        std::max({rate, at(a, a).size() + coupling, std::hypot(diffusion[a] + decay / 2, turning)});
  }
  return rate;
}

}  // namespace laplace::heat
