find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# Full optimisation would double the time to compile tests, and gain nothing. So would UBSan.
function(mark_as_test target)
  target_compile_options(${target} PRIVATE -O1)
  set_property(TARGET ${target} PROPERTY LAPLACE_IS_TEST ON)
endfunction()

add_library(laplace_scratch STATIC support/scratch.cpp)
target_compile_definitions(laplace_scratch PRIVATE LAPLACE_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(laplace_scratch PUBLIC laplace_options)
mark_as_test(laplace_scratch)

# add_test_program(NAME SOURCES LIBRARY...)
function(add_test_program name sources)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${ARGN} laplace_scratch GTest::gmock_main)
  mark_as_test(${name})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
endfunction()

laplace_find_sources(sources app/* core/* gravity/* heat/* io/* io/*/* run/* support/* teach/*)
laplace_find_sources(graphical render/* app/lecture_test app/opening_test app/soak_test
  app/window_test support/drop support/image support/window_driver)
list(REMOVE_ITEM sources ${graphical} ${CMAKE_CURRENT_SOURCE_DIR}/support/scratch.cpp)
add_test_program(laplace_tests "${sources}" laplace_app rapidcheck ZLIB::ZLIB)
add_dependencies(laplace_tests laplace)
if(LAPLACE_GRAPHICS)
  target_sources(laplace_tests PRIVATE ${graphical})
  # Xlib's macros must reach no other file.
  set_source_files_properties(support/drop.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  find_package(X11 REQUIRED)
  target_link_libraries(laplace_tests PRIVATE laplace_gui laplace_glad PNG::PNG X11::X11)
endif()

# The library alone, with no app and no graphics.
laplace_find_sources(sources library/*)
add_test_program(laplace_library_tests "${sources}" laplace_sim)

add_test_program(laplace_c_tests c/interface_test.cpp laplace_c)

# Checking and marking students' kernels.
laplace_find_sources(sources check/* support/process)
if(NOT LAPLACE_HAS_CUDA)
  list(FILTER sources EXCLUDE REGEX "gpu_compiler_test")
endif()
add_test_program(laplace_check_tests "${sources}" laplace_sim PkgConfig::zip)
add_dependencies(laplace_check_tests laplace)

laplace_find_sources(sources other_gpus/*)
add_test_program(laplace_other_gpus_tests "${sources}" laplace_app)

if(TARGET CUDA::nvrtc)
  add_test_program(laplace_nvrtc_tests nvrtc/plain_kernels_test.cpp laplace_io CUDA::nvrtc)
else()
  add_test(NAME PlainKernels.CompileAloneUnderNvrtc COMMAND sh -c "exit 77")
  set_tests_properties(PlainKernels.CompileAloneUnderNvrtc PROPERTIES SKIP_RETURN_CODE 77)
endif()

# The first python3 on PATH is often a virtual environment without the system's packages.
find_program(LAPLACE_TEST_PYTHON python3 HINTS $ENV{CONDA_PREFIX}/bin /usr/bin REQUIRED)
# A fourth argument chooses among the file's tests, as pytest's -k does.
function(add_outside_test name file imports)
  add_test(NAME ${name} COMMAND sh -c
    [["$0" -c "import $2" || exit 77; exec "$0" -B -m pytest -q -p no:cacheprovider "$1" -k "$3"]]
    ${LAPLACE_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/outside/${file} ${imports} ${ARGN})
  set_tests_properties(${name} PROPERTIES
    SKIP_RETURN_CODE 77 ENVIRONMENT
    "LAPLACE=$<TARGET_FILE:laplace>;CMAKE=${CMAKE_COMMAND};LAPLACE_GRAPHICS=$<BOOL:${LAPLACE_GRAPHICS}>")
endfunction()
add_outside_test(BodyFiles test_body_files.py h5py,pytest)
add_outside_test(BodyTables test_body_tables.py pandas,pytest)
add_outside_test(OutsideReaders test_readers.py h5py,pytest,yt)
add_outside_test(OutsideGrids test_grids.py h5py,pandas,PIL,pytest,tifffile)
add_outside_test(OutsidePynbody test_pynbody.py pynbody,pytest)
add_outside_test(OutsideVtk test_vtk.py numpy,pytest,vtkmodules.vtkIOXdmf2)
add_outside_test(Install test_install.py pytest)
add_outside_test(Serve.Access test_serve_access.py PIL,pytest,websocket)
add_outside_test(Serve.Run test_serve_run.py PIL,pytest,websocket "test_the_page")
add_outside_test(Serve.SameBytes test_serve_run.py PIL,pytest,websocket "not test_the_page")
if(LAPLACE_GRAPHICS)
  add_outside_test(GpuReset test_gpu_reset.py PIL,pytest,websocket)
  add_outside_test(Serve.View test_serve_view.py PIL,pytest,websocket)
  block()
    # Debian has no Playwright, so it is in the package's environment.
    if(LAPLACE_PYTHON)
      set(LAPLACE_TEST_PYTHON ${Python_EXECUTABLE})
    endif()
    add_outside_test(Serve.Browser test_browser.py h5py,PIL,playwright,pytest,websocket)
    set_tests_properties(Serve.Browser PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped")
  endblock()
endif()
add_outside_test(Frameworks.Sources test_frameworks.py pytest "not test_run")
foreach(lang thrust hip sycl opencl openacc openmp numba julia ada)
  add_outside_test(Frameworks.Run/${lang} test_frameworks.py pytest "test_run and ${lang}-")
  # pytest's last line starts so only if nothing failed or passed.
  set_tests_properties(Frameworks.Run/${lang} PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped")
endforeach()
add_outside_test(CExamples.Exports test_c_examples.py h5py,pytest "not test_example")
set(examples with_cc with_cmake in_fortran in_julia in_ada)
# The library then needs the sanitizer's runtime, which the examples do not link.
if(LAPLACE_SANITIZE)
  set(examples)
endif()
foreach(example IN LISTS examples)
  add_outside_test(CExamples.Run/${example} test_c_examples.py h5py,pytest
    "test_example and ${example}")
  set_tests_properties(CExamples.Run/${example} PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped")
endforeach()

if(NOT LAPLACE_PYTHON)
  add_test(NAME Python COMMAND sh -c "exit 77")
  set_tests_properties(Python PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()
file(GLOB files CONFIGURE_DEPENDS python/test_*.py)
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  # pytest lists those that it has skipped.
  add_test(NAME Python.${name} COMMAND ${Python_EXECUTABLE} -B -m pytest -q -rfEs -p no:cacheprovider ${file})
  set_tests_properties(Python.${name} PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python TIMEOUT 600)
endforeach()
