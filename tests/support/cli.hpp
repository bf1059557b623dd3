// What every test of the command line starts from.
#pragma once

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"

namespace laplace::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Cli : public testing::Test {
 protected:
  Outcome run(const std::string& arguments) const { return laplace(folder, arguments); }

  Outcome succeed(const std::string& arguments) const {
    Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 0) << arguments << "\n" << outcome;
    return outcome;
  }

  nlohmann::json json(const std::string& arguments) const {
    return succeed(arguments + " --json").json();
  }

  void expect_refusal(const std::string& arguments, const std::string& reason,
                      int status = 2) const {
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, status) << arguments << "\n" << outcome;
    EXPECT_THAT(outcome.err, HasSubstr(reason)) << arguments;
    EXPECT_EQ(outcome.out, "") << arguments;
  }

  // run.json holds timings, so it alone may differ.
  void expect_same_run(const std::filesystem::path& found,
                       const std::filesystem::path& expected) const {
    ASSERT_EQ(folder.list(found), folder.list(expected));
    for (const std::string& name : folder.list(expected)) {
      if (name == "run.json") continue;
      EXPECT_TRUE(folder.read(found / name) == folder.read(expected / name)) << name;
    }
  }

  Scratch folder;
};

}  // namespace laplace::test
