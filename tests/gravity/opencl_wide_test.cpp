// The doubles that are made of integers, against the CPU's own.
#include <bit>
#include <cfloat>
#include <random>

#include <gtest/gtest.h>

#include "sim/device/opencl/program.hpp"
#include "sim/device/opencl/survey.hpp"

namespace laplace::test {
namespace {

constexpr std::string_view wide_test_kernel = R"(
kernel void try_wide(global const ulong2* pairs, global ulong4* found) {
  const ulong2 pair = pairs[get_global_id(0)];
  found[get_global_id(0)] = (ulong4)(wide_add(pair.x, pair.y), wide_multiply(pair.x, pair.y),
                                     widen(narrow(pair.x)), order_of(pair.x) < order_of(pair.y));
})";

// Few bits make ties, and near neighbours cancel.
std::vector<std::array<double, 2>> make_awkward_pairs(int count) {
  std::mt19937_64 random(1);
  const auto draw = [&](int spread) {
    const std::uint64_t mantissa = random() >> 11U | std::uint64_t{1} << 52U;
    const auto dropped = static_cast<unsigned>(random() % 53);
    return std::ldexp(static_cast<double>(mantissa >> dropped << dropped),
                      static_cast<int>(random() % spread) - spread / 2 - 52) *
           (random() % 2 == 0 ? 1 : -1);
  };
  std::vector<std::array<double, 2>> pairs{{0, 0},  {-0.0, -0.0}, {0, -3}, {DBL_MAX, DBL_MAX},
                                           {1, -1}, {1, -0x1p-54}};
  while (std::ssize(pairs) < count) {
    const double first = draw(pairs.size() % 5 == 0 ? 900 : 120);
    pairs.push_back({first, pairs.size() % 3 == 0 ? -first * (1 + 1e-9 * draw(40)) : draw(120)});
  }
  return pairs;
}

TEST(OpenClWide, AddsMultipliesAndRoundsAsHardwareDoes) {
  if (opencl::survey().first_device() == nullptr) GTEST_SKIP() << opencl::survey().why_none();
  Device device = *opencl::survey().first_device();
  device.traits.has_double = false;
  opencl::Source source =
      opencl::built_in_source("sim/gravity/opencl/wide.cl", device, Precision::float32);
  source.text += wide_test_kernel;
  constexpr int count = 1 << 17;
  const std::vector<std::array<double, 2>> pairs = make_awkward_pairs(count);
  opencl::Queue queue(device);
  std::vector<std::array<std::uint64_t, 4>> found(count);
  const opencl::Buffer in(queue, pairs);
  const opencl::Buffer out(queue, found);
  opencl::Kernel(queue, source, "try_wide").with(in, out).launch_over(count);
  out.read(found.data(), count);
  for (int k = 0; k < count; ++k) {
    const auto [a, b] = pairs[k];
    const double rounded = std::abs(a) > FLT_MAX ? std::copysign(HUGE_VAL, a)
                                                 : (std::abs(a) < FLT_MIN ? std::copysign(0.0, a)
                                                                          : static_cast<float>(a));
    const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value); };
    ASSERT_EQ(found[k], (std::array<std::uint64_t, 4>{bits(a + b), bits(a * b), bits(rounded),
                                                      a < b ? 1U : 0U}))
        << std::hexfloat << a << " " << b;
  }
}

}  // namespace
}  // namespace laplace::test
