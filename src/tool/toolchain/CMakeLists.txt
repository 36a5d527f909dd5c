warplab_component(toolchain warplab_base warplab_device warplab_dialect warplab_channel warplab_sandbox
                  warplab_ptx nettle)

list(JOIN target_flags "\",\"" quoted_flags)
set_source_files_properties(clang.c PROPERTIES COMPILE_DEFINITIONS
  "DEFAULT_VERSION=${llvm_default};DEFAULT_CLANG=\"${default_clang}\";GXX=\"${WARPLAB_GXX}\";\
GCC_FOLDER=\"${gcc_folder}\";TARGET_FLAGS=\"${quoted_flags}\"")

set(fetch ${PROJECT_SOURCE_DIR}/scripts/fetch.py)
execute_process(COMMAND ${fetch} cccl RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(WARNING "CCCL could not be fetched, so programs that use Thrust, CUB or libcu++ will be "
                  "refused until scripts/fetch.py cccl succeeds.")
endif()

# The build tree is laid out as an installation, and its headers are the source tree's own.
set(share ${CMAKE_BINARY_DIR}/share/warplab)
file(MAKE_DIRECTORY ${share})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${share}/include SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/.deps/cccl ${share}/cccl SYMBOLIC)

# Cached objects stay valid until the code that made them changes.
file(GLOB_RECURSE recipe *.c *.cpp *.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${recipe} ${fetch})
set(recipe_digest "${target_flags} ${gcc_folder}")
foreach(source ${recipe})
  file(SHA256 ${source} digest)
  string(SHA256 recipe_digest "${recipe_digest}${digest}")
endforeach()
set_source_files_properties(build.c PROPERTIES COMPILE_DEFINITIONS RECIPE="${recipe_digest}")
