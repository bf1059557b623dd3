# Each begins with the package's name on Debian and Ubuntu.
set(missing)
macro(laplace_find package name)
  find_package(${name} ${ARGN} QUIET)
  if(NOT ${name}_FOUND)
    list(APPEND missing ${package})
  endif()
endmacro()
macro(laplace_find_by_pkg_config package name module)
  if(PkgConfig_FOUND)
    pkg_check_modules(${name} QUIET IMPORTED_TARGET ${module})
  endif()
  if(NOT ${name}_FOUND)
    list(APPEND missing ${package})
  endif()
endmacro()

laplace_find(libboost-context-dev Boost CONFIG COMPONENTS context)
laplace_find(libcli11-dev CLI11)
laplace_find(libfmt-dev fmt)
laplace_find(libhdf5-dev HDF5 COMPONENTS C HL)
laplace_find(nlohmann-json3-dev nlohmann_json)
laplace_find(pkg-config PkgConfig)
laplace_find(libpng-dev PNG)
laplace_find(libtiff-dev TIFF 4.5)
laplace_find(libtomlplusplus-dev tomlplusplus)
laplace_find(zlib1g-dev ZLIB)
laplace_find_by_pkg_config(libassimp-dev assimp assimp)
laplace_find_by_pkg_config(libssl-dev crypto libcrypto)
laplace_find_by_pkg_config(libhwy-dev highway libhwy)
laplace_find_by_pkg_config(liblzf-dev lzf liblzf)
laplace_find_by_pkg_config(libmuparser-dev muparser muparser)
laplace_find_by_pkg_config(libyaml-cpp-dev yaml yaml-cpp)
laplace_find_by_pkg_config(libzip-dev zip libzip)
# The loader itself is opened only when it is needed.
find_path(LAPLACE_OPENCL_HEADERS CL/cl.h)
if(NOT LAPLACE_OPENCL_HEADERS)
  list(APPEND missing opencl-c-headers)
endif()
if(LAPLACE_PYTHON)
  laplace_find(python3-dev Python 3.11
    COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
endif()
if(missing)
  list(JOIN missing " " missing)
  message(FATAL_ERROR "Laplace needs libraries that are missing here, or too old. On Debian 12 or "
    "Ubuntu 24.04, get them with:\n  sudo apt install ${missing}\n"
    "environment.yml has their names on conda-forge.")
endif()
find_package(Iconv REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)

# The 1.10 series gained H5Pset_file_locking in 1.10.7, and the 1.12 series in 1.12.1.
if(HDF5_VERSION AND (HDF5_VERSION VERSION_LESS 1.10.7 OR HDF5_VERSION MATCHES "^1\\.12\\.0"))
  message(FATAL_ERROR "Laplace needs HDF5 1.10.7 or newer, but not 1.12.0, and found "
    "${HDF5_VERSION}. Name another with -DHDF5_ROOT=FOLDER in a new build folder, or build with "
    "LAPLACE_CONDA=on.")
endif()

set(LAPLACE_HAS_MPI OFF)
if(LAPLACE_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
  set(LAPLACE_HAS_MPI ${MPI_CXX_FOUND})
endif()

if(NOT LAPLACE_GRAPHICS)
  return()
endif()

find_package(glfw3 3.3 REQUIRED)
find_package(glm REQUIRED)
pkg_check_modules(turbojpeg REQUIRED IMPORTED_TARGET libturbojpeg)
find_path(LAPLACE_EGL_HEADERS EGL/egl.h REQUIRED)
find_library(LAPLACE_EGL_LIBRARY EGL REQUIRED)
find_program(LAPLACE_GLAD glad HINTS $ENV{CONDA_PREFIX}/bin /usr/bin REQUIRED
  DOC "The generator of the OpenGL loader, version 2")
include(DearImGui)

set(font_folders PATHS $ENV{CONDA_PREFIX}/fonts /usr/share/fonts
  PATH_SUFFIXES truetype/roboto/unhinted/RobotoTTF truetype/jetbrains-mono truetype/dejavu)
find_file(LAPLACE_FONT NAMES Roboto-Regular.ttf DejaVuSans.ttf REQUIRED ${font_folders}
  DOC "The window's TrueType font")
find_file(LAPLACE_HEADING_FONT NAMES Roboto-Medium.ttf DejaVuSans-Bold.ttf REQUIRED ${font_folders}
  DOC "The window's TrueType font for headings")
find_file(LAPLACE_CODE_FONT NAMES JetBrainsMono-Regular.ttf DejaVuSansMono.ttf REQUIRED
  ${font_folders} DOC "The window's TrueType font for code")
find_file(LAPLACE_SPARE_FONT NAMES DejaVuSans.ttf REQUIRED ${font_folders}
  DOC "The window's TrueType font for the letters that the others lack")
