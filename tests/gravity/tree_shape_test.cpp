// The keys and the octree, which a GPU builds from the same source.
#include <map>

#include <gtest/gtest.h>

#include "sim/core/random.hpp"
#include "sim/device/cpu/backend.hpp"
#include "sim/gravity/tree/octree.hpp"

namespace laplace::gravity::tree {
namespace {

struct PlainPlatform : CpuBackend {
  PlainPlatform() : CpuBackend({}) {}

  static void sort(SortArrays<PlainPlatform>& arrays) {
    std::multimap<Key, int> sorted;
    for (int i = 0; i < arrays.count; ++i) sorted.emplace(arrays.keys[i], arrays.order[i]);
    for (std::size_t i = 0; const auto& [key, point] : sorted) {
      arrays.keys[i] = key;
      arrays.order[i++] = point;
    }
  }
};

using Points = std::vector<Point<double>>;

Points cloud(int count, double size, Vec3 centre = {}) {
  Random random(count);
  Points points;
  for (int i = 0; i < count; ++i) {
    const Vec3 at = centre + size * random.normal() * random.direction();
    points.push_back({at.x, at.y, at.z, random.uniform()});
  }
  return points;
}

Points joined(Points first, const Points& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// Checks every node against its bodies, and returns the median radius of a leaf.
double check_tree(const Points& points) {
  PlainPlatform platform;
  const auto count = static_cast<int>(points.size());
  Octree<PlainPlatform, double> tree(platform);
  EXPECT_TRUE(tree.shape(points.data(), count));
  tree.measure();
  std::vector<int> order(tree.order(), tree.order() + count);
  std::ranges::sort(order);
  for (int i = 0; i < count; ++i) EXPECT_EQ(order[i], i);

  std::vector<double> radii;
  int passed = 0;
  int visits = 0;
  int index = 0;
  do {
    const Node<double>& node = tree.nodes()[index];
    const auto [bodies, child, next] = node.links;
    const double radius = tree.extents()[index].radius;
    double mass = 0;
    for (int i = bodies.begin; i < bodies.end; ++i) {
      const Point<double>& body = points[tree.order()[i]];
      mass += body.mass;
      EXPECT_LE(length({body.x - node.x, body.y - node.y, body.z - node.z}), radius * (1 + 1e-9));
    }
    EXPECT_NEAR(node.mass, mass, 1e-12 * mass);
    EXPECT_EQ(bodies.begin, passed);
    EXPECT_EQ(child == 0, bodies.size() <= leaf_size);
    if (child == 0) {
      passed = bodies.end;
      radii.push_back(radius);
    }
    index = child != 0 ? child : next;
  } while (++visits <= tree.node_count() && index != 0);
  EXPECT_EQ(passed, count);
  EXPECT_EQ(visits, tree.node_count());
  std::ranges::sort(radii);
  return radii[radii.size() / 2];
}

TEST(HilbertKey, VisitsEveryCubeOnceAndEachNextToTheLast) {
  constexpr unsigned side = 16;
  std::map<Key, Vec3> path;
  for (unsigned cube = 0; cube < side * side * side; ++cube) {
    const unsigned x = cube % side;
    const unsigned y = cube / side % side;
    const unsigned z = cube / side / side;
    path[hilbert_key(x, y, z, 4)] = {1.0 * x, 1.0 * y, 1.0 * z};
    EXPECT_EQ(hilbert_key(x, y, z, 4) >> 3U, hilbert_key(x / 2, y / 2, z / 2, 3));
  }
  ASSERT_EQ(path.size(), side * side * side);
  for (Key key = 1; key < path.size(); ++key) ASSERT_EQ(length(path.at(key) - path.at(key - 1)), 1);
}

TEST(Octree, HoldsEachBodyInOneSmallLeaf) {
  for (const int count : {1, 2, 16, 17, 1000}) EXPECT_LT(check_tree(cloud(count, 1)), 3);
  EXPECT_EQ(check_tree(joined(Points(3000, {1, 2, 3, 1}), cloud(50, 1))), 0);
}

// Leaves that were cut by number, and not by place, would be as wide as the cluster.
TEST(Octree, ResolvesClustersThatShareOneKey) {
  const Points cluster = cloud(3000, 1);
  const double usual = check_tree(cluster);
  EXPECT_NEAR(check_tree(joined(cluster, cloud(1, 1, {1e9, 0, 0}))) / usual, 1, 0.2);
  EXPECT_NEAR(check_tree(joined(cluster, cloud(3000, 1, {1e9, -7e8, 3}))) / usual, 1, 0.2);
  EXPECT_NEAR(check_tree(joined(cloud(3000, 1e-100), cloud(2, 1))) / usual / 1e-100, 1, 0.2);
}

TEST(Octree, GoesAsDeepAsTheBodiesDo) {
  Points halving;
  for (int k = 0; k < 400; ++k) halving.push_back({std::ldexp(1, -k), 0, 0, 1});
  EXPECT_LT(check_tree(halving), 1e-30);
}

}  // namespace
}  // namespace laplace::gravity::tree
