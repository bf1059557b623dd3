// A live run driven by commands, in a program that has no graphics.
#include <gmock/gmock.h>

#include "sim/io/snapshot/snapshot.hpp"
#include "sim/run/live/worker.hpp"
#include "tests/support/scratch.hpp"

namespace laplace::test {
namespace {

class LiveCommands : public testing::Test {
 protected:
  // Takes updates, as a window would, until the command has been answered and all is still.
  live::Reply send(const live::Command& command) {
    std::future<live::Reply> reply = worker.send(command);
    while (reply.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready ||
           !worker.is_idle())
      worker.take(update);
    return reply.get();
  }

  Scratch folder;
  Worker worker{io::open_source("plummer", {{"gravity.n", "50"}}),
                {DeviceRequest{Processor::cpu}},
                /*paused=*/true,
                [] {}};
  Update update;
};

TEST_F(LiveCommands, StepChangeAndSaveARun) {
  for (const live::Command& command : std::vector<live::Command>{
           live::Step{}, live::ChooseKernel{"cpu-scalar"},
           live::ChoosePrecision{Precision::float32}, live::TurnKnob{Knob::softening, 0.125},
           live::ThrowBody{0.1, {2, 0, 0}, {}}, live::Step{}}) {
    send(command);
  }
  EXPECT_EQ(update.status.now.step, 2);
  EXPECT_EQ(update.status.placement.kernel.name, "cpu-scalar");
  EXPECT_EQ(update.status.placement.precision, Precision::float32);
  EXPECT_EQ(update.status.scene.gravity()->softening, 0.125);

  const std::string message = send(live::SaveSnapshot{folder.path()}).message;
  ASSERT_EQ(folder.list().size(), 1);
  EXPECT_THAT(message, testing::HasSubstr(folder.list().front()));
  const State saved = io::read_snapshot(folder / folder.list().front());
  EXPECT_EQ(saved.clock.step, 2);
  EXPECT_EQ(std::get<gravity::Bodies>(saved.matter).size(), 51);
}

TEST_F(LiveCommands, ChartTheBoundOrbitsAboutTheHeaviestBody) {
  send(
      live::Open{{io::parse_scene("[gravity]\nbodies = [{ mass = 1 }, { mass = 0.1, a = 2, e = 0.3 "
                                  "}, { mass = 0, a = -1, e = 2 }]",
                                  "orbits", {})}});
  EXPECT_FALSE(update.status.orbits);
  send(live::ShowOrbits{});
  ASSERT_TRUE(update.status.orbits);
  const OrbitChart& chart = *update.status.orbits;
  ASSERT_EQ(chart.orbits.size(), 1);
  EXPECT_NEAR(chart.orbits[0].a, 2, 1e-12);
  EXPECT_NEAR(chart.orbits[0].e, 0.3, 1e-12);
  EXPECT_TRUE(chart.axes.contains(2));
  EXPECT_GE(chart.largest_e, 0.3);
}

TEST_F(LiveCommands, EditPaintAndSaveCoupledFields) {
  folder.write("two.toml", R"toml(
    time.dt = 0.5
    parameters = { rate = 2, start = 1, length = 3 }
    [heat]
    cells = [8, 8]
    size = ["length", "length"]
    fields = [{ name = "a", diffusivity = 0, initial = "start", reaction = "rate + 0 * length" },
              { name = "b", diffusivity = 0, reaction = "t" }])toml");
  send(live::Open{io::open_source(folder / "two.toml", {})});
  EXPECT_THAT(update.status.editable.parameters, testing::ElementsAre("rate"));
  EXPECT_EQ(update.status.editable.formulas.front().label, "reaction of a");
  for (const live::Command& command : std::vector<live::Command>{
           live::Step{}, live::SetParameter{"rate", 4}, live::Step{},
           live::SetFormula{"heat.fields.0.reaction", "-rate / 4"}, live::Step{},
           live::ShowField{1}, live::Paint{{0.5, 0.5, 0.5, 0.5, 0.3, 77}}, live::SetSize{16}})
    send(command);
  EXPECT_THROW(send(live::SetFormula{"heat.fields.0.reaction", "a +"}), InputError);
  EXPECT_THROW(send(live::SetFormula{"heat.fields.0.reaction", "log(-a)"}), InputError);
  EXPECT_EQ(update.status.reading("max_a"), 1 + 1 + 2 - 0.5);
  EXPECT_EQ(update.status.shown_reading("min"), 1.5 * 1.5 / 2);
  EXPECT_EQ(update.status.shown_reading("max"), 77);

  send(live::SaveScene{folder.path(), update.status.scene.view});
  send(live::Reset{});
  send(live::Step{});
  EXPECT_EQ(update.status.reading("max_a"), 0.5) << "a reset keeps the edits";
  send(live::Open{io::open_source(folder / "two-step3.toml", {})});
  send(live::Step{});
  EXPECT_EQ(update.status.reading("max_a"), 3);
  EXPECT_EQ(update.status.shown_reading("min"), 2);
}

TEST_F(LiveCommands, OpenAndPaintAGridAndSurviveAFailure) {
  send(live::Open{io::open_source("heat", {{"heat.cells", "32x24"}, {"heat.initial", "0"}})});
  EXPECT_THROW(send(live::ChooseKernel{"no-such-kernel"}), InputError);
  EXPECT_EQ(update.status.reading("max"), 0);
  send(live::Paint{{0.5, 0.5, 0.5, 0.5, 0.2, 77}});
  EXPECT_EQ(update.status.reading("max"), 77);
  send(live::Reset{});
  EXPECT_EQ(update.status.reading("max"), 0);
}

}  // namespace
}  // namespace laplace::test
