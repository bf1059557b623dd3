// A temperature field on a device, and the method that advances it.
#pragma once

#include <algorithm>
#include <limits>
#include <memory>

#include "sim/core/timeline.hpp"
#include "sim/core/wide_sum.hpp"
#include "sim/device/frame.hpp"
#include "sim/device/kernel.hpp"
#include "sim/device/pacer.hpp"
#include "sim/heat/problem/field.hpp"

namespace laplace::heat {

// The sum is not finite if any cell is not.
struct Summary {
  WideSum sum;
  double min = std::numeric_limits<double>::infinity();
  double max = -std::numeric_limits<double>::infinity();

  bool is_finite() const { return !std::isnan(sum.value()) && std::isfinite(std::max(-min, max)); }
  constexpr Summary operator+(const Summary& other) const {
    return {sum + other.sum, std::min(min, other.min), std::max(max, other.max)};
  }
};

// The change that the next step should make, and the part of it that rounding will drop.
struct RoundingLoss {
  double wanted = 0;
  double lost = 0;

  constexpr RoundingLoss operator+(const RoundingLoss& other) const {
    return {wanted + other.wanted, lost + other.lost};
  }
};

// Of the surface of a void.
struct VoidReading {
  int region;
  double power;  // into the body
  double gross;
  // The coldest and the hottest point. They are NaN if it touches nothing.
  struct Point {
    double temperature = NAN;
    std::array<double, 3> place{NAN, NAN, NAN};
  };
  std::array<Point, 2> extremes{};
};

// In watts into the body; in 2D for each metre of depth, and in 1D for each square metre.
struct Powers {
  std::array<double, most_walls> walls{};
  double source = 0;
  double gross = 0;          // the sizes of the terms behind these, which rounding is relative to
  double wall_rounding = 0;  // how far the rounding of the field may move the walls' flows
  std::vector<VoidReading> voids{};

  double net() const {
    double sum = source;
    for (const double wall : walls) sum += wall;
    for (const VoidReading& own : voids) sum += own.power;
    return sum;
  }
};

struct Audit {
  Powers powers;
  double energy = 0;
  // What a step stores less what comes in, over all the heat in the body. For a steady state, the
  // net power over the gross.
  double imbalance = 0;
};

struct Convergence {
  int iterations = 0;
  double residual = 0;     // the last over the first
  double error_bound = 0;  // in kelvins, of the solve and not of the grid
  bool is_trusted = true;  // whether that, and the bound on the flows, are small

  Convergence worse(const Convergence& other) const {
    const Convergence& slower = other.iterations >= iterations ? other : *this;
    return {slower.iterations, slower.residual, std::max(error_bound, other.error_bound),
            is_trusted && other.is_trusted};
  }
};

class Stepper {
 public:
  virtual ~Stepper() = default;

  // Waits for the device, and returns the device time.
  virtual double advance(std::int64_t steps, const Timeline& times) = 0;
  // advance() is quickest on a multiple of this many steps, where the kernel does not say.
  virtual std::optional<int> best_stride() const { return std::nullopt; }
  // For the steady method: replaces the field with the steady state. Returns the device time.
  virtual double settle() { return 0; }
  // The worst of the solves in the last step, or since one that was not trusted.
  virtual std::optional<Convergence> convergence() const { return std::nullopt; }

  virtual Summary summary() = 0;
  virtual bool is_finite() { return summary().is_finite(); }
  virtual std::vector<double> values_at(const std::vector<Cell>& cells) = 0;
  virtual Powers powers(double time) = 0;
  // Tries the next step, and leaves the field as it was.
  virtual Audit audit(const Timeline& times) = 0;
  // Means over the cells, of sizes taken tile by tile so that unbiased noise cancels.
  virtual RoundingLoss rounding_loss(const Timeline& /*times*/) { return {}; }
  virtual Field field() = 0;

  // The general stepper knows what the Settings alone cannot tell. The last two are as of the last
  // call of powers().
  virtual std::optional<std::vector<double>> probes() const { return std::nullopt; }
  virtual std::optional<double> mean_liquid() { return std::nullopt; }
  virtual std::optional<double> conductivity_at(int /*axis*/, const Cell& /*cell*/) const {
    return std::nullopt;
  }
  virtual std::optional<double> surface_temperature(int /*wall*/, const Cell& /*cell*/) const {
    return std::nullopt;
  }

  virtual void draw(Frame& frame) = 0;
  virtual void paint(const Stroke& stroke) = 0;
  // The first pass of so many explicit steps, on a GPU.
  virtual std::optional<LaunchFacts> inspect(std::int64_t /*steps*/, const Timeline& /*times*/) {
    return std::nullopt;
  }
};

// `field` is that at `time`, in the placement's precision. Where ranks share the grid it is this
// one's slab, as is Stepper::field(), while the readings are of the whole.
std::unique_ptr<Stepper> make_stepper(const Field& field, const Settings& settings,
                                      const Placement& placement, double time = 0,
                                      const Pacing& pacing = {});

}  // namespace laplace::heat
