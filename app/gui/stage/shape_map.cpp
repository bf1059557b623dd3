#include "app/gui/stage/shape_map.hpp"

#include "sim/heat/problem/regions.hpp"
#include "sim/heat/shape/cut_cells.hpp"

namespace laplace::app {

render::ShapeMap map_shape(const heat::Settings& settings) {
  const int most = settings.dimensions() < 3 ? 2048 : 256;
  render::ShapeMap map;
  std::array<std::vector<int>, 3> under;
  for (int number = 0; number < 3; ++number) {
    const heat::Axis axis = settings.axis(number);
    const int count = map.size[number] = axis.is_graded() ? most : std::min(axis.cells, most);
    for (int k = 0; k < count; ++k)
      under.at(number).push_back(axis.cell_at(axis.origin + (k + 0.5) / count * axis.size));
  }
  map.has_voids = settings.cut_cells && settings.has_voids();
  const std::size_t nx = settings.nx();
  for (const int z : under[2]) {
    for (const int y : under[1]) {
      for (const int x : under[0]) {
        const double solid =
            map.has_voids ? settings.cut_cells->shape(x + nx * (y + settings.ny() * z)).solid : 1;
        map.texels.push_back({static_cast<std::uint8_t>(std::lround(255 * solid)),
                              settings.region_map->at({x, y, z})});
      }
    }
  }
  // A void takes the region of a solid next to it, so that only borders within the body show.
  for (const int stride : {1, map.size.x, map.size.x * map.size.y}) {
    const std::vector<render::ShapeMap::Texel> before = map.texels;
    const auto is_void = [&](std::ptrdiff_t k) {
      return map.has_voids && settings.is_void(before[k].region);
    };
    for (std::ptrdiff_t k = stride; k < std::ssize(before); ++k) {
      if (is_void(k) && !is_void(k - stride)) map.texels[k].region = before[k - stride].region;
      if (is_void(k - stride) && !is_void(k)) map.texels[k - stride].region = before[k].region;
    }
  }
  return map;
}

bool is_solid_at(const render::ShapeMap& map, glm::dvec3 place) {
  const glm::ivec3 at = glm::clamp(glm::ivec3(place * glm::dvec3(map.size)), {}, map.size - 1);
  return !map.has_voids || map.texels[at.x + map.size.x * (at.y + map.size.y * at.z)].solid >= 128;
}

std::optional<glm::dvec3> first_solid_along(const render::ShapeMap& map, glm::dvec3 eye,
                                            glm::dvec3 ray, double from) {
  const glm::dvec3 entries = glm::min(-eye / ray, (1.0 - eye) / ray);
  const glm::dvec3 exits = glm::max(-eye / ray, (1.0 - eye) / ray);
  from = std::max({from, entries.x, entries.y, entries.z});
  const double to = std::min({exits.x, exits.y, exits.z});
  const double stride = 0.25 / glm::length(ray * glm::dvec3(map.size));
  for (int k = 0; from + k * stride <= to; ++k) {
    if (const glm::dvec3 place = eye + (from + k * stride) * ray; is_solid_at(map, place))
      return place;
  }
  return std::nullopt;
}

}  // namespace laplace::app
