#include "sim/run/live/commands.hpp"

#include <fmt/format.h>

#include "sim/run/live/saving.hpp"
#include "sim/run/own/kernel_files.hpp"

namespace laplace::live {
namespace {

struct Executor {
  Session& session;
  Reply& reply;

  void operator()(const Open& open) const { session.open_to_watch(open.source); }
  void operator()(const Reset& /*reset*/) const { session.reset(); }
  void operator()(const Step& /*step*/) const { session.step(); }
  void operator()(const SetSize& set) const { session.set_size(set.size); }
  void operator()(const TurnKnob& turn) const { session.turn(turn.knob, turn.value); }
  void operator()(const SetStepsPerFrame& set) const { session.set_steps_per_frame(set.steps); }
  void operator()(const ShowField& show) const { session.show_field(show.field); }
  void operator()(const Seek& seek) const { session.seek(seek.snapshot); }
  void operator()(const LeaveReplay& /*leave*/) const { session.leave_replay(); }
  void operator()(const ShowPotential& show) const { session.show_potential(show.shows); }
  void operator()(const ShowOrbits& show) const { session.show_orbits(show.shows); }
  void operator()(const ShowCells& show) const { session.show_cells(show.shows); }
  void operator()(const ClearProfile& /*clear*/) const { session.clear_profile(); }
  void operator()(const RunTrial& run) const { reply.result = session.try_out(run.trial); }

  void operator()(const SetParameter& set) const {
    session.change({"parameters." + set.name, fmt::format("{}", set.value)});
  }

  void operator()(const SetFormula& set) const { session.change({set.key, set.text}); }

  void operator()(const ResetAtShareOfLimit& reset) const {
    session.reset();
    const Scene& scene = session.status().scene;
    session.turn(Knob::dt, value_of(Knob::dt, scene) * reset.share / share_of_limit(scene));
  }

  void operator()(const ChooseKernel& choice) const {
    const KernelInfo kernel = find_or_add_kernel(session.status().is_gravity(), choice.name);
    Compute compute = session.compute();
    compute.kernel = kernel.name;
    compute.block = choice.block;
    compute.precision = choice.precision.value_or(compute.precision);
    compute.threads = choice.threads > 0 ? choice.threads : session.status().machine.threads;
    if (kernel.file != nullptr) {
      compute.precision = choice.precision.value_or(Precision::float32);
      compute.device = session.status().machine.device;
    } else if (compute.device && (!kernel.runs_on(compute.device->processor) ||
                                  session.status().placement.kernel.file != nullptr)) {
      compute.device.reset();
    }
    session.set_compute(compute, choice.is_for_lesson);
  }

  void operator()(const ChooseBlock& choice) const {
    Compute compute = session.compute();
    compute.block = choice.block;
    session.set_compute(compute);
  }

  void operator()(const ChoosePrecision& choice) const {
    Compute compute = session.compute();
    compute.precision = choice.precision;
    session.set_compute(compute);
  }

  void operator()(const Paint& paint) const {
    if (paint.material.empty()) return session.paint(paint.stroke);
    session.paint_material(paint.stroke, paint.material);
  }

  void operator()(const ThrowBody& body) const {
    session.throw_body(body.share_of_mass, body.place, body.velocity);
  }

  void operator()(const SaveSnapshot& save) const {
    reply.message = save_snapshot(session, save.folder);
  }

  void operator()(const SaveScene& save) const {
    reply.message = save_scene(session, save.view, save.folder);
  }
};

}  // namespace

Urgency urgency_of(const Command& command) {
  return std::visit([]<class Kind>(const Kind& /*one*/) { return Kind::urgency; }, command);
}

Reply execute(const Command& command, Session& session) {
  Reply reply;
  std::visit(Executor{session, reply}, command);
  reply.openings = session.status().openings;
  return reply;
}

}  // namespace laplace::live
