// The bodies in one rank's domain, on any backend. They stay in the order of their places in the
// input, so that no sum depends on when they came.
#pragma once

#include <numeric>

#include "sim/device/selection.hpp"
#include "sim/gravity/divided/domains.hpp"
#include "sim/gravity/divided/slab.hpp"

namespace laplace::gravity {

struct Migrant {
  Vec3 position, velocity;
  double mass;
  int place;
  int owner;
};

// How many of the rising values come before this one.
template <class T>
LAPLACE_PORTABLE int count_below(const T* values, int count, const T& value) {
  int low = 0;
  while (count > 0) {
    const int half = count / 2;
    const bool is_below = values[low + half] < value;
    low += is_below ? half + 1 : 0;
    count = is_below ? count - half - 1 : half;
  }
  return low;
}

template <class Real>
struct FindOwner {
  const Vec3* position;
  const int* place;
  HilbertCurve curve;
  const CurvePlace* cuts;
  Share share;

  LAPLACE_PORTABLE int owner(int i) const {
    return count_below(cuts, share.ranks - 1, curve.place_of<Real>(position[i], place[i] + 1));
  }
  // Whether it must leave.
  LAPLACE_PORTABLE bool operator()(int i) const { return owner(i) != share.rank; }
};

template <class Real>
struct PackMigrant {
  FindOwner<Real> owners;
  const Vec3* velocity;
  const double* mass;
  const int* leaving;
  Migrant* migrants;

  LAPLACE_PORTABLE void operator()(std::int64_t k) const {
    const int i = leaving[k];
    migrants[k] = {owners.position[i], velocity[i], mass[i], owners.place[i], owners.owner(i)};
  }
};

// For each new index, the old one, or for an arrival the count of the old and then its number. Call
// for the old bodies and then the arrivals.
struct PlanMerge {
  const int* place;
  int count;
  const int* leaving;
  int leavers;
  const int* arriving_places;
  int arrivals;
  int* origins;

  LAPLACE_PORTABLE void operator()(std::int64_t index) const {
    const auto i = static_cast<int>(index);
    const bool is_old = i < count;
    const int old_before = is_old ? i : count_below(place, count, arriving_places[i - count]);
    const int gone_before = count_below(leaving, leavers, old_before);
    if (is_old && gone_before < leavers && leaving[gone_before] == i) return;
    const int new_before = is_old ? count_below(arriving_places, arrivals, place[i]) : i - count;
    origins[old_before - gone_before + new_before] = i;
  }
};

template <class T>
using MigrantPart = T Migrant::*;

template <class T>
struct Merge {
  const int* origins;
  const T* old_values;
  int old_count;
  const Migrant* arrivals;
  MigrantPart<T> part;
  T* merged;

  LAPLACE_PORTABLE void operator()(std::int64_t i) const {
    const int origin = origins[i];
    merged[i] = origin < old_count ? old_values[origin] : arrivals[origin - old_count].*part;
  }
};

// All ranks make the same calls.
template <class Backend>
class HeldBodies {
 public:
  template <class T>
  using Buffer = typename Backend::template Buffer<T>;

  HeldBodies(Backend& backend, const Bodies& slab)
      : count(slab.size()),
        position(upload(backend, slab.position)),
        velocity(upload(backend, slab.velocity)),
        mass(upload(backend, slab.mass)),
        backend_(backend),
        ranks_(*backend.launch().ranks),
        borders_(find_slab_borders(slab, ranks_)) {
    std::vector<int> places(count);
    std::iota(places.begin(), places.end(), borders_[ranks_.share().rank]);
    place = upload(backend, places);
  }

  int all_bodies() const { return borders_.back(); }

  int slab_size() const {
    return borders_[ranks_.share().rank + 1] - borders_[ranks_.share().rank];
  }

