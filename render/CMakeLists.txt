# --reproducible makes glad use the specification that it ships with, and not the network.
set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h
  COMMAND ${LAPLACE_GLAD} --quiet --reproducible --api gl:core=3.3 --extensions=GL_KHR_robustness
    --out-path ${glad} c
  COMMENT "Generating the OpenGL loader" VERBATIM)
add_library(laplace_glad STATIC ${glad}/src/gl.c)
target_include_directories(laplace_glad SYSTEM PUBLIC ${glad}/include)

laplace_find_sources(sources gl/* views/*)
if(NOT LAPLACE_HAS_CUDA)
  list(FILTER sources EXCLUDE REGEX "cuda_bridge")
endif()
add_library(laplace_render STATIC ${sources})
target_include_directories(laplace_render SYSTEM PRIVATE ${LAPLACE_EGL_HEADERS})
target_link_libraries(laplace_render
  PUBLIC laplace_core glm::glm
  PRIVATE laplace_assets laplace_glad PkgConfig::turbojpeg ${LAPLACE_EGL_LIBRARY})
