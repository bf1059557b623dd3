// A lecture with no window: the same screen, drawn into pictures.
#pragma once

#include "app/gui/model.hpp"
#include "render/gl/capture.hpp"
#include "render/gl/egl_context.hpp"

namespace laplace::app {

// What one picture shows: a page of a lesson, and on the page with the chart one of its rows.
struct LessonStep {
  int place = 0;
  int page = 0;
  std::optional<int> row;
};

std::vector<LessonStep> steps_of(const Course& course, int place);

struct LessonStudioOptions {
  render::Size size;
  Machine machine;
  bool allows_interop = true;
  bool is_light = false;
  int frames = 1;  // that the scene runs for before its picture is taken
};

class LessonStudio {
 public:
  LessonStudio(const Course& course, const LessonStudioOptions& options);

  // Waits for the step's charts. Throws RunError if its scene or kernel cannot run.
  render::Picture shoot(const LessonStep& step);

  Model& model() { return model_; }

 private:
  bool take_update();
  void compose();
  void wait_for_worker();
  void settle();
  void play();

  int frames_;
  float scale_;
  render::EglContext context_;
  render::gl::Target target_;
  ImguiLayer imgui_;
  Stage stage_;
  Worker worker_;
  Model model_;
  Update update_;
};

}  // namespace laplace::app
