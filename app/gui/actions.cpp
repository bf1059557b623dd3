#include "app/gui/actions.hpp"

#include <algorithm>

#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"
#include "sim/core/text.hpp"
#include "sim/io/series/run_folder.hpp"
#include "sim/run/live/edits.hpp"

namespace laplace::app {
namespace {

namespace fs = std::filesystem;

std::future<live::Reply> send_change(Model& model, live::Command command) {
  model.message.reset();
  return model.worker.send(std::move(command));
}

void change_compute(Model& model, live::Command command) {
  // What runs then decides which of a lesson's kernels is lit.
  const auto row = chosen_row(model);
  if (row && model.lecture.lesson()->comparison.trials[*row].experiment == nullptr)
    model.lecture.row.reset();
  send_change(model, std::move(command));
}

// The panel changes at once, so call this first. `lesson` is the one that the scene belongs to.
void open_source(Model& model, const io::Source& source, std::optional<int> lesson = {}) {
  const Lecture& lecture = model.lecture;
  model.undo_opening = [&model, lesson,
                        was = std::tuple(lecture.place, lecture.page, lecture.is_open, lecture.row,
                                         model.shown_view, model.shows_lesson)] {
    std::tie(model.lecture.place, model.lecture.page, model.lecture.is_open, model.lecture.row,
             model.shown_view, model.shows_lesson) = was;
    model.lecture.failed = lesson;
  };
  model.lecture.failed.reset();
  model.file_to_open = {};
  model.opening = send_change(model, live::Open{source});
}

void push_towards_limit(Model& model, double share) {
  if (!model.status.scene.permissions.unstable_dt) return;
  send_change(model, live::ResetAtShareOfLimit{share});
  model.worker.set_paused(false);
}

bool holds_lessons(const fs::path& place) {
  if (!fs::is_directory(place)) return is_lesson_file(place);
  return io::list_snapshots(place).empty() &&
         std::any_of(fs::directory_iterator(place), {},
                     [](const auto& entry) { return is_lesson_file(entry.path()); });
}

void open_outside_lesson(Model& model, const io::Source& source) {
  open_source(model, source);
  model.lecture.is_open = model.shows_lesson = false;
}

// HDF5 is seldom built for two threads, and the worker may be in it now. A lesson's scene may be
// a snapshot too.
void look_into_file_on_worker(Model& model, const std::string& name) {
  using Content = std::variant<io::Source, Course>;
  const auto look = std::make_shared<std::packaged_task<Content()>>([name]() -> Content {
    if (holds_lessons(name)) return open_course(name);
    return io::open_source(name);
  });
  model.file_to_open = look->get_future();
  model.message.reset();
  model.worker.run_between_steps([look] { (*look)(); });
}

}  // namespace

void attempt(Model& model, const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception&) {
    const std::string reason = describe_current_error();
    warn(reason);
    model.say({reason, true});
  }
}

void toggle_pause(Model& model) {
  model.worker.set_paused(!model.worker.is_paused());
}

void step_once(Model& model) {
  model.worker.set_paused(true);
  model.worker.send(live::Step{});
}

void reset(Model& model) {
  send_change(model, live::Reset{});
  if (!model.status.scene.permissions.unstable_dt) return;
  model.lecture.row.reset();
  model.worker.set_paused(false);
}

void save_snapshot(Model& model) {
  model.say({"saving when this step ends..."});
  model.worker.send(live::SaveSnapshot{model.save_folder});
}

void save_scene(Model& model) {
  model.say({"saving when this step ends..."});
  model.worker.send(live::SaveScene{model.save_folder, model.stage.view()});
}

void seek(Model& model, int snapshot) {
  if (!model.status.replay) return;
  model.message.reset();
  model.worker.set_paused(true);
  model.status.replay->index = std::clamp(snapshot, 0, model.status.replay->count - 1);
  model.worker.send(live::Seek{snapshot});
}

void leave_replay(Model& model) {
  send_change(model, live::LeaveReplay{});
}

void open_by_name(Model& model, const std::string& name) {
  attempt(model, [&] {
    if (lower_case(fs::path(name).extension().string()) == ".json") {
      show_recording(model, name);
    } else if (names_kernel_file(name)) {
      model.lecture.row.reset();
      send_change(model, live::ChooseKernel{fs::absolute(name)});
    } else if (io::is_built_in(name)) {
      open_outside_lesson(model, io::open_source(name));
    } else {
      look_into_file_on_worker(model, name);
    }
  });
}

