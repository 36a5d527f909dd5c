cmake_minimum_required(VERSION 3.18)
project(shapes LANGUAGES C CXX CUDA)
find_package(CUDAToolkit REQUIRED)

add_library(kernels STATIC scale.cu variables.cu sum.cu)
set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON)

add_executable(shapes main.cpp plain.c)
target_link_libraries(shapes kernels CUDA::cudart CUDA::cublas)
