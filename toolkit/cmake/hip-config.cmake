# find_package(hip), for warplab's virtual GPU.
get_filename_component(_warplab_toolkit "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
foreach(prefix hip HIP)
  set(${prefix}_INCLUDE_DIR "${_warplab_toolkit}/include")
  set(${prefix}_INCLUDE_DIRS "${_warplab_toolkit}/include")
  set(${prefix}_LIB_INSTALL_DIR "${_warplab_toolkit}/lib")
  set(${prefix}_BIN_INSTALL_DIR "${_warplab_toolkit}/bin")
  set(${prefix}_HIPCC_EXECUTABLE "${_warplab_toolkit}/bin/hipcc")
  set(${prefix}_LIBRARIES hip::host hip::device)
endforeach()
execute_process(COMMAND "${_warplab_toolkit}/bin/hipconfig" --platform OUTPUT_VARIABLE HIP_PLATFORM)
foreach(target hip::host hip::device hip::amdhip64)
  if(NOT TARGET ${target})
    add_library(${target} INTERFACE IMPORTED)
    set_target_properties(${target} PROPERTIES
      INTERFACE_INCLUDE_DIRECTORIES "${_warplab_toolkit}/include"
      INTERFACE_LINK_LIBRARIES "${_warplab_toolkit}/lib/libamdhip64.so")
  endif()
endforeach()

# Projects look for ROCm's tools under these, which they would set to /opt/rocm.
foreach(variable ROCM_ROOT ROCM_PATH)
  set(${variable} "${_warplab_toolkit}" CACHE PATH "warplab's stand-in for ROCm" FORCE)
endforeach()
include("${CMAKE_CURRENT_LIST_DIR}/hip-machine-code.cmake")
