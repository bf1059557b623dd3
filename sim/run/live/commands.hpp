// What a client can ask of a live run. Commands are plain values, so that the panel, a script and a
// socket all drive it alike.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>

#include "sim/run/live/session.hpp"

namespace laplace::live {

enum class Urgency {
  in_order,     // it waits for the step to end
  urgent,       // in order too, but a very slow step is abandoned for it
  every_one,    // for what a drag sends at every frame: it goes into the next, and holds up no step
  latest_only,  // the same, and it replaces one of its kind that is still waiting
};

struct Open {
  static constexpr Urgency urgency = Urgency::urgent;
  io::Source source;
};
struct Reset {
  static constexpr Urgency urgency = Urgency::urgent;
};
// From the scene's start, whose sharp edges seed what may grow.
struct ResetAtShareOfLimit {
  static constexpr Urgency urgency = Urgency::urgent;
  double share = 1;  // of the explicit method's stability limit, for dt
};
struct Step {
  static constexpr Urgency urgency = Urgency::in_order;
};
struct SetSize {
  static constexpr Urgency urgency = Urgency::urgent;
  int size = 0;  // bodies, or cells along x
};
struct ChooseKernel {
  static constexpr Urgency urgency = Urgency::urgent;
  std::string name;
  std::optional<Block> block;          // or else the kernel's own
  std::optional<Precision> precision;  // or else as it is
  int threads = 0;                     // or else the machine's
  bool is_for_lesson = false;          // which does not take back --device cpu
};
struct ChooseBlock {
  static constexpr Urgency urgency = Urgency::urgent;
  Block block;
};
struct ChoosePrecision {
  static constexpr Urgency urgency = Urgency::urgent;
  Precision precision = Precision::float64;
};
struct TurnKnob {
  static constexpr Urgency urgency = Urgency::latest_only;
  Knob knob = Knob::dt;
  double value = 0;
};
struct SetParameter {
  static constexpr Urgency urgency = Urgency::latest_only;
  std::string name;
  double value = 0;
};
struct SetFormula {
  static constexpr Urgency urgency = Urgency::urgent;
  std::string key;
  std::string text;
};
struct ShowField {
  static constexpr Urgency urgency = Urgency::latest_only;
  int field = 0;
};
struct SetStepsPerFrame {
  static constexpr Urgency urgency = Urgency::latest_only;
  std::int64_t steps = 1;
};
struct Paint {
  static constexpr Urgency urgency = Urgency::every_one;
  heat::Stroke stroke;
  std::string material;  // or else it paints the stroke's temperature
};
// In the units of Session::throw_body.
struct ThrowBody {
  static constexpr Urgency urgency = Urgency::every_one;
  double share_of_mass = 0;
  Vec3 place;
  Vec3 velocity;
};
struct Seek {
  static constexpr Urgency urgency = Urgency::latest_only;
  int snapshot = 0;
};
struct LeaveReplay {
  static constexpr Urgency urgency = Urgency::urgent;
};
struct ShowPotential {
  static constexpr Urgency urgency = Urgency::latest_only;
  bool shows = true;
};
struct ShowCells {
  static constexpr Urgency urgency = Urgency::latest_only;
  bool shows = true;
};
struct ShowOrbits {
  static constexpr Urgency urgency = Urgency::latest_only;
  bool shows = true;
};
struct ClearProfile {
  static constexpr Urgency urgency = Urgency::latest_only;
};
struct SaveSnapshot {
  static constexpr Urgency urgency = Urgency::in_order;
  std::filesystem::path folder;
};
struct SaveScene {
  static constexpr Urgency urgency = Urgency::in_order;
  std::filesystem::path folder;
  ViewSettings view;
};
struct RunTrial {
  static constexpr Urgency urgency = Urgency::urgent;
  Trial trial;
};

using Command =
    std::variant<Open, Reset, ResetAtShareOfLimit, Step, SetSize, ChooseKernel, ChooseBlock,
                 ChoosePrecision, TurnKnob, SetParameter, SetFormula, ShowField, SetStepsPerFrame,
                 Paint, ThrowBody, Seek, LeaveReplay, ShowPotential, ShowCells, ShowOrbits,
                 ClearProfile, SaveSnapshot, SaveScene, RunTrial>;

struct Reply {
  std::string message;           // for the user, if there is something to tell
  std::optional<Result> result;  // of a trial, unless it gave way
  int openings = 0;              // Status::openings after the command
};

Urgency urgency_of(const Command& command);

// A command that fails throws, and leaves the session as it was.
Reply execute(const Command& command, Session& session);

}  // namespace laplace::live
