#pragma once

#include <algorithm>
#include <vector>

namespace laplace::heat {

struct Axis {
  int cells = 1;
  double size = 1;
  double origin = 0;
  std::vector<double> edges{};  // of a graded axis: one more than there are cells

  bool is_graded() const { return !edges.empty(); }
  // On a graded axis, the mean.
  double spacing() const { return size / cells; }
  double edge(int k) const { return is_graded() ? edges[k] : origin + k * spacing(); }
  double width(int cell) const { return is_graded() ? edges[cell + 1] - edges[cell] : spacing(); }
  double centre(int cell) const {
    return is_graded() ? (edges[cell] + edges[cell + 1]) / 2 : origin + (cell + 0.5) * spacing();
  }
  std::vector<double> centres() const { return list(cells, &Axis::centre); }
  std::vector<double> all_edges() const { return list(cells + 1, &Axis::edge); }

  // The nearest, for a place past either end.
  int cell_at(double place) const {
    const double k =
        is_graded()
            ? static_cast<double>(std::ranges::upper_bound(edges, place) - edges.begin() - 1)
            : (place - origin) / spacing();
    return static_cast<int>(std::clamp<double>(k, 0, cells - 1));
  }

 private:
  std::vector<double> list(int count, double (Axis::*place)(int) const) const {
    std::vector<double> all(count);
    for (int k = 0; k < count; ++k) all[k] = (this->*place)(k);
    return all;
  }
};

}  // namespace laplace::heat
