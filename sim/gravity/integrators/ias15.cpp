#include "sim/gravity/integrators/ias15.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "sim/gravity/dynamics.hpp"
#include "sim/gravity/engine.hpp"
#include "sim/gravity/integrators/integrator.hpp"

namespace laplace::gravity {
namespace {

constexpr int radau_order = 7;
// A step may grow by this factor, and is redone if it should have been this much shorter.
constexpr double leeway = 4;

// The nodes are 0 and the other roots of P₇ + P₈, moved to 0 ... 1.
struct Radau {
  std::array<double, radau_order + 1> node{};
  // Newton's product h (h − h₁) ... (h − hₖ) is Σⱼ power[k][j] hʲ⁺¹.
  std::array<std::array<double, radau_order>, radau_order> power{};

  Radau() {
    for (int k = 1; k <= radau_order; ++k) {
      long double x = -std::cos(2 * 3.14159265358979323846L * k / (2 * radau_order + 1));
      for (int pass = 0; pass < 20; ++pass)
        x -= polynomial(x) * 2e-7L / (polynomial(x + 1e-7L) - polynomial(x - 1e-7L));
      node[k] = static_cast<double>((x + 1) / 2);
    }
    std::array<long double, radau_order> product{1};
    for (int k = 0; k < radau_order; ++k) {
      for (int j = k; k > 0 && j >= 0; --j)
        product[j] = (j > 0 ? product[j - 1] : 0) - node[k] * product[j];
      std::ranges::transform(product, power[k].begin(),
                             [](long double value) { return static_cast<double>(value); });
    }
  }

