// HIP's modules and contexts are the driver API's, but return the runtime's type of error. The two
// number their errors alike.
#pragma once
#include <cuda.h>

#include "warplab_names.h"

#undef hipModuleLoad
#define hipModuleLoad(...) ((hipError_t)cuModuleLoad(__VA_ARGS__))
#undef hipModuleLoadData
#define hipModuleLoadData(...) ((hipError_t)cuModuleLoadData(__VA_ARGS__))
#undef hipModuleLoadDataEx
#define hipModuleLoadDataEx(...) ((hipError_t)cuModuleLoadDataEx(__VA_ARGS__))
#undef hipModuleUnload
#define hipModuleUnload(...) ((hipError_t)cuModuleUnload(__VA_ARGS__))
#undef hipModuleGetFunction
#define hipModuleGetFunction(...) ((hipError_t)cuModuleGetFunction(__VA_ARGS__))
#undef hipModuleGetGlobal
#define hipModuleGetGlobal(address, ...)                                                           \
  ((hipError_t)cuModuleGetGlobal((CUdeviceptr *)(address), __VA_ARGS__))
#undef hipFuncGetAttribute
#define hipFuncGetAttribute(...) ((hipError_t)cuFuncGetAttribute(__VA_ARGS__))
#undef hipCtxCreate
#define hipCtxCreate(...) ((hipError_t)cuCtxCreate(__VA_ARGS__))
#undef hipCtxDestroy
#define hipCtxDestroy(...) ((hipError_t)cuCtxDestroy(__VA_ARGS__))
#undef hipCtxGetCurrent
#define hipCtxGetCurrent(...) ((hipError_t)cuCtxGetCurrent(__VA_ARGS__))
#undef hipCtxSetCurrent
#define hipCtxSetCurrent(...) ((hipError_t)cuCtxSetCurrent(__VA_ARGS__))
#undef hipCtxPushCurrent
#define hipCtxPushCurrent(...) ((hipError_t)cuCtxPushCurrent(__VA_ARGS__))
#undef hipCtxPopCurrent
#define hipCtxPopCurrent(...) ((hipError_t)cuCtxPopCurrent(__VA_ARGS__))
#undef hipCtxGetDevice
#define hipCtxGetDevice(...) ((hipError_t)cuCtxGetDevice(__VA_ARGS__))
#undef hipCtxSynchronize
#define hipCtxSynchronize(...) ((hipError_t)cuCtxSynchronize(__VA_ARGS__))
#undef hipDevicePrimaryCtxRetain
#define hipDevicePrimaryCtxRetain(...) ((hipError_t)cuDevicePrimaryCtxRetain(__VA_ARGS__))
#undef hipDevicePrimaryCtxRelease
#define hipDevicePrimaryCtxRelease(...) ((hipError_t)cuDevicePrimaryCtxRelease(__VA_ARGS__))
#undef hipModuleLaunchKernel
#define hipModuleLaunchKernel(...) ((hipError_t)cuLaunchKernel(__VA_ARGS__))
#undef hipModuleLaunchCooperativeKernel
#define hipModuleLaunchCooperativeKernel(...) ((hipError_t)cuLaunchCooperativeKernel(__VA_ARGS__))
#undef hipModuleOccupancyMaxActiveBlocksPerMultiprocessor
#define hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(...)                                    \
  ((hipError_t)cuOccupancyMaxActiveBlocksPerMultiprocessor(__VA_ARGS__))
#undef hipModuleOccupancyMaxPotentialBlockSize
#define hipModuleOccupancyMaxPotentialBlockSize(grid, block, function, ...)                        \
  ((hipError_t)cuOccupancyMaxPotentialBlockSize(grid, block, function, NULL, __VA_ARGS__))
