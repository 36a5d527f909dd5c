// The functions of CUDA's runtime API that libwarplab exports. Valid C.
#ifndef __CUDA_RUNTIME_API_H__ // sample helpers test for this spelling
#define __CUDA_RUNTIME_API_H__

#include "driver_types.h"
#include "warplab/texture_types.h"

#define CUDART_VERSION 13000

// Findings locate a call by its return address, so each call must keep one of its own.
#ifdef __clang__
#define WARPLAB_API __attribute__((visibility("default"), not_tail_called, nomerge))
#else
#define WARPLAB_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
#define WARPLAB_DEFAULT(value) = value
extern "C" {
#else
#define WARPLAB_DEFAULT(value)
#endif
#define WARPLAB_STREAM cudaStream_t stream WARPLAB_DEFAULT(0)

// Errors
WARPLAB_API cudaError_t cudaGetLastError(void);
WARPLAB_API cudaError_t cudaPeekAtLastError(void);
WARPLAB_API const char *cudaGetErrorName(cudaError_t error);
WARPLAB_API const char *cudaGetErrorString(cudaError_t error);

// Devices
WARPLAB_API cudaError_t cudaDriverGetVersion(int *version);
WARPLAB_API cudaError_t cudaRuntimeGetVersion(int *version);
WARPLAB_API cudaError_t cudaGetDeviceCount(int *count);
WARPLAB_API cudaError_t cudaGetDevice(int *device);
WARPLAB_API cudaError_t cudaSetDevice(int device);
WARPLAB_API cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags);
WARPLAB_API cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *prop);
WARPLAB_API cudaError_t cudaGetDeviceProperties(cudaDeviceProp *prop, int device);
WARPLAB_API cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attr, int device);
WARPLAB_API cudaError_t cudaDeviceGetPCIBusId(char *busId, int length, int device);
WARPLAB_API cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *busId);
WARPLAB_API cudaError_t cudaSetValidDevices(int *devices, int count);
WARPLAB_API cudaError_t cudaSetDeviceFlags(unsigned flags);
WARPLAB_API cudaError_t cudaGetDeviceFlags(unsigned *flags);
WARPLAB_API cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value);
WARPLAB_API cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit);
WARPLAB_API cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config);
WARPLAB_API cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *config);
WARPLAB_API cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config);
WARPLAB_API cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *config);
WARPLAB_API cudaError_t cudaDeviceCanAccessPeer(int *canAccess, int device, int peer);
WARPLAB_API cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attr, int from,
                                                  int to);
WARPLAB_API cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags);
WARPLAB_API cudaError_t cudaDeviceDisablePeerAccess(int peer);
WARPLAB_API cudaError_t cudaCtxResetPersistingL2Cache(void);
WARPLAB_API cudaError_t cudaDeviceSynchronize(void);
WARPLAB_API cudaError_t cudaDeviceReset(void);
WARPLAB_API cudaError_t cudaProfilerStart(void);
WARPLAB_API cudaError_t cudaProfilerStop(void);

// Device memory
WARPLAB_API cudaError_t cudaMalloc(void **devPtr, size_t size);
WARPLAB_API cudaError_t cudaMallocPitch(void **devPtr, size_t *pitch, size_t width, size_t height);
WARPLAB_API cudaError_t cudaMalloc3D(cudaPitchedPtr *pitched, cudaExtent extent);
WARPLAB_API cudaError_t cudaFree(void *devPtr);
WARPLAB_API cudaError_t cudaMemGetInfo(size_t *freeBytes, size_t *totalBytes);
WARPLAB_API cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes,
                                                 const void *ptr);

// Stream-ordered allocation
WARPLAB_API cudaError_t cudaMallocAsync(void **devPtr, size_t size, cudaStream_t stream);
WARPLAB_API cudaError_t cudaMallocFromPoolAsync(void **devPtr, size_t size, cudaMemPool_t pool,
                                                cudaStream_t stream);
WARPLAB_API cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t stream);
WARPLAB_API cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device);
WARPLAB_API cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device);
WARPLAB_API cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool);
WARPLAB_API cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *props);
WARPLAB_API cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool);
WARPLAB_API cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attr,
                                                void *value);
WARPLAB_API cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attr,
                                                void *value);
WARPLAB_API cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc *list,
                                             size_t count);
WARPLAB_API cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                             cudaMemLocation *location);
WARPLAB_API cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t minBytesToKeep);

