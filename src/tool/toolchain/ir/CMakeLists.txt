# lib/warplab/rewrite-N.so is the plugin for clang N. It is linked with no LLVM: it uses the one in
# the clang that loads it.
enable_language(CXX)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
set_source_files_properties(plugin.cpp PROPERTIES COMPILE_OPTIONS "-O0;-g0;-fno-rtti")
foreach(version ${llvm_versions})
  set(plugin rewrite-${version})
  add_library(${plugin} MODULE ${sources})
  warplab_source_options(${plugin})
  target_include_directories(${plugin} SYSTEM PRIVATE ${llvm_${version}}/include)
  target_link_libraries(${plugin} PRIVATE warplab_base)
  set_target_properties(${plugin} PROPERTIES PREFIX "" CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/warplab)
endforeach()
