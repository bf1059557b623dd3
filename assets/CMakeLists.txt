add_library(laplace_assets STATIC)
set_target_properties(laplace_assets PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(laplace_assets PUBLIC laplace_options)

function(embed_folder function folder pattern)
  cmake_path(ABSOLUTE_PATH folder)
  file(GLOB files CONFIGURE_DEPENDS ${folder}/${pattern})
  laplace_embed(laplace_assets ${function} ${folder} ${files})
endfunction()

embed_folder(embedded_scenes scenes *.toml)
file(GLOB lessons CONFIGURE_DEPENDS lessons/*.cu lessons/*.toml)
laplace_embed(laplace_assets embedded_lessons ${CMAKE_CURRENT_SOURCE_DIR}/lessons ${lessons})
embed_folder(embedded_checker checker *.h*)
embed_folder(embedded_web web page.html)
embed_folder(embedded_recordings recordings *.json)
file(GLOB exercises LIST_DIRECTORIES false CONFIGURE_DEPENDS
  exercises/*.toml exercises/*/*.md exercises/*/*/*)
laplace_embed(laplace_assets embedded_exercises ${CMAKE_CURRENT_SOURCE_DIR}/exercises ${exercises})
if(LAPLACE_GRAPHICS)
  embed_folder(embedded_shaders ${PROJECT_SOURCE_DIR}/shaders *)
  laplace_embed(laplace_assets embedded_fonts ${CMAKE_CURRENT_SOURCE_DIR}
    ${LAPLACE_FONT} ${LAPLACE_HEADING_FONT} ${LAPLACE_CODE_FONT} ${LAPLACE_SPARE_FONT})
endif()
