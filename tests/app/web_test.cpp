// What a page is sent, and when. tests/outside has the tests of the whole server.
#include <gmock/gmock.h>

#include "app/web/flow_control.hpp"
#include "app/web/tiled_picture.hpp"

namespace laplace::test {
namespace {

using app::web::FlowControl;
using app::web::TiledPicture;
using testing::ElementsAre;
using testing::Key;

struct Traffic {
  int frames = 0;
  double longest_lag = 0;
};

// Ten seconds of 32 frames, over a link that carries one message after another.
Traffic stream(double bytes_per_second, double round_trip, std::size_t bytes_per_frame) {
  FlowControl flow;
  Traffic traffic;
  std::deque<double> answers{round_trip};
  flow.note_sent(20, 0);
  double free_at = 0;
  for (int millisecond = 0, last_frame = -1; millisecond < 10'000; ++millisecond) {
    const double now = 1e-3 * millisecond;
    for (; !answers.empty() && answers.front() <= now; answers.pop_front())
      EXPECT_TRUE(flow.note_shown(now));
    const int frame = millisecond * 32 / 1000;
    if (frame == last_frame || !flow.is_ready(now)) continue;
    last_frame = frame;
    flow.note_sent(bytes_per_frame, now);
    free_at = std::max(free_at, now) + static_cast<double>(bytes_per_frame) / bytes_per_second;
    answers.push_back(free_at + round_trip);
    traffic.longest_lag = std::max(traffic.longest_lag, free_at - now);
    ++traffic.frames;
  }
  return traffic;
}

TEST(FlowControl, FillsALinkThatIsFarButFast) {
  EXPECT_GE(stream(1e7, 0.15, 60'000).frames, 300);
}

TEST(FlowControl, DropsFramesOnASlowLinkAndQueuesNone) {
  for (const double round_trip : {0.002, 0.05, 0.3}) {
    const Traffic traffic = stream(120'000, round_trip, 60'000);
    EXPECT_GE(traffic.frames, 12) << round_trip;
    EXPECT_LT(traffic.longest_lag, 0.51) << round_trip;
  }
}

TEST(FlowControl, KeepsUnderTwentyMegabits) {
  EXPECT_THAT(stream(1e9, 0.001, 200'000).frames * 200'000 * 8 / 10,
              testing::AllOf(testing::Gt(18'000'000), testing::Lt(20'000'000)));
}

class Tiles : public testing::Test {
 protected:
  // Four columns of three tiles, the last of each cut short.
  render::Picture picture{{200, 130}, std::vector<unsigned char>(std::size_t{3} * 200 * 130)};
  int jpegs = 0;
  TiledPicture tiled{[this](const render::Picture&, int) { return std::to_string(++jpegs); }};
  std::vector<TiledPicture::Held> page;
};

TEST_F(Tiles, AreLossyWhileTheyMoveAndThenExactOnce) {
  tiled.show(picture, 0);
  EXPECT_EQ(tiled.patch(page, 0).lossy.size(), 12);
  EXPECT_TRUE(tiled.patch(page, 0.1).is_empty());
  EXPECT_EQ(tiled.patch(page, 0.3).lossless.size(), 12);
  tiled.show(picture, 1);
  EXPECT_TRUE(tiled.patch(page, 2).is_empty());
}

TEST_F(Tiles, ASmallChangeIsExactAtOnceEvenIfItsFrameWasMissed) {
  tiled.show(picture, 0);
  tiled.patch(page, 1);
  picture.pixels(199, 0, 1)[2] = 1;
  tiled.show(picture, 2);
  picture.pixels(64, 129, 1)[0] = 1;
  tiled.show(picture, 2.1);
  const app::web::Patch patch = tiled.patch(page, 2.1);
  EXPECT_THAT(patch.lossless, ElementsAre(Key(3), Key(11)));
  EXPECT_TRUE(patch.lossy.empty());
}

TEST_F(Tiles, AClassSharesOneJpeg) {
  tiled.show(picture, 0);
  for (int viewer = 0; viewer < 30; ++viewer) {
    page.clear();
    EXPECT_EQ(tiled.patch(page, 0).jpeg, "1");
  }
}

}  // namespace
}  // namespace laplace::test
