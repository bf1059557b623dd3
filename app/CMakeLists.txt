add_executable(laplace
  batch/batch_run.cpp
  batch/progress.cpp
  batch/run_plan.cpp
  batch/run_record.cpp
  batch/stop_request.cpp
  bench/gravity_bench.cpp
  bench/heat_bench.cpp
  bench/timing.cpp
  command_line.cpp
  commands/bench.cpp
  commands/default.cpp
  commands/diff.cpp
  commands/export.cpp
  commands/info.cpp
  commands/potential.cpp
  commands/run.cpp
  live/fit.cpp
  main.cpp
  report.cpp)
target_link_libraries(laplace PRIVATE laplace_io CLI11::CLI11 nlohmann_json::nlohmann_json)

if(LAPLACE_GRAPHICS)
  target_sources(laplace PRIVATE
    commands/render.cpp
    commands/view.cpp
    gui/actions.cpp
    gui/colour_bar.cpp
    gui/imgui_layer.cpp
    gui/panel.cpp
    gui/panel_kernel.cpp
    gui/panel_scene.cpp
    gui/panel_timing.cpp
    gui/panel_view.cpp
    gui/viewer.cpp
    live/session.cpp
    live/worker.cpp)
  target_link_libraries(laplace PRIVATE laplace_render laplace_assets PkgConfig::imgui)
else()
  target_sources(laplace PRIVATE commands/no_graphics.cpp)
endif()