// Pinned and managed memory
WARPLAB_API cudaError_t cudaMallocHost(void **ptr, size_t size);
WARPLAB_API cudaError_t cudaHostAlloc(void **ptr, size_t size, unsigned flags);
WARPLAB_API cudaError_t cudaFreeHost(void *ptr);
WARPLAB_API cudaError_t cudaHostRegister(void *ptr, size_t size, unsigned flags);
WARPLAB_API cudaError_t cudaHostUnregister(void *ptr);
WARPLAB_API cudaError_t cudaHostGetDevicePointer(void **devPtr, void *hostPtr, unsigned flags);
WARPLAB_API cudaError_t cudaHostGetFlags(unsigned *flags, void *hostPtr);
WARPLAB_API cudaError_t cudaMallocManaged(void **ptr, size_t size,
                                          unsigned flags WARPLAB_DEFAULT(cudaMemAttachGlobal));
WARPLAB_API cudaError_t cudaMemPrefetchAsync(const void *ptr, size_t count,
                                             cudaMemLocation location, unsigned flags,
                                             WARPLAB_STREAM);
WARPLAB_API cudaError_t cudaMemAdvise(const void *ptr, size_t count, cudaMemoryAdvise advice,
                                      cudaMemLocation location);
WARPLAB_API cudaError_t
cudaStreamAttachMemAsync(cudaStream_t stream, void *ptr, size_t length WARPLAB_DEFAULT(0),
                         unsigned flags WARPLAB_DEFAULT(cudaMemAttachSingle));

// Copies and fills
WARPLAB_API cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, cudaMemcpyKind kind);
WARPLAB_API cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count,
                                        cudaMemcpyKind kind, WARPLAB_STREAM);
WARPLAB_API cudaError_t cudaMemcpy2D(void *dst, size_t dpitch, const void *src, size_t spitch,
                                     size_t width, size_t height, cudaMemcpyKind kind);
WARPLAB_API cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch,
                                          size_t width, size_t height, cudaMemcpyKind kind,
                                          WARPLAB_STREAM);
WARPLAB_API cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *p);
WARPLAB_API cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *p, WARPLAB_STREAM);
WARPLAB_API cudaError_t cudaMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice,
                                       size_t count);
WARPLAB_API cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms *p);
WARPLAB_API cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms *p, WARPLAB_STREAM);
WARPLAB_API cudaError_t cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src,
                                            int srcDevice, size_t count, WARPLAB_STREAM);
WARPLAB_API cudaError_t cudaMemset(void *devPtr, int value, size_t count);
WARPLAB_API cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, WARPLAB_STREAM);
WARPLAB_API cudaError_t cudaMemset2D(void *devPtr, size_t pitch, int value, size_t width,
                                     size_t height);
WARPLAB_API cudaError_t cudaMemset2DAsync(void *devPtr, size_t pitch, int value, size_t width,
                                          size_t height, WARPLAB_STREAM);
WARPLAB_API cudaError_t cudaMemset3D(cudaPitchedPtr pitched, int value, cudaExtent extent);
WARPLAB_API cudaError_t cudaMemset3DAsync(cudaPitchedPtr pitched, int value, cudaExtent extent,
                                          WARPLAB_STREAM);

// Symbols
WARPLAB_API cudaError_t cudaGetSymbolAddress(void **devPtr, const void *symbol);
WARPLAB_API cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol);
WARPLAB_API cudaError_t cudaMemcpyToSymbol(
    const void *symbol, const void *src, size_t count, size_t offset WARPLAB_DEFAULT(0),
    cudaMemcpyKind kind WARPLAB_DEFAULT(cudaMemcpyHostToDevice));
WARPLAB_API cudaError_t
cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t count, size_t offset WARPLAB_DEFAULT(0),
                     cudaMemcpyKind kind WARPLAB_DEFAULT(cudaMemcpyDeviceToHost));
WARPLAB_API cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t count,
                                                size_t offset, cudaMemcpyKind kind, WARPLAB_STREAM);
WARPLAB_API cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t count,
                                                  size_t offset, cudaMemcpyKind kind,
                                                  WARPLAB_STREAM);

// Streams
WARPLAB_API cudaError_t cudaStreamCreate(cudaStream_t *stream);
WARPLAB_API cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags);
WARPLAB_API cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags,
                                                     int priority);
WARPLAB_API cudaError_t cudaStreamDestroy(cudaStream_t stream);
WARPLAB_API cudaError_t cudaStreamSynchronize(cudaStream_t stream);
WARPLAB_API cudaError_t cudaStreamQuery(cudaStream_t stream);
WARPLAB_API cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event,
                                            unsigned flags WARPLAB_DEFAULT(0));