  // Sends each body to its owner. It writes over `scratch`, which may have to grow.
  template <class Real>
  void migrate(const HilbertCurve& curve, const std::vector<CurvePlace>& cuts,
               Buffer<ForceSum<double>>& scratch) {
    fill(cuts_, cuts);
    // When most bodies leave at once, they go in batches, which take little memory.
    const int batch = std::max(all_bodies() / ranks_.count() / 8, 1 << 16);
    for (double most_leavers = INFINITY; most_leavers > batch;) {
      const FindOwner<Real> owners{position.data(), place.data(), curve, cuts_.data(),
                                   ranks_.share()};
      leaving_.choose(backend_, count, owners);
      most_leavers = ranks_.max(leaving_.size());
      if (most_leavers == 0) return;
      const int leavers = std::min(leaving_.size(), batch);
      make_room(migrants_, leavers);
      backend_.for_each(leavers, PackMigrant<Real>{owners, velocity.data(), mass.data(),
                                                   leaving_.chosen(), migrants_.data()});
      merge(leavers, trade(leavers), scratch);
    }
  }

  // Calls store(i, value) with the value of each body i of this rank's slab.
  template <class T, class Store>
  void send_to_slabs(const T* values, const Store& store) {
    const std::vector<int> held = download(backend_, place.data(), count);
    const int batches = all_bodies() / ranks_.count() > 1 << 16 ? 8 : 1;
    for (int batch = 0; batch < batches; ++batch) {
      std::vector<std::span<const int>> places;
      std::vector<std::vector<T>> lists;
      for (int rank = 0; rank < ranks_.count(); ++rank) {
        const Range wanted = Share{batch, batches}.of({borders_[rank], borders_[rank + 1]});
        const int first = count_below(held.data(), count, wanted.begin);
        const int size = count_below(held.data(), count, wanted.end) - first;
        places.push_back(std::span(held).subspan(first, size));
        lists.push_back(download(backend_, values + first, size));
      }
      const auto all_places = ranks_.deal(places);
      lists = ranks_.deal(lists);
      for (int rank = 0; rank < ranks_.count(); ++rank) {
        for (std::size_t k = 0; k < lists[rank].size(); ++k)
          store(all_places[rank][k] - borders_[ranks_.share().rank], lists[rank][k]);
      }
    }
  }

  int count;
  Buffer<Vec3> position, velocity;
  Buffer<double> mass;
  Buffer<int> place;

 private:
  template <class T>
  void fill(Buffer<T>& buffer, const std::vector<T>& values) {
    make_room(buffer, values.size());
    backend_.copy(buffer.data(), values.data(), values.size());
  }

  // Returns the arrivals, in order.
  std::vector<Migrant> trade(int leavers) {
    std::vector<std::vector<Migrant>> lists(ranks_.count());
    for (const Migrant& migrant : download(backend_, migrants_.data(), leavers))
      lists[migrant.owner].push_back(migrant);
    std::vector<Migrant> arrivals;
    for (const std::vector<Migrant>& list : ranks_.deal(lists)) {
      const auto first = arrivals.insert(arrivals.end(), list.begin(), list.end());
      std::ranges::inplace_merge(arrivals, first, {}, &Migrant::place);
    }
    return arrivals;
  }

  void merge(int leavers, const std::vector<Migrant>& arrivals, Buffer<ForceSum<double>>& scratch) {
    const auto arrived = static_cast<int>(arrivals.size());
    const int new_count = count - leavers + arrived;
    std::vector<int> places(arrived);
    std::ranges::transform(arrivals, places.begin(), &Migrant::place);
    fill(migrants_, arrivals);
    fill(arriving_places_, places);
    make_room(origins_, new_count);
    make_room(scratch, new_count);
    backend_.for_each(count + arrived,
                      PlanMerge{place.data(), count, leaving_.chosen(), leavers,
                                arriving_places_.data(), arrived, origins_.data()});
    const auto merge_array = [&]<class T>(Buffer<T>& array, MigrantPart<T> part) {
      T* merged = reinterpret_cast<T*>(scratch.data());
      backend_.for_each(new_count, Merge<T>{origins_.data(), array.data(), count, migrants_.data(),
                                            part, merged});
      make_room(array, new_count);
      backend_.copy(array.data(), merged, new_count);
    };
    merge_array(position, &Migrant::position);
    merge_array(velocity, &Migrant::velocity);
    merge_array(mass, &Migrant::mass);
    merge_array(place, &Migrant::place);
    count = new_count;
  }

  Backend& backend_;
  const Ranks& ranks_;
  std::vector<int> borders_;
  Selection<Backend> leaving_;
  Buffer<CurvePlace> cuts_;
  Buffer<Migrant> migrants_;
  Buffer<int> arriving_places_, origins_;
};

}  // namespace laplace::gravity
