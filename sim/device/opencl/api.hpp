// OpenCL 1.2, from a loader that is opened on first use, so that Laplace starts without it.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <string>
#include <string_view>

#include <CL/cl.h>

namespace laplace::opencl {

// Empty if the loader is there. It starts no driver.
const std::string& why_no_loader();

// Throws RunError.
void* find_function(const char* name);

// "CL_OUT_OF_RESOURCES"
std::string name_of_status(cl_int status);
// Throws RunError.
void check(cl_int status, std::string_view doing);

// LAPLACE_CL(clFinish)(queue)
#define LAPLACE_CL(function)                                                                \
  [] {                                                                                      \
    static auto* const loaded_function =                                                    \
        reinterpret_cast<decltype(function)*>(::laplace::opencl::find_function(#function)); \
    return loaded_function;                                                                 \
  }()

// What one of the clGet...Info functions says. `keys` are its arguments before the size.
template <class Value, class Get, class... Keys>
Value query(Get* get, Keys... keys) {
  constexpr std::string_view doing = "asking the driver";
  Value value{};
  if constexpr (requires { value.resize(0); }) {
    std::size_t bytes = 0;
    check(get(keys..., 0, nullptr, &bytes), doing);
    value.resize(bytes / sizeof(value[0]));
    if (bytes > 0) check(get(keys..., bytes, value.data(), nullptr), doing);
    if constexpr (std::is_same_v<Value, std::string>)
      value.resize(std::string_view(value.c_str()).size());
  } else {
    check(get(keys..., sizeof(Value), static_cast<void*>(&value), nullptr), doing);
  }
  return value;
}

}  // namespace laplace::opencl
