file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE libraries CONFIGURE_DEPENDS ../libraries/*.c ../driver/*.c ../nvrtc/*.c
     ../mpi/*.c)
add_library(warplab_cudart SHARED ${sources} ${libraries})
set_source_files_properties(../libraries/numbers.c ../libraries/cublas/elementwise.c
  ../libraries/cusparse/product.c PROPERTIES COMPILE_OPTIONS -O3)
warplab_source_options(warplab_cudart)
target_include_directories(warplab_cudart PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(warplab_cudart PRIVATE
                      -Wl,--whole-archive warplab_widths -Wl,--no-whole-archive warplab_context)
# Without a SONAME, a program remembers the path that it was linked with, and so runs by itself even
# if plain gcc linked it.
set_target_properties(warplab_cudart PROPERTIES OUTPUT_NAME warplab NO_SONAME ON)
# It stays loaded because it owns threads, signal handlers and an exit handler.
target_link_options(warplab_cudart PRIVATE LINKER:-z,nodelete LINKER:--exclude-libs,ALL)
# The driver calls this runtime, whichever other one a host such as Python has loaded.
target_link_options(warplab_cudart PRIVATE LINKER:-Bsymbolic-functions)
if(NOT sanitized)
  target_link_options(warplab_cudart PRIVATE LINKER:--no-undefined)
endif()
