// A temperature field on a device, advanced by the explicit scheme.
#pragma once

#include <algorithm>
#include <limits>
#include <memory>

#include "sim/core/frame.hpp"
#include "sim/core/kernel.hpp"
#include "sim/heat/field.hpp"
#include "sim/heat/stroke.hpp"

namespace laplace::heat {

// The sum is not finite if any cell is not.
struct Summary {
  double sum = 0;
  double min = std::numeric_limits<double>::infinity();
  double max = -std::numeric_limits<double>::infinity();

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

class Stepper {
 public:
  virtual ~Stepper() = default;

  // Waits for the device, and returns the device time.
  virtual double advance(std::int64_t steps, double dt) = 0;

  virtual Summary summary() = 0;
  // Means over the cells, of sizes taken tile by tile so that unbiased noise cancels.
  virtual RoundingLoss rounding_loss(double dt) = 0;
  virtual Field field() = 0;
  virtual void draw(Frame& frame) = 0;
  virtual void paint(const Stroke& stroke) = 0;
  // The first pass of so many steps, on a card.
  virtual std::optional<LaunchFacts> inspect(std::int64_t steps, double dt) = 0;
};

// `field` must have the settings' shape and the placement's precision.
std::unique_ptr<Stepper> make_stepper(const Field& field, const Settings& settings,
                                      const Placement& placement);

}  // namespace laplace::heat
