// A line meets the triangles of its bin. It is inside where more have faced it than turned away, so
// bodies may overlap. Where triangles are turned the wrong way, every other stretch is inside.
#include <map>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/heat/problem/walls.hpp"
#include "sim/heat/shape/outline.hpp"

namespace laplace::heat {
namespace {

using Triangle = std::array<Coordinates, 3>;

class MeshOutline final : public Outline {
 public:
  MeshOutline(const Settings& settings, int region_number)
      : corners_(*settings.regions[region_number - 1].triangles),
        scale_(settings.regions[region_number - 1].scale),
        key_(settings.region_key(region_number)) {
    const int side = std::clamp(static_cast<int>(std::sqrt(count() / 4.0)), 1, 512);
    for (int axis = 0; axis < 3; ++axis)
      bin_axes_.at(axis) = {side, settings.axes[axis].size, settings.axes[axis].origin};
    for (int axis = 0; axis < 3; ++axis) sort_into_bins(axis);
    refuse_open_ends();
  }

  void cross(int axis, const Coordinates& through, std::vector<Crossing>& found) const override {
    const std::vector<Crossing> hits = find_hits(axis, through);
    const auto faces = [&](const Crossing& hit) { return hit.normal[axis] < 0; };
    const bool are_turned_alike = 2 * std::ranges::count_if(hits, faces) == std::ssize(hits);
    if (hits.size() % 2 == 1) refuse_leak(axis, through, hits);
    int depth = 0;
    for (const Crossing& hit : hits) {
      const int before = depth;
      depth = are_turned_alike ? depth + (faces(hit) ? 1 : -1) : 1 - depth;
      if (before == 0 || depth == 0) found.push_back(hit);
    }
  }

  // Those that hold the most area, since each costs a row of lines.
  std::vector<double> planes(int axis) const override {
    std::map<double, double> areas;
    for (int number = 0; number < count(); ++number) {
      const Triangle own = triangle(number);
      if (own[0][axis] == own[1][axis] && own[0][axis] == own[2][axis])
        areas[own[0][axis]] += std::abs(twice_area(own)[axis]);
    }
    std::vector<double> places;
    for (const auto& [place, area] : areas) places.push_back(place);
    std::ranges::stable_sort(places, std::greater(), [&](double place) { return areas.at(place); });
    places.resize(std::min<std::size_t>(places.size(), 256));
    return places;
  }

  bool is_curved() const override { return true; }

 private:
  static std::array<int, 2> others(int axis) { return {(axis + 1) % 3, (axis + 2) % 3}; }

  static Coordinates twice_area(const Triangle& own) {
    Coordinates normal{};
    for (int axis = 0; axis < 3; ++axis) {
      const auto [b, c] = others(axis);
      normal[axis] = (own[1][b] - own[0][b]) * (own[2][c] - own[0][c]) -
                     (own[1][c] - own[0][c]) * (own[2][b] - own[0][b]);
    }
    return normal;
  }

  // A line on an edge counts as just beside it, and so meets one of its two triangles.
  static std::optional<Crossing> meet(const Triangle& own, int axis, const Coordinates& through) {
    const auto [b, c] = others(axis);
    std::array<double, 3> weights{};
    int turns = 0;
    for (int k = 0; k < 3; ++k) {
      const Coordinates& from = own[(k + 1) % 3];
      const Coordinates& to = own[(k + 2) % 3];
      weights[k] = (from[b] - through[b]) * (to[c] - through[c]) -
                   (from[c] - through[c]) * (to[b] - through[b]);
      double side = weights[k];
      if (side == 0) side = from[c] - to[c];
      if (side == 0) side = to[b] - from[b];
      turns += side > 0 ? 1 : (side < 0 ? -1 : 0);
    }
    const double sum = weights[0] + weights[1] + weights[2];
    const Coordinates area = twice_area(own);
    const double size = std::hypot(area[0], area[1], area[2]);
    if (std::abs(turns) < 3 || sum == 0 || size == 0) return std::nullopt;
    const double rise =
        weights[1] * (own[1][axis] - own[0][axis]) + weights[2] * (own[2][axis] - own[0][axis]);
    Crossing hit{own[0][axis] + rise / sum, {area[0] / size, area[1] / size, area[2] / size}};
    hit.normal[axis] = turns * std::max(std::abs(hit.normal[axis]), 1e-30) / 3;
    return hit;
  }

