#include "app/teach/lesson.hpp"

#include <set>

#include "app/teach/recording.hpp"
#include "tests/support/cli.hpp"

namespace laplace::test {
namespace {

using app::Lesson;
using Lessons = Cli;

constexpr std::string_view own_lesson = R"(title = "Mine"
text = "100% `%s` ##not-an-id"
scene = "plate.toml"
size = 64
[set]
heat.diffusivity = 2
[[compare]]
label = "Slow"
kernel = "cpu-scalar"
precision = "single"
[[compare]]
experiment = "stability"
amount = 0.5
)";

TEST_F(Lessons, TheBuiltInOnesComeInOrderAndOpenByName) {
  // The window numbers them, and course notes cite those numbers. So new ones go at the end.
  EXPECT_THAT(app::built_in_lessons(),
              ElementsAre("threads", "parallel", "transfers", "coalescing", "tiling", "registers",
                          "divergence", "occupancy", "reduction", "data-race", "precision",
                          "thrust", "third-law", "many-steps", "stability", "tree", "grid",
                          "errors", "timing", "barrier", "banks", "streams", "frameworks",
                          "individual-steps", "ensembles", "compiling", "opencl"));
  const app::Course course = app::open_course("tiling", {{"gravity.n", "300"}});
  EXPECT_EQ(course.lessons[course.first].source.scene.gravity()->n, 300);
  EXPECT_NE(course.lessons[course.first + 1].source.scene.gravity()->n, 300);
  for (const Lesson& lesson : course.lessons) {
    EXPECT_EQ(lesson.source.scene.permissions.unstable_dt, lesson.name == "stability");
    EXPECT_GE(lesson.comparison.trials.size(), 2) << lesson.name;
  }
}

TEST_F(Lessons, AFolderIsReadInOrderWithItsScenesBesideIt) {
  folder.write("course/plate.toml", "heat.cells = [10, 20]");
  folder.write("course/20-second.toml", own_lesson);
  folder.write("course/3-first.toml", own_lesson);
  const app::Course course = app::open_course(folder / "course");
  ASSERT_EQ(course.lessons.size(), 2);
  const Lesson& lesson = course.lessons[0];
  EXPECT_EQ(lesson.name, "first");
  EXPECT_EQ(lesson.source.scene.heat()->diffusivity(), 2);
  EXPECT_EQ(lesson.source.scene.heat()->ny(), 20);

  const Result result = run_trial(lesson.comparison.trials[0], {}, {});
  EXPECT_EQ(result.label, "Slow");
  EXPECT_EQ(result.size, "64×64 cells");
  EXPECT_LT(result.error.value_or(1), 1e-6);
  EXPECT_GT(result.error.value_or(0), 1e-9) << "it should be in single precision";
  EXPECT_EQ(lesson.comparison.trials[1].amount, 0.5);
}

TEST_F(Lessons, MistakesAreNamed) {
  folder.write("plate.toml", "heat.cells = [10, 20]");
  for (const auto& [from, to, reason] :
       {std::tuple{"title", "titel", "a.toml:1: titel: unknown key 'titel'; did you mean 'title'"},
        {"title = \"Mine\"", "", "a.toml: title: missing"},
        {"plate.toml", "absent.toml", "a.toml:3: scene: cannot read"},
        {"cpu-scalar", "symmetric", "a.toml:9: compare.0.kernel: unknown kernel"},
        {"kernel = \"cpu-scalar\"", "", "compare.0.kernel: missing"},
        {"0.5", "7", "compare.1.amount: 'stability' needs one from 0.1 to 1.05"},
        {"\"stability\"", "\"stabilty\"", "did you mean 'stability'"},
        {"heat.diffusivity", "heat.difusivity", "did you mean 'diffusivity'"},
        {"size = 64", "show = \"sauce\"", "did you mean 'source'"},
        {"size = 64", "size = 0", "size: "}}) {
    std::string text(own_lesson);
    folder.write("a.toml", text.replace(text.find(from), std::string_view(from).size(), to));
    expect_refusal("bench --lessons --lesson a.toml", reason);
  }
  expect_refusal("bench --lessons --lesson tilling", "did you mean 'tiling'");
}

TEST_F(Lessons, OnlyALessonMayBeUnstableOrWrong) {
  expect_refusal("run heat --kernel in-place", "wrong on purpose");
  expect_refusal("bench heat --kernel in-place", "wrong on purpose");
  folder.write("a.toml", "may_blow_up = true\nheat.cells = [8, 8]");
  expect_refusal("run a.toml", "unknown key 'may_blow_up'");
}

TEST_F(Lessons, ARecordingHoldsWhatBenchPrinted) {
  folder.write("plate.toml", "heat.cells = [10, 20]");
  folder.write("mine.toml", own_lesson);
  const auto printed =
      json("bench --lessons --lesson mine.toml --device cpu --threads 1 --out gpu.json");
  const app::Recording recording = app::open_recording(folder / "gpu.json");
  EXPECT_EQ(recording.gpu, "");
  EXPECT_EQ(recording.device(), cpu_device().name + ", 1 thread");
  const std::vector<Result>& rows = recording.results.at("lesson/mine");
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[0].rate, printed["comparisons"]["lesson/mine"][0]["rate"]);
  EXPECT_DOUBLE_EQ(rows[0].rate * rows[0].seconds, 64 * 64);
  EXPECT_EQ(recording.results.at("race/gravity/double").front().skipped, "needs a GPU");
  EXPECT_EQ(rows[0].trial, "cpu-scalar, auto, single, 64x64");
  EXPECT_EQ(app::recording_text(recording), folder.read("gpu.json"));
  expect_refusal("bench --lessons --out gpu.json", "--overwrite");
}

