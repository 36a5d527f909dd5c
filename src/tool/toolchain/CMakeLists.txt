warplab_component(toolchain warplab_base warplab_device warplab_dialect warplab_channel warplab_sandbox
                  nettle)

# The build tree is laid out as an installation, and its headers are the source tree's own.
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/share/warplab)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${CMAKE_BINARY_DIR}/share/warplab/include SYMBOLIC)

# Cached objects stay valid until the code that made them changes.
file(GLOB recipe *.c ir/*.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${recipe})
foreach(source ${recipe})
  file(SHA1 ${source} digest)
  string(SHA1 recipe_digest "${recipe_digest}${digest}")
endforeach()
set_source_files_properties(build.c PROPERTIES COMPILE_DEFINITIONS RECIPE="${recipe_digest}")
