// The kernels that are generated from heat's formulas, and the general stepper on a GPU.
#include <regex>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "app/teach/slide.hpp"
#include "sim/heat/general/device_formula.hpp"
#include "sim/heat/generated/moving_source.hpp"
#include "sim/heat/reaction/sweeps.hpp"
#include "sim/io/source.hpp"
#include "tests/support/simulate.hpp"

namespace laplace::test {
namespace {

// These use only arithmetic that every device rounds alike.
constexpr auto simple_problems = std::to_array<const char*>({
    R"toml(
      walls.all = "periodic"
      [[heat.fields]]
      name = "u"
      diffusivity = 2e-5
      initial = "1 - 0.5 * rand()"
      reaction = "-u * v^2 + 0.037 * (1 - u)"
      [[heat.fields]]
      name = "v"
      diffusivity = 1e-5
      initial = "0.25 * rand()"
      reaction = "u * v^2 - 0.097 * v")toml",
    R"toml(
      initial = "1 + rand()"
      conductivity = "1 + T / 2"
      walls.left.temperature = "2 + y"
      walls.right = { convection = "30 + y", ambient = 3, flux = 5 })toml",
    R"toml(
      walls.left.flux = 0.01
      [[heat.fields]]
      name = "u"
      diffusivity = "1e-3 * steep(u)"
      initial = "rand()"
      reaction = "x * sqrt(v) - u / (0.3 + u) + rand() * cos(t) + (u > v ? 0.1 : abs(v))"
      [[heat.fields]]
      name = "v"
      diffusivity = 0
      initial = 0
      reaction = "min(u, 0.5)"
      walls.right = { temperature = 1 })toml",
    // It soon needs substeps.
    R"toml(
      initial = "rand()"
      conductivity = "1e-4 * (1 + T^2)"
      source = "40 * (2 - T)")toml"});

constexpr auto moving_sources = std::to_array<const char*>({
    R"toml(
      source = "1e5 * exp(-((x - cos(3e4 * t) / 4)^2 + (y - sin(3e4 * t) / 4)^2) / 0.01)"
      walls = { left.temperature = "y", right = { convection = "9 + y", ambient = 2 }, top.flux = "40 * x" })toml",
    R"toml(
      source = "x < 3e3 * t ? 1e4 * (y + t)^3 / 3 : 0"
      walls.all = "periodic")toml",
    R"toml(
      source = "1e4 * sin(9 * x - 1e4 * t)"
      regions = [{ where = "x < y", conductivity = 0.3 }, { where = "y > 0.8", source = "x * t" },
                 { where = "y < 0.1", source = "1e9 * min(x, t)" }])toml"});

std::string formula_scene(std::string problem, std::string_view cells) {
  if (cells.find(',') == std::string_view::npos)
    problem = std::regex_replace(problem, std::regex(" y"), " x");
  return fmt::format("tables.steep = [[0, 1], [0.5, 1.1], [1, 2]]\n[heat]\ncells = [{}]\n{}", cells,
                     problem);
}

heat::Field field_after(Simulation& simulation, std::initializer_list<int> stops) {
  for (const int step : stops) run_to(simulation, {step});
  return std::get<heat::Field>(simulation.state().matter);
}

// As a share of the largest value. It is NaN if a cell is.
double relative_difference(const heat::Field& found, const heat::Field& expected) {
  double difference = 0;
  double size = 0;
  for (int row = 0; row < expected.ny * expected.nz * expected.field_count(); ++row) {
    for (int x = 0; x < expected.nx; ++x) {
      const double miss = std::abs(found.at(x, row) - expected.at(x, row));
      difference = std::isnan(miss) ? miss : std::max(difference, miss);
      size = std::max(size, std::abs(expected.at(x, row)));
    }
  }
  return difference / size;
}

heat::Settings formula_settings(const std::string& problem, std::string_view cells) {
  return *io::parse_scene(formula_scene(problem, cells), "test", {}).heat();
}

