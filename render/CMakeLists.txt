add_library(laplace_render STATIC
  body_view.cpp
  camera.cpp
  cell_view.cpp
  colour_map.cpp
  egl_context.cpp
  gl.cpp
  grid_view.cpp
  hand_over.cpp
  picture.cpp
  renderer.cpp
  volume_view.cpp
  well_view.cpp
  window.cpp)
target_link_libraries(laplace_render
  PUBLIC laplace_core glm::glm
  PRIVATE laplace_assets glfw OpenGL::EGL OpenGL::OpenGL PNG::PNG)
if(LAPLACE_HAS_CUDA)
  target_sources(laplace_render PRIVATE cuda_bridge.cpp)
endif()
