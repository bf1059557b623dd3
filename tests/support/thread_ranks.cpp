#include "tests/support/thread_ranks.hpp"

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <stdexcept>
#include <thread>

namespace laplace::test {
namespace {

struct PostOffice {
  std::mutex turn;  // held by the rank that is running
  std::condition_variable_any changed;
  std::map<std::array<int, 3>, std::deque<std::vector<std::byte>>> boxes;  // by from, to and tag
  std::exception_ptr failure;
};

class ThreadRank final : public Ranks {
 public:
  ThreadRank(Share share, PostOffice& office) : Ranks(share, {}), office_(office) {}

  void add_up(std::span<double> values) const override {
    std::vector<double> all(values.size() * count());
    gather_bytes(std::as_bytes(values), std::as_writable_bytes(std::span(all)));
    std::copy_n(all.begin(), values.size(), values.begin());
    for (std::size_t k = values.size(); k < all.size(); ++k) values[k % values.size()] += all[k];
  }

  void exchange(const std::vector<Outgoing>& outgoing, const std::vector<Incoming>& incoming,
                const std::function<void()>& meanwhile) const override {
    meanwhile();
    for (const auto& [to, tag, bytes] : outgoing)
      office_.boxes[{share().rank, to, tag}].emplace_back(bytes.begin(), bytes.end());
    office_.changed.notify_all();
    for (const auto& [from, tag, bytes] : incoming) {
      auto& box = office_.boxes[{from, share().rank, tag}];
      office_.changed.wait(office_.turn, [&] { return !box.empty() || office_.failure; });
      if (box.empty() || box.front().size() != bytes.size()) throw std::logic_error("out of step");
      std::ranges::copy(box.front(), bytes.begin());
      box.pop_front();
    }
  }

 private:
  void gather_bytes(std::span<const std::byte> own, std::span<std::byte> all) const override {
    constexpr int tag = -1;
    std::vector<Outgoing> outgoing;
    std::vector<Incoming> incoming;
    for (int rank = 0; rank < count(); ++rank) {
      outgoing.push_back({rank, tag, own});
      incoming.push_back({rank, tag, all.subspan(rank * own.size(), own.size())});
    }
    exchange(outgoing, incoming, [] {});
  }

  PostOffice& office_;
};

}  // namespace

void on_ranks(int count, const std::function<void(const Ranks&)>& work) {
  PostOffice office;
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int rank = 0; rank < count; ++rank) {
    threads.emplace_back([&, rank] {
      const std::scoped_lock turn(office.turn);
      try {
        work(ThreadRank({rank, count}, office));
      } catch (const std::exception&) {
        if (!office.failure) office.failure = std::current_exception();
        office.changed.notify_all();
      }
    });
  }
  threads.clear();
  if (office.failure) std::rethrow_exception(office.failure);
}

}  // namespace laplace::test
