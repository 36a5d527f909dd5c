file(GLOB sources CONFIGURE_DEPENDS *.c schedule/*.c interpret/*.c compile/*.c compile/plan/*.c
     compile/write/*.c compile/run/*.c texture/*.c)
list(FILTER sources EXCLUDE REGEX "engine/lanes\\.c$")
warplab_for_each_width(engine ${sources})
add_library(warplab_engine STATIC lanes.c $<TARGET_OBJECTS:warplab_engine32>)
warplab_source_options(warplab_engine)
target_link_libraries(warplab_engine PUBLIC warplab_ir warplab_memory warplab_base m ${CMAKE_DL_LIBS})
# Registers and device memory are untyped bytes, and a kernel says itself what is fused.
set(arithmetic -fno-strict-aliasing -ffp-contract=off)
if(WARPLAB_SANITIZE)
  # The warps' predicates lie 4 bytes apart. Only a Reg's mask is touched there, but clang asks for
  # the alignment of the whole.
  list(APPEND arithmetic -fno-sanitize=alignment)
endif()
set_property(TARGET ${both} APPEND PROPERTY COMPILE_OPTIONS ${arithmetic})
if(NOT sanitized)
  set_source_files_properties(compile/run/lanes.c compile/run/stack.c interpret/atomic.c
                              PROPERTIES COMPILE_OPTIONS -O3)
  # A vector load of words that were just stored one by one stalls.
  set_source_files_properties(compile/run/fit.c PROPERTIES COMPILE_OPTIONS "-O3;-fno-tree-vectorize;-fno-tree-slp-vectorize")
  set_source_files_properties(texture/locate.c texture/sample.c
                              PROPERTIES COMPILE_OPTIONS "-O3;-g1;-fno-math-errno;-fno-trapping-math")
endif()

# The handlers are built once for each instruction set, and chosen at run time. A sanitizer
# keeps their loops from being vectorized, so its build has only the baseline.
file(GLOB handlers CONFIGURE_DEPENDS interpret/simd/*.c)
function(warplab_simd_variant variant)
  warplab_for_each_width(${variant}_ ${handlers})
  foreach(target ${both})
    target_compile_definitions(${target} PRIVATE SIMD_VARIANT=${variant})
    target_compile_options(${target} PRIVATE ${arithmetic} -fno-math-errno -g1 -fno-trapping-math
                           -fno-stack-protector ${ARGN})
    if(sanitized)
      target_compile_options(${target} PRIVATE -Wno-pass-failed)
    else()
      target_compile_options(${target} PRIVATE -O3)
    endif()
    warplab_not_fuzzed(${target})
  endforeach()
  target_sources(warplab_engine PRIVATE $<TARGET_OBJECTS:warplab_${variant}_32>)
endfunction()

warplab_simd_variant(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT sanitized)
  set_source_files_properties(interpret/handlers.c PROPERTIES COMPILE_DEFINITIONS HAS_AVX_VARIANTS)
  set(avx2 -mavx2 -mfma -mf16c -mbmi -mbmi2 -mpopcnt)
  warplab_simd_variant(avx2 ${avx2})
  warplab_simd_variant(avx512 ${avx2} -mavx512f -mavx512vl -mavx512bw -mavx512dq)
endif()

# lib/warplab/rows-NAME.bc is what compiled kernels inline on a processor of that name, for
# warps of any width.
function(warplab_rows name)
  set(rows ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/warplab/rows-${name}.bc)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/compile/rows/rows.c)
  add_custom_command(OUTPUT ${rows} DEPENDS ${source} DEPFILE rows-${name}.d
    COMMAND ${default_clang} -x c ${target_flags} ${ARGN} -O2 -fPIC -ffp-contract=off -fno-math-errno
            -DWARPLAB_WARP_SIZE=64 -fsigned-char -D_GNU_SOURCE -I${PROJECT_SOURCE_DIR}/src -Wno-pass-failed -emit-llvm
            -c ${source} -o ${rows} -MD -MF rows-${name}.d)
  add_custom_target(rows-${name} ALL DEPENDS ${rows})
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  warplab_rows(avx2 -march=x86-64-v3)
  warplab_rows(avx512 -march=x86-64-v4 -mprefer-vector-width=512)
else()
  warplab_rows(baseline)
endif()
