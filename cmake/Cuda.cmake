# Decides whether this build has CUDA (LAPLACE_HAS_CUDA), and for which cards.
set(LAPLACE_HAS_CUDA OFF)

function(laplace_explain_cpu_build reason)
  message(NOTICE "Laplace: CPU build, because ${reason}.")
  if(LAPLACE_CUDA AND (EXISTS /proc/driver/nvidia/version OR EXISTS /usr/lib/wsl/lib/libcuda.so.1))
    message(NOTICE "Laplace: this machine has an NVIDIA driver. To use the card, install CUDA "
      "toolkit 12 or newer (https://developer.nvidia.com/cuda-downloads; nvidia-cuda-toolkit on "
      "Ubuntu 24.04; `module load cuda` on a cluster) and build again.")
  endif()
endfunction()

function(laplace_nvcc_is_recent result nvcc)
  execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE banner ERROR_QUIET)
  if(NOT banner MATCHES "release ([0-9]+)" OR CMAKE_MATCH_1 LESS 12)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Native code for the cards present, or for the common ones where there is none.
function(laplace_choose_architectures nvcc)
  set(chosen 75-real 80-real 90)
  find_program(NVIDIA_SMI nvidia-smi PATHS /usr/lib/wsl/lib)
  if(NVIDIA_SMI)
    execute_process(COMMAND ${NVIDIA_SMI} --query-gpu=compute_cap --format=csv,noheader
      OUTPUT_VARIABLE cards ERROR_QUIET RESULT_VARIABLE failed)
    execute_process(COMMAND ${nvcc} --list-gpu-code OUTPUT_VARIABLE known)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]" cards "${cards}")
    list(TRANSFORM cards REPLACE "\\." "")
    list(REMOVE_DUPLICATES cards)
    set(present)
    foreach(card IN LISTS cards)
      # A card newer than the toolkit runs the PTX of the default list.
      if(card GREATER_EQUAL 70 AND known MATCHES "sm_${card}\n")
        list(APPEND present ${card})
      endif()
    endforeach()
    if(present AND NOT failed)
      set(chosen ${present})
    endif()
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${chosen} PARENT_SCOPE)
endfunction()

if(NOT LAPLACE_CUDA)
  laplace_explain_cpu_build("LAPLACE_CUDA is off")
  return()
endif()
find_program(LAPLACE_NVCC NAMES ${CMAKE_CUDA_COMPILER} $ENV{CUDACXX} nvcc PATHS /usr/local/cuda/bin
  VALIDATOR laplace_nvcc_is_recent)
if(NOT LAPLACE_NVCC)
  laplace_explain_cpu_build("there is no nvcc 12 or newer on PATH or in /usr/local/cuda")
  return()
endif()

set(CMAKE_CUDA_COMPILER ${LAPLACE_NVCC})
if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  laplace_choose_architectures(${LAPLACE_NVCC})
endif()
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
# CMake 3.25 does not know that nvcc has C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
set(LAPLACE_HAS_CUDA ON)
message(NOTICE "Laplace: CUDA ${CMAKE_CUDA_COMPILER_VERSION} build for ${CMAKE_CUDA_ARCHITECTURES}.")
