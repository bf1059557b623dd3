// The views of the real window, from inside.
#include <cstdlib>
#include <future>

#include <fmt/format.h>
#include <glad/gl.h>
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "app/gui/actions.hpp"
#include "app/gui/screen.hpp"
#include "app/gui/viewer.hpp"
#include "app/gui/window/desktop_window.hpp"
#include "render/gl/capture.hpp"
#include "sim/core/build.hpp"
#include "sim/io/files.hpp"
#include "tests/check/student_kernels.hpp"
#include "tests/support/image.hpp"
#include "tests/support/window_driver.hpp"

namespace laplace::test {
namespace {

class Views : public InWindow {
 protected:
  void SetUp() override {
    ASSERT_EQ(setenv("DISPLAY", display.name().c_str(), 1), 0);
    window.emplace(render::Size{1280, 720});
    viewer.emplace(*window, io::open_source("plummer", {{"gravity.n", "100"}}),
                   app::ViewerOptions{.starts_paused = true, .may_idle = false});
    model().lecture.lessons = app::open_course().lessons;
    model().measurements.use(app::open_recording("h100"));
  }

  app::Model& model() { return viewer->model(); }

  void start_opening(const std::string& lesson) {
    const auto& lessons = model().lecture.lessons;
    app::open_lesson(
        model(),
        static_cast<int>(std::ranges::find(lessons, lesson, &app::Lesson::name) - lessons.begin()));
    model().worker.set_paused(true);
  }

  void finish_opening() {
    ASSERT_TRUE(eventually([&] { return viewer->draw_frame(), !model().awaits_lesson_scene(); }));
  }

  Image shoot() {
    viewer->draw_frame();
    io::write_file(folder / "view.png", encode_png(render::capture(window->area())), true);
    return Image(folder / "view.png");
  }

  static constexpr int right_of_lesson = 445;
  std::optional<app::DesktopWindow> window;
  std::optional<app::Viewer> viewer;
};

TEST_F(Views, TheWindowAsksToBeToldOfAResetOfTheGpu) {
  if (glfwExtensionSupported("GLX_ARB_create_context_robustness") == GLFW_FALSE)
    GTEST_SKIP() << "this display cannot report a reset";
  GLint strategy = 0;
  glGetIntegerv(GL_RESET_NOTIFICATION_STRATEGY, &strategy);
  EXPECT_EQ(strategy, GL_LOSE_CONTEXT_ON_RESET);
}

TEST_F(Views, ALessonNeverShowsTheSceneOrTheChartOfTheOneBefore) {
  std::promise<void> release;
  model().worker.run_between_steps([gate = release.get_future().share()] { gate.wait(); });
  start_opening("many-steps");
  const Image waiting = shoot();
  release.set_value();
  finish_opening();
  EXPECT_FALSE(model().status.is_gravity());
  const auto is_roof = [](Pixel pixel) { return pixel.red == 0x5A && pixel.green == 0xA2; };
  EXPECT_EQ(waiting.count(right_of_lesson, is_roof), 0);
  EXPECT_GT(shoot().count(right_of_lesson, is_roof), 500);
}

TEST_F(Views, TheCodeFollowsRowsThatShareAFile) {
  start_opening("transfers");
  finish_opening();
  for (const app::View view : {app::View::source, app::View::difference}) {
    model().shown_view = view;
    app::choose_row(model(), 0);
    const Image first = shoot();
    app::choose_row(model(), 3);
    EXPECT_GT(shoot().count_changed(right_of_lesson, first), 10'000);
  }
}

TEST_F(Views, TheCodeFollowsARowBeforeItsKernelRuns) {
  start_opening("registers");
  finish_opening();
  model().reader.picks.compared_with = "thrust";
  std::promise<void> release;
  model().worker.run_between_steps([gate = release.get_future().share()] { gate.wait(); });
  app::choose_row(model(), 2);
  viewer->draw_frame();
  release.set_value();
  EXPECT_EQ(model().reader.path, "sim/gravity/kernels/registers.cu");
  EXPECT_EQ(model().reader.picks.compared_with, "");
}

TEST_F(Views, AUsersFileIsShownAnewWhenItChanges) {
  app::Code& code = model().user_code[std::string(model().status.subject.kernel.name)];
  code = {"mine.cu", std::string(500, '\n') + "int a\n"};
  const auto is_red = [](Pixel pixel) { return pixel.red > 200 && pixel.green < 130; };
  for (const app::View view : {app::View::source, app::View::difference}) {
    model().shown_view = view;
    code.marks.clear();
    const auto before = shoot().count(right_of_panel, is_red);
    code.marks = {{501, "expected a ';' after this declaration, and found the end of the file"}};
    EXPECT_GT(shoot().count(right_of_panel, is_red), before + 200);
  }
}

using ViewsFromOutside = InWindow;

TEST_F(ViewsFromOutside, EscapeClosesAMenuAndNotTheWindow) {
  WindowDriver window = open("plummer --n 100 --paused");
  int steps = 0;
  // The menu of sizes, and the Save button's.
  for (const auto& [x, y] : {std::pair{250, 131}, {328, 65}}) {
    window.click(x, y);
    window.press("Escape sleep 0.3 key period");
    ASSERT_TRUE(window.shows("paused at step " + std::to_string(++steps) + "$"));
  }
  EXPECT_EQ(window.close().status, 0);
}

TEST_F(ViewsFromOutside, ADroppedKernelRunsAndIsReloaded) {
  const auto file = folder.write("mine.cu", student::forces().text);
  WindowDriver window = open("plummer --n 100 --paused");
  window.press("period");
  window.drop(file);
  ASSERT_TRUE(window.shows("mine.cu 256, single, paused at step 1$"));
  folder.write("mine.cu", student::forces().with("float f", "flot f").text);
  EXPECT_TRUE(window.says("mine.cu:12"));
  folder.write("mine.cu", "// laplace: block=64" + student::forces().text);
  ASSERT_TRUE(window.shows("mine.cu 64, single, paused at step 1$"));
  window.press("5");
  ASSERT_TRUE(window.shows("cpu-scalar"));
  window.press("u");
  ASSERT_TRUE(window.shows("mine.cu"));
  EXPECT_EQ(window.close().status, 0);
}

TEST_F(ViewsFromOutside, AClickLinksSourceAndPtxBothWays) {
  if (LAPLACE_HAS_CUDA == 0) GTEST_SKIP() << "this build has no CUDA";
  WindowDriver window =
      open("heat --cells 64x64 --kernel direct --recorded h100 --paused --show ptx --out .");
  int shots = 0;
  const auto shoot = [&] {
    const std::string file =
        ++shots == 1 ? "heat-step0.png" : fmt::format("heat-step0-{}.png", shots);
    window.press("F12");
    EXPECT_TRUE(window.says(file));
    return Image(folder / file);
  };
  constexpr int right_of_source = 900;
  const Image before = shoot();
  window.click(600, 600);
  const Image after = shoot();
  EXPECT_GT(after.count_changed(right_of_source, before), 10'000);
  window.click(1100, 640);
  const Image back = shoot();
  EXPECT_GT(back.count_changed(0, after) - back.count_changed(right_of_source, after), 5000);
  EXPECT_EQ(window.close().status, 0);
}

}  // namespace
}  // namespace laplace::test
