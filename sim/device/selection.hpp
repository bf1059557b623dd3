// Lists the indices that pass a test, in rising order, on any backend.
#pragma once

#include <numeric>

#include "sim/device/backend.hpp"

namespace laplace {

template <class Test>
struct MarkChosen {
  Test test;
  int count;
  std::uint8_t* marks;

  LAPLACE_PORTABLE int operator()(std::int64_t chunk, int k) const {
    const std::int64_t i = chunk * chunk_size + k;
    return i < count ? marks[i] = test(static_cast<int>(i)) : 0;
  }
};

// Each call lists one run of indices, after counting the marks before it in its chunk.
struct ListChosen {
  static constexpr int run = 128;
  const std::uint8_t* marks;
  int count;
  const int* chunk_starts;
  int* chosen;

  LAPLACE_PORTABLE void operator()(std::int64_t index) const {
    const int first = static_cast<int>(index) * run;
    int place = chunk_starts[first / chunk_size];
    for (int i = first - first % chunk_size; i < first; ++i) place += marks[i];
    for (int i = first; i < first + run && i < count; ++i) {
      if (marks[i] != 0) chosen[place++] = i;
    }
  }
};

template <class Backend>
class Selection {
 public:
  template <class Test>
  void choose(Backend& backend, int count, const Test& test) {
    make_room(marks_, count);
    std::vector<int> starts = backend.chunk_sums(divide_up(count, chunk_size),
                                                 MarkChosen<Test>{test, count, marks_.data()});
    size_ = std::accumulate(starts.begin(), starts.end(), 0);
    if (size_ == 0) return;
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0);
    make_room(starts_, starts.size());
    make_room(chosen_, size_);
    backend.copy(starts_.data(), starts.data(), starts.size());
    backend.for_each(divide_up(count, +ListChosen::run),
                     ListChosen{marks_.data(), count, starts_.data(), chosen_.data()});
  }

  void clear() { size_ = 0; }
  int size() const { return size_; }
  int* chosen() { return chosen_.data(); }
  // One for each index that was tested: 1 if it was chosen.
  const std::uint8_t* marks() const { return marks_.data(); }

 private:
  typename Backend::template Buffer<std::uint8_t> marks_;
  typename Backend::template Buffer<int> starts_, chosen_;
  int size_ = 0;
};

}  // namespace laplace
