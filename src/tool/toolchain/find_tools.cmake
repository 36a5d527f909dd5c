# Finds the compilers that warplab drives, and sets:
#   llvm_versions      those of 19 or later that have a clang and LLVM's C API; the default first
#   llvm_N             the prefix of each
#   WARPLAB_GXX        the g++ that links users' programs
#   target_flags       what makes clang compile for the same system as that g++
#   gcc_folder         the GCC whose C++ headers clang takes
set(WARPLAB_LLVM "" CACHE PATH "The prefix of the default LLVM; if empty, the oldest that serves")

file(GLOB installed /usr/lib/llvm-* /usr/lib64/llvm*)
list(SORT installed COMPARE NATURAL)
foreach(prefix ${WARPLAB_LLVM} $ENV{CONDA_PREFIX} ${installed} /usr/local /usr)
  set(header ${prefix}/include/llvm/Config/llvm-config.h)
  if(EXISTS ${header} AND EXISTS ${prefix}/bin/clang++)
    file(STRINGS ${header} version REGEX "define LLVM_VERSION_MAJOR")
    string(REGEX MATCH "[0-9]+" version "${version}")
    if(version GREATER_EQUAL 19 AND NOT llvm_${version})
      list(APPEND llvm_versions ${version})
      set(llvm_${version} ${prefix})
    endif()
  endif()
endforeach()
if(llvm_versions)
  list(GET llvm_versions 0 llvm_default)
  set(default_clang ${llvm_${llvm_default}}/bin/clang++)
endif()
if(NOT llvm_versions OR (WARPLAB_LLVM AND NOT WARPLAB_LLVM STREQUAL llvm_${llvm_default}))
  message(FATAL_ERROR "warplab needs clang 19 or later with the same LLVM's headers, as from the "
                      "packages clang-19 and llvm-19-dev. scripts/setup gets them, with or without "
                      "root, and -DWARPLAB_LLVM=PREFIX names them.")
endif()

find_program(WARPLAB_GXX g++ REQUIRED DOC "The g++ that links users' programs")
foreach(question dumpmachine print-sysroot print-libgcc-file-name)
  execute_process(COMMAND ${WARPLAB_GXX} -${question} OUTPUT_VARIABLE gxx_${question}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
cmake_path(SET sysroot NORMALIZE "${gxx_print-sysroot}")
set(target_flags --no-default-config --target=${gxx_dumpmachine} --sysroot=${sysroot})

# Left alone, clang takes the newest GCC that has left any file here. That one may lack C++ headers,
# or have some that are too new for clang. So g++'s own are tried first, and then the others'.
cmake_path(SET libgcc NORMALIZE ${gxx_print-libgcc-file-name})
cmake_path(GET libgcc PARENT_PATH own)
cmake_path(GET own PARENT_PATH versions)
file(GLOB others ${versions}/[0-9]*)
list(SORT others COMPARE NATURAL ORDER DESCENDING)
set(trial ${CMAKE_CURRENT_BINARY_DIR}/trial.cu)
file(WRITE ${trial} "#include <cmath>\n#include <limits>\n#include <memory>\n")
foreach(folder ${own} ${others})
  execute_process(
    COMMAND ${default_clang} ${target_flags} --gcc-install-dir=${folder} -std=gnu++17 -nocudainc
            -nocudalib --cuda-path=/nonexistent --cuda-device-only -fsyntax-only -w
            -isystem ${PROJECT_SOURCE_DIR}/include -include cuda_runtime.h ${trial}
    RESULT_VARIABLE status ERROR_VARIABLE complaint)
  if(status EQUAL 0)
    set(gcc_folder ${folder})
    break()
  endif()
  string(APPEND complaints "With ${folder}:\n${complaint}\n")
endforeach()
if(NOT gcc_folder)
  message(FATAL_ERROR "${default_clang} cannot compile CUDA with the C++ headers of any GCC here. "
                      "Install an older g++, or a newer clang.\n${complaints}")
endif()
