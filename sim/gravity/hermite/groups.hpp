// Finds the close bodies that are worth a Subsystem, keeps those in step with the rest, and gives
// their members back to the block steps when they part or others intrude.
#pragma once

#include <map>

#include "sim/gravity/hermite/subsystem.hpp"

namespace laplace::gravity {

class Groups {
 public:
  // The bodies are those that the steps began with. All three outlive it.
  Groups(BlockSteps& steps, const Bodies& bodies, const Dynamics& dynamics);

  // Before the held particles are corrected.
  void catch_up();
  // After that.
  void review();
  // Before particles are held ahead of their time.
  void advance_all();
  // Every particle must be held.
  void dissolve_all();

  // The particles whose steps a group has to hear of.
  std::vector<int> watched() const;
  bool is_centre(int particle) const { return groups_.contains(particle); }

 private:
  struct Neighbour {
    int particle;
    double reach;  // within which its tide counts
  };

  struct Group {
    std::vector<int> members;  // the first one's particle is the centre of mass
    Subsystem inner;
    bool is_binary;  // whose whole orbit is clear of others. Any other group is looked at often.
    double first_width;
    double elapsed;  // the time that it has reached
    std::vector<Neighbour> perturbers;
  };

  double close_distance(double mass) const;
  double radius_of(int body) const { return has_collisions_ ? bodies_.radius_of(body) : 0; }
  double extent_of(const Group& group) const;
  double tidal_reach(const Group& group, double other_mass) const;
  std::vector<int> intruders(const Motion& centre, double mass, double extent, double isolation,
                             const std::vector<int>& own);
  bool may_exist(const Group& group, const Motion& centre, double slack) const;

  void advance(Group& group);
  void list_perturbers(Group& group);
  std::pair<Group, Motion> join(const std::vector<int>& particles, bool may_be_binary) const;
  bool is_candidate(int particle) const;
  bool try_to_grow(std::vector<int> particles, bool may_be_binary);
  void try_to_form(int particle);
  void form(const std::vector<int>& particles, bool may_be_binary, const Motion& near,
            double extent);
  std::vector<int> dissolve(int centre);
  std::vector<int> hold_around(const Motion& centre, double extent);
  void resume_around(std::vector<int> around, const std::vector<int>& changed);

  BlockSteps& steps_;
  const Bodies& bodies_;
  const Dynamics& dynamics_;
  bool has_collisions_;
  double weakest_tide_;      // as a share of a group's own pull; less is left out
  double speed_square_ = 0;  // typical of the bodies
  double heaviest_;
  double largest_radius_;
  std::map<int, Group> groups_;  // by their centres
  // Room for advance() to work in.
  std::vector<Perturber> perturbers_;
  std::vector<int> near_;
};

}  // namespace laplace::gravity
