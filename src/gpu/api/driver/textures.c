// The calls that describe arrays, textures and surfaces, in the runtime's terms.
#include "gpu/api/cudart/array.h"
#include "gpu/api/driver/entry.h"

static const struct {
  CUarray_format format;
  cudaChannelFormatKind kind;
  int bits;
} formats[] = {
    {CU_AD_FORMAT_UNSIGNED_INT8, cudaChannelFormatKindUnsigned, 8},
    {CU_AD_FORMAT_UNSIGNED_INT16, cudaChannelFormatKindUnsigned, 16},
    {CU_AD_FORMAT_UNSIGNED_INT32, cudaChannelFormatKindUnsigned, 32},
    {CU_AD_FORMAT_SIGNED_INT8, cudaChannelFormatKindSigned, 8},
    {CU_AD_FORMAT_SIGNED_INT16, cudaChannelFormatKindSigned, 16},
    {CU_AD_FORMAT_SIGNED_INT32, cudaChannelFormatKindSigned, 32},
    {CU_AD_FORMAT_HALF, cudaChannelFormatKindFloat, 16},
    {CU_AD_FORMAT_FLOAT, cudaChannelFormatKindFloat, 32},
};

static cudaError_t describe_format(CUarray_format format, unsigned channels,
                                   cudaChannelFormatDesc *twin) {
  for (size_t i = 0; i < COUNT_OF(formats); i++) {
    if (formats[i].format != format || (channels != 1 && channels != 2 && channels != 4)) continue;
    int bits = formats[i].bits;
    *twin = (cudaChannelFormatDesc){bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0,
                                    channels > 2 ? bits : 0, formats[i].kind};
    return cudaSuccess;
  }
  return fail(cudaErrorInvalidValue, "there is no format %d with %u channels", (int)format,
              channels);
}

CUresult cuArray3DCreate(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *descriptor) {
  DRIVER_CALL(CONTEXT);
  cudaChannelFormatDesc format = {0};
  DRIVER_TRY(check_given(descriptor, "descriptor"));
  DRIVER_TRY(describe_format(descriptor->Format, descriptor->NumChannels, &format));
  cudaExtent extent = {descriptor->Width, descriptor->Height, descriptor->Depth};
  return driver_result(cudaMalloc3DArray((cudaArray_t *)array, &format, extent, descriptor->Flags));
}
ALSO_V2(cuArray3DCreate);

CUresult cuArrayCreate(CUarray *array, const CUDA_ARRAY_DESCRIPTOR *descriptor) {
  DRIVER_CALL(CONTEXT);
  DRIVER_TRY(check_given(descriptor, "descriptor"));
  return cuArray3DCreate(array, &(CUDA_ARRAY3D_DESCRIPTOR){descriptor->Width, descriptor->Height, 0,
                                                           descriptor->Format,
                                                           descriptor->NumChannels, 0});
}
ALSO_V2(cuArrayCreate);

CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR *descriptor, CUarray array) {
  DRIVER_CALL(CONTEXT);
  const Array *own = (const Array *)array;
  DRIVER_TRY(check_given(descriptor, "result"));
  DRIVER_TRY(array_check(own));
  *descriptor = (CUDA_ARRAY3D_DESCRIPTOR){own->extent.width, own->extent.height, own->extent.depth,
                                          .NumChannels = format_channels(own->format), own->flags};
  for (size_t i = 0; i < COUNT_OF(formats); i++)
    if (formats[i].kind == own->format.f && formats[i].bits == own->format.x)
      descriptor->Format = formats[i].format;
  return CUDA_SUCCESS;
}
ALSO_V2(cuArray3DGetDescriptor);

CUresult cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR *descriptor, CUarray array) {
  DRIVER_CALL(CONTEXT);
  CUDA_ARRAY3D_DESCRIPTOR box = {0};
  DRIVER_TRY(check_given(descriptor, "result"));
  CUresult result = cuArray3DGetDescriptor(&box, array);
  if (!result)
    *descriptor = (CUDA_ARRAY_DESCRIPTOR){box.Width, box.Height, box.Format, box.NumChannels};
  return result;
}
ALSO_V2(cuArrayGetDescriptor);

static cudaError_t describe_resource(const CUDA_RESOURCE_DESC *given, cudaResourceDesc *twin,
                                     cudaChannelFormatDesc *format) {
  TRY(check_given(given, "resource"));
  *twin = (cudaResourceDesc){.resType = (cudaResourceType)given->resType};
  if (given->resType == CU_RESOURCE_TYPE_ARRAY) {
    twin->res.array.array = (Array *)given->res.array.hArray;
    return cudaGetChannelDesc(format, twin->res.array.array);
  }
  if (given->resType != CU_RESOURCE_TYPE_LINEAR && given->resType != CU_RESOURCE_TYPE_PITCH2D)
    return fail(cudaErrorInvalidValue,
                "the resource is neither an array nor linear or pitched memory");
  // A linear resource is laid out as the start of a pitched one.
  TRY(describe_format(given->res.pitch2D.format, given->res.pitch2D.numChannels, format));
  twin->res.pitch2D = (__typeof__(twin->res.pitch2D)){
      (void *)given->res.pitch2D.devPtr, *format, given->res.pitch2D.width,
      given->res.pitch2D.height, given->res.pitch2D.pitchInBytes};
  return cudaSuccess;
}

CUresult cuTexObjectCreate(CUtexObject *texture, const CUDA_RESOURCE_DESC *resource,
                           const CUDA_TEXTURE_DESC *sampling, const CUDA_RESOURCE_VIEW_DESC *view) {
  DRIVER_CALL(CONTEXT);
  cudaResourceDesc twin;
  cudaChannelFormatDesc format = {0};
  DRIVER_TRY(describe_resource(resource, &twin, &format));
  DRIVER_TRY(check_given(sampling, "texture's description"));
  bool is_scaled = !(sampling->flags & CU_TRSF_READ_AS_INTEGER) &&
                   format.f != cudaChannelFormatKindFloat && format.x < 32;
  cudaTextureDesc how = {
      .filterMode = (cudaTextureFilterMode)sampling->filterMode,
      .readMode = is_scaled ? cudaReadModeNormalizedFloat : cudaReadModeElementType,
      .sRGB = (sampling->flags & CU_TRSF_SRGB) != 0,
      .normalizedCoords = (sampling->flags & CU_TRSF_NORMALIZED_COORDINATES) != 0,
      .maxAnisotropy = sampling->maxAnisotropy};
  memcpy(how.addressMode, sampling->addressMode, sizeof how.addressMode);
  memcpy(how.borderColor, sampling->borderColor, sizeof how.borderColor);
  return driver_result(
      cudaCreateTextureObject(texture, &twin, &how, (const cudaResourceViewDesc *)view));
}

CUresult cuSurfObjectCreate(CUsurfObject *surface, const CUDA_RESOURCE_DESC *resource) {
  DRIVER_CALL(CONTEXT);
  cudaResourceDesc twin;
  DRIVER_TRY(describe_resource(resource, &twin, &(cudaChannelFormatDesc){0}));
  return driver_result(cudaCreateSurfaceObject(surface, &twin));
}
