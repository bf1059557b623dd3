#include "sim/device/ranks.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace laplace {
namespace {

class SingleRank final : public Ranks {
 public:
  SingleRank() : Ranks({}, {}) {}

  void add_up(std::span<double> /*values*/) const override {}

  void exchange(const std::vector<Outgoing>& outgoing, const std::vector<Incoming>& incoming,
                const std::function<void()>& meanwhile) const override {
    if (!outgoing.empty() || !incoming.empty()) throw std::logic_error("there is no other rank");
    meanwhile();
  }

 private:
  void gather_bytes(std::span<const std::byte> own, std::span<std::byte> all) const override {
    std::ranges::copy(own, all.begin());
  }
};

}  // namespace

const Ranks& Ranks::alone() {
  static const SingleRank single;
  return single;
}

std::vector<std::string> Ranks::gather_texts(std::string own) const {
  const std::vector<std::size_t> sizes = gather(own.size());
  own.resize(std::ranges::max(sizes));
  std::string all(own.size() * count(), '\0');
  gather_bytes(std::as_bytes(std::span(own)), std::as_writable_bytes(std::span(all)));
  std::vector<std::string> texts;
  texts.reserve(sizes.size());
  for (const std::size_t size : sizes) texts.push_back(all.substr(texts.size() * own.size(), size));
  return texts;
}

void Ranks::deal_bytes(
    const std::vector<std::span<const std::byte>>& sent,
    const std::function<std::span<std::byte>(int, std::size_t)>& make_room) const {
  constexpr int tag = 3;  // halos have 0 and 1, and slabs 2
  std::vector<std::size_t> own_sizes(count());
  std::ranges::transform(sent, own_sizes.begin(), [](auto bytes) { return bytes.size(); });
  std::vector<std::size_t> sizes(own_sizes.size() * count());
  gather_bytes(std::as_bytes(std::span(own_sizes)), std::as_writable_bytes(std::span(sizes)));
  std::vector<Outgoing> outgoing;
  std::vector<Incoming> incoming;
  for (int rank = 0; rank < count(); ++rank) {
    const std::span<std::byte> room = make_room(rank, sizes[rank * count() + share_.rank]);
    if (rank == share_.rank) {
      std::ranges::copy(sent[rank], room.begin());
      continue;
    }
    if (!sent[rank].empty()) outgoing.push_back({rank, tag, sent[rank]});
    if (!room.empty()) incoming.push_back({rank, tag, room});
  }
  exchange(outgoing, incoming, [] {});
}

double Ranks::max(double own) const {
  return are_several() ? std::ranges::max(gather(own)) : own;
}

void Ranks::require_same(const std::string& own, const std::string& complaint) const {
  const std::vector<std::string> texts = gather_texts(own);
  const auto other =
      std::ranges::find_if(texts, [&](const auto& text) { return text != texts[0]; });
  if (other == texts.end()) return;
  const auto ours = split(texts[0], '\n');
  const auto theirs = split(*other, '\n');
  const auto [our_line, their_line] = std::ranges::mismatch(ours, theirs);
  throw InputError(fmt::format("{}: rank 0 has '{}', and rank {} has '{}'", complaint,
                               our_line == ours.end() ? "" : *our_line, other - texts.begin(),
                               their_line == theirs.end() ? "" : *their_line));
}

void Ranks::send(const Outgoing& message) const {
  exchange({message}, {}, [] {});
}

void Ranks::receive(const Incoming& message) const {
  exchange({}, {message}, [] {});
}

}  // namespace laplace
