#include "sim/device/cpu/hardware_fma.hpp"
#include "sim/gravity/kepler_solver.hpp"

namespace laplace::gravity {

template <class Vector>
MotionOf<Vector> kepler_drift(const MotionOf<Vector>& start, double mu, double dt) {
  MotionOf<Vector> end;
  with_hardware_fma([&] { end = solve_kepler(start, mu, dt); });
  return end;
}

template Motion kepler_drift(const Motion&, double, double);
template MotionOf<DualVec3> kepler_drift(const MotionOf<DualVec3>&, double, double);

}  // namespace laplace::gravity
