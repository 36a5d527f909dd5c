// The calls that copy rectangles and boxes, and those that fill.
#include "gpu/api/driver/copy.h"

#include "gpu/api/cudart/array.h"
#include "gpu/api/cudart/copy.h"

// One end of a copy, as each of the three structs has it.
typedef struct {
  CUmemorytype type;
  const void *host;
  CUdeviceptr device;
  CUarray array;
  size_t pitch, height;
} CopyEnd;

// The runtime counts an array's width in elements, where the driver counts bytes.
static cudaError_t to_elements(cudaArray_t array, size_t *width) {
  size_t element_bytes = array ? format_bytes(array->format) : 1;
  if (*width % element_bytes)
    return fail(cudaErrorInvalidValue, "%zu bytes are no whole number of the array's elements",
                *width);
  *width /= element_bytes;
  return cudaSuccess;
}

static cudaError_t describe_end(CopyEnd end, const char *role, cudaPitchedPtr *pitched,
                                cudaArray_t *array, cudaPos *at) {
  if (end.type < CU_MEMORYTYPE_HOST || end.type > CU_MEMORYTYPE_UNIFIED)
    return fail(cudaErrorInvalidValue, "the %s has no type of memory", role);
  if (end.type == CU_MEMORYTYPE_ARRAY) {
    TRY(array_check(*array = (cudaArray_t)end.array));
    return to_elements(*array, &at->x);
  }
  void *pointer = end.type == CU_MEMORYTYPE_HOST ? (void *)end.host : (void *)end.device;
  *pitched = (cudaPitchedPtr){pointer, end.pitch, end.pitch, end.height};
  return cudaSuccess;
}

cudaError_t copy_describe(const CUDA_MEMCPY3D *c, cudaMemcpy3DParms *twin) {
  TRY(check_given(c, "parameters"));
  *twin = (cudaMemcpy3DParms){.srcPos = {c->srcXInBytes, c->srcY, c->srcZ},
                              .dstPos = {c->dstXInBytes, c->dstY, c->dstZ},
                              .extent = {c->WidthInBytes, c->Height, c->Depth},
                              .kind = cudaMemcpyDefault};
  CopyEnd from = {c->srcMemoryType, c->srcHost,  c->srcDevice,
                  c->srcArray,      c->srcPitch, c->srcHeight};
  CopyEnd to = {c->dstMemoryType, c->dstHost, c->dstDevice, c->dstArray, c->dstPitch, c->dstHeight};
  TRY(describe_end(from, "source", &twin->srcPtr, &twin->srcArray, &twin->srcPos));
  TRY(describe_end(to, "destination", &twin->dstPtr, &twin->dstArray, &twin->dstPos));
  return to_elements(twin->srcArray ? twin->srcArray : twin->dstArray, &twin->extent.width);
}

static CUresult copy_3d(Transfer how, const CUDA_MEMCPY3D *copy) {
  cudaMemcpy3DParms twin;
  DRIVER_TRY(copy_describe(copy, &twin));
  return driver_result(copy_box(how, &twin));
}

static CUresult copy_2d(Transfer how, const CUDA_MEMCPY2D *c) {
  DRIVER_TRY(check_given(c, "parameters"));
#define END(end)                                                                                   \
  .end##XInBytes = c->end##XInBytes, .end##Y = c->end##Y, .end##MemoryType = c->end##MemoryType,   \
  .end##Host = c->end##Host, .end##Device = c->end##Device, .end##Array = c->end##Array,           \
  .end##Pitch = c->end##Pitch
  return copy_3d(how, &(CUDA_MEMCPY3D){END(src), END(dst), .WidthInBytes = c->WidthInBytes,
                                       .Height = c->Height, .Depth = 1});
#undef END
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D *copy) {
  DRIVER_CALL(CONTEXT);
  return copy_2d(blocking, copy);
}
ALSO_V2(cuMemcpy2D);

CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D *copy) {
  DRIVER_CALL(CONTEXT);
  return copy_2d(blocking, copy);
}
ALSO_V2(cuMemcpy2DUnaligned);

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *copy, CUstream stream) {
  DRIVER_CALL(CONTEXT);
  return copy_2d(in_stream(stream), copy);
}
ALSO_V2(cuMemcpy2DAsync);

CUresult cuMemcpy3D(const CUDA_MEMCPY3D *copy) {
  DRIVER_CALL(CONTEXT);
  return copy_3d(blocking, copy);
}
ALSO_V2(cuMemcpy3D);

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D *copy, CUstream stream) {
  DRIVER_CALL(CONTEXT);
  return copy_3d(in_stream(stream), copy);
}
ALSO_V2(cuMemcpy3DAsync);

// It has its contexts where the other struct has unused members, and the pointers say as much.
CUresult cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER *copy) {
  DRIVER_CALL(CONTEXT);
  return copy_3d(blocking, (const CUDA_MEMCPY3D *)copy);
}

CUresult cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER *copy, CUstream stream) {
  DRIVER_CALL(CONTEXT);
  return copy_3d(in_stream(stream), (const CUDA_MEMCPY3D *)copy);
}

static CUresult fill(Transfer how, CUdeviceptr to, size_t pitch, FillPattern pattern, size_t width,
                     size_t height) {
  if ((to | (height > 1 ? pitch : 0)) % pattern.bytes)
    return driver_result(fail(cudaErrorInvalidValue,
                              "the address or the pitch is no multiple of %u", pattern.bytes));
  size_t row_bytes = width > SIZE_MAX / pattern.bytes ? SIZE_MAX : width * pattern.bytes;
  if (height > 1 && pitch < row_bytes)
    return driver_result(
        fail(cudaErrorInvalidValue, "the pitch is %zu bytes, but a row has %zu", pitch, row_bytes));
  how.to = (WorkRange){to, .row_pitch = pitch, .extent = {row_bytes, height, 1}};
  return driver_result(transfer_fill(how, pattern));
}

#define FILLS(bits, T)                                                                             \
  CUresult cuMemsetD##bits(CUdeviceptr to, T value, size_t count) {                                \
    DRIVER_CALL(CONTEXT);                                                                          \
    return fill(blocking, to, 0, (FillPattern){value, sizeof value}, count, 1);                    \
  }                                                                                                \
  CUresult cuMemsetD##bits##Async(CUdeviceptr to, T value, size_t count, CUstream stream) {        \
    DRIVER_CALL(CONTEXT);                                                                          \
    return fill(in_stream(stream), to, 0, (FillPattern){value, sizeof value}, count, 1);           \
  }                                                                                                \
  CUresult cuMemsetD2D##bits(CUdeviceptr to, size_t pitch, T value, size_t width, size_t height) { \
    DRIVER_CALL(CONTEXT);                                                                          \
    return fill(blocking, to, pitch, (FillPattern){value, sizeof value}, width, height);           \
  }                                                                                                \
  CUresult cuMemsetD2D##bits##Async(CUdeviceptr to, size_t pitch, T value, size_t width,           \
                                    size_t height, CUstream stream) {                              \
    DRIVER_CALL(CONTEXT);                                                                          \
    return fill(in_stream(stream), to, pitch, (FillPattern){value, sizeof value}, width, height);  \
  }                                                                                                \
  ALSO_V2(cuMemsetD##bits);                                                                        \
  ALSO_V2(cuMemsetD2D##bits)
FILLS(8, unsigned char);
FILLS(16, unsigned short);
FILLS(32, unsigned);
