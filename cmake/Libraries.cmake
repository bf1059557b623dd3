find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C HL)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(muparser REQUIRED IMPORTED_TARGET muparser)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

if(NOT LAPLACE_GRAPHICS)
  return()
endif()

find_package(glfw3 3.3 REQUIRED)
find_package(glm REQUIRED)
pkg_check_modules(egl REQUIRED IMPORTED_TARGET egl)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
set(font_folders PATHS /usr/share/fonts
  PATH_SUFFIXES truetype/roboto/unhinted/RobotoTTF truetype/jetbrains-mono truetype/dejavu)
find_file(LAPLACE_FONT NAMES Roboto-Regular.ttf DejaVuSans.ttf REQUIRED ${font_folders}
  DOC "The window's TrueType font")
find_file(LAPLACE_HEADING_FONT NAMES Roboto-Medium.ttf DejaVuSans-Bold.ttf REQUIRED ${font_folders}
  DOC "The window's TrueType font for headings")
find_file(LAPLACE_CODE_FONT NAMES JetBrainsMono-Regular.ttf DejaVuSansMono.ttf REQUIRED
  ${font_folders} DOC "The window's TrueType font for code")

# The first python3 on PATH is often a virtual environment without the system's packages.
function(laplace_python_has_glad result python)
  execute_process(COMMAND ${python} -c "import glad" RESULT_VARIABLE failed ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(LAPLACE_GLAD_PYTHON python3 HINTS /usr/bin VALIDATOR laplace_python_has_glad REQUIRED)

set(glad_dir ${PROJECT_BINARY_DIR}/glad)
add_custom_command(OUTPUT ${glad_dir}/src/gl.c ${glad_dir}/include/glad/gl.h
  COMMAND ${LAPLACE_GLAD_PYTHON} -m glad --quiet --reproducible --api gl:core=3.3 --extensions=
    --out-path ${glad_dir} c
  COMMENT "Generating the OpenGL loader" VERBATIM)
add_library(glad STATIC ${glad_dir}/src/gl.c)
target_include_directories(glad SYSTEM PUBLIC ${glad_dir}/include)
