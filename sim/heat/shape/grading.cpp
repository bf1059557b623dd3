// With `grading = "auto"`, a cell's width is in proportion to its distance from the nearest border,
// plus a length that suits that border. Twice the cells then halve every width.
#include "sim/heat/shape/grading.hpp"

#include <fmt/format.h>

#include "sim/core/error.hpp"

namespace laplace::heat {
namespace {

// From one border to the next.
struct Span {
  double low, high;
  std::array<double, 2> scales{};  // at its two ends
  int cells = 1;

  // Where the widths that grow from the two ends meet.
  double turn() const {
    return std::clamp((high - low + scales[1] - scales[0]) / 2, 0.0, high - low);
  }
  // In proportion to the cells that it should have, up to the turn and past it.
  double low_need() const { return std::log1p(turn() / scales[0]); }
  double need() const { return low_need() + std::log1p((high - low - turn()) / scales[1]); }

  double edge(int k) const {
    const double so_far = need() * k / cells;
    return so_far <= low_need() ? low + scales[0] * std::expm1(so_far)
                                : high - scales[1] * std::expm1(need() - so_far);
  }
};

// Nothing much happens at such a wall.
bool is_idle(const Wall& wall) {
  return wall.kind == WallKind::periodic ||
         (wall.kind == WallKind::flux && wall.value == Formula(0.0));
}

std::vector<Span> cut_at_boxes(const Settings& settings, int number) {
  const Axis& axis = settings.axes[number];
  const double end = axis.origin + axis.size;
  std::vector<double> borders;
  for (const Region& region : settings.regions) {
    for (int corner = 0; region.box && corner < 2; ++corner)
      borders.push_back(region.box->at(corner).at(number));
  }
  std::ranges::sort(borders);
  const double rounding = 1e-9 * axis.size;
  std::vector<Span> spans{{axis.origin, end}};
  for (const double border : borders) {
    if (border < spans.back().low + rounding || border > end - rounding) continue;
    spans.back().high = border;
    spans.push_back({border, end});
  }
  return spans;
}

std::vector<Span> find_spans(const Settings& settings, int number) {
  const Axis& axis = settings.axes[number];
  std::vector<Span> spans = cut_at_boxes(settings, number);
  for (std::size_t k = 0; k <= spans.size(); ++k) {
    const std::array<Span*, 2> sides{k > 0 ? &spans[k - 1] : nullptr,
                                     k < spans.size() ? &spans[k] : nullptr};
    double scale = axis.size / 8;
    for (const Span* side : sides)
      scale = std::min(scale, side != nullptr ? side->high - side->low : scale);
    scale /= 8;
    if (k % spans.size() == 0)
      scale = is_idle(settings.walls.at(2 * number + (k == 0 ? 0 : 1))) ? 2 * axis.size : 4 * scale;
    for (const int side : {0, 1}) {
      if (sides.at(side) != nullptr) sides.at(side)->scales.at(1 - side) = scale;
    }
  }
  return spans;
}

std::vector<double> grade_by_boxes(const Settings& settings, int number) {
  const int cells = settings.axes[number].cells;
  std::vector<Span> spans = find_spans(settings, number);
  if (cells < std::ssize(spans))
    throw InputError(
        fmt::format("the boxes cut {} into {} parts, so it needs at least as many cells",
                    "xyz"[number], spans.size()));
  for (auto left = cells - std::ssize(spans); left > 0; --left)
    ++std::ranges::max_element(spans, {}, [](const Span& span) {
        return span.need() / span.cells;
      })->cells;
  std::vector<double> edges;
  for (const Span& span : spans) {
    edges.push_back(span.low);
    for (int k = 1; k < span.cells; ++k) edges.push_back(span.edge(k));
  }
  edges.push_back(spans.back().high);
  return edges;
}

std::vector<double> subdivide(const std::vector<double>& given, int cells, int number) {
  const auto spans = static_cast<int>(given.size()) - 1;
  if (cells % spans != 0)
    throw InputError(
        fmt::format("the edges give {} cells along {}, so `cells` must be that or a multiple",
                    spans, "xyz"[number]));
  const int parts = cells / spans;
  std::vector<double> edges(cells + 1, given.back());
  for (int k = 0; k < cells; ++k)
    edges[k] = std::lerp(given[k / parts], given[k / parts + 1], 1.0 * (k % parts) / parts);
  return edges;
}

}  // namespace

void grade_axes(Settings& settings) {
  for (int number = 0; number < settings.dimensions(); ++number) {
    Axis& axis = settings.axes[number];
    if (const std::vector<double>& given = settings.given_edges.at(number); !given.empty()) {
      axis.edges = subdivide(given, axis.cells, number);
    } else if (settings.grades_itself) {
      axis.edges = grade_by_boxes(settings, number);
    }
  }
}

}  // namespace laplace::heat
