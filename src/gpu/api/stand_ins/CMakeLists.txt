# What a program gets when it opens one of NVIDIA's libraries by name. dlsym also searches what a
# library needs, so all but NVVM's functions are libwarplab's.
add_library(warplab_driver MODULE nvvm.c)
warplab_source_options(warplab_driver)
# It is installed by copying its folder, so it holds no path of the build, not even libwarplab's.
add_dependencies(warplab_driver warplab_cudart)
target_link_libraries(warplab_driver PRIVATE -L${CMAKE_LIBRARY_OUTPUT_DIRECTORY} -lwarplab)
set(folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/warplab/driver)
set_target_properties(warplab_driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
  LIBRARY_OUTPUT_DIRECTORY ${folder} BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/../..)
target_link_options(warplab_driver PRIVATE -s)
file(MAKE_DIRECTORY ${folder})
foreach(name cuda.so nvrtc.so nvrtc.so.12 nvrtc.so.13 nvvm.so nvvm.so.4)
  file(CREATE_LINK libcuda.so.1 ${folder}/lib${name} SYMBOLIC)
endforeach()
