// A user's .cu or .cl file as one more row of a kernel table.
//
// A kernel's name that ends in .cu or .cl stands for a file. It may be put as it is into
// Compute::kernel of a Scene or a Trial, or into live::ChooseKernel: a Session, kernel_of(),
// run_trial() and the library's calls add its row when they first need it. Make the path absolute
// unless it is relative to the user, and ask for single precision. The row is called by the file's
// name, so compare kernel_of(trial).name, and not the path, with a Placement's or a Result's.
//
// Adding a row only reads the file. place_scene() compiles it and tries it in a child process,
// throws InputError if it must not run, and marks the Placement's kernel is_wrong if it is.
#pragma once

#include <string>
#include <string_view>

#include "sim/device/kernel_file.hpp"
#include "sim/scene/scene.hpp"

namespace laplace {

// The row of that name, or of the file at that path. Throws InputError if there is neither, or the
// file has no kernel for the problem.
KernelInfo find_or_add_kernel(bool is_gravity, std::string_view name);

// If the scene's kernel is a file, adds its row and puts the row's name in its place.
void add_kernel_file(Scene& scene);

// Those two keep the version that a row has. These take the file as it is now, for a batch job.
KernelInfo read_kernel_file(bool is_gravity, std::string_view name);
void read_kernel_file(Scene& scene);

// Whether the file at that path has a `diffusion` kernel. Throws InputError if it cannot be read.
bool has_heat_kernel(const std::string& path);

// From now on the bare `name`, such as "no_barrier.cu", stands for this text and not for a file. No
// row is added until the name is used, and giving a name again changes nothing.
void provide_kernel_text(const std::string& name, std::string_view text);

// What a file holds after a save, which may be anything. Like every version, it lives as long as
// the process does.
const KernelFile& make_next_version(const KernelFile& earlier, std::string bytes);

// Makes it the version that its row has.
void use_version(const KernelFile& file);

}  // namespace laplace
