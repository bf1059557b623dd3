#include <zlib.h>

#include "sim/io/source.hpp"
#include "tests/io/input/reading.hpp"
#include "tests/support/cli.hpp"

namespace laplace::test {
namespace {

using namespace std::string_literals;

std::string big_endian(std::size_t word) {
  return {static_cast<char>(word >> 24U), static_cast<char>(word >> 16U),
          static_cast<char>(word >> 8U), static_cast<char>(word)};
}

std::string chunk(const std::string& content) {
  return big_endian(content.size() - 4) + content +
         big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(content.data()), content.size()));
}

enum class Colours : char { grey = 0, rgb = 2, grey_alpha = 4 };

// Each of `rows` starts with a zero byte, for no filter.
std::string make_png(std::size_t width, std::size_t height, char bits, Colours colours,
                     const std::string& rows) {
  uLongf size = compressBound(rows.size());
  std::string packed(size, '\0');
  EXPECT_EQ(compress(reinterpret_cast<Bytef*>(packed.data()), &size,
                     reinterpret_cast<const Bytef*>(rows.data()), rows.size()),
            Z_OK);
  return "\x89PNG\r\n\x1a\n" +
         chunk("IHDR" + big_endian(width) + big_endian(height) +
               std::string{bits, static_cast<char>(colours), 0, 0, 0}) +
         chunk("IDAT" + packed.substr(0, size)) + chunk("IEND");
}

class InitialField : public Cli {
 protected:
  void write_scene(const std::string& keys) const {
    folder.write("case/scene.toml", "[time]\nsteps = 0\n[heat]\ninitial_file = 'start'\n" + keys);
  }
  heat::Field load(const std::string& bytes, const std::string& keys = "") const {
    folder.write("case/start", bytes);
    write_scene(keys);
    return std::get<heat::Field>(
        io::load_start(io::open_source(folder / "case/scene.toml")).state.matter);
  }
  std::vector<double> values(const std::string& bytes, const std::string& keys = "") const {
    return std::get<std::vector<double>>(load(bytes, keys).values);
  }
  std::string refusal_of(const std::string& bytes, const std::string& keys = "") const {
    return refusal([&] { load(bytes, keys); });
  }
};

TEST_F(InitialField, AGridGivesTheCellsOrMustMatchThem) {
  const std::string rows = "1 2 3\n4 5 6\n";
  EXPECT_EQ(load(rows).nx, 3);
  EXPECT_EQ(load(rows, "cells = [3, 2]").at(2, 0), 3);
  EXPECT_THAT(refusal_of(rows, "cells = [2, 3]"), AllOf(HasSubstr("has 3×2"), HasSubstr("is 2×3")));
}

TEST_F(InitialField, TheStepIsCheckedAgainstTheFilesGrid) {
  load("1 2 3\n4 5 6\n");
  expect_refusal("run case/scene.toml --dt 0.1", "stability limit");
}

TEST_F(InitialField, APictureIsUprightAndSpansTheRange) {
  const std::string png = make_png(2, 2, 8, Colours::grey, "\0\xff\x33\0\0\x66"s);
  EXPECT_THAT(values(png), ElementsAre(0, 0.4, 1, 0.2));
  EXPECT_THAT(values(png, "initial_range = [100, 0]"), ElementsAre(100, 60, 0, 80));
}

TEST_F(InitialField, APictureKeepsSixteenBits) {
  EXPECT_THAT(values(make_png(2, 1, 16, Colours::grey, "\0\0\1\xff\xfe"s)),
              ElementsAre(1 / 65535.0, 65534 / 65535.0));
}

TEST_F(InitialField, ColoursCountByTheirBrightness) {
  EXPECT_THAT(values(make_png(2, 1, 8, Colours::rgb, "\0\x33\x33\x33\0\xff\0"s)),
              ElementsAre(0.2, testing::DoubleEq(0.587)));
}

TEST_F(InitialField, UnusablePicturesAreRefused) {
  std::string png = make_png(1, 1, 8, Colours::grey, "\0\x10"s);
  EXPECT_THAT(refusal_of(png.substr(0, png.size() - 13)), HasSubstr("damaged or cut off"));
  png[44] ^= 1;
  EXPECT_THAT(refusal_of(png), HasSubstr("damaged or cut off"));
  EXPECT_THAT(refusal_of(make_png(1, 1, 8, Colours::grey_alpha, "\0\x10\0"s)),
              HasSubstr("transparent"));
  EXPECT_THAT(refusal_of(make_png(1'000'000, 1'000'000, 8, Colours::grey, "")),
              HasSubstr("the limit is"));
  EXPECT_THAT(refusal_of(make_png(9, 9, 8, Colours::grey, "\0"s)), HasSubstr("not valid"));
}

TEST_F(InitialField, BadKeysAreRefused) {
  EXPECT_THAT(refusal_of("1\n", "initial = 5"), HasSubstr("cannot go with initial_file"));
  EXPECT_THAT(refusal_of("1\n", "initial_range = [1]"), HasSubstr("black and white"));
  EXPECT_THAT(refusal_of("1e300\n", "[compute]\nprecision = 'single'"),
              HasSubstr("--precision double"));
  expect_refusal("run heat --set 'heat.initial_range=[0,1]'", "it needs a PNG");
}

TEST_F(InitialField, SetReplacesEitherKindAndIsRelativeToTheUser) {
  load("1 2\n", "cells = [2, 1]\ninitial_range = [0, 9]");
  folder.write("start", "10 20\n");
  folder.write("case/plain.toml", "[heat]\ncells = [2, 1]\ninitial = 7\n");
  const std::string options = " --steps 0 --no-snapshots --set heat.";
  EXPECT_EQ(json("run case/plain.toml" + options + "initial_file=start")["mean"], 15);
  EXPECT_EQ(json("run case/scene.toml" + options + "initial=4")["mean"], 4);
}

TEST_F(InitialField, ASnapshotNeedsNoInputFileAndCanBeOne) {
  load("1 2 3\n4 5 6\n");
  succeed("run case/scene.toml --out first");
  std::filesystem::remove(folder / "case/start");
  const io::Start start = io::load_start(io::open_source(folder / "first"));
  EXPECT_EQ(start.scene.heat()->nx(), 3);
  EXPECT_THAT(values(folder.read("first/snap_000000.h5")), ElementsAre(1, 2, 3, 4, 5, 6));

  succeed("potential plummer --n 4 --out bodies.h5");
  EXPECT_THAT(refusal_of(folder.read("bodies.h5")), HasSubstr("holds bodies, not a grid"));
}

}  // namespace
}  // namespace laplace::test
