// Opening a window, and files in it.
#include <cstdlib>
#include <future>

#include "app/gui/actions.hpp"
#include "app/gui/viewer.hpp"
#include "app/gui/window/desktop_window.hpp"
#include "tests/support/image.hpp"
#include "tests/support/window_driver.hpp"

namespace laplace::test {
namespace {

using Opening = InWindow;

// Each snapshot appears only when the worker's command ends, so no earlier look would find it.
TEST_F(Opening, AFileIsReadOnlyWhenTheWorkerIsOutOfHdf5) {
  succeed("run plummer --n 37 --steps 0 --out run");
  folder.write("lesson.toml",
               "title = 'a'\nscene = 'b.h5'\n[[compare]]\nexperiment = 'add-launch'");
  ASSERT_EQ(setenv("DISPLAY", display.name().c_str(), 1), 0);
  app::DesktopWindow window(render::Size{400, 300});
  app::Viewer viewer(window, io::open_source("figure-eight"),
                     {.machine = {DeviceRequest{Processor::cpu}}, .may_idle = false});
  app::Model& model = viewer.model();

  for (const auto& [dropped, stem] : {std::pair{"a.h5", "a"}, {"lesson.toml", "b"}}) {
    const std::string name = stem;
    std::promise<void> has_dropped;
    model.worker.run_between_steps([this, name, drop = has_dropped.get_future().share()] {
      drop.wait();
      std::filesystem::copy(folder / "run/snap_000000.h5", folder / (name + ".h5"));
    });
    app::open_by_name(model, folder / dropped);
    has_dropped.set_value();
    ASSERT_TRUE(eventually([&] {
      viewer.draw_frame();
      return model.message || model.status.scene.name == name;
    }));
    ASSERT_FALSE(model.message) << model.message->text;
    EXPECT_EQ(model.status.scene.gravity()->n, 37);
    EXPECT_EQ(model.lecture.is_open, name == "b");
  }
}

TEST_F(Opening, TheWindowGrowsWithTheScreenUnlessItsSizeIsGiven) {
  if (std::getenv("LAPLACE_TEST_DISPLAY") != nullptr) GTEST_SKIP() << "needs screens of its own";
  const auto size_on = [&](const std::string& screen, const std::string& options = "") {
    const Outcome outcome =
        shell(folder, Display(screen).with("laplace view figure-eight --device cpu --frames 1 "
                                           "--screenshot a.png --overwrite " +
                                           options));
    EXPECT_EQ(outcome.status, 0) << outcome;
    const Image image(folder / "a.png");
    return std::pair(image.width(), image.height());
  };
  EXPECT_EQ(size_on("1920x1080"), std::pair(1280, 720));
  EXPECT_EQ(size_on("3840x1080"), std::pair(1280, 720));
  EXPECT_EQ(size_on("3840x2160"), std::pair(2560, 1440));
  EXPECT_EQ(size_on("3840x2160", "--size 1280x720"), std::pair(1280, 720));
}

}  // namespace
}  // namespace laplace::test