TEST(GeneratedKernels, CompileForTheOldestGpu) {
  if (!why_no_compiler().empty()) GTEST_SKIP() << why_no_compiler();
  CudaFormulas general(sizeof(double));
  const heat::Settings fields = formula_settings(simple_problems[2], "8").of_field(0);
  general.add("formula", BatchFormula(fields.expression(fields.source).term()).tape());
  std::vector kernels{heat::write_formula_kernel(general)};
  for (const Precision precision : {Precision::float32, Precision::float64}) {
    for (const char* problem : {simple_problems[0], simple_problems[1], simple_problems[2]}) {
      const heat::Slab slab(formula_settings(problem, "130, 40"), Ranks::alone(), 1);
      const heat::SweepCode code = write_sweep_code(heat::ReactionProblem(slab), precision);
      std::ranges::move(code.write_all(slab.grid(), bytes_of(precision), 128),
                        std::back_inserter(kernels));
    }
    for (const char* problem : {moving_sources[0], moving_sources[2]})
      std::ranges::move(
          write_moving_source_kernels(formula_settings(problem, "130, 40"), precision),
          std::back_inserter(kernels));
  }
  for (const KernelSource& kernel : kernels)
    EXPECT_FALSE(compile_generated(kernel, 75).empty()) << kernel.text;
}

TEST(GeneratedKernels, StayTheSameWhenANumberChanges) {
  const auto text_for = [](std::string_view width) {
    const std::string problem = fmt::format("source = 'exp(-(x - 3 * t)^2 / {})'", width);
    return write_moving_source_kernels(formula_settings(problem, "8, 8"), Precision::float32)
        .back()
        .text;
  };
  EXPECT_EQ(text_for("0.01"), text_for("0.027"));
}

TEST(GeneratedKernels, AreWhatTheLessonShows) {
  const heat::Settings plate = formula_settings(
      "source = 'exp(-((x - cos(t)/4)^2 + (y - sin(t)/4)^2) / 0.01)'", "4096, 4096");
  EXPECT_EQ(app::open_lesson_source("generated.cu", {}).text,
            write_moving_source_kernels(plate, Precision::float32).back().text);
}

class FormulasOnGpu : public testing::Test {
 protected:
  void SetUp() override {
    if (survey_cuda().gpus.empty()) GTEST_SKIP() << survey_cuda().why_none;
  }
};

void expect_same_readings(Simulation& found, Simulation& expected, double tolerance) {
  const Diagnostics own = found.measure(Detail::row);
  for (const Reading& reading : expected.measure(Detail::row)) {
    if (!reading.is_column) continue;
    const auto same = std::ranges::find(own, reading.name, &Reading::name);
    ASSERT_NE(same, own.end());
    EXPECT_NEAR(same->value, reading.value, tolerance * (1 + std::abs(reading.value)))
        << reading.name;
  }
}

TEST_F(FormulasOnGpu, SimpleOnesHaveTheBitsOfTheCpu) {
  for (const char* problem : simple_problems) {
    for (const std::string_view cells : {"77", "131, 47", "364, 150", "9, 5, 7"}) {
      for (const std::string precision : {"single", "double"}) {
        for (const std::string order : {"1", "2"}) {
          const std::string text = formula_scene(problem, cells);
          SCOPED_TRACE(fmt::format("{} {} {}", text, precision, order));
          const auto start = [&](const char* kernel) {
            return start_scene(text, {{"compute.kernel", kernel},
                                      {"compute.precision", precision},
                                      {"heat.order", order}});
          };
          Simulation cpu = start("cpu-simd");
          const heat::Field expected = field_after(cpu, {43});
          for (const char* kernel : {"direct", "fused"}) {
            if (kernel[0] == 'f' && cpu.scene().heat()->dimensions() != 2) continue;
            Simulation gpu = start(kernel);
            EXPECT_EQ(relative_difference(field_after(gpu, {3, 43}), expected), 0) << kernel;
            expect_same_readings(gpu, cpu, 1e-12);
          }
        }
      }
    }
  }
}

TEST_F(FormulasOnGpu, EightFieldsRunInAnyBlock) {
  std::string problem;
  for (int k = 0; k < most_fields; ++k)
    problem += fmt::format(
        "[[heat.fields]]\nname = 'u{0}'\ninitial = 'rand() + {0}'\nreaction = 'u{0} * (u{1} - "
        "u{2})'\n",
        k, (k + 1) % most_fields, (k + 3) % most_fields);
  for (const std::string& text :
       {formula_scene(problem, "200, 60"), formula_scene(simple_problems[1], "200, 60")}) {
    Simulation cpu =
        start_scene(text, {{"compute.device", "cpu"}, {"compute.precision", "single"}});
    const heat::Field expected = field_after(cpu, {20});
    for (const char* block : {"32", "256", "1024"}) {
      Simulation gpu = start_scene(
          text,
          {{"compute.kernel", "fused"}, {"compute.block", block}, {"compute.precision", "single"}});
      EXPECT_EQ(relative_difference(field_after(gpu, {20}), expected), 0) << block;
    }
  }
}