WARPLAB_API cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags);
WARPLAB_API cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority);
WARPLAB_API cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id);
WARPLAB_API cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device);
WARPLAB_API cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attr,
                                               const cudaStreamAttrValue *value);
WARPLAB_API cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attr,
                                               cudaStreamAttrValue *value);
WARPLAB_API cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from);
WARPLAB_API cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest);
WARPLAB_API cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                              void *userData, unsigned flags);
WARPLAB_API cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void *userData);

// Events
WARPLAB_API cudaError_t cudaEventCreate(cudaEvent_t *event);
WARPLAB_API cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags);
WARPLAB_API cudaError_t cudaEventDestroy(cudaEvent_t event);
WARPLAB_API cudaError_t cudaEventRecord(cudaEvent_t event, WARPLAB_STREAM);
WARPLAB_API cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, WARPLAB_STREAM,
                                                 unsigned flags WARPLAB_DEFAULT(0));
WARPLAB_API cudaError_t cudaEventSynchronize(cudaEvent_t event);
WARPLAB_API cudaError_t cudaEventQuery(cudaEvent_t event);
WARPLAB_API cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end);

// Kernels
WARPLAB_API cudaError_t cudaLaunchKernel(const void *func, dim3 grid, dim3 block, void **args,
                                         size_t sharedMem, cudaStream_t stream);
WARPLAB_API cudaError_t cudaLaunchCooperativeKernel(const void *func, dim3 grid, dim3 block,
                                                    void **args, size_t sharedMem,
                                                    cudaStream_t stream);
WARPLAB_API cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func,
                                            void **args);
WARPLAB_API cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *func);
WARPLAB_API cudaError_t cudaFuncGetName(const char **name, const void *func);
WARPLAB_API cudaError_t cudaFuncGetParamInfo(const void *func, size_t index, size_t *offset,
                                             size_t *bytes);
WARPLAB_API cudaError_t cudaFuncSetAttribute(const void *func, cudaFuncAttribute attr, int value);
WARPLAB_API cudaError_t cudaFuncSetCacheConfig(const void *func, cudaFuncCache config);
WARPLAB_API cudaError_t cudaFuncSetSharedMemConfig(const void *func, cudaSharedMemConfig config);
WARPLAB_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *func,
                                                                      int blockSize,
                                                                      size_t dynamicSharedBytes);
WARPLAB_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *blocks, const void *func, int blockSize, size_t dynamicSharedBytes, unsigned flags);
WARPLAB_API cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *dynamicSharedBytes,
                                                                  const void *func, int blocks,
                                                                  int blockSize);

#include "warplab/graph_api.def"
#include "warplab/texture_api.def"

// The compiler turns `kernel<<<...>>>` into a call of this, and then of the kernel's host stub.
WARPLAB_API unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block,
                                                 size_t sharedMem WARPLAB_DEFAULT(0),
                                                 WARPLAB_STREAM);

// How warplab's own headers speak to the runtime.
WARPLAB_API void __cudaWarplabUseHipNames(void);
WARPLAB_API void __cudaWarplabNameArchitecture(char *name, size_t bytes);
WARPLAB_API void __cudaWarplabRequireDevice(const char *name);
WARPLAB_API void __cudaWarplabUsePerThreadStreams(void);
WARPLAB_API void __cudaWarplabRegisterManaged(char *begin, char *end);

#ifdef __cplusplus
}
#endif
#undef WARPLAB_STREAM
#undef WARPLAB_DEFAULT

// A wrapper has no line of its own, so that a finding points at the user's call.
#ifdef __clang__
#define WARPLAB_WRAPPER __inline__ __attribute__((always_inline, nodebug))
#else
#define WARPLAB_WRAPPER __inline__ __attribute__((always_inline, artificial))
#endif

static WARPLAB_WRAPPER cudaPitchedPtr make_cudaPitchedPtr(void *ptr, size_t pitch, size_t xsize,
                                                          size_t ysize) {
  cudaPitchedPtr pitched = {ptr, pitch, xsize, ysize};
  return pitched;
}

static WARPLAB_WRAPPER cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
  cudaExtent extent = {width, height, depth};
  return extent;
}

static WARPLAB_WRAPPER cudaPos make_cudaPos(size_t x, size_t y, size_t z) {
  cudaPos position = {x, y, z};
  return position;
}

#include "warplab/removed_calls.h"

#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) && !defined(__CUDA_ARCH__)
__attribute__((constructor(101))) static void __warplab_per_thread_streams(void) {
  __cudaWarplabUsePerThreadStreams();
}
#endif

#endif
