#include <algorithm>

#include <gtest/gtest.h>

#include "sim/device/opencl/queue.hpp"
#include "sim/device/opencl/survey.hpp"

namespace laplace::test {
namespace {

void expect_filled_buffer(const Device& device, std::size_t bytes) {
  constexpr std::byte filler{0x5a};
  opencl::Queue queue(device);
  std::vector<std::byte> found(bytes);
  opencl::Buffer(queue, bytes, 0, filler).read(found.data(), bytes);
  EXPECT_EQ(static_cast<std::size_t>(std::ranges::count(found, filler)), bytes);
}

TEST(OpenClBuffer, IsFilledToItsLastByte) {
  const Device* device = opencl::survey().first_device();
  if (device == nullptr) GTEST_SKIP() << opencl::survey().why_none();
  for (const std::size_t bytes : {1, 64 << 20, (64 << 20) + 3})
    expect_filled_buffer(*device, bytes);
}

TEST(OpenClBuffer, IsFilledPastWhat32BitsCount) {
  constexpr std::size_t bytes = (std::size_t{1} << 32) + 3;
  const Device* device = opencl::survey().first_device();
  if (device == nullptr || device->traits.largest_allocation < 4 * bytes)
    GTEST_SKIP() << "the size is for a large GPU";
  expect_filled_buffer(*device, bytes);
}

}  // namespace
}  // namespace laplace::test
