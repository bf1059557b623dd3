# laplace_embed(TARGET FUNCTION FILE...) compiles the files into TARGET, where
# `std::span<const EmbeddedFile> laplace::FUNCTION()` lists them.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(laplace_embed target function)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
    add_custom_command(OUTPUT ${source}
      COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DSOURCE=${source} "-DFILES=${ARGN}"
        -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      COMMENT "Embedding ${function}" VERBATIM)
    target_sources(${target} PRIVATE ${source})
  endfunction()
  return()
endif()

set(rows "")
foreach(path IN LISTS FILES)
  get_filename_component(name ${path} NAME)
  file(READ ${path} bytes HEX)
  file(SIZE ${path} size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND rows "    {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${SOURCE} "#include \"assets/embedded.hpp\"
#pragma GCC diagnostic ignored \"-Woverlength-strings\"
std::span<const laplace::EmbeddedFile> laplace::${FUNCTION}() {
  static constexpr EmbeddedFile files[] = {\n${rows}  };
  return files;
}
")
