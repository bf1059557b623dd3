# One library a layer. What each links is all that it may use. laplace_sim is the whole.

# A shared object, such as a Python module, can then link them.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
configure_file(core/build.hpp.in ${PROJECT_BINARY_DIR}/generated/sim/core/build.hpp)

laplace_find_sources(sources core/* core/*/* device/* device/cpu/* device/opencl/*)
list(FILTER sources EXCLUDE REGEX "no_cuda")
add_library(laplace_core STATIC ${sources})
target_link_libraries(laplace_core
  PUBLIC laplace_options fmt::fmt OpenMP::OpenMP_CXX Threads::Threads
  PRIVATE laplace_opencl_kernels nlohmann_json::nlohmann_json PkgConfig::crypto PkgConfig::muparser
    PNG::PNG)
target_include_directories(laplace_core SYSTEM PUBLIC ${LAPLACE_OPENCL_HEADERS})
add_library(laplace_opencl_kernels STATIC)
target_link_libraries(laplace_opencl_kernels PUBLIC laplace_options)
file(GLOB_RECURSE opencl_kernels CONFIGURE_DEPENDS *.cl)
laplace_embed(laplace_opencl_kernels embedded_opencl ${PROJECT_SOURCE_DIR} ${opencl_kernels})
target_link_libraries(laplace_core PUBLIC ${CMAKE_DL_LIBS})
if(LAPLACE_HAS_CUDA)
  laplace_find_sources(sources device/cuda/*)
  target_sources(laplace_core PRIVATE ${sources})
  # The static runtime loads the driver only when asked, so the program starts without one.
  target_link_libraries(laplace_core PUBLIC CUDA::cudart_static PRIVATE laplace_kernel_headers)
  add_library(laplace_kernel_headers STATIC)
  target_link_libraries(laplace_kernel_headers PUBLIC laplace_options)
  file(GLOB headers CONFIGURE_DEPENDS */generated/*.cuh */generated/arguments.hpp)
  laplace_embed(laplace_kernel_headers embedded_kernel_headers ${PROJECT_SOURCE_DIR} ${headers}
    core/expr/functions.hpp)
