// The processes that share one simulation. A plain run is a single rank, which never communicates.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "sim/core/portable.hpp"

namespace laplace {

// One rank's part of some work.
struct Share {
  int rank = 0;
  int ranks = 1;

  // A run of consecutive items. Those of two ranks differ in size by one at most.
  constexpr Range of(Range all) const {
    const auto cut = [&](std::int64_t k) {
      return all.begin + static_cast<int>(k * all.size() / ranks);
    };
    return {cut(rank), cut(rank + 1)};
  }

  // Items that differ in cost are dealt out like cards: how many of `items` this rank gets, and
  // which is its k-th.
  constexpr int dealt_count(int items) const { return divide_up(items - rank, ranks); }
  constexpr int dealt(int k) const { return k * ranks + rank; }
};

// Where a rank sits on its machine.
struct Seat {
  int local_rank = 0;
  int local_ranks = 1;
  int threads = 1;  // its part of the cores
};

// A message is taken by the Incoming with the same tag and size.
struct Outgoing {
  int to;
  int tag;
  std::span<const std::byte> bytes;
};
struct Incoming {
  int from;
  int tag;
  std::span<std::byte> bytes;
};

// All ranks must make the same calls in the same order, except for messages, which concern two. A
// call throws if another rank has failed.
class Ranks {
 public:
  static const Ranks& alone();

  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  virtual ~Ranks() = default;

  const Share& share() const { return share_; }
  const Seat& seat() const { return seat_; }
  int count() const { return share_.ranks; }
  bool are_several() const { return count() > 1; }
  // The first rank alone speaks and writes files.
  bool leads() const { return share_.rank == 0; }

  // Each rank's value, in the order of the ranks.
  template <class T>
  std::vector<T> gather(const T& own) const {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> all(count());
    gather_bytes(std::as_bytes(std::span(&own, 1)), std::as_writable_bytes(std::span(all)));
    return all;
  }
  // Texts may differ in length.
  std::vector<std::string> gather_texts(std::string own) const;

  // Each rank's list, in the order of the ranks.
  template <class T>
  std::vector<std::vector<T>> gather_lists(const std::vector<T>& own) const {
    return deal(std::vector<std::span<const T>>(count(), own));
  }
  // Sends each rank its list, and returns those that the ranks have sent here.
  template <class List>
  auto deal(const std::vector<List>& lists) const {
    std::vector<std::span<const std::byte>> sent;
    for (const List& list : lists) sent.push_back(std::as_bytes(std::span(list)));
    std::vector<std::vector<typename List::value_type>> received(count());
    deal_bytes(sent, [&](int rank, std::size_t bytes) {
      received[rank].resize(bytes / sizeof(typename List::value_type));
      return std::as_writable_bytes(std::span(received[rank]));
    });
    return received;
  }

  // Adds up the ranks' values, in their order.
  template <class Sum>
  Sum total(const Sum& own) const {
    if (!are_several()) return own;
    Sum sum{};
    for (const Sum& part : gather(own)) sum = sum + part;
    return sum;
  }

  double max(double own) const;
  double min(double own) const { return -max(-own); }
  bool any(bool own) const { return max(own ? 1 : 0) > 0; }

  // Throws InputError, which begins with `complaint`, unless all ranks give the same text.
  void require_same(const std::string& own, const std::string& complaint) const;

  // Replaces each value with its sum over the ranks.
  virtual void add_up(std::span<double> values) const = 0;

  // Whether messages may lie in a GPU's memory.
  virtual bool reads_gpu_memory() const { return false; }

  // Starts the messages, calls `meanwhile`, and waits for them.
  virtual void exchange(const std::vector<Outgoing>& outgoing,
                        const std::vector<Incoming>& incoming,
                        const std::function<void()>& meanwhile) const = 0;
  void send(const Outgoing& message) const;
  void receive(const Incoming& message) const;

 protected:
  Ranks(Share share, Seat seat) : share_(share), seat_(seat) {}

 private:
  virtual void gather_bytes(std::span<const std::byte> own, std::span<std::byte> all) const = 0;
  void deal_bytes(const std::vector<std::span<const std::byte>>& sent,
                  const std::function<std::span<std::byte>(int, std::size_t)>& make_room) const;

  Share share_;
  Seat seat_;
};

}  // namespace laplace
