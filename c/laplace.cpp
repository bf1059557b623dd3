#include "c/laplace.h"

#include <algorithm>
#include <mutex>

#include <dlfcn.h>
#include <fmt/format.h>

#include "sim/api/forces.hpp"
#include "sim/api/scripted_simulation.hpp"
#include "sim/core/build.hpp"
#include "sim/core/error.hpp"
#include "sim/core/system/process.hpp"
#include "sim/core/text.hpp"

struct laplace_simulation : laplace::ScriptedSimulation {};

namespace laplace {
namespace {

thread_local std::string last_error;
thread_local std::string last_warnings;

// A user's kernel file is tried in the command. That lies beside this library in a build folder.
void find_command() {
  Dl_info library{};
  if (dladdr(reinterpret_cast<void*>(&find_command), &library) == 0) return;
  const std::filesystem::path folder = std::filesystem::absolute(library.dli_fname).parent_path();
  set_laplace_program(std::filesystem::exists(folder / "laplace")
                          ? folder / "laplace"
                          : folder / LAPLACE_LIB_TO_BIN / "laplace");
}

template <class Work>
int guarded(
    const Work& work) noexcept {  // NOLINT(bugprone-exception-escape): a message fits in memory
  static std::once_flag once;
  last_error.clear();
  last_warnings.clear();
  try {
    std::call_once(once, find_command);
    const MessageScope messages(
        [warnings = &last_warnings](Severity severity, std::string_view text) {
          if (severity == Severity::warning) warnings->append(text).push_back('\n');
        });
    work();
    return LAPLACE_OK;
  } catch (const InputError& error) {
    last_error = error.what();
    return LAPLACE_BAD_INPUT;
  } catch (const std::exception&) {
    last_error = describe_current_error();
    return LAPLACE_FAILED;
  }
}

template <class T>
T* given(T* pointer, std::string_view name) {
  if (pointer == nullptr) throw InputError(fmt::format("{} is NULL", name));
  return pointer;
}

io::Overrides read_settings(const char* settings) {
  io::Overrides overrides;
  for (const std::string_view line : split(settings != nullptr ? settings : "", '\n')) {
    if (trim(line).empty()) continue;
    const std::size_t equals = line.find('=');
    if (equals == not_found)
      throw InputError(
          fmt::format("the setting '{}' is not KEY=VALUE, as in time.dt=0.01", trim(line)));
    overrides.push_back({io::key_of_keyword(trim(line.substr(0, equals))),
                         std::string(trim(line.substr(equals + 1)))});
  }
  return overrides;
}

ArrayView rows_of(const double* values, std::int64_t n, std::string_view name) {
  return ArrayView::of(given(values, name), std::array<std::int64_t, 2>{n, 3});
}

ArrayView masses_of(const double* values, std::int64_t n) {
  return ArrayView::of(given(values, "masses"), std::array{n});
}

template <class Open>
int open_into(laplace_simulation** simulation, const Open& open) {
  return guarded([&] {
    *given(simulation, "simulation") = nullptr;
    *simulation = new laplace_simulation{open()};
  });
}

std::int64_t count_of(const StateArray& array) {
  return ArrayView::of(nullptr, array.shape).size();
}

StateArray read_counted(laplace_simulation* simulation, const char* name, std::int64_t count) {
  StateArray array = given(simulation, "simulation")->read(given(name, "name"));
  if (count != count_of(array))
    throw InputError(fmt::format("{} has {} numbers, and not {}", name, count_of(array), count));
  return array;
}

}  // namespace
}  // namespace laplace

using namespace laplace;

const char* laplace_version() {
  return LAPLACE_VERSION;
}

const char* laplace_error() {
  return last_error.c_str();
}

const char* laplace_warnings() {
  return last_warnings.c_str();
}

int laplace_forces(int64_t n, const double* masses, const double* positions, const char* settings,
                   double* accelerations, double* potentials) {
  return guarded([&] {
    gravity::Want want = accelerations != nullptr ? gravity::Want::both : gravity::Want::potential;
    if (potentials == nullptr) want = gravity::Want::acceleration;
    const gravity::ArraySums sums = compute_forces(
        {masses_of(masses, n), rows_of(positions, n, "positions"), want, read_settings(settings)});
    if (accelerations != nullptr)
      std::copy_n(static_cast<const double*>(sums.accelerations.get()), 3 * n, accelerations);
    if (potentials != nullptr)
      std::copy_n(static_cast<const double*>(sums.potentials.get()), n, potentials);
  });
}

