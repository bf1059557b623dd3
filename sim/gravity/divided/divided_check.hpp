// ForceCheck for divided bodies. Each rank sums its own bodies' exact pull on one sample of all.
#pragma once

#include "sim/gravity/diagnostics/force_check.hpp"
#include "sim/gravity/divided/held_bodies.hpp"

namespace laplace::gravity {

// Doubles alone, so that ranks can add up their parts.
struct CheckedBody {
  Point<double> point;
  ForceSum<double> found;
};

// The sample leaves the sources, since a kernel could not tell which of them is the target itself.
template <class Real>
struct TakeCheckedBody {
  Thinning thinning;
  const int* place;
  Point<Real>* points;
  const ForceSum<double>* sums;
  CheckedBody* sample;

  LAPLACE_PORTABLE void operator()(std::int64_t i) const {
    const int number = thinning.number_of(place[i]);
    if (number < 0) return;
    sample[number] = {{points[i].x, points[i].y, points[i].z, points[i].mass}, sums[i]};
    points[i] = Points<Real>::padding();
  }
};

// Of a pass that has been run. It spoils the points.
template <class Backend, class Real>
ForceError check_divided_forces(Backend& backend, HeldBodies<Backend>& held, Point<Real>* points,
                                const Pass<Real, Want::acceleration>& done, PairSum& exact_sum,
                                const Pacing& pacing) {
  const Ranks& ranks = *backend.launch().ranks;
  const Thinning thinning = Thinning::to(ForceCheck<Backend, Real>::sample_size, held.all_bodies());
  const int size = thinning.count;
  auto picked = upload(backend, std::vector<CheckedBody>(size));
  backend.for_each(held.count, TakeCheckedBody<Real>{thinning, held.place.data(), points, done.sums,
                                                     picked.data()});
  std::vector<CheckedBody> sample = download(backend, picked.data(), size);
  add_up_rows(ranks, sample);

  std::vector<Point<Real>> sample_points;
  for (const auto& [at, found] : sample)
    sample_points.push_back({Real(at.x), Real(at.y), Real(at.z), Real(at.mass)});
  const auto on_device = upload(backend, sample_points);
  const Points<Real> targets{{0, size}, on_device.data()};
  typename Backend::template Buffer<ForceSum<double>> sums(size);
  Pacer pacer(backend.make_stopwatch(), pacing);
  const auto pull_of = [&](const Points<Real>& sources) {
    pacer.time([&] {
      exact_sum.run(
          Pass<Real, Want::acceleration>{targets, sources, done.softening_squared, sums.data()},
          pacer);
    });
    return download(backend, sums.data(), size);
  };
  std::vector<ForceSum<double>> exact = pull_of(done.sources);
  add_up_rows(ranks, exact);
  std::vector<double> errors;
  for (int k = 0; const ForceSum<double>& among_sample : pull_of(targets)) {
    exact[k] += among_sample;
    errors.push_back(relative_error(sample[k].found, exact[k]));
    ++k;
  }
  return summarise_errors(errors);
}

}  // namespace laplace::gravity
