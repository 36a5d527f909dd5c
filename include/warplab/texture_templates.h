// C++ on the host: the format of a type, and the references that CUDA 12 removed.
#pragma once
#include "../cuda_runtime_api.h"

// What a texel of a type is made of. Other types have no channels.
template <class _Tp> struct __warplab_texel {
  typedef int __channel;
  enum { __count = 0 };
};
#define __WARPLAB_TEXEL(T, Channel, count, Floats, Four)                                           \
  template <> struct __warplab_texel<T> {                                                          \
    typedef Channel __channel;                                                                     \
    typedef Floats __floats;                                                                       \
    typedef Four __gathered;                                                                       \
    enum { __count = count };                                                                      \
  };
#define __WARPLAB_TEXELS(name, Channel)                                                            \
  __WARPLAB_TEXEL(Channel, Channel, 1, float, name##4)                                             \
  __WARPLAB_TEXEL(name##1, Channel, 1, float1, name##4)                                            \
  __WARPLAB_TEXEL(name##2, Channel, 2, float2, name##4)                                            \
  __WARPLAB_TEXEL(name##4, Channel, 4, float4, name##4)
__WARPLAB_TEXEL(char, char, 1, float, char4)
__WARPLAB_TEXELS(char, signed char)
__WARPLAB_TEXELS(uchar, unsigned char)
__WARPLAB_TEXELS(short, short)
__WARPLAB_TEXELS(ushort, unsigned short)
__WARPLAB_TEXELS(int, int)
__WARPLAB_TEXELS(uint, unsigned int)
__WARPLAB_TEXELS(float, float)
#undef __WARPLAB_TEXELS
#undef __WARPLAB_TEXEL

static WARPLAB_WRAPPER cudaChannelFormatDesc __warplab_channels(int __bits, int __count,
                                                                cudaChannelFormatKind __kind) {
  cudaChannelFormatDesc __format = {__count > 0 ? __bits : 0, __count > 1 ? __bits : 0,
                                    __count > 2 ? __bits : 0, __count > 3 ? __bits : 0,
                                    __count ? __kind : cudaChannelFormatKindNone};
  return __format;
}

template <class _Tp> WARPLAB_WRAPPER cudaChannelFormatDesc cudaCreateChannelDesc() {
  typedef typename __warplab_texel<_Tp>::__channel _Channel;
  return __warplab_channels(8 * sizeof(_Channel), __warplab_texel<_Tp>::__count,
                            _Channel(1) / 2 > 0 ? cudaChannelFormatKindFloat
                            : _Channel(-1) > 0  ? cudaChannelFormatKindUnsigned
                                                : cudaChannelFormatKindSigned);
}

#define __WARPLAB_HALVES(suffix, count)                                                            \
  static WARPLAB_WRAPPER cudaChannelFormatDesc cudaCreateChannelDescHalf##suffix() {               \
    return __warplab_channels(16, count, cudaChannelFormatKindFloat);                              \
  }
__WARPLAB_HALVES(, 1)
__WARPLAB_HALVES(1, 1)
__WARPLAB_HALVES(2, 2)
__WARPLAB_HALVES(4, 4)
#undef __WARPLAB_HALVES

#if defined(__clang__) && defined(__CUDA__)

// Today's programs may use the names `texture` and `surface` for their own. So the toolchain puts
// these in their place, with a warning, only where a source does not compile without.
template <class _Tp, int _Shape = 1, cudaTextureReadMode _Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) __warplab_texture : textureReference {
  __warplab_texture(int __normalized = 0, cudaTextureFilterMode __filter = cudaFilterModePoint,
                    cudaTextureAddressMode __address = cudaAddressModeClamp,
                    cudaChannelFormatDesc __format = cudaCreateChannelDesc<_Tp>())
      : textureReference() {
    normalized = __normalized;
    filterMode = __filter;
    addressMode[0] = addressMode[1] = addressMode[2] = __address;
    channelDesc = __format;
    readMode = _Mode;
  }
};

template <class _Tp, int _Shape = 1>
struct __attribute__((device_builtin_surface_type)) __warplab_surface : surfaceReference {};

static WARPLAB_WRAPPER cudaError_t cudaBindTexture(size_t *offset, const textureReference &tex,
                                                   const void *devPtr,
                                                   const cudaChannelFormatDesc &desc,
                                                   size_t size = UINT_MAX) {
  return cudaBindTexture(offset, &tex, devPtr, &desc, size);
}
static WARPLAB_WRAPPER cudaError_t cudaBindTexture(size_t *offset, const textureReference &tex,
                                                   const void *devPtr, size_t size = UINT_MAX) {
  return cudaBindTexture(offset, &tex, devPtr, &tex.channelDesc, size);
}
static WARPLAB_WRAPPER cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &tex,
                                                     const void *devPtr,
                                                     const cudaChannelFormatDesc &desc,
                                                     size_t width, size_t height, size_t pitch) {
  return cudaBindTexture2D(offset, &tex, devPtr, &desc, width, height, pitch);
}
static WARPLAB_WRAPPER cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &tex,
                                                     const void *devPtr, size_t width,
                                                     size_t height, size_t pitch) {
  return cudaBindTexture2D(offset, &tex, devPtr, &tex.channelDesc, width, height, pitch);
}
static WARPLAB_WRAPPER cudaError_t cudaUnbindTexture(const textureReference &tex) {
  return cudaUnbindTexture(&tex);
}

// An array knows its own format.
#define __WARPLAB_BIND(name, Reference, Array)                                                     \
  static WARPLAB_WRAPPER cudaError_t name(const Reference &reference, Array array,                 \
                                          const cudaChannelFormatDesc & =                          \
                                              cudaChannelFormatDesc()) {                           \
    return name(&reference, array, NULL);                                                          \
  }
__WARPLAB_BIND(cudaBindTextureToArray, textureReference, cudaArray_const_t)
__WARPLAB_BIND(cudaBindTextureToMipmappedArray, textureReference, cudaMipmappedArray_const_t)
__WARPLAB_BIND(cudaBindSurfaceToArray, surfaceReference, cudaArray_const_t)
#undef __WARPLAB_BIND

#include "surface_access.h"
#include "texture_fetches.h"

#endif
