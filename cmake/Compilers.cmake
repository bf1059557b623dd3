if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
option(CMAKE_INSTALL_RPATH_USE_LINK_PATH "Let the installed program find libraries from conda or modules" ON)

set(CMAKE_UNITY_BUILD ${LAPLACE_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0 CACHE STRING "Files compiled as one; 0 for a whole library")

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CCACHE})
endif()

# Kernels agree bit for bit only if the compilers fuse no multiply-add that the source does not.
set(cxx_flags -ffp-contract=off -fno-math-errno -Wall -Wextra -Wpedantic -Wshadow
  -Wno-missing-field-initializers)
set(cuda_flags --fmad=$<IF:$<BOOL:$<TARGET_PROPERTY:LAPLACE_FUSES_MULTIPLY_ADD>>,true,false>
  --expt-relaxed-constexpr -Xcompiler=-ffp-contract=off,-Wall,-Wextra,-Wno-missing-field-initializers)
# This is for the host's half of a .cu file, which only launches. Kernels are always optimised.
set(CMAKE_CUDA_FLAGS_RELEASE "-O1 -DNDEBUG")
# Position-independent code is then inlined as well as any other.
list(APPEND cxx_flags -fno-semantic-interposition)
# GCC 12 sees overlapping copies in plain std::string concatenation (its bug 105329).
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  list(APPEND cxx_flags -Wno-restrict)
  list(APPEND cuda_flags -Xcompiler=-Wno-restrict)
endif()
if(LAPLACE_WERROR)
  list(APPEND cxx_flags -Werror)
  list(APPEND cuda_flags --Werror=all-warnings -Xcompiler=-Werror)
endif()

if(LAPLACE_SANITIZE)
  list(APPEND cxx_flags -O1 -g1 -fsanitize=${LAPLACE_SANITIZE} -fno-sanitize-recover=all
    $<$<BOOL:$<TARGET_PROPERTY:LAPLACE_IS_TEST>>:-fno-sanitize=undefined>)
  # The checks that they insert mislead this warning.
  list(APPEND cxx_flags $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  add_link_options(-fsanitize=${LAPLACE_SANITIZE})
endif()

add_library(laplace_options INTERFACE)
target_include_directories(laplace_options INTERFACE
  ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
target_compile_options(laplace_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:${cxx_flags}>" "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")

# laplace_find_sources(VARIABLE PATTERN...) lists the .cpp files that match, and with CUDA the .cu.
function(laplace_find_sources variable)
  list(TRANSFORM ARGN APPEND .cpp OUTPUT_VARIABLE patterns)
  if(LAPLACE_HAS_CUDA)
    list(TRANSFORM ARGN APPEND .cu)
    list(APPEND patterns ${ARGN})
  endif()
  file(GLOB found CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

# laplace_join_cuda(VARIABLE NAME FILE.cu...) gives one source that includes them all, since nvcc
# spends 7 s on the headers of each.
function(laplace_join_cuda variable name)
  set(joined ${CMAKE_CURRENT_BINARY_DIR}/joined/${name}.cu)
  set(lines)
  foreach(path IN LISTS ARGN)
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${path})
    string(APPEND lines "#include \"${path}\"\n")
  endforeach()
  file(CONFIGURE OUTPUT ${joined} CONTENT "${lines}")
  set(${variable} ${joined} PARENT_SCOPE)
endfunction()

# For targets where no run's time goes. It about halves the time to compile them.
function(laplace_compile_quickly)
  foreach(target IN LISTS ARGN)
    # At this level GCC takes moved paths for uninitialised.
    target_compile_options(${target} PRIVATE
      $<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O1
        $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>>)
  endforeach()
endfunction()
