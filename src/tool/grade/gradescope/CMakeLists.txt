warplab_component(gradescope warplab_grade archive)

# An autograder builds warplab for its own system, so an installation carries the source. The
# course is left out: its solutions would be in view of the sandbox.
set(share ${CMAKE_BINARY_DIR}/share/warplab/gradescope)
file(GLOB_RECURSE carried CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/src/* ${PROJECT_SOURCE_DIR}/include/* ${PROJECT_SOURCE_DIR}/toolkit/*)
list(APPEND carried CMakeLists.txt LICENSE environment.yml scripts/setup scripts/fetch.py)
list(TRANSFORM carried PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE carried_paths)
file(MAKE_DIRECTORY ${share})
add_custom_command(OUTPUT ${share}/warplab.tar.gz VERBATIM
  COMMAND ${CMAKE_COMMAND} -E tar czf ${share}/warplab.tar.gz ${carried}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  DEPENDS ${carried_paths})
add_custom_target(warplab_source_archive DEPENDS ${share}/warplab.tar.gz)
add_dependencies(warplab_gradescope warplab_source_archive)

foreach(script setup.sh run_autograder)
  configure_file(scripts/${script} ${share}/${script} COPYONLY)
endforeach()