int laplace_jerks(int64_t n, const double* masses, const double* positions,
                  const double* velocities, const char* settings, double* accelerations,
                  double* jerks) {
  return guarded([&] {
    const std::vector<gravity::AccelerationJerk> pulls =
        compute_jerks({.masses = masses_of(masses, n),
                       .positions = rows_of(positions, n, "positions"),
                       .overrides = read_settings(settings)},
                      rows_of(velocities, n, "velocities"));
    for (std::int64_t k = 0; k < 3 * n; ++k) {
      const auto axis = static_cast<int>(k % 3);
      if (accelerations != nullptr) accelerations[k] = pulls[k / 3].acceleration[axis];
      if (jerks != nullptr) jerks[k] = pulls[k / 3].jerk[axis];
    }
  });
}

int laplace_open(const char* source, const char* settings, laplace_simulation** simulation) {
  return open_into(simulation, [&] {
    return ScriptedSimulation::open(given(source, "source"), read_settings(settings));
  });
}

int laplace_open_bodies(int64_t n, const double* masses, const double* positions,
                        const double* velocities, const char* settings,
                        laplace_simulation** simulation) {
  return open_into(simulation, [&] {
    std::optional<ArrayView> moving;
    if (velocities != nullptr) moving = rows_of(velocities, n, "velocities");
    return ScriptedSimulation::from_bodies(masses_of(masses, n), rows_of(positions, n, "positions"),
                                           moving, {}, read_settings(settings));
  });
}

int laplace_open_grid(int64_t nx, int64_t ny, int64_t nz, const double* temperature,
                      const char* settings, laplace_simulation** simulation) {
  return open_into(simulation, [&] {
    constexpr std::int64_t most = heat::max_cells_per_axis;
    if (nx < 1 || ny < 0 || nz < 0 || (ny == 0 && nz > 0) || std::max({nx, ny, nz}) > most ||
        ny * nz > most)
      throw InputError(fmt::format("a grid cannot have nx = {}, ny = {} and nz = {}", nx, ny, nz));
    std::vector<std::int64_t> shape{nz, ny, nx};
    std::erase(shape, 0);
    return ScriptedSimulation::from_grid(ArrayView::of(given(temperature, "temperature"), shape),
                                         read_settings(settings));
  });
}

void laplace_close(laplace_simulation* simulation) {
  delete simulation;
}

int laplace_step(laplace_simulation* simulation, int64_t steps) {
  return guarded([&] { given(simulation, "simulation")->step(steps); });
}

int laplace_run(laplace_simulation* simulation, double until) {
  return guarded([&] { given(simulation, "simulation")->run({.until = until}); });
}

int laplace_count(laplace_simulation* simulation, const char* name, int64_t* count) {
  return guarded([&] {
    const StateArray array = given(simulation, "simulation")->read(given(name, "name"));
    *given(count, "count") = count_of(array);
  });
}

int laplace_read(laplace_simulation* simulation, const char* name, int64_t count, double* values) {
  return guarded([&] {
    std::visit([&](const auto& own) { std::ranges::copy(own, given(values, "values")); },
               read_counted(simulation, name, count).values);
  });
}

int laplace_write(laplace_simulation* simulation, const char* name, int64_t count,
                  const double* values) {
  return guarded([&] {
    const std::vector<std::int64_t> shape = read_counted(simulation, name, count).shape;
    simulation->assign(name, ArrayView::of(given(values, "values"), shape));
  });
}

int laplace_measure(laplace_simulation* simulation, const char* name, double* value) {
  return guarded([&] {
    const std::string_view wanted = given(name, "name");
    given(value, "value");
    const Moment now = given(simulation, "simulation")->now();
    // These need no force pass.
    if (wanted == "time" || wanted == "steps") {
      *value = wanted == "time" ? now.time : static_cast<double>(now.step);
      return;
    }
    std::map<std::string, double> numbers;
    const Json summary = simulation->diagnostics();
    for (const auto& [key, entry] : summary.items()) {
      if (entry.is_number()) numbers[key] = entry;
      if (!entry.is_object()) continue;
      for (const auto& [part, number] : entry.items())
        numbers[fmt::format("{}.{}", key, part)] = number;
    }
    std::vector<std::string> known;
    known.reserve(numbers.size());
    for (const auto& [key, number] : numbers) known.push_back(key);
    if (!numbers.contains(name)) throw InputError(unknown_name_message("quantity", name, known));
    *value = numbers[name];
  });
}

int laplace_save(laplace_simulation* simulation, const char* path, int overwrite) {
  return guarded(
      [&] { given(simulation, "simulation")->save(given(path, "path"), overwrite != 0); });
}
