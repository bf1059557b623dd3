// Whatever happens to a run's files or to the machine, nothing that a user may want is lost.
#include <cerrno>
#include <csignal>
#include <map>

#include "sim/core/text.hpp"
#include "tests/support/faults.hpp"

namespace laplace::test {
namespace {

namespace fs = std::filesystem;

class LostWork : public WithFaults {
 protected:
  static std::string run_to(int steps, std::string_view out) {
    return fmt::format("run plummer --n 12 --device cpu --every 2 --steps {} --out {} ", steps,
                       out);
  }

  std::map<std::string, std::string> contents(const fs::path& run) const {
    std::map<std::string, std::string> files;
    for (const std::string& name : folder.list(run)) {
      if (!name.starts_with('.'))
        files[name] = fs::is_directory(folder / run / name) ? "" : folder.read(run / name);
    }
    return files;
  }

  void copy_run(const fs::path& from, const fs::path& to) const {
    fs::remove_all(folder / to);
    fs::copy(folder / from, folder / to);
  }

  std::string spoil(const fs::path& file, std::string_view mark = "?") const {
    std::string bytes = folder.read(file);
    bytes.replace(bytes.find("plummer"), mark.size(), mark);
    folder.write(file, bytes);
    return bytes;
  }

  void wait_for_fault(const Process& process) const {
    ASSERT_TRUE(eventually([&] { return process.is_stopped(); })) << process.err_so_far();
  }

