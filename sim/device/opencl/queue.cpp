#include "sim/device/opencl/queue.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include <fmt/format.h>
#include <unistd.h>

#include "sim/core/error.hpp"
#include "sim/core/portable.hpp"
#include "sim/core/text.hpp"
#include "sim/device/opencl/survey.hpp"

namespace laplace::opencl {
namespace {

std::string name_of_kernel(cl_kernel kernel) {
  return query<std::string>(LAPLACE_CL(clGetKernelInfo), kernel, CL_KERNEL_FUNCTION_NAME);
}

template <class Value>
Value ask_kernel(cl_kernel kernel, const Device& device, cl_kernel_work_group_info key) {
  return query<Value>(LAPLACE_CL(clGetKernelWorkGroupInfo), kernel, handle_of(device), key);
}

}  // namespace

// Nothing can be done about a release that fails.
void Release::operator()(cl_command_queue queue) const {
  LAPLACE_CL(clReleaseCommandQueue)(queue);
}
void Release::operator()(cl_event event) const {
  LAPLACE_CL(clReleaseEvent)(event);
}
void Release::operator()(cl_kernel kernel) const {
  LAPLACE_CL(clReleaseKernel)(kernel);
}
void Release::operator()(cl_mem memory) const {
  LAPLACE_CL(clReleaseMemObject)(memory);
}
void Release::operator()(cl_program program) const {
  LAPLACE_CL(clReleaseProgram)(program);
}

cl_context context_of(const Device& device) {
  // Never released: at exit, a driver may have shut down first.
  static auto& contexts = *new std::map<int, cl_context>;
  static std::mutex mutex;
  static const pid_t owner = getpid();
  if (getpid() != owner)
    throw RunError("OpenCL does not survive a fork: use the start method `spawn`");
  const std::lock_guard guard(mutex);
  cl_context& context = contexts[device.index];
  if (context != nullptr) return context;
  cl_device_id handle = handle_of(device);
  cl_int status = CL_SUCCESS;
  context = LAPLACE_CL(clCreateContext)(nullptr, 1, &handle, nullptr, nullptr, &status);
  check(status, "starting " + device.name);
  return context;
}

class Queue::EventStopwatch final : public Stopwatch {
 public:
  explicit EventStopwatch(Queue& queue) : queue_(queue) {}

  void start() override {
    queue_.first_.reset();
    queue_.last_.reset();
  }

  double stop() override {
    check(LAPLACE_CL(clFinish)(queue_.handle()), "running kernels");
    if (!queue_.first_) return 0;
    const auto time = [](const Owned<cl_event>& event, cl_profiling_info key) {
      return query<cl_ulong>(LAPLACE_CL(clGetEventProfilingInfo), event.get(), key);
    };
    const cl_ulong begin = time(queue_.first_, CL_PROFILING_COMMAND_START);
    const cl_ulong end =
        time(queue_.last_ ? queue_.last_ : queue_.first_, CL_PROFILING_COMMAND_END);
    return 1e-9 * static_cast<double>(std::max(end, begin) - begin);
  }

