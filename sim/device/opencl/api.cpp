#include "sim/device/opencl/api.hpp"

#include <map>

#include <fmt/format.h>

#include "sim/core/system/shared_library.hpp"

namespace laplace::opencl {
namespace {

// Never closed, since drivers keep threads of their own.
const SharedLibrary& loader() {
  static const SharedLibrary& library = *new SharedLibrary("libOpenCL.so.1");
  return library;
}

}  // namespace

const std::string& why_no_loader() {
  static const std::string reason = loader() ? ""
                                             : "there is no OpenCL library (install your GPU's "
                                               "OpenCL driver, which brings libOpenCL.so.1)";
  return reason;
}

void* find_function(const char* name) {
  // A debugger such as Oclgrind is preloaded in the loader's place.
  if (void* preloaded = dlsym(RTLD_DEFAULT, name)) return preloaded;
  if (!loader()) throw RunError(why_no_loader());
  return loader().get<void>(name);
}

std::string name_of_status(cl_int status) {
  static const std::map<cl_int, std::string> names{
      {CL_DEVICE_NOT_AVAILABLE, "CL_DEVICE_NOT_AVAILABLE"},
      {CL_MEM_OBJECT_ALLOCATION_FAILURE, "CL_MEM_OBJECT_ALLOCATION_FAILURE"},
      {CL_OUT_OF_RESOURCES, "CL_OUT_OF_RESOURCES"},
      {CL_OUT_OF_HOST_MEMORY, "CL_OUT_OF_HOST_MEMORY"},
      {CL_INVALID_VALUE, "CL_INVALID_VALUE"},
      {CL_INVALID_COMMAND_QUEUE, "CL_INVALID_COMMAND_QUEUE"},
      {CL_INVALID_ARG_SIZE, "CL_INVALID_ARG_SIZE"},
      {CL_INVALID_WORK_GROUP_SIZE, "CL_INVALID_WORK_GROUP_SIZE"},
      {CL_INVALID_BUFFER_SIZE, "CL_INVALID_BUFFER_SIZE"}};
  const auto found = names.find(status);
  return found != names.end() ? found->second : fmt::format("error {}", status);
}

void check(cl_int status, std::string_view doing) {
  if (status != CL_SUCCESS)
    throw RunError(fmt::format("OpenCL failed while {}: {}", doing, name_of_status(status)));
}

}  // namespace laplace::opencl