  // One signal only: a later one could cancel the stop that LeakSanitizer waits for at exit.
  static Outcome go_on(Process& process) {
    process.signal(SIGCONT);
    return process.wait();
  }
};

TEST_F(LostWork, EditedStatesAreSetAsideAndNoneReplacesAnother) {
  succeed(run_to(6, "whole"));
  succeed(run_to(4, "a"));
  const std::string first = spoil("a/snap_000002.h5");
  folder.write("a/checkpoint.h5", "my own");
  folder.write("a/snap_000009.h5", "a later one");
  EXPECT_THAT(succeed(run_to(4, "a --resume")).err, HasSubstr("a/set-aside-1/snap_000002.h5"));
  const std::string second = spoil("a/snap_000002.h5", "!");
  succeed(run_to(6, "a --resume"));

  EXPECT_TRUE(folder.read("a/set-aside-1/snap_000002.h5") == first);
  EXPECT_TRUE(folder.read("a/set-aside-2/snap_000002.h5") == second);
  EXPECT_EQ(folder.read("a/set-aside-1/checkpoint.h5"), "my own");
  EXPECT_EQ(folder.read("a/set-aside-1/snap_000009.h5"), "a later one");
  succeed("diff a whole");
  succeed(run_to(2, "a --overwrite"));
  EXPECT_THAT(folder.list("a/set-aside-2"), ElementsAre("snap_000002.h5"));
}

TEST_F(LostWork, ARunWhoseStatesAreAllEditedKeepsThemAll) {
  succeed(run_to(4, "a"));
  for (const char* name : {"snap_000000.h5", "snap_000001.h5", "snap_000002.h5"})
    spoil(fs::path("a") / name);
  const auto before = contents("a");
  succeed(run_to(2, "a --resume"));
  const auto kept = contents("a/set-aside-1");
  EXPECT_EQ(kept.size(), 4);
  for (const auto& [name, bytes] : kept) EXPECT_TRUE(bytes == before.at(name)) << name;
}

TEST_F(LostWork, ASoundCheckpointBeyondDamageIsSetAside) {
  succeed(run_to(2, "a"));
  ASSERT_EQ(run(run_to(8, "a --resume --max-wall 0")).status, 75);
  const std::string checkpoint = folder.read("a/checkpoint.h5");
  spoil("a/snap_000001.h5");
  succeed(run_to(2, "a --resume"));
  EXPECT_TRUE(folder.read("a/set-aside-1/checkpoint.h5") == checkpoint);
}

TEST_F(LostWork, ATableThatWasSavedAnotherWayIsKept) {
  succeed(run_to(4, "start"));
  for (const std::string filter :
       {"tr ,. ';,'", "tr , '\\t'", "iconv -t UTF-16", "cut -d, -f1,2,5", "sed 's/^/0,/'",
        "sed 's/$/,mine/'", "sed 's/^[0-9]*,/&0&/'", "sed 's/^\\([0-9]\\),/\\1.0,/'", "sort -r",
        "sed '$a 5,my own row'", "tr '\\n' '\\r'"}) {
    copy_run("start", "a");
    shell(folder, filter + " <start/diagnostics.csv >a/diagnostics.csv");
    const std::string edited = folder.read("a/diagnostics.csv");
    EXPECT_THAT(succeed(run_to(6, "a --resume")).err, HasSubstr("diagnostics.csv is kept as"))
        << filter;
    EXPECT_EQ(folder.read("a/set-aside-1/diagnostics.csv"), edited) << filter;
    const std::string table = folder.read("a/diagnostics.csv");
    for (const std::string_view row : split(trim(table), '\n'))
      EXPECT_EQ(split(row, ',').size(), 14) << filter;
  }
}

TEST_F(LostWork, ATableThatStillFitsIsContinued) {
  succeed(run_to(4, "start"));
  for (const std::string filter : {"sed 's/$/\\r/'", "sed '1s/^/\\xef\\xbb\\xbf/'",
                                   "sed '1s/[a-z_]\\+/\"&\"/g'", "sed '$a # so far, so good'"}) {
    copy_run("start", "a");
    shell(folder, filter + " <start/diagnostics.csv >a/diagnostics.csv");
    const std::string edited = folder.read("a/diagnostics.csv");
    EXPECT_THAT(succeed(run_to(6, "a --resume")).err, Not(HasSubstr("warning"))) << filter;
    EXPECT_THAT(folder.read("a/diagnostics.csv"), testing::StartsWith(edited + "6,"));
  }
}

TEST_F(LostWork, AnEditedRecordIsSetAside) {
  for (const std::string edit : {"s/{/{\"note\": 1,/", "$d"}) {
    fs::remove_all(folder / "a");
    succeed(run_to(2, "a"));
    shell(folder, "sed -i '" + edit + "' a/run.json");
    const std::string edited = folder.read("a/run.json");
    succeed(run_to(4, "a --resume"));
    EXPECT_EQ(folder.read("a/set-aside-1/run.json"), edited);
  }
}

TEST_F(LostWork, NoReadErrorIsTakenForDamage) {
  succeed(run_to(8, "whole"));
  succeed(run_to(2, "start"));
  ASSERT_EQ(run(run_to(8, "start --resume --max-wall 0")).status, 75);
  for (const auto& [call, fault] : {std::pair{"read", EIO}, {"open", EMFILE}}) {
    for (const char* file : {"snap_000001.h5", "checkpoint.h5", "run.json", "diagnostics.csv"}) {
      int refusals = 0;
      for (int nth = 1;; ++nth) {
        SCOPED_TRACE(fmt::format("{} {} of {}", call, nth, file));
        copy_run("start", "a");
        const Outcome outcome =
            shell(folder, faulty(call, file, nth, fault) + run_to(8, "a --resume"));
        if (!was_injected(outcome.err)) break;
        EXPECT_THAT(outcome.err, Not(HasSubstr("damaged")));
        EXPECT_THAT(outcome.err, Not(HasSubstr("/proc/")));
        if (outcome.status != 0) {
          ++refusals;
          EXPECT_THAT(outcome.err, HasSubstr(std::generic_category().message(fault)));
          succeed(run_to(8, "a --resume"));
        }
        succeed("diff a whole");
        EXPECT_EQ(folder.list("a"), folder.list("whole"));
        EXPECT_EQ(folder.read("a/diagnostics.csv"), folder.read("whole/diagnostics.csv"));
      }
      EXPECT_GT(refusals, 0) << call << " " << file;
    }
  }
}

TEST_F(LostWork, AKillAtAnyPointOfOverwriteNeverLeavesAFalseFinish) {
  const std::string other_seed = "--set gravity.seed=2 ";
  succeed(run_to(4, "old"));
  succeed(run_to(4, "new") + other_seed);
  int nth = 1;
  for (;; ++nth) {
    for (const bool goes_on_with_new : {false, true}) {
      copy_run("old", "a");
      const Outcome killed = shell(
          folder, faulty("change", "", nth, -SIGKILL) + run_to(4, "a --overwrite") + other_seed);
      if (!was_injected(killed.err)) {
        EXPECT_GT(nth, 10);
        return;
      }
      const Outcome resumed = run(run_to(4, "a --resume") + (goes_on_with_new ? other_seed : ""));
      if (resumed.status != 0) {
        EXPECT_FALSE(goes_on_with_new) << resumed;
        EXPECT_THAT(resumed.err, HasSubstr("gravity.seed"));
        continue;
      }
      fs::remove_all(folder / "a/set-aside-1");
      expect_same_run("a", goes_on_with_new ? "new" : "old");
    }
  }
}

TEST_F(LostWork, WhatAKilledOverwriteLeftGetsOneWarning) {
  succeed(run_to(20, "a"));
  ASSERT_TRUE(was_injected(
      shell(folder, faulty("change", "snap_", 2, -SIGKILL) + run_to(2, "a --overwrite")).err));
  const std::string messages = succeed(run_to(2, "a --resume")).err;
  const std::size_t kept = folder.list("a/set-aside-1").size();
  EXPECT_GE(kept, 9);
  EXPECT_THAT(messages, HasSubstr("So are " + std::to_string(kept - 1) + " other files"));
  EXPECT_EQ(messages.find("is set aside"), messages.rfind("is set aside")) << messages;
}

TEST_F(LostWork, ARunFollowsItsFolderAndLeavesTheNextAlone) {
  succeed(run_to(8, "whole"));
  Process first(folder, faulty("sync", "snap_000001", 1, -SIGSTOP) + run_to(8, "a"));
  wait_for_fault(first);
  fs::rename(folder / "a", folder / "moved");
  succeed("run heat --cells 4x4 --steps 3 --every 1 --out a");
  const auto next = contents("a");
  const Outcome outcome = go_on(first);
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.err, testing::EndsWith("/moved\n"));
  EXPECT_TRUE(contents("a") == next);
  expect_same_run("moved", "whole");
}

TEST_F(LostWork, ARunWhoseFolderIsRemovedOrEmptiedStops) {
  for (const char* removal : {"rm -r a", "find a -type f -delete"}) {
    fs::remove_all(folder / "a");
    Process first(folder, faulty("sync", "snap_000001", 1, -SIGSTOP) + run_to(8, "a"));
    wait_for_fault(first);
    ASSERT_EQ(shell(folder, removal).status, 0);
    succeed("run heat --cells 4x4 --steps 3 --every 1 --out a");
    const auto next = contents("a");
    const Outcome outcome = go_on(first);
    EXPECT_EQ(outcome.status, 3) << outcome;
    EXPECT_THAT(outcome.err, HasSubstr("removed"));
    EXPECT_TRUE(contents("a") == next) << removal;
  }
}

TEST_F(LostWork, TwoWritersOfOneNameDoNotMix) {
  for (const auto& [command, file] :
       {std::pair{"export", "a.csv"}, {"potential", "b.csv"}, {"potential", "c.h5"}}) {
    for (const std::string flag : {"", " --overwrite"}) {
      const std::string write =
          fmt::format("{} plummer --device cpu --out {}{} --n ", command, file, flag);
      Process slow(folder, faulty("sync", file, 1, -SIGSTOP) + write + "9 --json");
      wait_for_fault(slow);
      succeed(write + "5");
      const std::string quick = folder.read(file);
      const Outcome outcome = go_on(slow);
      EXPECT_EQ(outcome.status, flag.empty() ? 2 : 0) << outcome;
      const std::string kept = folder.read(file);
      succeed(write + "9 --overwrite");
      EXPECT_TRUE(kept == (flag.empty() ? quick : folder.read(file))) << write;
    }
  }
  EXPECT_THAT(folder.list(), ElementsAre("a.csv", "b.csv", "c.h5"));
}

TEST_F(LostWork, AFailedSyncLeavesTheOldFile) {
  folder.write("a.csv", "old");
  const Outcome outcome = shell(
      folder, faulty("sync", "a.csv", 1, ENOSPC) + "export plummer --n 5 --out a.csv --overwrite");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("a.csv: No space left"));
  EXPECT_EQ(folder.read("a.csv"), "old");
  EXPECT_THAT(folder.list(), ElementsAre("a.csv"));
}

TEST_F(LostWork, AStandardOutputThatTakesNothingIsAFailure) {
  for (const std::string& command : {run_to(2, "a --overwrite --json"), std::string("--help")}) {
    for (const char* stream : {" >/dev/full", " >&-"})
      expect_refusal(command + stream, "standard output", 3);
  }
  succeed(run_to(2, "b <&- >&- 2>&-"));
  expect_same_run("b", "a");
}

TEST_F(LostWork, ARunFromASnapshotDoesNotStartAgainFromItsModel) {
  succeed(run_to(2, "first"));
  ASSERT_EQ(run("run first --steps 9 --no-snapshots --max-wall 0 --out a").status, 75);
  fs::remove(folder / "a/checkpoint.h5");
  expect_refusal("run a --resume", "give the first command again");
  succeed("run first --steps 9 --no-snapshots --out a --resume");
}

}  // namespace
}  // namespace laplace::test
