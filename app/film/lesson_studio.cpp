#include "app/film/lesson_studio.hpp"

#include <thread>

#include "app/gui/actions.hpp"
#include "app/gui/kernel_files.hpp"
#include "app/gui/screen.hpp"
#include "sim/core/error.hpp"

namespace laplace::app {
namespace {

constexpr std::chrono::milliseconds poll_interval(2);

// A window's letters have a least size, and it then scrolls. A picture must hold everything.
float scale_to_fit(render::Size size) {
  constexpr float least_width = 852;
  constexpr float least_height = 480;
  return std::min({1.0F, static_cast<float>(size.width) / least_width,
                   static_cast<float>(size.height) / least_height});
}

}  // namespace

std::vector<LessonStep> steps_of(const Course& course, int place) {
  const Lesson& lesson = course.lessons[place];
  std::vector<LessonStep> steps;
  for (int page = 0; page < std::ssize(lesson.pages); ++page) {
    const int rows = lesson.pages[page] ? 0 : lesson.row_count();
    if (rows == 0) steps.push_back({place, page, std::nullopt});
    for (int row = 0; row < rows; ++row) steps.push_back({place, page, row});
  }
  return steps;
}

LessonStudio::LessonStudio(const Course& course, const LessonStudioOptions& options)
    : frames_(options.frames),
      scale_(scale_to_fit(options.size)),
      target_(options.size, render::gl::Pixels::picture),
      imgui_(options.size),
      stage_(options.allows_interop),
      worker_(course.lessons[course.first].source, options.machine, true, [] {}),
      model_{nullptr, worker_, stage_} {
  model_.lecture.lessons = course.lessons;
  model_.ui_style.is_light = options.is_light;
  take_update();
}

bool LessonStudio::take_update() {
  std::unique_lock turn(worker_.turns().display, std::defer_lock);
  if (stage_.hand_over().route() == render::Route::interop) turn.lock();
  if (!worker_.take(update_)) return false;
  model_.history.note_update(model_.status, update_.status);
  model_.status = update_.status;
  follow_kernel_files(model_);
  stage_.show(model_.status, update_.frames);
  if (update_.message && update_.message->is_error) model_.say(*update_.message);
  undo_failed_opening(model_);
  return true;
}

// Leaves Dear ImGui's frame ended, and not yet drawn.
void LessonStudio::compose() {
  imgui_.compose(style_of_screen(model_), [&] { compose_screen(model_); });
  ImGui::EndFrame();
  model_.measurements.keep_measuring(worker_);
}

void LessonStudio::wait_for_worker() {
  worker_.set_paused(true);
  while (!worker_.is_idle()) {
    if (!take_update()) std::this_thread::sleep_for(poll_interval);
  }
}

// A chart asks for its rows as it is composed.
void LessonStudio::settle() {
  do {
    wait_for_worker();
    compose();
  } while (model_.measurements.is_measuring());
}

void LessonStudio::play() {
  worker_.set_paused(false);
  // A scene that blows up, or has a steady state, pauses by itself.
  for (int frame = 0; frame < frames_ && !worker_.is_paused();) {
    if (take_update()) {
      ++frame;
    } else {
      std::this_thread::sleep_for(poll_interval);
    }
  }
}

render::Picture LessonStudio::shoot(const LessonStep& step) {
  model_.ui_style.scale = scale_;
  model_.message.reset();
  // Each row starts from the same scene, so that their pictures compare.
  open_lesson(model_, step.place, step.page);
  wait_for_worker();
  if (model_.message) throw RunError(model_.message->text);
  if (step.row) choose_row(model_, *step.row);
  settle();
  if (model_.message) throw RunError(model_.message->text);
  if (model_.lecture.slide() == nullptr) play();
  settle();

  // Dear ImGui knows what overflows a frame later, and scrolls a frame after that.
  constexpr float smallest = 0.4F;
  while (true) {
    compose();
    compose();
    if (!model_.lecture.overflows || model_.ui_style.scale < smallest * scale_) break;
    model_.ui_style.scale *= 0.93F;
    model_.reader = {};  // so that the code scrolls to its passage again
  }
  compose();
  const render::gl::Area area = target_.area();
  area.clear({0, 0, 0});
  if (!stage_.box().is_empty()) stage_.draw(area.framebuffer);
  area.select();
  ImguiLayer::draw();
  render::gl::finish();
  return render::capture(area);
}

}  // namespace laplace::app