void undo_failed_opening(Model& model) {
  auto& reply = model.opening;
  if (!reply.valid() || reply.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return;
  try {
    model.awaited_openings = reply.get().openings;
  } catch (const std::exception&) {
    model.undo_opening();
  }
}

void finish_opening_file(Model& model) {
  auto& file = model.file_to_open;
  if (!file.valid() || file.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
  attempt(model, [&] {
    const auto content = file.get();
    if (const auto* source = std::get_if<io::Source>(&content)) {
      open_outside_lesson(model, *source);
      return;
    }
    model.lecture = {std::get<Course>(content).lessons};
    model.measurements.forget("lesson/");
    open_lesson(model, 0);
  });
}

void choose_size(Model& model, int size) {
  send_change(model, live::SetSize{size});
}

void choose_kernel(Model& model, const KernelInfo& kernel) {
  model.lecture.row.reset();
  change_compute(model, live::ChooseKernel{std::string(kernel.name)});
}

void choose_block(Model& model, Block block) {
  change_compute(model, live::ChooseBlock{block});
}

void choose_precision(Model& model, Precision precision) {
  change_compute(model, live::ChoosePrecision{precision});
}

void choose_steps_per_frame(Model& model, std::int64_t steps) {
  model.worker.send(live::SetStepsPerFrame{steps});
}

void turn_knob(Model& model, Knob knob, double value) {
  if (model.status.scene.permissions.unstable_dt) model.lecture.row.reset();
  model.worker.send(live::TurnKnob{knob, value});
}

void show_well(Model& model, bool shows) {
  constexpr double slanting = 34;
  ViewSettings& view = model.stage.view();
  view.well = shows;
  // From above, a well looks flat.
  if (shows) view.elevation = std::min(view.elevation, slanting);
  model.worker.send(live::ShowPotential{shows});
}

void show_cells(Model& model, bool shows) {
  model.stage.view().cells = shows;
  model.worker.send(live::ShowCells{shows});
}

void show_orbits(Model& model, bool shows) {
  model.stage.view().orbits = shows;
  model.worker.send(live::ShowOrbits{shows});
}

void show_recording(Model& model, const std::string& name) {
  attempt(model, [&] {
    Recording recording = open_recording(name);
    model.say({"the charts now show what was measured on " + recording.device()});
    model.measurements.use(std::move(recording));
    model.reader = {};
  });
}

void enter_lesson(Model& model, int place, int page) {
  Lecture& lecture = model.lecture;
  lecture.place = place;
  lecture.is_open = model.shows_lesson = true;
  lecture.row.reset();
  const std::vector<Trial>& trials = lecture.lesson()->comparison.trials;
  if (!trials.empty() && trials.front().experiment != nullptr) lecture.row = 0;
  model.shown_view = lecture.lesson()->shown_view;
  model.reader = {};
  // The code views can then show and compare rows that have not run.
  for (const Excerpt& source : lecture.lesson()->kernel_files)
    model.user_code.try_emplace(offer_kernel_file(source), Code{source.file, source.text});
  if (std::exchange(model.shows_recording_with_lessons, false))
    model.measurements.shows_recording = true;
  show_page(model, page);
}

void open_lesson(Model& model, int place, int page) {
  if (place < 0 || place >= std::ssize(model.lecture.lessons)) return;
  open_source(model, model.lecture.lessons[place].source, place);
  enter_lesson(model, place, page);
  if (model.lecture.slide() == nullptr) model.worker.set_paused(false);
}

void choose_row(Model& model, int row) {
  const Lesson* lesson = model.lecture.lesson();
  if (lesson == nullptr || row < 0 || row >= lesson->row_count()) return;
  const Trial& trial = lesson->comparison.trials[row];
  model.lecture.row = row;
  if (trial.experiment != nullptr) {
    if (trial.experiment->name == "stability") push_towards_limit(model, trial.amount);
    return;
  }
  send_change(model, live::ChooseKernel{trial.compute.kernel.value_or(""), trial.compute.block,
                                        trial.compute.precision, trial.compute.threads,
                                        /*is_for_lesson=*/true});
}

std::optional<int> chosen_row(const Model& model) {
  const Lesson* lesson = model.lecture.lesson();
  if (lesson == nullptr || model.lecture.row)
    return lesson != nullptr ? model.lecture.row : std::nullopt;
  const std::vector<Trial>& trials = lesson->comparison.trials;
  const Placement& subject = model.status.subject;
  const auto found = std::ranges::find_if(trials, [&](const Trial& trial) {
    return kernel_name(trial) == subject.kernel.name &&
           trial.compute.precision == subject.precision &&
           trial.compute.block.value_or(subject.block) == subject.block &&
           (trial.compute.threads == 0 || trial.compute.threads == subject.threads);
  });
  return found == trials.end() ? std::nullopt : std::optional<int>(found - trials.begin());
}

std::string brush_material(const Model& model) {
  if (!model.status.scene.heat()->fields.empty()) return {};
  const std::vector<std::string> names = paintable_materials(*model.status.scene.heat());
  if (std::ranges::count(names, model.tools.material) > 0) return model.tools.material;
  return model.status.scene.is_steady() ? "conductor" : "";
}

int size_of(const Scene& scene) {
  return scene.gravity() != nullptr ? scene.gravity()->n : scene.heat()->nx();
}

std::vector<int> size_choices(const Scene& scene) {
  const Range powers =
      scene.gravity() != nullptr ? Range{8, 23} : (scene.is_volume() ? Range{4, 11} : Range{5, 15});
  std::vector<int> sizes;
  for (int power = powers.begin; power < powers.end; ++power) sizes.push_back(1 << power);
  return sizes;
}

}  // namespace laplace::app
