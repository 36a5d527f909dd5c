# The table of names is a header of "#define hipX cudaX" rows. From it come the rows of dialect.c,
# and the headers that build CUDA programs with hipcc.
set(table ${PROJECT_SOURCE_DIR}/include/hip/warplab_names.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
file(STRINGS ${table} rows REGEX "^#define ")
set(pairs "")
set(cuda_over_hip "// CUDA's names for HIP's runtime.\n#pragma once\n#include <hip/hip_runtime.h>\n")
foreach(row ${rows})
  string(REGEX MATCH "^#define ([A-Za-z0-9_]+) ([A-Za-z0-9_]+)$" row "${row}")
  string(APPEND pairs "{\"${CMAKE_MATCH_1}\", \"${CMAKE_MATCH_2}\"},\n")
  string(APPEND cuda_over_hip
         "#ifndef ${CMAKE_MATCH_2}\n#define ${CMAKE_MATCH_2} ${CMAKE_MATCH_1}\n#endif\n")
endforeach()
file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/name_pairs.inc CONTENT "${pairs}")

warplab_component(dialect warplab_base)
target_include_directories(warplab_dialect PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# Include folders for real cards. Neither holds a header that would hide one of the vendor's own.
set(share ${CMAKE_BINARY_DIR}/share/warplab)
file(READ cuda_over_hip.h additions)
string(APPEND cuda_over_hip "${additions}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cuda_over_hip.h)
file(CONFIGURE OUTPUT ${share}/cuda-over-hip/cuda_runtime.h CONTENT "${cuda_over_hip}" @ONLY)
foreach(header cuda.h cuda_runtime_api.h device_launch_parameters.h)
  file(CONFIGURE OUTPUT ${share}/cuda-over-hip/${header} CONTENT "#include \"cuda_runtime.h\"\n")
endforeach()
configure_file(cuda_warps.h ${share}/cuda-over-hip/cuda_warps.h COPYONLY)
set(own_meanings "")
set(cudas_meanings "// The names that cuda_warps.h stands for.\n")
foreach(name warpSize __activemask __syncwarp __ballot_sync __any_sync __all_sync __uni_sync
        __shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync __match_any_sync
        __match_all_sync __reduce_add_sync __reduce_min_sync __reduce_max_sync __reduce_and_sync
        __reduce_or_sync __reduce_xor_sync)
  string(APPEND own_meanings "#undef ${name}\n")
  string(APPEND cudas_meanings "#undef ${name}\n#define ${name} __warplab_${name}\n")
endforeach()
file(CONFIGURE OUTPUT ${share}/cuda-over-hip/cuda_warp_names.h CONTENT "${cudas_meanings}")
# HIP's own headers mean the card's width by these names.
foreach(pair cuda_fp16.h:hip_fp16.h cooperative_groups.h:hip_cooperative_groups.h)
  string(REGEX MATCH "(.*):(.*)" pair ${pair})
  file(CONFIGURE OUTPUT ${share}/cuda-over-hip/${CMAKE_MATCH_1}
       CONTENT "#include \"cuda_runtime.h\"\n${own_meanings}#include <hip/${CMAKE_MATCH_2}>
#ifndef __WARPLAB_HIP_SOURCE\n#include \"cuda_warp_names.h\"\n#endif\n")
endforeach()
file(MAKE_DIRECTORY ${share}/hip-over-cuda)
file(CREATE_LINK ../include/hip ${share}/hip-over-cuda/hip SYMBOLIC)
