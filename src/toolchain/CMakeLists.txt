warplab_component(toolchain warplab_base warplab_device warplab_report)

# The build tree is laid out as an installation, and its headers are the source tree's own.
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/share/warplab)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${CMAKE_BINARY_DIR}/share/warplab/include SYMBOLIC)
