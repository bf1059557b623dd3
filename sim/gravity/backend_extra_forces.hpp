// What external fields and relativity add to an engine's pair sums, on any backend.
#pragma once

#include <numeric>
#include <utility>

#include "sim/gravity/dynamics.hpp"
#include "sim/gravity/fields/backend_fields.hpp"
#include "sim/gravity/fields/compiled_fields.hpp"
#include "sim/gravity/relativity.hpp"

namespace laplace::gravity {

LAPLACE_PORTABLE void add_acceleration(const BodyArrays& bodies, ForceSum<double>* sums,
                                       std::int64_t i, Vec3 acceleration) {
  ForceSum<double>& sum = sums[bodies.slot(i)];
  sum.x += acceleration.x / bodies.scaling.acceleration;
  sum.y += acceleration.y / bodies.scaling.acceleration;
  sum.z += acceleration.z / bodies.scaling.acceleration;
}

template <int lanes>
struct AddFields {
  BodyArrays bodies;
  ForceSum<double>* sums;
  FieldSum fields;
  double time;

  LAPLACE_PORTABLE void operator()(std::int64_t batch) const {
    const std::int64_t first = batch * lanes;
    const int count = static_cast<int>(std::min<std::int64_t>(lanes, bodies.count - first));
    Vec3 pulls[lanes];
    fields.evaluate<FieldQuantity::acceleration, lanes>(count, bodies.position + first, nullptr,
                                                        time, pulls);
    for (int k = 0; k < count; ++k) add_acceleration(bodies, sums, first + k, pulls[k]);
  }
};

// Gives each body's pull on the first, and adds the first's pull on it.
struct AddRelativity {
  BodyArrays bodies;
  ForceSum<double>* sums;
  double g;
  double length;

  LAPLACE_PORTABLE Vec3 operator()(std::int64_t chunk, int k) const {
    const std::int64_t i = chunk * chunk_size + k;
    if (i == 0 || i >= bodies.count) return {};
    const Vec3 pull = g * relativistic_pull(bodies.position[i] - bodies.position[0], length);
    add_acceleration(bodies, sums, i, bodies.mass[0] * pull);
    return -bodies.mass[i] * pull;
  }
};

struct PullFirstBody {
  BodyArrays bodies;
  ForceSum<double>* sums;
  Vec3 pull;

  LAPLACE_PORTABLE void operator()(std::int64_t /*index*/) const {
    add_acceleration(bodies, sums, 0, pull);
  }
};

struct ExtraEnergy {
  BodyArrays bodies;
  FieldSum fields;
  double time;
  double g;
  double length;

  LAPLACE_PORTABLE double operator()(std::int64_t chunk, int k) const {
    const std::int64_t i = chunk * chunk_size + k;
    if (i >= bodies.count || bodies.mass[i] == 0) return 0;
    Vec3 potential;
    fields.evaluate<FieldQuantity::potential, 1>(1, bodies.position + i, nullptr, time, &potential);
    if (i > 0 && length > 0)
      potential.x += g * bodies.mass[0] *
                     relativistic_potential(bodies.position[i] - bodies.position[0], length);
    return bodies.mass[i] * potential.x;
  }
};

template <class Backend>
class BackendExtraForces {
 public:
  BackendExtraForces(Backend& backend, const Dynamics& dynamics, double first_mass)
      : backend_(backend),
        fields_(backend, dynamics.fields),
        add_compiled_(compile_fields(dynamics.fields, backend.launch())),
        varies_in_time_(dynamics.fields.varies_in_time()),
        g_(dynamics.law.g),
        length_(dynamics.relativistic_length(first_mass)) {}

  // Returns whether that changes the forces.
  bool set_time(double time) { return std::exchange(time_, time) != time && varies_in_time_; }

  void add_to(const BodyArrays& bodies, ForceSum<double>* sums) {
    interpret(fields_.built_in(), bodies, sums);
    if (add_compiled_) {
      add_compiled_(bodies, sums, time_);
    } else {
      interpret(fields_.formulas(), bodies, sums);
    }
    if (length_ == 0) return;
    backend_.for_each(
        1, PullFirstBody{bodies, sums, sum(bodies, AddRelativity{bodies, sums, g_, length_})});
  }

  double energy(const BodyArrays& bodies) {
    return sum(bodies, ExtraEnergy{bodies, fields_.all(), time_, g_, length_});
  }

 private:
  void interpret(const FieldSum& fields, const BodyArrays& bodies, ForceSum<double>* sums) {
    constexpr int lanes = Backend::batch_size;
    if (fields.is_empty()) return;
    backend_.for_each_batch(divide_up(bodies.count, lanes),
                            AddFields<lanes>{bodies, sums, fields, time_});
  }

  template <class Term>
  auto sum(const BodyArrays& bodies, const Term& term) {
    const auto sums = backend_.chunk_sums(divide_up(bodies.count, chunk_size), term,
                                          std::min(bodies.count, +chunk_size));
    return std::accumulate(sums.begin(), sums.end(), decltype(term(0, 0)){});
  }

  Backend& backend_;
  BackendFields<Backend> fields_;
  AddFormulas add_compiled_;
  bool varies_in_time_;
  double g_;
  double length_;  // of relativity
  double time_ = 0;
};

}  // namespace laplace::gravity
