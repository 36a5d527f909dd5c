// The C++ overloads of the runtime API: typed pointers, symbols by reference, kernels by name.
#pragma once
#include "block_size.h"

#ifdef __cplusplus
#include "registration.h"

extern "C++" {

// Allocation

template <class T> WARPLAB_WRAPPER cudaError_t cudaMalloc(T **ptr, size_t size) {
  return ::cudaMalloc((void **)(void *)ptr, size);
}

template <class T>
WARPLAB_WRAPPER cudaError_t cudaMallocPitch(T **ptr, size_t *pitch, size_t width, size_t height) {
  return ::cudaMallocPitch((void **)(void *)ptr, pitch, width, height);
}

template <class T>
WARPLAB_WRAPPER cudaError_t cudaMallocAsync(T **ptr, size_t size, cudaStream_t stream) {
  return ::cudaMallocAsync((void **)(void *)ptr, size, stream);
}

template <class T>
WARPLAB_WRAPPER cudaError_t cudaMallocFromPoolAsync(T **ptr, size_t size, cudaMemPool_t pool,
                                                    cudaStream_t stream) {
  return ::cudaMallocFromPoolAsync((void **)(void *)ptr, size, pool, stream);
}

template <class T>
WARPLAB_WRAPPER cudaError_t cudaMallocAsync(T **ptr, size_t size, cudaMemPool_t pool,
                                            cudaStream_t stream) {
  return ::cudaMallocFromPoolAsync((void **)(void *)ptr, size, pool, stream);
}

template <class T> WARPLAB_WRAPPER cudaError_t cudaMallocHost(T **ptr, size_t size) {
  return ::cudaMallocHost((void **)(void *)ptr, size);
}

template <class T>
WARPLAB_WRAPPER cudaError_t cudaMallocHost(T **ptr, size_t size, unsigned flags) {
  return ::cudaHostAlloc((void **)(void *)ptr, size, flags);
}

template <class T> WARPLAB_WRAPPER cudaError_t cudaHostAlloc(T **ptr, size_t size, unsigned flags) {
  return ::cudaHostAlloc((void **)(void *)ptr, size, flags);
}

template <class T>
WARPLAB_WRAPPER cudaError_t cudaHostGetDevicePointer(T **devPtr, void *hostPtr, unsigned flags) {
  return ::cudaHostGetDevicePointer((void **)(void *)devPtr, hostPtr, flags);
}

// Managed memory

template <class T>
WARPLAB_WRAPPER cudaError_t cudaMallocManaged(T **ptr, size_t size,
                                              unsigned flags = cudaMemAttachGlobal) {
  return ::cudaMallocManaged((void **)(void *)ptr, size, flags);
}

template <class T>
WARPLAB_WRAPPER cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, T *ptr, size_t length = 0,
                                                     unsigned flags = cudaMemAttachSingle) {
  return ::cudaStreamAttachMemAsync(stream, (void *)ptr, length, flags);
}

WARPLAB_WRAPPER cudaMemLocation __warplab_location(int device) {
  cudaMemLocation location = {
      device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
  return location;
}

WARPLAB_REMOVED("the form that takes a cudaMemLocation and flags")
WARPLAB_WRAPPER cudaError_t cudaMemPrefetchAsync(const void *ptr, size_t count, int device,
                                                 cudaStream_t stream = 0) {
  return ::cudaMemPrefetchAsync(ptr, count, __warplab_location(device), 0, stream);
}

WARPLAB_REMOVED("the form that takes a cudaMemLocation")
WARPLAB_WRAPPER cudaError_t cudaMemAdvise(const void *ptr, size_t count, cudaMemoryAdvise advice,
                                          int device) {
  return ::cudaMemAdvise(ptr, count, advice, __warplab_location(device));
}

// Symbols

template <class T>
WARPLAB_WRAPPER cudaError_t cudaGetSymbolAddress(void **devPtr, const T &symbol) {
  return ::cudaGetSymbolAddress(devPtr, (const void *)&symbol);
}

template <class T> WARPLAB_WRAPPER cudaError_t cudaGetSymbolSize(size_t *size, const T &symbol) {
  return ::cudaGetSymbolSize(size, (const void *)&symbol);
}

template <class T>
WARPLAB_WRAPPER cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *src, size_t count,
                                               size_t offset = 0,
                                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return ::cudaMemcpyToSymbol((const void *)&symbol, src, count, offset, kind);
}

template <class T>
WARPLAB_WRAPPER cudaError_t cudaMemcpyFromSymbol(void *dst, const T &symbol, size_t count,
                                                 size_t offset = 0,
                                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return ::cudaMemcpyFromSymbol(dst, (const void *)&symbol, count, offset, kind);
}

template <class T>
WARPLAB_WRAPPER cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *src, size_t count,
                                                    size_t offset = 0,
                                                    cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                                    cudaStream_t stream = 0) {
  return ::cudaMemcpyToSymbolAsync((const void *)&symbol, src, count, offset, kind, stream);
}

template <class T>
WARPLAB_WRAPPER cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const T &symbol, size_t count,
                                                      size_t offset = 0,
                                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                                      cudaStream_t stream = 0) {
  return ::cudaMemcpyFromSymbolAsync(dst, (const void *)&symbol, count, offset, kind, stream);
}

