#include "sim/device/opencl/program.hpp"

#include <mutex>

#include <fmt/format.h>

#include "assets/embedded.hpp"
#include "sim/core/registry.hpp"
#include "sim/device/opencl/survey.hpp"

namespace laplace::opencl {
namespace {

// A driver's compiler cannot see the files that are built into Laplace.
std::string with_includes(std::string_view path) {
  std::string text;
  for (const std::string_view line :
       split(find_row(embedded_opencl(), "kernel", path).content, '\n'))
    text += line.starts_with("#include \"") ? with_includes(split(line, '"')[1])
                                            : std::string(line) + '\n';
  return text;
}

Owned<cl_program> compile_program(const Device& device, const Source& source) {
  const char* text = source.text.c_str();
  cl_int status = CL_SUCCESS;
  Owned<cl_program> program(
      LAPLACE_CL(clCreateProgramWithSource)(context_of(device), 1, &text, nullptr, &status));
  check(status, "reading a kernel");
  cl_device_id handle = handle_of(device);
  status = LAPLACE_CL(clBuildProgram)(program.get(), 1, &handle, source.options.c_str(), nullptr,
                                      nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    const auto log = query<std::string>(LAPLACE_CL(clGetProgramBuildInfo), program.get(), handle,
                                        CL_PROGRAM_BUILD_LOG);
    throw CompileError(fmt::format("the driver of {} cannot compile a kernel. To run without it, "
                                   "pass --device cpu. It says:\n{}",
                                   device.name, trim(log.substr(0, 2000))),
                       log);
  }
  check(status, "compiling a kernel");
  return program;
}

cl_program find_program(const Device& device, const Source& source) {
  // Never released, as with the contexts.
  static auto& programs =
      *new std::map<std::tuple<int, std::string, std::string>, Owned<cl_program>>;
  static std::mutex mutex;
  const std::lock_guard guard(mutex);
  Owned<cl_program>& program = programs[{device.index, source.text, source.options}];
  if (!program) program = compile_program(device, source);
  return program.get();
}

}  // namespace

Source built_in_source(const std::string& path, const Device& device, Precision precision,
                       Macros macros) {
  macros["HAS_DOUBLE"] = device.traits.has_double ? 1 : 0;
  macros["IS_DOUBLE"] = precision == Precision::float64 ? 1 : 0;
  Source source{with_includes("sim/device/opencl/real.cl") + with_includes(path),
                "-cl-std=CL1.2 -w"};
  for (const auto& [name, value] : macros) source.options += fmt::format(" -D{}={}", name, value);
  return source;
}

Kernel load_users_kernel(Queue& queue, const std::string& text, const std::filesystem::path& file,
                         const std::string& name, std::size_t local_bytes) {
  Source source{text, "-cl-kernel-arg-info"};
  // Drivers differ in how they split options, so a folder that would need quotes is left out.
  const std::string folder = file.parent_path();
  if (!folder.empty() && folder.find_first_of(" \t\n\"'\\") == not_found)
    source.options += " -I " + folder;
  Kernel kernel(queue, source, name);
  const auto count = static_cast<int>(kernel.parameter_types().size());
  if (local_bytes > 0 && count > 0 && kernel.takes_local_memory(count - 1))
    kernel.set(count - 1, LocalMemory{local_bytes});
  return kernel;
}

Kernel::Kernel(Queue& queue, const Source& source, const std::string& name) : queue_(&queue) {
  cl_int status = CL_SUCCESS;
  kernel_.reset(
      LAPLACE_CL(clCreateKernel)(find_program(queue.device(), source), name.c_str(), &status));
  if (status == CL_INVALID_KERNEL_NAME) throw CompileError("there is no kernel called " + name, "");
  check(status, "loading " + name);
}

std::vector<std::string> Kernel::parameter_types() const {
  std::vector<std::string> types(
      query<cl_uint>(LAPLACE_CL(clGetKernelInfo), kernel_.get(), CL_KERNEL_NUM_ARGS));
  for (cl_uint k = 0; k < types.size(); ++k)
    types[k] = query<std::string>(LAPLACE_CL(clGetKernelArgInfo), kernel_.get(), k,
                                  CL_KERNEL_ARG_TYPE_NAME);
  return types;
}

bool Kernel::takes_local_memory(int index) const {
  return query<cl_kernel_arg_address_qualifier>(LAPLACE_CL(clGetKernelArgInfo), kernel_.get(),
                                                index, CL_KERNEL_ARG_ADDRESS_QUALIFIER) ==
         CL_KERNEL_ARG_ADDRESS_LOCAL;
}

void Kernel::set(int index, const Buffer& buffer) {
  cl_mem memory = buffer.handle();
  set_bytes(index, static_cast<const void*>(&memory), sizeof(cl_mem));
}

void Kernel::set_bytes(int index, const void* value, std::size_t bytes) {
  check(LAPLACE_CL(clSetKernelArg)(kernel_.get(), index, bytes, value), "setting an argument");
}

}  // namespace laplace::opencl
