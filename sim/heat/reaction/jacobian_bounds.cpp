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
    for (int by = 0; by < most_fields; ++by) {
      both.at(field, by).include(other.at(field, by).low);
      both.at(field, by).include(other.at(field, by).high);
    }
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

// Two fields that act on each other with the same sign move the eigenvalues along the real axis,
// and with opposite signs across it. Decay may use half of the stable range, as diffusion does.
double JacobianBounds::safe_rate(std::span<const double> diffusion) const {
  const auto fields = static_cast<int>(diffusion.size());
  const double coupling = coupling_rate(fields);
  double rate = 0;
  for (int a = 0; a < fields; ++a) {
    double decay = -at(a, a).low;
    double turning = 0;
    for (int b = 0; b < fields; ++b) {
      if (b == a) continue;
      const Bounds there = at(a, b);
      const Bounds back = at(b, a);
      decay += std::sqrt(std::max(there.low * back.low, there.high * back.high));
      turning += std::sqrt(std::max(-there.low * back.high, -there.high * back.low));
    }
    // A loop through three fields or more may point any way.
    if (fields > 2) turning = std::max(turning, coupling);
    rate =
        std::max({rate, at(a, a).size() + coupling, std::hypot(diffusion[a] + decay / 2, turning)});
  }
  return rate;
}

}  // namespace laplace::heat