// Events

WARPLAB_WRAPPER cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags) {
  return ::cudaEventCreateWithFlags(event, flags);
}

// Kernels

template <class T>
WARPLAB_WRAPPER cudaError_t cudaLaunchKernel(T *func, dim3 grid, dim3 block, void **args,
                                             size_t sharedMem = 0, cudaStream_t stream = 0) {
  return ::cudaLaunchKernel((const void *)func, grid, block, args, sharedMem, stream);
}

template <class T>
WARPLAB_WRAPPER cudaError_t cudaLaunchCooperativeKernel(T *func, dim3 grid, dim3 block, void **args,
                                                        size_t sharedMem = 0,
                                                        cudaStream_t stream = 0) {
  return ::cudaLaunchCooperativeKernel((const void *)func, grid, block, args, sharedMem, stream);
}

#if __cplusplus >= 201103L
// Calling `run` converts the arguments to the kernel's own parameter types.
template <class... Parameters> struct __warplab_launcher {
  static WARPLAB_WRAPPER cudaError_t run(const cudaLaunchConfig_t *config, const void *func,
                                         Parameters... values) {
    void *args[] = {(void *)&values..., nullptr};
    return ::cudaLaunchKernelExC(config, func, args);
  }
};

template <class... Parameters, class... Arguments>
WARPLAB_WRAPPER cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config,
                                               void (*func)(Parameters...), Arguments &&...args) {
  return __warplab_launcher<Parameters...>::run(config, (const void *)func,
                                                static_cast<Arguments &&>(args)...);
}
#endif

template <class T>
WARPLAB_WRAPPER cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *func) {
  return ::cudaFuncGetAttributes(attributes, (const void *)func);
}

template <class T> WARPLAB_WRAPPER cudaError_t cudaFuncGetName(const char **name, T *func) {
  return ::cudaFuncGetName(name, (const void *)func);
}

template <class T>
WARPLAB_WRAPPER cudaError_t cudaFuncSetAttribute(T *func, cudaFuncAttribute attr, int value) {
  return ::cudaFuncSetAttribute((const void *)func, attr, value);
}

template <class T>
WARPLAB_WRAPPER cudaError_t cudaFuncSetCacheConfig(T *func, cudaFuncCache config) {
  return ::cudaFuncSetCacheConfig((const void *)func, config);
}

template <class T>
WARPLAB_WRAPPER cudaError_t cudaFuncSetSharedMemConfig(T *func, cudaSharedMemConfig config) {
  return ::cudaFuncSetSharedMemConfig((const void *)func, config);
}

// Occupancy

template <class T>
WARPLAB_WRAPPER cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T func,
                                                                          int blockSize,
                                                                          size_t sharedBytes) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)func, blockSize,
                                                         sharedBytes);
}

template <class T>
WARPLAB_WRAPPER cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *blocks, T func, int blockSize, size_t sharedBytes, unsigned flags) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)func,
                                                                  blockSize, sharedBytes, flags);
}

template <class T>
WARPLAB_WRAPPER cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, T *func,
                                                                      int blocks, int blockSize) {
  return ::cudaOccupancyAvailableDynamicSMemPerBlock(sharedBytes, (const void *)func, blocks,
                                                     blockSize);
}

template <class Function> size_t __warplab_shared_bytes(void *function, int threads) {
  return (size_t)(*(Function *)function)(threads);
}

template <class SharedBytesOf, class T>
WARPLAB_WRAPPER cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
    int *minGridSize, int *blockSize, T func, SharedBytesOf sharedBytesOf, int blockSizeLimit = 0,
    unsigned flags = 0) {
  return __warplab_best_block_size(minGridSize, blockSize, (const void *)func,
                                   __warplab_shared_bytes<SharedBytesOf>, &sharedBytesOf,
                                   blockSizeLimit, flags);
}

template <class SharedBytesOf, class T>
WARPLAB_WRAPPER cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(
    int *minGridSize, int *blockSize, T func, SharedBytesOf sharedBytesOf, int blockSizeLimit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(minGridSize, blockSize, func,
                                                                 sharedBytesOf, blockSizeLimit);
}

struct __warplab_fixed_bytes {
  size_t bytes;
  size_t operator()(int) const { return bytes; }
};

template <class T>
WARPLAB_WRAPPER cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int *minGridSize,
                                                                        int *blockSize, T func,
                                                                        size_t sharedBytes = 0,
                                                                        int blockSizeLimit = 0,
                                                                        unsigned flags = 0) {
  __warplab_fixed_bytes fixed = {sharedBytes};
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(minGridSize, blockSize, func,
                                                                 fixed, blockSizeLimit, flags);
}

template <class T>
WARPLAB_WRAPPER cudaError_t cudaOccupancyMaxPotentialBlockSize(int *minGridSize, int *blockSize,
                                                               T func, size_t sharedBytes = 0,
                                                               int blockSizeLimit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeWithFlags(minGridSize, blockSize, func, sharedBytes,
                                                     blockSizeLimit);
}

} // extern "C++"
#endif
