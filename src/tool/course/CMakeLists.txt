# GitHub's fork of cmark has the same interface, and some systems have only that.
find_library(CMARK NAMES cmark cmark-gfm NAMES_PER_DIR REQUIRED)
warplab_component(course warplab_runner warplab_page warplab_dialect ${CMARK} m)
if(CMARK MATCHES "libcmark-gfm[^/]*$")
  set_source_files_properties(markdown.c PROPERTIES COMPILE_DEFINITIONS CMARK_IS_FORK)
endif()

# The built-in pack is the source tree's own, so that a change to a lab needs no rebuild.
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/share/warplab)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/course ${CMAKE_BINARY_DIR}/share/warplab/course SYMBOLIC)