  static long double polynomial(long double x) {
    long double before = 1;
    long double now = x;
    for (int n = 1; n <= radau_order; ++n)
      before = std::exchange(now, ((2 * n + 1) * x * now - n * before) / (n + 1));
    return before + now;
  }
};

const Radau& radau() {
  static const Radau constants;
  return constants;
}

// The acceleration integrated once and twice up to h, over h and h².
template <class Polynomial>
std::pair<Vec3, Vec3> integrals(Vec3 start, const Polynomial& b, double h) {
  Vec3 once;
  Vec3 twice;
  for (int k = radau_order - 1; k >= 0; --k) {
    once = h * (once + (1.0 / (k + 2)) * b[k]);
    twice = h * (twice + (1.0 / ((k + 2) * (k + 3))) * b[k]);
  }
  return {once + start, twice + 0.5 * start};
}

// Kahan's summation.
void add(Vec3& sum, Vec3& carry, Vec3 term) {
  const Vec3 whole = term + carry;
  const Vec3 next = sum + whole;
  carry = whole - (next - sum);
  sum = next;
}

}  // namespace

Ias15::Ias15(std::size_t bodies, double first_dt, std::span<const double> memory)
    : dt_(first_dt),
      judged_(bodies),
      b_(bodies),
      position_carry_(bodies),
      velocity_carry_(bodies),
      start_(bodies),
      g_(bodies),
      trial_position_(bodies),
      trial_acceleration_(bodies) {
  if (memory.size() != memory_size(bodies)) return;
  auto next = memory.begin();
  dt_ = *next++;
  const auto take = [&](Vec3& vector) {
    for (int axis = 0; axis < 3; ++axis) vector[axis] = *next++;
  };
  for (std::size_t i = 0; i < bodies; ++i) {
    std::ranges::for_each(b_[i], take);
    take(position_carry_[i]);
    take(velocity_carry_[i]);
  }
}

std::vector<double> Ias15::memory() const {
  std::vector<double> all{dt_};
  const auto put = [&](Vec3 vector) { all.insert(all.end(), {vector.x, vector.y, vector.z}); };
  for (std::size_t i = 0; i < b_.size(); ++i) {
    std::ranges::for_each(b_[i], put);
    put(position_carry_[i]);
    put(velocity_carry_[i]);
  }
  return all;
}

void Ias15::convert_to_newton_form() {
  const auto& power = radau().power;
  for (std::size_t i = 0; i < b_.size(); ++i) {
    for (int k = radau_order - 1; k >= 0; --k) {
      g_[i][k] = b_[i][k];
      for (int later = k + 1; later < radau_order; ++later)
        g_[i][k] = g_[i][k] - power[later][k] * g_[i][later];
    }
  }
}

// Predicts the positions at each node from the polynomial, and corrects that by the forces there,
// until it stops changing.
void Ias15::fit(const Vectors& position, const Vectors& velocity, double dt,
                const Accelerate& accelerate) {
  const auto& [node, power] = radau();
  convert_to_newton_form();
  double last_change = INFINITY;
  for (int pass = 0; pass < 12; ++pass) {
    double change = 0;
    double size = 0;
    for (int n = 1; n <= radau_order; ++n) {
      const double span = node[n] * dt;
      for (std::size_t i = 0; i < b_.size(); ++i) {
        trial_position_[i] =
            position[i] +
            (position_carry_[i] +
             span * (velocity[i] + span * integrals(start_[i], b_[i], node[n]).second));
      }
      accelerate(span, trial_position_, trial_acceleration_);
      change = size = 0;
      for (std::size_t i = 0; i < b_.size(); ++i) {
        Vec3 divided = (1 / node[n]) * (trial_acceleration_[i] - start_[i]);
        for (int k = 1; k < n; ++k) divided = (1 / (node[n] - node[k])) * (divided - g_[i][k - 1]);
        const Vec3 correction = divided - std::exchange(g_[i][n - 1], divided);
        for (int k = 0; k < n; ++k) b_[i][k] = b_[i][k] + power[n - 1][k] * correction;
        if (i >= judged_) continue;
        change = std::max(change, max_norm(correction));
        size = std::max(size, max_norm(trial_acceleration_[i]));
      }
    }
    if (!(change > 1e-16 * size) || (pass > 1 && change >= last_change)) return;
    last_change = change;
  }
}

// The paper's rule reads the last term, which is mere rounding in a close encounter far from the
// origin, and then shrinks the step without end. That of Pham, Rein and Spiegel (2024) reads the
// first derivatives, and crawls where a body's acceleration passes through 0. Either step is
// accurate, so this takes the longer.
double Ias15::next_dt(double dt, double accuracy) const {
  double last_term = 0;
  double size = 0;
  double shortest_squared = INFINITY;
  for (std::size_t i = 0; i < judged_; ++i) {
    Vec3 acceleration = start_[i];
    Vec3 jerk;
    Vec3 snap;
    for (int k = 0; k < radau_order; ++k) {
      acceleration = acceleration + b_[i][k];
      jerk = jerk + (k + 1) * b_[i][k];
      snap = snap + (k + 1) * k * b_[i][k];
    }
    if (!is_finite(snap)) return 0;
    last_term = std::max(last_term, max_norm(b_[i].back()));
    size = std::max(size, max_norm(acceleration));
    const double change = dot(jerk, jerk) + length(snap) * length(acceleration);
    if (change > 0)
      shortest_squared = std::min(shortest_squared, 2 * dot(acceleration, acceleration) / change);
  }
  if (last_term == 0) return INFINITY;
  constexpr double factorial = 5040;
  return dt * std::max(std::pow(accuracy * size / last_term, 1.0 / radau_order),
                       derivatives_trust_ * std::sqrt(shortest_squared) *
                           std::pow(accuracy * factorial, 1.0 / radau_order));
}

void Ias15::finish(Vectors& position, Vectors& velocity, double dt) {
  for (std::size_t i = 0; i < b_.size(); ++i) {
    const auto [once, twice] = integrals(start_[i], b_[i], 1);
    add(position[i], position_carry_[i], dt * (dt * twice + velocity_carry_[i]));
    add(position[i], position_carry_[i], dt * velocity[i]);
    add(velocity[i], velocity_carry_[i], dt * once);
  }
}

// The same polynomial for a step that begins at h = shift and is `ratio` times as long.
void Ias15::carry_over(double shift, double ratio) {
  for (Polynomial& b : b_) {
    // So far out, it would be a worse guess than none.
    if (!(ratio < 20) || !is_finite(b[0] + b.back())) b = {};
    for (int done = -1; shift != 0 && done < radau_order - 1; ++done) {
      for (int k = radau_order - 2; k >= std::max(done, 0); --k) b[k] = b[k] + shift * b[k + 1];
    }
    double scale = 1;
    for (Vec3& term : b) term = (scale *= std::min(ratio, 20.0)) * term;
  }
}

double Ias15::step(Vectors& position, Vectors& velocity, double longest,
                   const Accelerate& accelerate, double accuracy) {
  accelerate(0, position, start_);
  double dt = std::min(dt_, longest);
  if (dt < dt_) carry_over(0, dt / dt_);
  for (int attempt = 0; attempt < 200 && std::isnormal(dt); ++attempt) {
    fit(position, velocity, dt, accelerate);
    const double wanted = next_dt(dt, accuracy);
    if (wanted * leeway >= dt) {
      finish(position, velocity, dt);
      // A step that was cut short to land on a time says little about the next.
      const double most = attempt == 0 && dt < dt_ ? dt_ : std::min(leeway * dt, 1e300);
      dt_ = std::min(wanted, most);
      carry_over(1, dt_ / dt);
      return dt;
    }
    const double shorter = wanted > 0 ? wanted : dt / 16;
    carry_over(0, shorter / dt);
    dt = shorter;
  }
  return 0;
}

namespace {

// Its one array has no name, as in the first snapshots that held it.
class Ias15Integrator final : public Integrator {
 public:
  explicit Ias15Integrator(const IntegratorStart& start)
      : engine_(start.engine),
        tolerance_(start.dynamics.options.tolerance),
        has_fields_(!start.dynamics.fields.is_empty()),
        position_(start.bodies.position),
        velocity_(start.bodies.velocity) {
    const auto stored = start.recall("", Ias15::memory_size(position_.size()));
    if (!stored.empty()) scheme_.emplace(position_.size(), 0, stored);
  }

  double step(const StepRequest& request) override {
    if (!scheme_) scheme_.emplace(position_.size(), request.dt);
    if (has_fields_) scheme_->mind_narrow_features();
    const auto accelerate = [&](double elapsed, const Ias15::Vectors& positions,
                                Ias15::Vectors& accelerations) {
      engine_.place(positions, {});
      engine_.set_time(request.time + elapsed);
      engine_.evaluate(Want::acceleration);
      std::ranges::transform(engine_.influences(), accelerations.begin(), &Influence::acceleration);
    };
    const double taken =
        scheme_->step(position_, velocity_, request.longest, accelerate, tolerance_);
    if (std::ranges::all_of(position_, is_finite)) return taken;
    return taken > 1e100 ? INFINITY : 0;
  }

  void synchronise() override { engine_.place(position_, velocity_); }

  IntegratorMemory memory() const override {
    return scheme_ ? IntegratorMemory{{"", scheme_->memory()}} : IntegratorMemory{};
  }

 private:
  Engine& engine_;
  double tolerance_;
  bool has_fields_;
  Ias15::Vectors position_;
  Ias15::Vectors velocity_;
  std::optional<Ias15> scheme_;
};

}  // namespace

std::unique_ptr<Integrator> make_ias15(const IntegratorStart& start) {
  return std::make_unique<Ias15Integrator>(start);
}

}  // namespace laplace::gravity
