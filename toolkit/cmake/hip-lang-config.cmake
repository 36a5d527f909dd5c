# What CMake links with the objects of its HIP language, for warplab's virtual GPU.
include("${CMAKE_CURRENT_LIST_DIR}/../hip/hip-config.cmake")
set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip::device)
