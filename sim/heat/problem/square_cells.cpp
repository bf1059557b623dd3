#include "sim/heat/problem/square_cells.hpp"

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/heat/problem/settings.hpp"

namespace laplace::heat {

SquareCells square_cells_of(const Settings& settings, std::string_view kernel) {
  const double spacing = settings.axes[0].spacing();
  const SquareCells cells{settings.nx(),
                          settings.ny(),
                          static_cast<float>(settings.diffusivity()),
                          static_cast<float>(spacing),
                          settings.conductivity / (spacing * spacing),
                          settings.beyond_constant_medium().empty()};
  if (!std::isnormal(cells.diffusivity) || !std::isnormal(cells.spacing * cells.spacing)) {
    throw InputError(
        fmt::format("{} takes D and dx as floats, and D = {:g} or dx² = {:g} does not fit one",
                    kernel, settings.diffusivity(), spacing * spacing));
  }
  return cells;
}

}  // namespace laplace::heat
