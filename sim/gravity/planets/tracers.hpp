// Bodies with no mass, about the star: a kick from the planets, a Kepler drift, and a kick. One
// that comes near a planet takes that step by IAS15 instead.
#pragma once

#include "sim/gravity/planets/gpu_tracers.hpp"
#include "sim/gravity/planets/hybrid_map.hpp"

namespace laplace::gravity {

class Tracers {
 public:
  struct Rules {
    bool are_corrected = true;
    bool stop_at_contact = true;
    double watched_radius = INFINITY;
  };

  // The system outlives it. `radii` is empty if nothing collides. `memory` may be empty.
  Tracers(const PlanetarySystem& system, std::vector<Motion> planets,
          std::span<const Motion> tracers, std::vector<double> radii, Rules rules,
          std::span<const double> memory, const Placement& placement);

  // The planets have taken that step to `planets`. A contact's `first` is a planet or the star.
  std::vector<Contact> step(std::vector<Motion> planets, double dt);

  std::vector<Motion> real() const;
  // Whether the last step has left all within the watched radius.
  bool are_all_near() const;

  std::vector<double> memory() const;
  static std::size_t memory_size(std::size_t tracers) { return 7 * tracers; }

 private:
  using Block = TracerLanes;

  const std::vector<Block>& current_blocks() const;
  void update_pulls(Block& block, std::span<const Motion> planets) const;
  Motion correction(const Motion& tracer, double dt) const;
  NumberLanes clearances(const Block& block, double dt) const;
  void step_block(int index, std::span<const Motion> next, double dt,
                  std::vector<Contact>& contacts);
  std::optional<Contact> follow(int tracer, Motion& motion, std::span<const Motion> next,
                                double dt) const;

  const PlanetarySystem& system_;
  std::vector<Motion> planets_;
  int count_;
  std::vector<double> radii_;
  double largest_radius_;
  Rules rules_;
  std::vector<PlanetInStep> in_step_;
  std::unique_ptr<GpuTracers> gpu_;
  mutable std::vector<Block> blocks_;  // with a GPU, a copy of its own
  std::vector<int> stepped_;           // the blocks whose last step the CPU took
};

}  // namespace laplace::gravity
