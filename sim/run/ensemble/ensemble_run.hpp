// Works through the members of an ensemble on threads of its own.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "sim/gravity/ensemble/member.hpp"
#include "sim/scene/scene.hpp"

namespace laplace {

// One for each member, in their order.
using MemberResults = std::vector<std::optional<gravity::MemberResult>>;

// The scene's integrator must be settled. Throws an InputError that names the member's parameters.
gravity::Member make_member(const Scene& scene, int index);

class EnsembleRun {
 public:
  // It takes this rank's share of the members that have no result yet. Throws InputError.
  EnsembleRun(Scene scene, const Placement& placement, MemberResults known = {});
  EnsembleRun(const EnsembleRun&) = delete;
  EnsembleRun& operator=(const EnsembleRun&) = delete;
  ~EnsembleRun();

  // The threads work only within this. Returns whether they are done, and throws what one has
  // thrown.
  bool work_for(double seconds);

  // How many members have a result.
  int done() const;
  MemberResults results() const;
  std::optional<gravity::MemberResult> result(int member) const;

 private:
  void work();
  bool may_go_on();
  std::span<const int> take_batch();
  void deal_out_for_gpu();

  Scene scene_;
  Placement placement_;
  std::vector<int> pending_;
  std::size_t batch_size_ = 0;
  mutable std::mutex mutex_;  // for all below
  std::condition_variable changed_;
  MemberResults results_;
  std::size_t taken_ = 0;
  std::size_t left_ = 0;  // of those pending
  int known_ = 0;
  bool is_working_ = false;
  bool is_stopping_ = false;
  std::exception_ptr failure_;
  std::vector<std::jthread> threads_;
};

}  // namespace laplace
