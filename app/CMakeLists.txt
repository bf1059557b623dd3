# All but the commands is a library, so that tests can work the window from inside.
set(shared_by_commands cli/bench_output.cpp cli/stop_request.cpp)
set(graphical_commands cli/render.cpp cli/render_lesson.cpp cli/run_pictures.cpp cli/view.cpp)

laplace_find_sources(sources console/* teach/* verify/* web/*)
add_library(laplace_app STATIC ${sources} ${shared_by_commands})
target_link_libraries(laplace_app
  PUBLIC laplace_sim
  PRIVATE laplace_assets laplace_listings tomlplusplus::tomlplusplus ZLIB::ZLIB Boost::headers
    PkgConfig::crypto)
# Beast is slow to compile, and would be compiled again for every change beside it.
set_source_files_properties(web/http.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

file(GLOB commands RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS cli/*.cpp)
list(REMOVE_ITEM commands ${shared_by_commands} ${graphical_commands} cli/no_graphics.cpp)
add_executable(laplace cluster/job.cpp ${commands})
target_link_libraries(laplace PRIVATE laplace_app CLI11::CLI11)
laplace_compile_quickly(laplace laplace_app)

if(LAPLACE_HAS_MPI)
  target_sources(laplace PRIVATE cluster/mpi_job.cpp)
  target_link_libraries(laplace PRIVATE MPI::MPI_CXX)
else()
  target_sources(laplace PRIVATE cluster/no_mpi.cpp)
endif()

if(NOT LAPLACE_GRAPHICS)
  target_sources(laplace PRIVATE cli/no_graphics.cpp)
  return()
endif()

laplace_find_sources(sources film/* gui/* gui/*/*)
add_library(laplace_gui STATIC ${sources})
target_link_libraries(laplace_gui
  PUBLIC laplace_app laplace_render laplace_imgui
  PRIVATE laplace_assets)
laplace_compile_quickly(laplace_gui)
target_sources(laplace PRIVATE ${graphical_commands})
target_link_libraries(laplace PRIVATE laplace_gui)