  // In rising order.
  std::vector<Crossing> find_hits(int axis, const Coordinates& through) const {
    const auto [b, c] = others(axis);
    const std::size_t bin = bin_axes_[b].cell_at(through[b]) +
                            std::size_t(bin_axes_[b].cells) * bin_axes_[c].cell_at(through[c]);
    std::vector<Crossing> hits;
    for (const int number : bins_.at(axis)[bin]) {
      if (const auto hit = meet(triangle(number), axis, through)) hits.push_back(*hit);
    }
    std::ranges::sort(hits, {}, &Crossing::at);
    return hits;
  }

  // A line through two holes meets nothing, though it passes places that other lines find inside.
  void refuse_open_ends() const {
    constexpr int samples = 24;
    int tried = 0;
    std::vector<std::pair<int, Coordinates>> faults;
    for (int k = 0; k < 3 * samples * samples; ++k) {
      const int axis = k % 3;
      const auto [b, c] = others(axis);
      Coordinates place{};
      place[b] = Axis{samples, bin_axes_[b].size, bin_axes_[b].origin}.centre(k / 3 % samples);
      place[c] = Axis{samples, bin_axes_[c].size, bin_axes_[c].origin}.centre(k / 3 / samples);
      const std::vector<Crossing> hits = find_hits(axis, place);
      if (hits.size() < 2 || hits.size() % 2 == 1) continue;
      place[axis] = (hits[0].at + hits[1].at) / 2;
      if (std::abs(place[axis] - bin_axes_[axis].origin - bin_axes_[axis].size / 2) >
          bin_axes_[axis].size / 2)
        continue;
      ++tried;
      for (const int other : {b, c}) {
        if (find_hits(other, place).empty()) faults.emplace_back(other, place);
      }
    }
    if (std::ssize(faults) <= tried / 20) return;
    const auto& [axis, place] = faults[faults.size() / 2];
    throw InputError(
        fmt::format("the mesh of {} is not closed: the line along {} through {} passes it by a "
                    "hole at each end",
                    key_, "xyz"[axis], describe_place({place}, 3)));
  }

  int count() const { return static_cast<int>(corners_.size() / 9); }
  Triangle triangle(std::size_t number) const {
    Triangle own{};
    for (int k = 0; k < 9; ++k) own[k / 3][k % 3] = scale_ * corners_[9 * number + k];
    return own;
  }

  void sort_into_bins(int axis) {
    const auto [b, c] = others(axis);
    const std::size_t side = bin_axes_[b].cells;
    bins_.at(axis).resize(side * side);
    for (int number = 0; number < count(); ++number) {
      const Triangle own = triangle(number);
      const auto covered = [&](int k) {
        const auto [low, high] = std::minmax({own[0][k], own[1][k], own[2][k]});
        return Range{bin_axes_[k].cell_at(low), bin_axes_[k].cell_at(high) + 1};
      };
      const Range across = covered(b);
      const Range up = covered(c);
      for (int row = up.begin; row < up.end; ++row) {
        for (int column = across.begin; column < across.end; ++column)
          bins_.at(axis)[column + side * row].push_back(number);
      }
    }
  }

  [[noreturn]] void refuse_leak(int axis, Coordinates through,
                                const std::vector<Crossing>& hits) const {
    through[axis] = hits.back().at;
    throw InputError(fmt::format(
        "the mesh of {} is not closed: the line along {} through {} meets it {} time{}. Mend the "
        "hole on that line",
        key_, "xyz"[axis], describe_place({through}, 3), hits.size(), hits.size() == 1 ? "" : "s"));
  }

  const std::vector<float>& corners_;
  double scale_;
  std::string key_;
  std::array<Axis, 3> bin_axes_;
  std::array<std::vector<std::vector<int>>, 3> bins_;  // for the lines along each axis
};

}  // namespace

std::unique_ptr<Outline> make_mesh_outline(const Settings& settings, int region_number) {
  return std::make_unique<MeshOutline>(settings, region_number);
}

}  // namespace laplace::heat