heat::Field moved_by(const std::string& text, const char* kernel, const std::string& precision,
                     bool interprets) {
  Scene scene = io::parse_scene(
      text, "test",
      {{"compute.kernel", kernel}, {"compute.precision", precision}, {"heat.initial", "x * y"}});
  std::get<heat::Settings>(scene.problem).interprets_sources = interprets;
  io::Start start = io::load_start({scene});
  Simulation first(start.scene, std::move(start.state), start.placement);
  if (kernel[0] == 'd') return field_after(first, {45});
  run_to(first, {19});
  Simulation resumed(first.scene(), first.state(), start.placement);
  return field_after(resumed, {45});
}

TEST_F(FormulasOnGpu, MovingSourcesKeepTheInterpretersBitsInDoublePrecision) {
  for (const char* problem : moving_sources) {
    for (const std::string_view cells : {"31, 9", "259, 101"}) {
      for (const std::string precision : {"single", "double"}) {
        const std::string text = formula_scene(problem, cells);
        SCOPED_TRACE(text + precision);
        const heat::Field compiled = moved_by(text, "direct", precision, false);
        EXPECT_LE(relative_difference(compiled, moved_by(text, "direct", precision, true)),
                  precision == "double" ? 0 : 1e-5);
        if (problem != moving_sources.back()) {
          EXPECT_EQ(relative_difference(moved_by(text, "fused", precision, false), compiled), 0);
        }
      }
    }
  }
}

TEST_F(FormulasOnGpu, GeneralOnesAgreeWithTheCpuByEveryMethod) {
  constexpr std::array problems{
      R"toml(
      temperature_unit = "celsius"
      initial = "10 + rand()"
      conductivity = "steep(T / 50) + x"
      specific_heat = "2 + x * T / 30"
      source = "30 * exp(-t - T / 50)"
      walls.left = { emissivity = 0.9, convection = 4, ambient = "90 + y" }
      walls.right.temperature = "5 + t"
      regions = [{ where = "x < 0.4", melting = [20, 25], latent_heat = 50, conductivity = "2 - liquid" }])toml",
      R"toml(
      diffusivity = 0.02
      velocity = VELOCITY
      walls.left.temperature = "1 + sin(t + 9 * y)")toml",
      R"toml(
      walls.left.temperature = 1
      [[heat.fields]]
      name = "u"
      diffusivity = "0.1 * (1 + v^2)"
      initial = "rand()"
      reaction = "-9 * u * v"
      [[heat.fields]]
      name = "v"
      diffusivity = 0.2
      initial = "x"
      reaction = "u - 3 * v")toml"};
  for (const char* problem : problems) {
    for (const auto& [cells, velocity] :
         {std::pair{"40", "[1]"}, {"37, 22", "[1, 'sin(x + t)']"}, {"9, 6, 7", "[1, 0, -0.3]"}}) {
      std::string text = formula_scene(problem, cells);
      text = std::regex_replace(text, std::regex("VELOCITY"), velocity);
      for (const std::string method : {"explicit", "implicit", "steady"}) {
        SCOPED_TRACE(text + method);
        // It comes last, and has no time.
        if (method == "steady") text = std::regex_replace(text, std::regex(R"(\bt\b)"), "1");
        const auto start = [&](const char* device) {
          Simulation simulation = start_scene(text, {{"compute.device", device},
                                                     {"heat.method", method},
                                                     {"time.dt", "0.01"},
                                                     {"time.steps", "3"}});
          run_to_end(simulation);
          simulation.measure();
          return simulation;
        };
        Simulation cpu = start("cpu");
        Simulation gpu = start("cuda");
        const double tolerance = method == "explicit" ? 1e-12 : 1e-7;
        EXPECT_LE(relative_difference(field_after(gpu, {}), field_after(cpu, {})), tolerance);
        expect_same_readings(gpu, cpu, 100 * tolerance);
      }
    }
  }
}

}  // namespace
}  // namespace laplace::test
