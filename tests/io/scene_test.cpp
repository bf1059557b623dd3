#include <gmock/gmock.h>

#include "sim/core/error.hpp"
#include "sim/io/source.hpp"

namespace laplace::io {
namespace {

constexpr std::string_view plate = R"(
[heat]
cells = [8, 4]
diffusivity = 2
walls = {all.temperature = 5, left.flux = "y"}
[time]
until = 1
[compute]
kernel = "fused"
[output]
interval = 0.5
)";

Scene parse(const Overrides& overrides = {}) {
  return parse_scene(plate, "plate.toml", overrides);
}

TEST(Scene, HasTheDocumentedDefaults) {
  const Scene scene = parse_scene("gravity = {model = 'plummer', n = 1e3}", "");
  EXPECT_EQ(scene.gravity()->n, 1000);
  EXPECT_EQ(scene.gravity()->g(), 1);
  EXPECT_EQ(scene.gravity()->softening, 0);
  EXPECT_EQ(scene.compute.precision, Precision::float64);
  EXPECT_FALSE(scene.compute.device || scene.compute.kernel || scene.compute.block);
}

TEST(Scene, UnitSystemsHaveTheirConstants) {
  const auto g = [](const char* name) {
    return gravity::find_units(name).gravitational_constant();
  };
  EXPECT_NEAR(g("si") / 6.6743e-11, 1, 1e-15);
  EXPECT_NEAR(g("au-day-msun") / 2.95912208286e-4, 1, 1e-11);
  EXPECT_NEAR(g("au-year-msun") / 39.4769264, 1, 1e-8);
  EXPECT_NEAR(g("kpc-kms-msun") / 4.300917e-6, 1, 1e-6);
}

TEST(Scene, ANamedWallWinsOverAll) {
  const Scene scene = parse();
  EXPECT_EQ(scene.heat()->walls[0].kind, heat::WallKind::flux);
  EXPECT_EQ(scene.heat()->walls[3].value, Formula(5.0));
}

TEST(Scene, AnOverrideReplacesWhatItExcludes) {
  const Scene scene = parse({{"time.steps", "7"},
                             {"output.every", "2"},
                             {"heat.conductivity", "3"},
                             {"heat.walls.left.temperature", "x + 1"},
                             {"heat.cells.1", "6"}});
  EXPECT_EQ(scene.time.steps, 7);
  EXPECT_FALSE(scene.time.until || scene.output.interval);
  EXPECT_EQ(scene.heat()->diffusivity(), 3);
  EXPECT_EQ(scene.heat()->walls[0].value, Formula("x + 1"));
  EXPECT_EQ(scene.heat()->ny(), 6);
}

TEST(Scene, ADeviceResetsOnlyAKernelThatConflicts) {
  EXPECT_EQ(parse({{"compute.device", "cpu"}}).compute.kernel, std::nullopt);
  EXPECT_EQ(parse({{"compute.device", "cuda:1"}}).compute.kernel, "fused");
}

TEST(Scene, ErrorsNameTheLineTheKeyAndTheNearestOne) {
  EXPECT_THAT([] { parse_scene("[heat]\ncells = [2, 2]\nintial = 1", "a.toml"); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr(
                  "a.toml:3: heat.intial: unknown key 'intial'; did you mean 'initial'?")));
}

TEST(Scene, StoredTextReadsBackToItself) {
  for (const std::string& name : built_in_scenes()) {
    const std::string title = "a \"quoted\"\n[title] \\ é";
    const Scene scene =
        open_source(name, {{"title", title}, {"time.dt", "1.0000000000000002e-7"}}).scene;
    const std::string text = stored_scene_text(scene);
    const Scene again = parse_scene(text, name);
    EXPECT_EQ(stored_scene_text(again), text);
    EXPECT_EQ(again.title, title);
    EXPECT_EQ(again.time.dt, scene.time.dt);
    EXPECT_FALSE(again.time.until || again.output.interval);
    EXPECT_EQ(again.time.steps, scene.is_steady() ? std::optional<std::int64_t>(0) : std::nullopt);
  }
}

}  // namespace
}  // namespace laplace::io
