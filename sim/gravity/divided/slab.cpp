#include "sim/gravity/divided/slab.hpp"

#include "sim/core/error.hpp"

namespace laplace::gravity {

BodySlab BodySlab::of(int bodies, const Ranks& ranks) {
  if (bodies < ranks.count())
    throw InputError("compute.divide needs at least as many bodies as ranks");
  return {ranks.share().of({0, bodies}), &ranks};
}

std::vector<int> find_slab_borders(const Bodies& slab, const Ranks& ranks) {
  std::vector<int> borders{0};
  for (const int size : ranks.gather(slab.size())) borders.push_back(borders.back() + size);
  return borders;
}

Bodies BodySample::weighted() const {
  Bodies all = bodies;
  for (double& mass : all.mass) mass *= mass > heavy ? 1 : stands_for;
  return all;
}

BodySample sample_bodies(const Bodies& slab, const Ranks& ranks) {
  constexpr int wanted = 32768;
  struct Picked {
    Vec3 position, velocity;
    double mass;
    std::uint64_t id;
  };
  const std::vector<int> borders = find_slab_borders(slab, ranks);
  const Thinning thinning = Thinning::to(wanted, borders.back());
  BodySample sample{.heavy = 100 * ranks.total(slab.total_mass()) / borders.back(),
                    .stands_for = thinning.stride};
  std::vector<Picked> own;
  for (int i = 0, room = wanted / ranks.count(); i < slab.size(); ++i) {
    const bool is_heavy = slab.mass[i] > sample.heavy && room-- > 0;
    if (is_heavy || thinning.number_of(borders[ranks.share().rank] + i) >= 0)
      own.push_back({slab.position[i], slab.velocity[i], slab.mass[i], slab.id[i]});
  }
  for (const std::vector<Picked>& list : ranks.gather_lists(own)) {
    for (const Picked& body : list) {
      sample.bodies.add(body.mass, body.position, body.velocity);
      sample.bodies.id.back() = body.id;
    }
  }
  return sample;
}

}  // namespace laplace::gravity
