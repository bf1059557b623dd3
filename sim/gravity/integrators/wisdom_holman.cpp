// Parts the bodies into a star, planets and tracers, for the maps in ../planets.
#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/gravity/dynamics.hpp"
#include "sim/gravity/engine.hpp"
#include "sim/gravity/integrators/memory.hpp"
#include "sim/gravity/planets/planets.hpp"
#include "sim/gravity/planets/time_scales.hpp"
#include "sim/gravity/planets/tracers.hpp"

namespace laplace::gravity {
namespace {

class WisdomHolman final : public Integrator {
 public:
  explicit WisdomHolman(const IntegratorStart& start)
      : engine_(start.engine),
        rules_(start.dynamics.removal),
        corrector_(start.dynamics.options.corrector),
        bodies_(start.bodies),
        star_(require_star(bodies_)) {
    for (int i = 0; i < bodies_.size(); ++i)
      (bodies_.mass[i] > 0 ? sources_ : tracer_places_).push_back(i);
    const bool remembers =
        recall_frame(start.recall("PlanetaryFrame", sources_.size() + numbers_in<Motion>));
    if (!remembers)
      order_ = order_about(bodies_.select(sources_),
                           static_cast<int>(std::ranges::find(sources_, star_) - sources_.begin()),
                           start.dynamics.law);
    for (const int rank : order_) planet_places_.push_back(sources_[rank]);
    system_ = describe_system(bodies_, star_, planet_places_, start.dynamics);
    system_.threads = start.placement.threads;

    const auto recall = [&](const char* name, std::size_t size) {
      return remembers ? start.recall(name, size) : std::span<const double>();
    };
    const std::vector<Motion> planets = about_star(planet_places_);
    if (!remembers) centre_ = motion_of(bodies_, star_) + centre_of_mass(system_, planets);
    planets_.emplace(system_, planets, corrector_,
                     recall("Planets", Planets::memory_size(planets.size())));
    if (tracer_places_.empty()) return;
    std::vector<double> radii;
    if (rules_.has_collisions()) radii = bodies_.select(tracer_places_).radius;
    tracers_.emplace(
        system_, planets_->mapped(), about_star(tracer_places_), std::move(radii),
        Tracers::Rules{corrector_ > 0, rules_.collisions == Collisions::merge, watched_radius()},
        recall("Tracers", Tracers::memory_size(tracer_places_.size())), start.placement);
  }

  double step(const StepRequest& request) override {
    contacts_.clear();
    const auto contact = planets_->step(request.dt);
    const double taken = contact ? contact->after : request.dt;
    if (contact) contacts_.push_back({taken, place_of(contact->first), place_of(contact->second)});
    centre_.position = centre_.position + taken * centre_.velocity;
    if (!tracers_ || taken == 0) return taken;
    for (const Contact& hit : tracers_->step(planets_->mapped(), taken))
      contacts_.push_back({hit.after, place_of(hit.first), tracer_places_[hit.second]});
    return taken;
  }

  void synchronise() override {
    const std::vector<Motion> planets = planets_->real();
    const Motion star = centre_ - centre_of_mass(system_, planets);
    const auto place = [&](const std::vector<int>& places, const std::vector<Motion>& motions) {
      for (std::size_t k = 0; k < places.size(); ++k) {
        set_motion(bodies_, places[k], star + motions[k]);
        if (is_finite(motions[k].position)) continue;
        throw RunError(
            fmt::format("{} has hit another, and no step is short enough. Give the bodies radii, "
                        "and set collisions",
                        describe_body(bodies_, places[k])));
      }
    };
    set_motion(bodies_, star_, star);
    place(planet_places_, planets);
    if (tracers_) place(tracer_places_, tracers_->real());
    engine_.place(bodies_.position, bodies_.velocity);
  }

  // The planets' part does not depend on the tracers, so it outlasts the loss of some.
  IntegratorMemory memory() const override {
    std::vector<double> frame = as_numbers(std::vector{centre_});
    frame.push_back(corrector_);
    frame.insert(frame.end(), order_.begin(), order_.end());
    IntegratorMemory memory{{"PlanetaryFrame", frame}, {"Planets", planets_->memory()}};
    if (tracers_) memory["Tracers"] = tracers_->memory();
    return memory;
  }

  std::vector<Contact> contacts() const override { return contacts_; }

  bool has_lost_none() const override {
    if (!contacts_.empty() || !rules_.has_escapes()) return contacts_.empty();
    const auto is_near = [&](const Motion& planet) {
      return length(planet.position) < watched_radius();
    };
    return std::ranges::all_of(planets_->mapped(), is_near) &&
           (!tracers_ || tracers_->are_all_near());
  }

 private:
  // The corrector moves a body by far less than the margin.
  double watched_radius() const { return 0.999 * rules_.escape_radius; }

  // The centre of mass, the corrector, and the planets' ranks among the bodies with mass.
  bool recall_frame(std::span<const double> frame) {
    if (frame.empty() || frame[numbers_in<Motion>] != corrector_) return false;
    const std::span ranks = frame.subspan(numbers_in<Motion> + 1);
    if (!std::ranges::all_of(ranks, [&](double rank) {
          return rank >= 0 && rank <= static_cast<double>(ranks.size());
        }))
      return false;
    centre_ = as_rows<Motion>(frame.first(numbers_in<Motion>))[0];
    for (const double rank : ranks) order_.push_back(static_cast<int>(rank));
    return true;
  }

  int place_of(int planet) const { return planet == the_star ? star_ : planet_places_[planet]; }

  std::vector<Motion> about_star(const std::vector<int>& places) const {
    std::vector<Motion> motions(places.size());
    std::ranges::transform(places, motions.begin(), [&](int i) {
      return motion_of(bodies_, i) - motion_of(bodies_, star_);
    });
    return motions;
  }

  Engine& engine_;
  RemovalRules rules_;
  int corrector_;
  Bodies bodies_;
  int star_;
  std::vector<int> sources_;
  std::vector<int> order_;  // of the planets, as places in sources_
  std::vector<int> planet_places_;
  std::vector<int> tracer_places_;
  PlanetarySystem system_;
  Motion centre_;
  std::optional<Planets> planets_;
  std::optional<Tracers> tracers_;
  std::vector<Contact> contacts_;
};

}  // namespace

std::unique_ptr<Integrator> make_wisdom_holman(const IntegratorStart& start) {
  return std::make_unique<WisdomHolman>(start);
}

}  // namespace laplace::gravity