TEST_F(Lessons, BenchMeasuresOnlyTheLessonThatIsNamed) {
  const auto measured = json("bench --lessons --lesson banks --device cpu")["comparisons"];
  EXPECT_EQ(measured.size(), 1);
  EXPECT_EQ(measured["lesson/banks"][0]["skipped"], "needs a GPU");
}

TEST_F(Lessons, RowsThatComeToTheSameRunHaveOneFigure) {
  const auto write = [&](const std::string& name, int size) {
    folder.write("course/" + name + ".toml",
                 "title = 'A'\nscene = 'heat'\nsize = " + std::to_string(size) +
                     "\n[[compare]]\nkernel = 'cpu-scalar'\nlabel = '" + name +
                     "'\n[[compare]]\nkernel = 'cpu-scalar'\nprecision = 'double'");
  };
  write("a", 2048);  // which is cut down to the next
  write("b", 1024);
  write("c", 512);
  const auto charts = json("bench --lessons --lesson course --device cpu")["comparisons"];
  const auto& first = charts["lesson/a"][0];
  EXPECT_EQ(first["size"], "1024×1024 cells");
  EXPECT_EQ(first["rate"], charts["lesson/b"][0]["rate"]);
  EXPECT_EQ(charts["lesson/b"][0]["label"], "b");
  EXPECT_EQ(charts["lesson/b"][1]["precision"], "double");
  EXPECT_EQ(charts["lesson/c"][0]["size"], "512×512 cells");
}

TEST_F(Lessons, AKnownFigureIsTakenOnlyForTheSameThreads) {
  Trial trial{.compute = {.kernel = "cpu-simd", .threads = 1}, .size = {true, 256}};
  trial.known = {run_trial(trial, {}, {})};
  trial.known.front().rate = 7;
  EXPECT_EQ(run_trial(trial, {}, {}).rate, 7);
  trial.compute.threads = 2;
  EXPECT_NE(run_trial(trial, {}, {}).rate, 7);
}

TEST_F(Lessons, TheBuiltInRecordingGivesEachRunOneFigure) {
  std::map<std::string, double> rates;
  int repeats = 0;
  const app::Recording recording = app::open_recording("h100");
  for (const auto& [chart, rows] : recording.results) {
    for (const Result& row : rows) {
      if (row.size.empty() || row.trial.ends_with("threads")) continue;
      const std::string run = row.kernel + row.size + std::string(name_of(row.precision)) +
                              (row.launch ? row.launch->block.text() : "");
      const auto [first, is_new] = rates.try_emplace(run, row.rate);
      EXPECT_EQ(row.rate, first->second) << chart << ": " << row.label;
      repeats += is_new ? 0 : 1;
    }
  }
  EXPECT_GT(repeats, 10);
}

TEST_F(Lessons, TheBuiltInRecordingCoversEveryLesson) {
  const app::Recording recording = app::open_recording("h100");
  EXPECT_THAT(recording.gpu, HasSubstr("H100"));
  for (const Lesson& lesson : app::open_course().lessons) {
    const std::vector<Result>& rows = recording.results.at(lesson.comparison.name);
    ASSERT_EQ(rows.size(), lesson.comparison.trials.size()) << lesson.name;
    for (std::size_t k = 0; k < rows.size(); ++k) {
      EXPECT_EQ(rows[k].label, lesson.comparison.trials[k].label);
      EXPECT_EQ(rows[k].trial, describe_trial(lesson.comparison.trials[k])) << lesson.name;
      // A growth chart keeps its sizes, and lets the CPU's N² curve end early.
      const Trial& trial = lesson.comparison.trials[k];
      if (trial.keeps_size && trial.compute.kernel == "cpu-simd" && trial.size.nx > 65536) continue;
      EXPECT_EQ(rows[k].skipped, "") << lesson.name << ": " << trial.label;
    }
  }
}

TEST_F(Lessons, RecordingsOfFormatOneOpenAndDamagedOnesAreRefused) {
  const std::filesystem::path fixture = test_data("fixtures/recording-1.json");
  const app::Recording recording = app::open_recording(fixture);
  const Result& direct = recording.results.at("race/heat/single").at(1);
  EXPECT_EQ(direct.kernel, "direct");
  EXPECT_EQ(direct.launch.value_or(LaunchFacts{}).block, (Block{32, 8}));

  const std::string whole = app::recording_text(recording);
  for (const auto& [from, to, reason] :
       {std::tuple{"\"recording_version\": 1", "\"recording_version\": 2", "a newer Laplace"},
        {"recording_version", "results", "not from `laplace bench --lessons"},
        {"\"rate\": ", "\"rate\": -", "'rate' must be a number from"},
        {"\"batch\": 1,", "\"batch\": 64,", "'batch' must be"},
        {"\"label\"", "\"lable\"", "key 'label' not found"},
        {"\"ptx\": {", "\"ptx\": ", "parse error at line"}}) {
    std::string text = whole;
    const auto file =
        folder.write("bad.json", text.replace(text.find(from), std::string_view(from).size(), to));
    EXPECT_THAT([&] { app::open_recording(file); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr(reason)));
  }
}

}  // namespace
}  // namespace laplace::test
