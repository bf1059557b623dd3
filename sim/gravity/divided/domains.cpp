#include "sim/gravity/divided/domains.hpp"

#include <numeric>

namespace laplace::gravity {

HilbertCurve lay_curve(const std::vector<SampledBody>& sample, const Scaling& scaling) {
  Bodies bodies;
  for (const SampledBody& body : sample) bodies.add(0, body.position, {});
  const Vec3 centre = median_position(bodies);
  const double reach = std::min(4 * radius_holding(bodies, centre, 0.99),
                                1024 * radius_holding(bodies, centre, 0.5));
  return {centre, scaling, tree::KeyGrid::around_most(scaling.length * reach)};
}

std::vector<CurvePlace> cut_curve(const std::vector<CurvePlace>& sample,
                                  const std::vector<double>& work, int ranks) {
  std::vector<int> order(sample.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](int a, int b) { return sample[a] < sample[b]; });
  const double share = std::accumulate(work.begin(), work.end(), 0.0) / ranks;
  std::vector<CurvePlace> cuts;
  double before = work[order[0]];
  for (int k = 1, rank = 1; rank < ranks; before += work[order[k++]]) {
    if (before < rank * share && std::ssize(order) - k > ranks - rank) continue;
    cuts.push_back(sample[order[k]]);
    ++rank;
  }
  return cuts;
}

}  // namespace laplace::gravity