else()
  target_sources(laplace_core PRIVATE device/no_cuda.cpp device/no_cuda_arrays.cpp)
  # A test program has a survey of its own, and must be able to leave this one out.
  set_source_files_properties(device/no_cuda.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

# What the window shows of the kernels.
add_library(laplace_listings STATIC)
target_link_libraries(laplace_listings PUBLIC laplace_options)

# The CPU's kernels use the same names on purpose, and Highway includes a file into itself.
file(GLOB cpu_kernels CONFIGURE_DEPENDS */kernels/*.cpp */*/row_loops.cpp lab/experiments/*.cpp)
set_source_files_properties(${cpu_kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# add_cuda(TARGET NAME FILE.cu...)
function(add_cuda target name)
  if(ARGN AND LAPLACE_UNITY)
    laplace_join_cuda(ARGN ${name} ${ARGN})
  endif()
  target_sources(${target} PRIVATE ${ARGN})
  # Asynchronous copies begin with sm_80, so PTX for any GPU needs both forms.
  if(name MATCHES "async" AND CMAKE_CUDA_ARCHITECTURES STREQUAL 75-virtual)
    set_source_files_properties(${ARGN}
      PROPERTIES COMPILE_OPTIONS --generate-code=arch=compute_80,code=compute_80)
  endif()
endfunction()

function(add_physics name)
  laplace_find_sources(sources ${name}/* ${name}/*/*)
  set(cuda ${sources})
  list(FILTER cuda INCLUDE REGEX "\\.cu$")
  list(FILTER sources EXCLUDE REGEX "\\.cu$")
  add_library(laplace_${name} STATIC ${sources})
  target_link_libraries(laplace_${name} PUBLIC laplace_core PRIVATE PkgConfig::highway)

  foreach(file IN LISTS cuda)
    file(READ ${file} text)
    if(file MATCHES "/plain_launch\\.cu$")
      add_library(laplace_${name}_plain OBJECT ${file})
      target_link_libraries(laplace_${name}_plain PRIVATE laplace_core)
      set_target_properties(laplace_${name}_plain PROPERTIES LAPLACE_FUSES_MULTIPLY_ADD ON)
      target_sources(laplace_${name} PRIVATE $<TARGET_OBJECTS:laplace_${name}_plain>)
      set_property(TARGET laplace_listings APPEND PROPERTY LAPLACE_PLAIN_KERNELS ${file})
      continue()
    elseif(file MATCHES "/kernels/[^/]+$" AND NOT text MATCHES "Launch&")
      continue() # A plain kernel has no launcher of its own, and plain_launch.cu includes it.
    elseif(text MATCHES "#include [^\n]*pipeline")
      list(APPEND copying_asynchronously ${file})
    else()
      list(APPEND others ${file})
    endif()
    if(file MATCHES "/(kernels|experiments)/[^/]+$")
      set_property(TARGET laplace_listings APPEND PROPERTY LAPLACE_OTHER_KERNELS ${file})
    endif()
  endforeach()
  add_cuda(laplace_${name} ${name}_async ${copying_asynchronously})
  add_cuda(laplace_${name} ${name} ${others})
endfunction()
add_physics(gravity)
target_link_libraries(laplace_gravity PRIVATE Boost::headers)
add_physics(heat)
# An AnyBackend has both forms of each loop.
target_compile_options(laplace_heat PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fopenmp>)

laplace_find_sources(sources run/* scene/*)
add_library(laplace_run STATIC ${sources})
target_link_libraries(laplace_run
  PUBLIC laplace_gravity laplace_heat nlohmann_json::nlohmann_json
  PRIVATE tomlplusplus::tomlplusplus)

add_physics(lab)
target_link_libraries(laplace_lab PUBLIC laplace_run)

laplace_find_sources(sources io/* io/*/*)
add_library(laplace_io STATIC ${sources})
target_link_libraries(laplace_io
  PUBLIC laplace_run
  PRIVATE laplace_assets hdf5::hdf5 hdf5::hdf5_hl Iconv::Iconv PNG::PNG
    PkgConfig::assimp PkgConfig::lzf PkgConfig::yaml PkgConfig::zip TIFF::TIFF ZLIB::ZLIB)

laplace_find_sources(sources check/* check/*/*)
if(LAPLACE_HAS_CUDA)
  list(FILTER sources EXCLUDE REGEX "/no_gpu_runner")
else()
  list(FILTER sources EXCLUDE REGEX "/check/gpu/gpu_")
endif()
add_library(laplace_check STATIC ${sources})
target_link_libraries(laplace_check
  PUBLIC laplace_io
  PRIVATE laplace_assets Boost::context PkgConfig::yaml PkgConfig::zip tomlplusplus::tomlplusplus)

laplace_find_sources(sources api/* bench/* run/*/*)
add_library(laplace_sim STATIC ${sources})
target_link_libraries(laplace_sim PUBLIC laplace_check laplace_lab)

laplace_compile_quickly(laplace_run laplace_io laplace_check laplace_sim)

# The scalar kernels are the baseline of a lesson, so the compiler must leave them scalar.
set_source_files_properties(gravity/kernels/cpu_scalar.cpp heat/kernels/cpu_scalar.cpp
  PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)

# Instrumented, the ceilings would be no ceilings.
if(LAPLACE_SANITIZE)
  set_source_files_properties(lab/experiments/host_ceilings.cpp lab/experiments/host_loops.cpp
    PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-O3")
endif()

file(GLOB listed CONFIGURE_DEPENDS */kernels/*.c* */kernels/*.hpp */generated/*.cuh
  lab/experiments/*.c*)
list(FILTER listed EXCLUDE REGEX "/\\.clang-")
laplace_embed(laplace_listings embedded_sources ${PROJECT_SOURCE_DIR} ${listed}
  gravity/opencl/wide.cl gravity/pair.hpp gravity/pass.hpp gravity/tree/node.hpp gravity/tree/walk.hpp
  core/expr/program.hpp heat/general/balance_view.hpp heat/reaction/band_sweep.cpp
  heat/problem/medium.hpp heat/solve/level.hpp heat/sweep.hpp lab/gpu.hpp)
set(joined_kernels)
if(LAPLACE_HAS_CUDA)
  foreach(kind IN ITEMS plain other)
    string(TOUPPER LAPLACE_${kind}_KERNELS property)
    get_target_property(kernels laplace_listings ${property})
    laplace_join_cuda(joined ${kind}_kernels ${kernels})
    list(APPEND joined_kernels ${joined})
  endforeach()
endif()
laplace_embed_ptx(laplace_listings embedded_ptx ${joined_kernels})
