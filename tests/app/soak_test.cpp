// Random changes to the real window, from inside, so that its memory can be weighed. For a long run
// set LAPLACE_SOAK_CHANGES, and leave the GPU to this test alone.
#include <cstdlib>
#include <iostream>

#include <malloc.h>

#include "app/gui/actions.hpp"
#include "app/gui/screen.hpp"
#include "app/gui/viewer.hpp"
#include "app/gui/window/desktop_window.hpp"
#include "sim/core/random.hpp"
#include "sim/run/planning.hpp"
#include "tests/support/window_driver.hpp"

namespace laplace::test {
namespace {

struct Memory {
  double host = 0;
  double gpu = 0;
};

class Soak : public InWindow {
 protected:
  // Any failure of OpenGL throws, and any other shows as a message.
  static void draw(app::Viewer& viewer) {
    viewer.draw_frame();
    viewer.present_and_wait();
    const auto& message = viewer.model().message;
    if (message && message->is_error) ADD_FAILURE() << message->text;
  }

  // Waits for the commands that have been posted, and for the frame that shows them.
  static void catch_up(app::Viewer& viewer) {
    const auto is_reached = std::make_shared<std::atomic<bool>>();
    viewer.model().worker.run_between_steps([is_reached] { *is_reached = true; });
    while (!*is_reached) draw(viewer);
    draw(viewer);
  }

  static void change(app::Model& model, Random& random) {
    const auto pick = [&](const auto& choices) {
      return choices[static_cast<std::size_t>(random.uniform() *
                                              static_cast<double>(choices.size()))];
    };
    const auto between = [&](double low, double high) {
      return static_cast<int>(low * std::pow(high / low, random.uniform()));
    };
    const bool on_gpu = model.status.placement.device.is_cuda();
    const Scene& scene = model.status.scene;
    const double kind = random.uniform();
    if (kind < 0.15) {
      app::open_by_name(model, pick(io::built_in_scenes()));
    } else if (kind < 0.35 && model.status.can_resize) {
      app::choose_size(
          model, model.status.is_gravity()
                     ? between(1, on_gpu ? 40'000 : 4000)
                     : between(1, model.status.scene.is_volume() ? 60 : (on_gpu ? 3000 : 700)));
    } else if (kind < 0.55) {
      const KernelInfo kernel = pick(kernels_for(model.status.scene));
      if (why_unsuited(kernel.name, model.status.scene).empty()) app::choose_kernel(model, kernel);
    } else if (kind < 0.7) {
      dynamic_cast<app::DesktopWindow&>(*model.window)
          .resize({between(40, 1280), between(40, 720)});
    } else if (kind < 0.73 && !scene.is_adaptive() && !scene.is_steady() &&
               !scene.runs_only_on_cpu()) {
      app::press_key(model, "p");
    } else {
      app::press_key(
          model, pick(std::vector<std::string>{"[", "]", "o", "w", "t", "h", "Tab", "Tab", "?", "l",
                                               "r", "Ctrl+-", "Ctrl++"}));
    }
  }

  // In one and the same state, whatever came before.
  static Memory weigh(app::Viewer& viewer) {
    app::Model& model = viewer.model();
    dynamic_cast<app::DesktopWindow&>(*model.window).resize({800, 450});
    model.ui_style = {};
    model.shown_view = app::View::picture;
    model.reader = {};
    app::open_by_name(model, "plummer");
    catch_up(viewer);
    app::show_well(model, true);
    // Each of the frames that go round must be refilled.
    for (int frame = 0; frame < 6; ++frame) catch_up(viewer);
    const struct mallinfo2 heap = mallinfo2();
    const std::vector<Device>& gpus = survey_cuda().gpus;
    return {static_cast<double>(heap.uordblks + heap.hblkhd),
            gpus.empty() ? 0 : -static_cast<double>(free_memory_on(gpus[0]))};
  }
};

TEST_F(Soak, RandomChangesLeaveNoErrorAndNoGrowth) {
  const char* asked = std::getenv("LAPLACE_SOAK_CHANGES");
  const int changes = asked != nullptr ? std::stoi(asked) : 70;
  ASSERT_EQ(setenv("DISPLAY", display.name().c_str(), 1), 0);
  app::DesktopWindow window(render::Size{800, 450});
  app::Viewer viewer(window, io::open_source("plummer"), {.may_idle = false});
  viewer.model().lecture.lessons = app::open_course().lessons;

  // Drivers load code on its first use, so the first round does not count. The second repeats it.
  std::vector<Memory> weights;
  for (int round = 0; round < 2; ++round) {
    Random random(7);
    viewer.model().shows_panel = true;
    viewer.model().shows_keys = viewer.model().shows_lesson = false;
    for (int k = 0; k < changes && !HasFailure(); ++k) {
      change(viewer.model(), random);
      catch_up(viewer);
    }
    weights.push_back(weigh(viewer));
  }
  constexpr double mebibyte = 1 << 20;
  const Memory growth{weights[1].host - weights[0].host, weights[1].gpu - weights[0].gpu};
  std::cout << "growth in MiB: host " << growth.host / mebibyte << ", GPU " << growth.gpu / mebibyte
            << '\n';
  EXPECT_LT(growth.host, 4 * mebibyte);
  // Other programs on the GPU would count too.
  if (asked != nullptr) {
    EXPECT_LT(growth.gpu, 4 * mebibyte);
  }
}

}  // namespace
}  // namespace laplace::test
