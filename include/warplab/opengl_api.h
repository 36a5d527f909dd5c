// The calls of cuda_gl_interop.h, in terms that need none of OpenGL's headers. Valid C.
#pragma once
#include "../cuda_runtime_api.h"

typedef enum cudaGLDeviceList {
  cudaGLDeviceListAll = 1,
  cudaGLDeviceListCurrentFrame = 2,
  cudaGLDeviceListNextFrame = 3,
} cudaGLDeviceList;

typedef enum cudaGLMapFlags {
  cudaGLMapFlagsNone = 0,
  cudaGLMapFlagsReadOnly = 1,
  cudaGLMapFlagsWriteDiscard = 2,
} cudaGLMapFlags;

#ifdef __cplusplus
extern "C" {
#endif

WARPLAB_API cudaError_t cudaGLGetDevices(unsigned *pCudaDeviceCount, int *pCudaDevices,
                                         unsigned cudaDeviceCount, cudaGLDeviceList deviceList);
WARPLAB_API cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t *resource,
                                                     unsigned buffer, unsigned flags);
WARPLAB_API cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t *resource,
                                                    unsigned image, unsigned target,
                                                    unsigned flags);

// The older calls, which name a buffer by OpenGL's number.
WARPLAB_API cudaError_t cudaGLSetGLDevice(int device);
WARPLAB_API cudaError_t cudaGLRegisterBufferObject(unsigned bufObj);
WARPLAB_API cudaError_t cudaGLUnregisterBufferObject(unsigned bufObj);
WARPLAB_API cudaError_t cudaGLSetBufferObjectMapFlags(unsigned bufObj, unsigned flags);
WARPLAB_API cudaError_t cudaGLMapBufferObject(void **devPtr, unsigned bufObj);
WARPLAB_API cudaError_t cudaGLMapBufferObjectAsync(void **devPtr, unsigned bufObj,
                                                   cudaStream_t stream);
WARPLAB_API cudaError_t cudaGLUnmapBufferObject(unsigned bufObj);
WARPLAB_API cudaError_t cudaGLUnmapBufferObjectAsync(unsigned bufObj, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
