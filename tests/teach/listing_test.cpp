#include "app/teach/listing.hpp"

#include <gmock/gmock.h>

#include "app/teach/line_diff.hpp"
#include "app/teach/syntax.hpp"
#include "sim/core/build.hpp"
#include "sim/core/random.hpp"
#include "sim/io/files.hpp"
#include "sim/run/planning.hpp"
#include "tests/support/scratch.hpp"

namespace laplace::app {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> listed_files() {
  std::vector<std::string> paths;
  for (const KernelInfo& kernel : gravity_kernels()) paths.push_back(source_path(true, kernel));
  for (const KernelInfo& kernel : heat_kernels()) paths.push_back(source_path(false, kernel));
  for (const lab::Experiment& experiment : lab::experiments())
    paths.push_back(source_path(experiment));
  return paths;
}

TEST(Listing, EverySourceIsTheFileThatWasCompiledAndFitsAProjector) {
  for (const std::string& path : listed_files()) {
    EXPECT_EQ(source_text(path), io::read_file(test::test_data("..") / path, 1 << 20)) << path;
    for (const Line& line : number_lines(source_text(path))) {
      EXPECT_LE(line.text.size(), 80) << path << ":" << line.number;
      std::string joined;
      for (const Token& token : colour_line(line.text, Language::cpp)) joined += token.text;
      EXPECT_EQ(joined, line.text);
    }
  }
  EXPECT_THAT(source_and_headers("sim/gravity/kernels/tiled.cu"),
              ElementsAre("sim/gravity/kernels/tiled.cu", "sim/gravity/kernels/point.hpp"));
}

TEST(Listing, EveryCudaFileHasWholePtx) {
  if (LAPLACE_HAS_CUDA == 0) GTEST_SKIP() << "this build has no CUDA";
  for (const std::string& path : listed_files()) {
    const std::vector<PtxEntry> entries = ptx_entries(path);
    EXPECT_EQ(entries.empty(), !path.ends_with(".cu")) << path;
    for (const PtxEntry& entry : entries) {
      EXPECT_THAT(entry.text, HasSubstr(".entry kernel("));
      EXPECT_EQ(std::ranges::count(entry.text, '{'), std::ranges::count(entry.text, '}'))
          << entry.function;
    }
  }
  const std::vector<PtxEntry> tiled = ptx_entries("sim/gravity/kernels/tiled.cu");
  const PtxEntry& chosen = tiled[find_entry(tiled, "", Precision::float64)];
  EXPECT_EQ(short_function_name(chosen.function), "tiled<double, forces>");
  EXPECT_THAT(chosen.text, testing::AllOf(HasSubstr("ld.shared"), HasSubstr("fma.rn.f64")));
}

TEST(Listing, ColoursWhatCudaAdds) {
  std::vector<std::pair<std::string_view, TokenKind>> found;
  for (const Token& token :
       colour_line("if (threadIdx.x < 2.5F) go<<<1, n>>>(); // for", Language::cpp)) {
    if (token.kind != TokenKind::plain) found.emplace_back(token.text, token.kind);
  }
  using testing::Pair;
  EXPECT_THAT(found,
              ElementsAre(Pair("if", TokenKind::keyword), Pair("threadIdx", TokenKind::cuda),
                          Pair("2.5F", TokenKind::number), Pair("<<<1, n>>>", TokenKind::cuda),
                          Pair("// for", TokenKind::comment)));
}

TEST(Listing, ADifferenceLeadsFromOneTextToTheOtherByFewLines) {
  Random random(1);
  for (int round = 0; round < 200; ++round) {
    std::string before = "start\n";
    std::string after = before;
    int edits = 0;
    for (int k = 0; k < 30; ++k) {
      const std::string line = std::to_string(static_cast<int>(4 * random.uniform())) + "\n";
      const double fate = random.uniform();
      if (fate > 0.15) before += line;
      if (fate < 0.85) after += line;
      edits += fate <= 0.15 || fate >= 0.85 ? 1 : 0;
    }
    std::string old_side;
    std::string new_side;
    for (const Line& line : diff_lines(before, after)) {
      if (line.change != Change::added) old_side.append(line.text) += '\n';
      if (line.change != Change::removed) new_side.append(line.text) += '\n';
      edits -= line.change == Change::none ? 0 : 1;
    }
    EXPECT_EQ(old_side, before);
    EXPECT_EQ(new_side, after);
    EXPECT_GE(edits, 0);
  }
}

}  // namespace
}  // namespace laplace::app
