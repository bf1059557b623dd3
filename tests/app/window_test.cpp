// The controls of the real window.
#include "sim/device/device.hpp"
#include "sim/device/opencl/survey.hpp"
#include "sim/io/source.hpp"
#include "tests/support/image.hpp"
#include "tests/support/window_driver.hpp"

namespace laplace::test {
namespace {

constexpr int button_row = 65;
constexpr int play_button = 55;
constexpr int step_button = 146;
constexpr int reset_button = 237;
constexpr int save_button = 328;

constexpr int first_cpu_kernel_row = 338;

class Window : public InWindow {
 protected:
  void save(const WindowDriver& window, const std::string& expected_file) const {
    window.click(save_button, button_row);
    window.click(save_button, 104);
    ASSERT_TRUE(window.says("saved " + expected_file));
  }
};

TEST_F(Window, OpensOnTheDefaultSceneAndPlays) {
  const Outcome outcome =
      shell(folder, display.with("laplace --frames 40 --screenshot a.png --json"));
  ASSERT_EQ(outcome.status, 0) << outcome;
  const auto report = outcome.json();
  EXPECT_EQ(report["scene"], "collision");
  EXPECT_EQ(report["frames"], 40);
  EXPECT_GT(report["steps"], 0);
  EXPECT_EQ(report["upload"] == "cpu", survey_cuda().gpus.empty());

  const Image image(folder / "a.png");
  EXPECT_EQ(image.width(), 1280);
  const auto is_gold = [](Pixel pixel) { return pixel.red > 180 && pixel.red > pixel.blue + 30; };
  const auto is_blue = [](Pixel pixel) { return pixel.blue > 90 && pixel.blue > pixel.red + 30; };
  const auto is_white = [](Pixel pixel) { return pixel.brightness() > 200; };
  EXPECT_GT(image.count(right_of_panel, is_gold), 3000);
  EXPECT_GT(image.count(right_of_panel, is_blue), 3000);
  EXPECT_GT(image.count(0, is_white) - image.count(right_of_panel, is_white), 300) << "panel text";
}

TEST_F(Window, RunsSwitchesAndFallsBackOnOpenCl) {
  if (opencl::survey().first_device() == nullptr) GTEST_SKIP() << opencl::survey().why_none();
  WindowDriver window = open("plummer --n 300 --device opencl --json");
  ASSERT_TRUE(window.shows("registers"));
  window.press("2");
  ASSERT_TRUE(window.shows("tiled"));
  window.press("4");
  ASSERT_TRUE(window.shows("registers for symmetric"));
  window.press("6");
  ASSERT_TRUE(window.shows("cpu-simd"));
  folder.write("steady.toml",
               "[heat]\ncells = [200, 200]\nmethod = 'steady'\nwalls.left.temperature = 1");
  window.drop(folder / "steady.toml");
  ASSERT_TRUE(window.says("does not run the steady method, so this runs on the CPU"));
  folder.write("plate.toml", "[heat]\ncells = [60, 50]\ninitial = 'x'");
  window.drop(folder / "plate.toml");
  ASSERT_TRUE(window.shows("fused"));
  EXPECT_EQ(window.close().json()["device"], "opencl:0");
}

TEST_F(Window, ButtonsStepPlayResetAndSave) {
  WindowDriver window = open("plummer --n 100 --paused --kernel cpu-simd");
  ASSERT_TRUE(window.shows("paused at step 0$"));
  window.click(step_button, button_row);
  ASSERT_TRUE(window.shows("paused at step 1$"));
  save(window, "out/saved/plummer-step1.h5");
  save(window, "out/saved/plummer-step1-2.h5");
  window.click(play_button, button_row);
  ASSERT_TRUE(window.shows("double$"));
  window.click(play_button, button_row);
  ASSERT_TRUE(window.shows("paused at step"));
  EXPECT_THAT(window.title(), Not(testing::EndsWith("step 1")));
  window.click(reset_button, button_row);
  ASSERT_TRUE(window.shows("paused at step 0$"));
  EXPECT_EQ(window.close().status, 0);

  succeed("run plummer --n 100 --kernel cpu-simd --steps 1");
  succeed("diff out/saved/plummer-step1.h5 out/plummer");
}

TEST_F(Window, KeepsTheStateThroughEveryKernel) {
  const bool has_gpu = !survey_cuda().gpus.empty();
  WindowDriver window = open("heat --cells 200x150 --precision double --paused --out saved");
  int steps = 0;
  const auto step_with = [&](const std::string& setting) {
    ASSERT_TRUE(window.shows(setting));
    window.press("period");
    ASSERT_TRUE(window.shows("paused at step " + std::to_string(++steps) + "$"));
  };
  window.click(100, first_cpu_kernel_row);
  step_with("cpu-scalar");
  if (has_gpu) {
    for (const auto& [key, setting] : {std::pair{"1", "strided 32x8"},
                                       {"2", "direct"},
                                       {"3", "tiled"},
                                       {"bracketright", "tiled 32x16"},
                                       {"4", "fused 128"},
                                       {"bracketleft", "fused 64"}}) {
      window.press(key);
      step_with(setting);
    }
  }
  window.press("6");
  step_with("cpu-simd");
  const std::string saved = "saved/heat-step" + std::to_string(steps) + ".h5";
  save(window, saved);
  EXPECT_EQ(window.close().status, 0);

  succeed("run heat --cells 200x150 --precision double --steps " + std::to_string(steps));
  succeed("diff " + saved + " out/heat --scale 1e-15");
}

TEST_F(Window, KeysChangePrecisionSizeAndScene) {
  WindowDriver window = open("heat --cells 128x96 --paused --device cpu --json");
  window.press("period");
  window.press("p");
  ASSERT_TRUE(window.shows("double, paused at step 1$"));
  window.press("plus");
  ASSERT_TRUE(window.shows("192 cells, cpu-simd, double, paused at step 1$"));
  window.press("n");
  ASSERT_TRUE(window.shows("heat-3d, 64×64×48 cells, cpu-simd, single, paused at step 0$"));
  window.press("n");
  ASSERT_TRUE(window.shows("heat-sink"));
  window.press("n");
  ASSERT_TRUE(window.shows("hernquist, 4,096 bodies, cpu-simd, double, paused at step 0$"));
  window.press("minus");
  ASSERT_TRUE(window.shows("2,048 bodies"));
  EXPECT_EQ(window.close().json()["scene"], "hernquist");
}

TEST_F(Window, MenusAndSlidersChangeTheScene) {
  WindowDriver window = open("plummer --paused --device cpu --out .");
  window.click(250, 131);
  window.click(250, 158);
  ASSERT_TRUE(window.shows("plummer, 256 bodies"));
  window.click(115, 530);
  window.drag(250, 594, 600, 594);
  window.press("e");
  ASSERT_TRUE(window.says("saved"));
  // Half the radius that holds nine tenths of the bodies, which is about 2.2.
  EXPECT_NEAR(io::open_source(folder / "plummer-step0.toml").scene.gravity()->softening, 1.1, 0.3);
  window.click(250, 102);
  window.click(250, 129);
  ASSERT_TRUE(window.shows("balcony"));
  EXPECT_EQ(window.close().status, 0);
}

TEST_F(Window, ShowsPaintsAndEditsCoupledFields) {
  constexpr int field_row = 185;
  constexpr int feed_row = 245;
  constexpr int reaction_box = 326;
  WindowDriver window = open("gray-scott --cells 32x32 --paused --out .");
  window.press("period");
  ASSERT_TRUE(window.shows("paused at step 1$"));
  window.click(190, field_row);
  window.drag(250, feed_row, 600, feed_row);
  window.click(340, reaction_box);
  window.enter("-fe");
  ASSERT_TRUE(window.says("unknown name 'fe'"));
  window.click(340, reaction_box);
  window.enter("ed");
  window.drag(600, 100, 620, 100, 3);
  window.press("e");
  ASSERT_TRUE(window.says("saved"));
  EXPECT_EQ(window.close().status, 0);

  const io::Start saved = io::load_start(io::open_source(folder / "gray-scott-step1.toml"));
  const heat::Settings& settings = *saved.scene.heat();
  EXPECT_EQ(saved.scene.view.field, 0);
  EXPECT_EQ(settings.parameters.at("feed"), 0.074);
  EXPECT_EQ(settings.fields[0].reaction, Formula("-u * v^2 + feed * (1 - u)-feed"));
  const auto& fields = std::get<heat::Field>(saved.state.matter);
  EXPECT_LT(fields.at(2, 30), 0.9) << "u was painted";
  EXPECT_EQ(fields.at(2, 30, 1), 0) << "and v was not";
}

TEST_F(Window, DraggingOrbitsTheCamera) {
  for (const std::string name : {"still", "turned"}) {
    WindowDriver window = open("collision --n 2000 --paused --screenshot " + name + ".png");
    ASSERT_TRUE(window.shows("paused"));
    if (name == "turned") window.drag(600, 300, 900, 200);
    ASSERT_EQ(window.close().status, 0);
  }
  EXPECT_GT(Image(folder / "turned.png").count_changed(right_of_panel, Image(folder / "still.png")),
            10'000);
}

// One step would take minutes.
TEST_F(Window, AnswersInTheMiddleOfAVerySlowStep) {
  WindowDriver window = open("plummer --n 300000 --kernel cpu-scalar --size 1280x720");
  window.press("6");
  ASSERT_TRUE(window.shows("cpu-simd"));
  window.press("5");
  ASSERT_TRUE(window.shows("cpu-scalar"));
  window.press("s");
  EXPECT_EQ(window.close().status, 0);
  EXPECT_THAT(folder.list("out/saved"), ElementsAre("plummer-step0.h5"));
}

TEST_F(Window, AChangeThatFailsLeavesTheSceneRunning) {
  folder.write("hot.toml", "heat = {cells = [8, 8], walls.left.temperature = 1e60}");
  WindowDriver window = open("hot.toml --paused");
  window.press("p");
  ASSERT_TRUE(window.says("too large"));
  window.press("period");
  EXPECT_TRUE(window.shows("double, paused at step 1$"));
  EXPECT_EQ(window.close().status, 0);
}

}  // namespace
}  // namespace laplace::test
