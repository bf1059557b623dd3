# All but the command line is a library, so that tests can work the window from inside.
add_library(laplace_app STATIC
  batch/batch_run.cpp
  batch/progress.cpp
  batch/run_plan.cpp
  batch/run_record.cpp
  batch/stop_request.cpp
  bench/bench.cpp
  bench/ceilings.cpp
  bench/gravity_bench.cpp
  bench/heat_bench.cpp
  bench/heat_problem.cpp
  bench/heat_reference.cpp
  bench/limits.cpp
  bench/output.cpp
  bench/plan.cpp
  bench/runner.cpp
  bench/timing.cpp
  failure.cpp
  live/fit.cpp
  live/knobs.cpp
  live/materials.cpp
  live/saving.cpp
  live/session.cpp
  live/session_edits.cpp
  live/session_steps.cpp
  machine.cpp
  report.cpp
  teach/comparison.cpp
  teach/growth.cpp
  teach/lesson.cpp
  teach/line_diff.cpp
  teach/listing.cpp
  teach/recording.cpp
  teach/syntax.cpp
  teach/trial.cpp
  verify/problems.cpp)
target_link_libraries(laplace_app
  PUBLIC laplace_io laplace_lab nlohmann_json::nlohmann_json
  PRIVATE laplace_assets laplace_listings tomlplusplus::tomlplusplus ZLIB::ZLIB)

add_executable(laplace
  cluster/job.cpp
  command_line.cpp
  commands/bench.cpp
  commands/bench_forcing.cpp
  commands/bench_lessons.cpp
  commands/default.cpp
  commands/diff.cpp
  commands/export.cpp
  commands/info.cpp
  commands/potential.cpp
  commands/run.cpp
  commands/verify.cpp
  main.cpp)
target_link_libraries(laplace PRIVATE laplace_app CLI11::CLI11)

if(LAPLACE_HAS_MPI)
  target_sources(laplace PRIVATE cluster/mpi_job.cpp)
  target_link_libraries(laplace PRIVATE MPI::MPI_CXX)
else()
  target_sources(laplace PRIVATE cluster/no_mpi.cpp)
endif()

if(NOT LAPLACE_GRAPHICS)
  target_sources(laplace PRIVATE commands/no_graphics.cpp)
  return()
endif()

add_library(laplace_gui STATIC
  film/movie.cpp
  film/reel.cpp
  gui/actions.cpp
  gui/history.cpp
  gui/keys.cpp
  gui/kit/imgui_layer.cpp
  gui/kit/lettering.cpp
  gui/kit/plot.cpp
  gui/kit/theme.cpp
  gui/kit/widgets.cpp
  gui/measurements.cpp
  gui/panel/kernel.cpp
  gui/panel/lesson_card.cpp
  gui/panel/look.cpp
  gui/panel/panel.cpp
  gui/panel/physics.cpp
  gui/panel/scene.cpp
  gui/panel/speed.cpp
  gui/pointer.cpp
  gui/screen.cpp
  gui/sheets/bar_chart.cpp
  gui/sheets/code.cpp
  gui/sheets/growth_chart.cpp
  gui/sheets/launch.cpp
  gui/sheets/profile.cpp
  gui/sheets/provenance.cpp
  gui/sheets/races.cpp
  gui/sheets/roofline.cpp
  gui/sheets/sheets.cpp
  gui/stage/annotations.cpp
  gui/stage/legend.cpp
  gui/stage/ownership.cpp
  gui/stage/stage.cpp
  gui/viewer.cpp
  live/worker.cpp)
target_link_libraries(laplace_gui
  PUBLIC laplace_app laplace_render laplace_imgui
  PRIVATE laplace_assets)
# Laying out a panel is not where the time goes, and this halves the time to compile it.
target_compile_options(laplace_gui PRIVATE $<$<CONFIG:Release>:-O1>)
target_sources(laplace PRIVATE commands/render.cpp commands/view.cpp)
target_link_libraries(laplace PRIVATE laplace_gui)
