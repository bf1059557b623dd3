#include "sim/io/input/initial_field.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/log.hpp"
#include "sim/io/input/png_grid.hpp"
#include "sim/io/input/text_grid.hpp"
#include "sim/io/snapshot.hpp"

namespace laplace::io {
namespace {

heat::Field read_field(const std::filesystem::path& file, const heat::Settings& settings) {
  InputFile input = read_input(file);
  if (input.kind == FileKind::png) {
    const auto [black, white] = settings.initial_range.value_or(std::array{0.0, 1.0});
    return parse_png_grid(input, black, white);
  }
  if (input.kind == FileKind::tipsy) refuse_kind(input, "a grid");
  if (settings.initial_range) {
    warn(fmt::format("{} is not a picture, so heat.initial_range has no effect", input.name));
  }
  if (input.kind == FileKind::text) return parse_text_grid(std::move(input));
  State state = read_snapshot(file);
  if (auto* field = std::get_if<heat::Field>(&state.matter)) return std::move(*field);
  throw InputError(fmt::format("{} holds bodies, not a grid", input.name));
}

void fit_cells(heat::Settings& settings, const heat::Field& field, const std::string& file) {
  if (std::exchange(settings.awaits_cells, false)) {
    settings.axes[0].cells = field.nx;
    settings.axes[1].cells = field.ny;
  }
  if (field.nx == settings.nx() && field.ny == settings.ny()) return;
  throw InputError(fmt::format(
      "{0} has {1}×{2} cells ({2} rows of {1}), and heat.cells is {3}×{4}: leave cells out, or use "
      "--cells {1}x{2}",
      file, field.nx, field.ny, settings.nx(), settings.ny()));
}

}  // namespace

heat::Field read_initial_field(const std::filesystem::path& file, heat::Settings& settings,
                               Precision precision) {
  heat::Field field = read_field(file, settings);
  fit_cells(settings, field, file.string());
  if (field.precision() == precision) return field;
  field = resample(field, field.nx, field.ny, precision);
  const auto* rounded = std::get_if<std::vector<float>>(&field.values);
  if (rounded != nullptr && std::ranges::any_of(*rounded, [](float t) { return std::isinf(t); })) {
    throw InputError(fmt::format("{} has values that need --precision double", file.string()));
  }
  return field;
}

}  // namespace laplace::io
