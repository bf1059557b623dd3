#include "sim/device/generated_kernel.hpp"

#include <mutex>

#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"

#if LAPLACE_HAS_CUDA
#include "assets/embedded.hpp"
#include "sim/device/cuda/compiler.hpp"
#include "sim/device/cuda/driver.hpp"
#endif

namespace laplace {

bool compiles_formulas(const Device& device) {
  if (!device.is_cuda()) return false;
  if (why_no_compiler().empty()) return true;
  static std::once_flag once;
  std::call_once(
      once, [] { note("the formulas are interpreted, which is slower. " + why_no_compiler()); });
  return false;
}

DeviceTables::DeviceTables(const AnyBackend& backend,
                           const std::vector<std::shared_ptr<const Table>>& tables) {
  std::vector<TableView> views;
  for (const auto& table : tables) {
    TableView& view = views.emplace_back(table->view());
    view.x = columns_.emplace_back(backend, table->x).data();
    view.y = columns_.emplace_back(backend, table->y).data();
  }
  views_ = {backend, views};
}

#if LAPLACE_HAS_CUDA
std::string why_no_compiler() {
  return cuda::why_no_nvrtc();
}

std::string compile_generated(const KernelSource& source, int capability) {
  cuda::CompileRequest request{.source = {source.symbol + ".cu", source.text},
                               .options = {"--std=c++17", "-default-device", "--fmad=false",
                                           source.flushes_subnormals ? "--ftz=true" : "--ftz=false",
                                           "-DLAPLACE_PORTABLE=__device__ __forceinline__",
                                           "-DLAPLACE_PORTABLE_CALL=__device__ __noinline__"},
                               .capability = capability};
  for (const auto& [name, content] : embedded_kernel_headers())
    request.headers.push_back({std::string(name), std::string(content)});
  const cuda::CompiledCode code = cuda::compile(request);
  if (code.image.empty()) throw RunError("NVRTC cannot compile the formulas: " + code.log);
  return code.image;
}

GeneratedKernel::GeneratedKernel(const KernelSource& source, const Launch& launch)
    : function_(std::make_shared<cuda::LoadedFunction>(
          launch.device.index, compile_generated(source, launch.device.capability), source.symbol)),
      launch_(launch) {}

int GeneratedKernel::resident_blocks(int threads) const {
  return function_->resident_blocks(threads) * launch_.device.multiprocessors;
}

void GeneratedKernel::queue(int blocks, int threads,
                            std::initializer_list<const void*> arguments) const {
  // The driver only reads them.
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast)
  function_->launch({blocks, 1}, {threads, 1}, 0, const_cast<void**>(arguments.begin()),
                    launch_.stream);
}
#else
std::string why_no_compiler() {
  return survey_cuda().why_none;
}

std::string compile_generated(const KernelSource& /*source*/, int /*capability*/) {
  throw InputError(why_no_compiler());
}

GeneratedKernel::GeneratedKernel(const KernelSource& /*source*/, const Launch& /*launch*/) {
  throw InputError(why_no_compiler());
}

int GeneratedKernel::resident_blocks(int /*threads*/) const {
  throw InputError(why_no_compiler());
}

void GeneratedKernel::queue(int /*blocks*/, int /*threads*/,
                            std::initializer_list<const void*> /*arguments*/) const {
  throw InputError(why_no_compiler());
}
#endif

}  // namespace laplace
