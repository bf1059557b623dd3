#include "sim/gravity/diagnostics/neighbours.hpp"

// Some releases of Boost.Geometry include headers of Boost's that they have deprecated.
#define BOOST_ALLOW_DEPRECATED_HEADERS
// Boost 1.74 steps an enum past its range, which Clang takes for an error.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wenum-constexpr-conversion"
#endif
#include <boost/geometry/algorithms/comparable_distance.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>

#include "sim/core/parallel.hpp"

namespace laplace::gravity {

std::vector<int> find_nearest(const std::vector<Vec3>& points, int count, int threads) {
  namespace geometry = boost::geometry;
  using Point = geometry::model::point<double, 3, geometry::cs::cartesian>;
  using Entry = std::pair<Point, int>;
  std::vector<Entry> entries(points.size());
  for (int i = 0; i < std::ssize(points); ++i)
    entries[i] = {{points[i].x, points[i].y, points[i].z}, i};
  const geometry::index::rtree<Entry, geometry::index::linear<16>> tree(entries);

  std::vector<int> nearest(points.size() * count);
  parallel_for(std::ssize(points), threads_for(256 * std::ssize(points), threads),
               [&](std::int64_t i) {
                 std::vector<Entry> found;
                 tree.query(geometry::index::nearest(entries[i].first, count + 1),
                            std::back_inserter(found));
                 std::ranges::sort(found, {}, [&](const Entry& entry) {
                   return std::tuple{entry.second != i, length(points[entry.second] - points[i]),
                                     entry.second};
                 });
                 for (int k = 0; k < count; ++k) nearest[i * count + k] = found[k + 1].second;
               });
  return nearest;
}

}  // namespace laplace::gravity
