warplab_component(course warplab_toolchain warplab_dialect inih cmark m)

# The built-in pack is the source tree's own, so that a change to a lab needs no rebuild.
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/share/warplab)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/course ${CMAKE_BINARY_DIR}/share/warplab/course SYMBOLIC)
