# lib/warplab/fft.so is apart from libwarplab, so that only a program that uses cuFFT loads it, and
# the C++ library with it.
enable_language(CXX)
find_path(EIGEN_FOLDER unsupported/Eigen/FFT PATH_SUFFIXES eigen3 REQUIRED)
add_library(warplab_fft MODULE lines.cpp)
warplab_source_options(warplab_fft)
target_include_directories(warplab_fft SYSTEM PRIVATE ${EIGEN_FOLDER})
target_compile_options(warplab_fft PRIVATE -g0 $<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range>)
set_target_properties(warplab_fft PROPERTIES OUTPUT_NAME fft PREFIX "" CXX_STANDARD 17
  CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/warplab)
