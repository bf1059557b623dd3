// Random changes to the real window, from inside, so that its memory can be weighed. For a long run
// set LAPLACE_SOAK_CHANGES, and leave the card to this test alone.
#include <cstdlib>
#include <iostream>

#include <malloc.h>

#include "app/gui/actions.hpp"
#include "app/gui/keys.hpp"
#include "app/gui/viewer.hpp"
#include "sim/core/random.hpp"
#include "sim/run/planning.hpp"
#include "tests/support/window_driver.hpp"

namespace laplace::test {
namespace {

struct Memory {
  double host = 0;
  double card = 0;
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
    viewer.model().worker.post([is_reached](app::Session&) { return *is_reached = true, ""; });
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
    const bool on_card = model.status.placement.device.is_cuda();
    const Scene& scene = model.status.scene;
    const double kind = random.uniform();
    if (kind < 0.15) {
      app::open_by_name(model, pick(io::built_in_scenes()));
    } else if (kind < 0.35 && model.status.can_resize) {
      app::choose_size(
          model, model.status.is_gravity()
                     ? between(1, on_card ? 40'000 : 4000)
                     : between(1, model.status.scene.is_volume() ? 60 : (on_card ? 3000 : 700)));
    } else if (kind < 0.55) {
      const KernelInfo kernel = pick(kernels_for(model.status.scene));
      if (why_unsuited(kernel.name, model.status.scene).empty()) app::choose_kernel(model, kernel);
    } else if (kind < 0.7) {
      model.window.resize({between(40, 1280), between(40, 720)});
    } else if (kind < 0.73 && !scene.is_adaptive() && !scene.is_steady()) {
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
    model.window.resize({800, 450});
    model.dress = {};
    model.sheet = app::Sheet::picture;
    model.reader = {};
    app::open_by_name(model, "plummer");
    catch_up(viewer);
    app::show_well(model, true);
    // Each of the frames that go round must be refilled.
    for (int frame = 0; frame < 6; ++frame) catch_up(viewer);
    const struct mallinfo2 heap = mallinfo2();
    const std::vector<Device>& cards = survey_cuda().cards;
    return {static_cast<double>(heap.uordblks + heap.hblkhd),
            cards.empty() ? 0 : -static_cast<double>(free_memory_on(cards[0]))};
  }
};

TEST_F(Soak, RandomChangesLeaveNoErrorAndNoGrowth) {
  const char* asked = std::getenv("LAPLACE_SOAK_CHANGES");
  const int changes = asked != nullptr ? std::stoi(asked) : 70;
  ASSERT_EQ(setenv("DISPLAY", display.name().c_str(), 1), 0);
  render::Window window({800, 450});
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
  const Memory growth{weights[1].host - weights[0].host, weights[1].card - weights[0].card};
  std::cout << "growth in MiB: host " << growth.host / mebibyte << ", card "
            << growth.card / mebibyte << '\n';
  EXPECT_LT(growth.host, 4 * mebibyte);
  // Other programs on the card would count too.
  if (asked != nullptr) {
    EXPECT_LT(growth.card, 4 * mebibyte);
  }
}

}  // namespace
}  // namespace laplace::test
