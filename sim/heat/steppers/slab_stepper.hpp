// Forward Euler on one rank's slab of a grid that several share, with any kernel.
//
// The slab takes a pass of H steps as if it were insulated at its cuts, which spoils the H layers
// beside each. Meanwhile the neighbour's nearest H layers arrive: the halo. With the slab's own
// nearest 2H, as they were before the pass, that makes a small grid, the seam. The same H steps
// spoil H layers at each of its ends, and leave in its middle just those that the slab lacks.
//
// So no kernel knows of ranks, and each cell gets the very operations that one rank would give it.
#pragma once

#include <deque>

#include "sim/device/any_backend.hpp"
#include "sim/heat/problem/slabs.hpp"
#include "sim/heat/steppers/explicit_stepper.hpp"

namespace laplace::heat {

template <class Backend, class Real>
class SlabStepper final : public Stepper {
 public:
  // The settings are those of the whole grid, and the field is the slab's.
  explicit SlabStepper(const StepperSetup& setup)
      : ranks_(*setup.placement.ranks),
        whole_(setup.settings.grid()),
        own_(own_layers(setup.settings, ranks_.share())),
        slab_(setup.for_part(setup.field, cut_out(setup.settings, own_))),
        depth_(choose_depth(setup)),
        halo_size_(depth_ * whole_.stride(whole_.last_axis())) {
    for (const Neighbour& neighbour : find_neighbours(setup.settings, ranks_.share())) {
      const int first = neighbour.side == 0 ? own_.begin - depth_ : own_.end - 2 * depth_;
      const Settings part = cut_out(setup.settings, {first, first + 3 * depth_});
      const Field blank(part.grid().cells, setup.placement.precision);
      seams_.emplace_back(neighbour, setup.for_part(blank, part), halo_size_);
    }
  }

  double advance(std::int64_t steps, const Timeline& times) override {
    const WallStopwatch stopwatch{};  // without braces, nvcc 12.0 warns
    fill_outboxes();
    for (std::int64_t done = 0; done < steps; done += depth_)
      take_pass(std::min<std::int64_t>(depth_, steps - done), times.skipping(done));
    return stopwatch.seconds();
  }

  Summary summary() override { return ranks_.total(slab_.summary()); }

  std::vector<double> values_at(const std::vector<Cell>& cells) override {
    const int axis = whole_.last_axis();
    std::vector<Cell> nearest = cells;
    for (Cell& cell : nearest) cell[axis] = std::clamp(cell[axis] - own_.begin, 0, own_.size() - 1);
    std::vector<double> values = slab_.values_at(nearest);
    // Adding a negative zero changes nothing, not even the sign of a zero.
    for (std::size_t k = 0; k < cells.size(); ++k) {
      if (!own_.contains(cells[k][axis])) values[k] = -0.0;
    }
    ranks_.add_up(values);
    return values;
  }

  Powers powers(double time) override {
    Flows own = slab_.flows(time);
    fill_outboxes();
    fill_seams([] {});
    for (Seam& seam : seams_) {
      const int side = seam.neighbour.side;
      const int wall = 2 * whole_.last_axis() + side;
      const bool closes_ring = side == 0 ? own_.begin == 0 : own_.end == whole_.layers();
      if (closes_ring) own.walls.at(wall) = seam.grid.flow_inward(wall, depth_, time);
    }
    return ranks_.total(own).template in_watts<Real>(whole_.volume());
  }

  Audit audit(const Timeline& times) override {
    Audit whole{powers(times.after(0))};
    const Audit own = slab_.audit(times);
    for (const auto& [energy, imbalance] : ranks_.gather(std::array{own.energy, own.imbalance})) {
      whole.energy += energy;
      whole.imbalance = std::max(whole.imbalance, imbalance);
    }
    return whole;
  }

