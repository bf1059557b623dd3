// Files compiled into the binary by cmake/Embed.cmake.
#pragma once

#include <span>
#include <string_view>

namespace laplace {

struct EmbeddedFile {
  std::string_view name;
  std::string_view content;
};

std::span<const EmbeddedFile> embedded_scenes();
std::span<const EmbeddedFile> embedded_shaders();
std::span<const EmbeddedFile> embedded_fonts();  // for text, headings and code, and a spare
std::span<const EmbeddedFile> embedded_lessons();
std::span<const EmbeddedFile> embedded_exercises();
std::span<const EmbeddedFile> embedded_checker();  // the headers that stand in for CUDA
std::span<const EmbeddedFile> embedded_recordings();
std::span<const EmbeddedFile> embedded_web();
std::span<const EmbeddedFile> embedded_sources();
std::span<const EmbeddedFile> embedded_kernel_headers();  // for the kernels that are generated
std::span<const EmbeddedFile> embedded_opencl();
std::span<const EmbeddedFile> embedded_ptx();

}  // namespace laplace