 private:
  Queue& queue_;
};

Queue::Queue(const Device& device) : device_(device) {
  cl_int status = CL_SUCCESS;
  queue_.reset(LAPLACE_CL(clCreateCommandQueue)(context_of(device), handle_of(device),
                                                CL_QUEUE_PROFILING_ENABLE, &status));
  check(status, "making a queue");
}

// A driver may be unloaded under work that is left.
Queue::~Queue() {
  LAPLACE_CL(clFinish)(handle());
}

std::unique_ptr<Stopwatch> Queue::make_stopwatch() {
  return std::make_unique<EventStopwatch>(*this);
}

cl_int Queue::enqueue(cl_kernel kernel, const std::size_t* offset, const std::size_t* threads,
                      const std::size_t* block) {
  cl_event event = nullptr;
  const cl_int status = LAPLACE_CL(clEnqueueNDRangeKernel)(handle(), kernel, 2, offset, threads,
                                                           block, 0, nullptr, &event);
  if (status == CL_SUCCESS) (first_ ? last_ : first_).reset(event);
  return status;
}

void Queue::launch(cl_kernel kernel, const Geometry& geometry) {
  const auto& [grid, block, offset] = geometry;
  if (is_inspecting_) {
    if (inspected_) return;
    inspected_ = {.function = name_of_kernel(kernel),
                  .grid_x = grid[0],
                  .grid_y = grid[1],
                  .block = block,
                  .shared_bytes = static_cast<int>(
                      ask_kernel<cl_ulong>(kernel, device_, CL_KERNEL_LOCAL_MEM_SIZE)),
                  .multiprocessors = device_.multiprocessors};
    return;
  }
  const auto sizes = [](std::size_t x, std::size_t y) { return std::array{x, y}; };
  const auto local = sizes(block.x, block.y);
  const cl_int status = enqueue(kernel, sizes(offset[0], offset[1]).data(),
                                sizes(local[0] * grid[0], local[1] * grid[1]).data(), local.data());
  if (status == CL_SUCCESS) return;
  if (const auto required = ask_kernel<std::array<std::size_t, 3>>(
          kernel, device_, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
      required[0] > 0 && sizes(required[0], required[1]) != local)
    throw RunError(
        fmt::format("{} requires blocks of {}x{}, and not {}: write `// laplace: block={}`",
                    name_of_kernel(kernel), required[0], required[1], block.text(),
                    Block{static_cast<int>(required[0]), static_cast<int>(required[1])}.text()));
  if (const auto bytes = ask_kernel<cl_ulong>(kernel, device_, CL_KERNEL_LOCAL_MEM_SIZE);
      bytes > device_.shared_bytes_per_block)
    throw RunError(
        fmt::format("{} needs {} bytes of local memory, and {} has {}: use another --kernel",
                    name_of_kernel(kernel), bytes, device_.name, device_.shared_bytes_per_block));
  // Some drivers launch more than this limit, so it counts only after a failure.
  if (const auto most = ask_kernel<std::size_t>(kernel, device_, CL_KERNEL_WORK_GROUP_SIZE);
      local[0] * local[1] > most)
    throw RunError(
        fmt::format("{} cannot launch {} in blocks of {}: use a --block of at most {} threads",
                    device_.name, name_of_kernel(kernel), block.text(), most));
  check(status, "launching " + name_of_kernel(kernel));
}

void Queue::launch_over(cl_kernel kernel, int nx, int ny) {
  // A block must divide the count, and a prime would leave the driver only blocks of one.
  constexpr std::size_t multiple = 64;
  const std::array threads{round_up<std::size_t>(nx, multiple), static_cast<std::size_t>(ny)};
  if (is_inspecting_ || nx == 0) return;
  if (const cl_int status = enqueue(kernel, nullptr, threads.data(), nullptr); status != CL_SUCCESS)
    check(status, "launching " + name_of_kernel(kernel));
}

std::optional<LaunchFacts> Queue::inspect(const std::function<void()>& work) {
  is_inspecting_ = true;
  inspected_.reset();
  try {
    work();
  } catch (...) {
    is_inspecting_ = false;
    throw;
  }
  is_inspecting_ = false;
  return inspected_;
}

Buffer::Buffer(Queue& queue, std::size_t bytes, std::size_t margin, std::byte filler)
    : queue_(&queue), bytes_(bytes), margin_(margin) {
  // OpenCL has no empty buffers.
  const cl_buffer_region part{margin, std::max<std::size_t>(bytes, 1)};
  const std::size_t total = part.size + 2 * margin;
  const Device& device = queue.device();
  if (total > device.traits.largest_allocation)
    throw RunError(
        fmt::format("an array of {} is needed, and {} allows {}: use a smaller size",
                    format_bytes(static_cast<double>(total)), device.name,
                    format_bytes(static_cast<double>(device.traits.largest_allocation))));
  cl_int status = CL_SUCCESS;
  whole_.reset(
      LAPLACE_CL(clCreateBuffer)(context_of(device), CL_MEM_READ_WRITE, total, nullptr, &status));
  check(status, "allocating memory");
  // Not clEnqueueFillBuffer: NVIDIA's hangs or fails on buffers of gigabytes, even part by part.
  const std::vector<std::byte> filling(std::min(total, std::size_t{16} << 20), filler);
  for (std::size_t first = 0; first < total; first += filling.size())
    write(filling.data(), std::min(filling.size(), total - first), first);
  if (margin == 0) return;
  part_.reset(LAPLACE_CL(clCreateSubBuffer)(whole_.get(), CL_MEM_READ_WRITE,
                                            CL_BUFFER_CREATE_TYPE_REGION, &part, &status));
  check(status, "allocating memory");
}

void Buffer::write_bytes(const void* from, std::size_t bytes, std::size_t offset) const {
  if (bytes == 0) return;
  check(LAPLACE_CL(clEnqueueWriteBuffer)(queue_->handle(), handle(), CL_TRUE, offset, bytes, from,
                                         0, nullptr, nullptr),
        "copying to the device");
}

void Buffer::read_bytes(cl_mem memory, void* to, std::size_t bytes, std::size_t offset) const {
  if (bytes == 0) return;
  check(LAPLACE_CL(clEnqueueReadBuffer)(queue_->handle(), memory, CL_TRUE, offset, bytes, to, 0,
                                        nullptr, nullptr),
        "copying from the device");
}

std::vector<std::byte> Buffer::read_margin(bool past_end) const {
  std::vector<std::byte> bytes(margin_);
  read_bytes(whole_.get(), bytes.data(), margin_, past_end ? margin_ + bytes_ : 0);
  return bytes;
}

}  // namespace laplace::opencl