  RoundingLoss rounding_loss(const Timeline& times) override {
    const RoundingLoss own = slab_.rounding_loss(times);
    const double weight = static_cast<double>(own_.size()) / whole_.layers();
    return ranks_.total(RoundingLoss{weight * own.wanted, weight * own.lost});
  }

  Field field() override { return slab_.field(); }
  void draw(Frame& frame) override { slab_.draw(frame); }
  void paint(const Stroke& /*stroke*/) override { throw RunError("a slab cannot be painted"); }

  std::optional<LaunchFacts> inspect(std::int64_t steps, const Timeline& times) override {
    return slab_.inspect(std::min<std::int64_t>(steps, depth_), times);
  }

 private:
  using Part = ExplicitStepper<Backend, Real>;

  struct Mailbox {
    std::shared_ptr<void> memory;

    Real* data() const { return static_cast<Real*>(memory.get()); }
  };

  struct Seam {
    Seam(Neighbour other, const StepperSetup& setup, std::size_t halo_size)
        : neighbour(other), grid(setup) {
      const AnyBackend backend(setup.placement);
      for (Mailbox* box : {&inbox, &outbox})
        box->memory = backend.allocate_mailbox(halo_size * sizeof(Real));
    }

    Neighbour neighbour;
    Part grid;
    Mailbox inbox;
    Mailbox outbox;
  };

  // As many layers as the kernel takes steps in a pass.
  int choose_depth(const StepperSetup& setup) {
    const int deepest = deepest_halo(setup.settings, ranks_.count());
    const auto launch = slab_.inspect(deepest, {.origin = setup.time});
    const int on_host = setup.is_uniform_2d ? setup.kernel.work_model.usual_batch : 1;
    return static_cast<int>(ranks_.min(std::min(launch ? launch->batch : on_host, deepest)));
  }

  // The first of the slab's `halos` times H layers beside a seam.
  Real* edge(const Seam& seam, int halos) {
    return slab_.layer(seam.neighbour.side == 0 ? 0 : own_.size() - halos * depth_);
  }

  void fill_outboxes() {
    for (Seam& seam : seams_) slab_.copy(seam.outbox.data(), edge(seam, 1), halo_size_);
  }

  void fill_seams(const std::function<void()>& meanwhile) {
    std::vector<Outgoing> outgoing;
    std::vector<Incoming> incoming;
    for (Seam& seam : seams_) {
      Real* const own_part = seam.grid.layer(seam.neighbour.side == 0 ? depth_ : 0);
      slab_.copy(own_part, edge(seam, 2), 2 * halo_size_);
      const std::span outbox(seam.outbox.data(), halo_size_);
      const std::span inbox(seam.inbox.data(), halo_size_);
      outgoing.push_back(seam.neighbour.gets(std::as_bytes(outbox)));
      incoming.push_back(seam.neighbour.gives(std::as_writable_bytes(inbox)));
    }
    ranks_.exchange(outgoing, incoming, meanwhile);
    for (Seam& seam : seams_) {
      Real* const halo = seam.grid.layer(seam.neighbour.side == 0 ? 0 : 2 * depth_);
      seam.grid.copy(halo, seam.inbox.data(), halo_size_);
    }
  }

  // On a GPU each grid has its own stream, so all but the last copies overlap the slab's pass.
  void take_pass(std::int64_t steps, const Timeline& times) {
    fill_seams([&] { slab_.queue_steps(steps, times); });
    for (Seam& seam : seams_) seam.grid.queue_steps(steps, times);
    for (Seam& seam : seams_)
      seam.grid.copy(seam.outbox.data(), seam.grid.layer(depth_), halo_size_);
    for (Seam& seam : seams_) slab_.copy(edge(seam, 1), seam.grid.layer(depth_), halo_size_);
  }

  const Ranks& ranks_;
  Grid whole_;
  Range own_;
  Part slab_;
  int depth_;
  std::size_t halo_size_;
  std::deque<Seam> seams_;  // a vector would have to move them
};

}  // namespace laplace::heat
