#include "app/teach/code_layout.hpp"

#include <gmock/gmock.h>

#include "app/teach/listing.hpp"
#include "app/teach/syntax.hpp"
#include "sim/core/random.hpp"
#include "sim/core/registry.hpp"

namespace laplace::app {
namespace {

using testing::HasSubstr;

std::string without_spaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

TEST(CodeLayout, WrappedRowsFitAndLoseNothing) {
  Random random(3);
  const std::array<std::string, 6> pieces{" ", "    ", "x", "threadIdx.x", "∇²", "é"};
  for (int round = 0; round < 2000; ++round) {
    std::string line;
    while (random.uniform() < 0.97) line += pieces.at(static_cast<int>(6 * random.uniform()));
    const int columns = 1 + static_cast<int>(90 * random.uniform());
    const std::vector<WrappedRow> rows = wrap_line(line, columns);
    std::string joined;
    for (const WrappedRow& row : rows) {
      ASSERT_LE(row.indent + columns_of(row.text), columns) << line;
      ASSERT_EQ(bytes_in_columns(row.text, 0), 0) << "a character is cut in two";
      joined += row.text;
    }
    ASSERT_EQ(without_spaces(joined), without_spaces(line));
    ASSERT_TRUE(rows.size() == 1 || columns_of(line) > columns) << line;
  }
}

TEST(CodeLayout, AUsersTabsLineEndsAndLongCommentsAreRead) {
  EXPECT_EQ(with_plain_spacing("\tif (é)\tx;\r\n\t\ty;\r\n"), "    if (é)  x;\n        y;\n");
  EXPECT_TRUE(ends_in_comment("int a; /* one */ int b; /*/ two", false));
  EXPECT_TRUE(ends_in_comment("still // inside", true));
  EXPECT_FALSE(ends_in_comment("end */ puts(\"/*\"); // /*", true));
  const std::vector<Token> tokens = colour_line("for ever */ for", Language::cpp, true);
  EXPECT_EQ(tokens.front().text, "for ever */");
  EXPECT_EQ(tokens.front().kind, TokenKind::comment);
  EXPECT_EQ(tokens.back().kind, TokenKind::keyword);
}

std::string passage_text(const lab::Experiment& experiment) {
  const std::string_view file = source_text(source_path(experiment));
  std::string text;
  for (const Line& line : lines_of(passage_of(experiment.name, file), file))
    text.append(line.text) += '\n';
  return text;
}

TEST(Passage, ExperimentsThatShareAFileHaveLinesOfTheirOwn) {
  for (const lab::Experiment& one : lab::experiments()) {
    for (const lab::Experiment& other : lab::experiments()) {
      if (&one == &other || one.file != other.file) continue;
      ASSERT_FALSE(passage_of(one.name, source_text(source_path(one))).empty())
          << one.name << " needs a row in app/teach/passage.cpp";
      // OpenCL sets the precision as it compiles, so both have the same lines.
      if (one.run == other.run ||
          (one.name.starts_with("opencl-fma") && other.name.starts_with("opencl-fma")))
        continue;
      EXPECT_NE(passage_text(one), passage_text(other)) << one.name << " and " << other.name;
    }
  }
  const auto text_of = [](const std::string& name) {
    return passage_text(find_row(lab::experiments(), "experiment", name));
  };
  EXPECT_THAT(text_of("add-copy-out"),
              AllOf(HasSubstr("DeviceToHost"), Not(HasSubstr("HostToDevice"))));
  EXPECT_THAT(text_of("keep-on-card"),
              AllOf(testing::StartsWith("Finding keep_on_gpu"), testing::EndsWith("  });\n}\n")));
}

}  // namespace
}  // namespace laplace::app
