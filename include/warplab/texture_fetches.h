// Reading textures in kernels. Each function is one instruction of PTX.
#pragma once
#pragma clang system_header

struct __warplab_place {
  float __x, __y, __z;
  int __layer;
};

template <class _Tp> __WARPLAB_DEVICE _Tp __warplab_from_words(const unsigned *__words) {
  typedef typename __warplab_texel<_Tp>::__channel _Channel;
  static_assert(__warplab_texel<_Tp>::__count > 0,
                "a texel has 1, 2 or 4 channels, each a float or an integer of up to 32 bits");
  _Channel __channels[sizeof(_Tp) / sizeof(_Channel)];
#pragma unroll
  for (int __i = 0; __i < __warplab_texel<_Tp>::__count; __i++)
    __channels[__i] = std::is_same<_Channel, float>::value ? (_Channel)__uint_as_float(__words[__i])
                                                           : (_Channel)__words[__i];
  return __builtin_bit_cast(_Tp, __channels);
}

// In `operands`, %5 to %7 are the coordinates, %8 is the layer and %9 the level of detail.
#define __WARPLAB_FETCH(instruction, operands, place, level)                                       \
  do {                                                                                             \
    __warplab_place __at = place;                                                                  \
    unsigned __w[4];                                                                               \
    asm(instruction " {%0, %1, %2, %3}, [%4, " operands ";"                                        \
        : "=r"(__w[0]), "=r"(__w[1]), "=r"(__w[2]), "=r"(__w[3])                                   \
        : "l"(__object), "f"(__at.__x), "f"(__at.__y), "f"(__at.__z), "r"(__at.__layer),           \
          "f"((float)(level)));                                                                    \
    return __warplab_from_words<_Tp>(__w);                                                         \
  } while (0)

// The face that a direction points at, and the place on it. `tex.face` is warplab's own.
__WARPLAB_DEVICE __warplab_place __warplab_on_face(float __x, float __y, float __z, int __layer) {
  bool __is_z = fabsf(__z) >= fmaxf(fabsf(__x), fabsf(__y));
  bool __is_y = !__is_z && fabsf(__y) >= fabsf(__x);
  float __major = __is_z ? __z : __is_y ? __y : __x, __half = 0.5f / fabsf(__major);
  bool __is_back = __major < 0;
  float __s = __is_y ? __x : (__is_z == __is_back ? -1 : 1) * (__is_z ? __x : __z);
  float __t = __is_y ? (__is_back ? -__z : __z) : -__y;
  int __face = (__is_z ? 4 : __is_y ? 2 : 0) + __is_back;
  if (__major == 0) __half = 0;
  return {__s * __half + 0.5f, __t * __half + 0.5f, 0, (int)((unsigned)__layer << 3) + __face};
}

// A card takes lengths without a square root, and also tries the diagonals.
__WARPLAB_DEVICE float __warplab_rough_length(float __x, float __y, float __z) {
  float __longest = fmaxf(fmaxf(fabsf(__x), fabsf(__y)), fabsf(__z));
  return __longest + 11 / 32.0f * (fabsf(__x) + fabsf(__y) + fabsf(__z) - __longest);
}

__WARPLAB_DEVICE float __warplab_level(cudaTextureObject_t __object, float3 __a, float3 __b) {
  unsigned __w, __h, __d;
  asm("txq.width.b32 %0, [%3]; txq.height.b32 %1, [%3]; txq.depth.b32 %2, [%3];"
      : "=r"(__w), "=r"(__h), "=r"(__d)
      : "l"(__object));
  __a = {__a.x * __w, __a.y * __h, __a.z * __d};
  __b = {__b.x * __w, __b.y * __h, __b.z * __d};
  float __side = fmaxf(__warplab_rough_length(__a.x, __a.y, __a.z),
                       __warplab_rough_length(__b.x, __b.y, __b.z));
  float __diagonal = fmaxf(__warplab_rough_length(__a.x + __b.x, __a.y + __b.y, __a.z + __b.z),
                           __warplab_rough_length(__a.x - __b.x, __a.y - __b.y, __a.z - __b.z));
  return log2f(fmaxf(__side, 11 / 16.0f * __diagonal)) + 1 / 512.0f;
}

__WARPLAB_DEVICE float3 __warplab_slope(float __d) { return {__d, 0, 0}; }
__WARPLAB_DEVICE float3 __warplab_slope(float2 __d) { return {__d.x, __d.y, 0}; }
__WARPLAB_DEVICE float3 __warplab_slope(float4 __d) { return {__d.x, __d.y, __d.z}; }

template <class _Tp, cudaTextureReadMode _Mode>
using __warplab_read = typename std::conditional<_Mode == cudaReadModeElementType, _Tp,
                                                 typename __warplab_texel<_Tp>::__floats>::type;

// The forms with a pointer for the result, and with a reference, which returns a `Result`.
#define __WARPLAB_OTHER_FORMS(name, Result)                                                        \
  template <class _Tp, class... _Rest>                                                             \
  __WARPLAB_DEVICE void name(_Tp *__result, cudaTextureObject_t __object, _Rest... __rest) {       \
    *__result = name<_Tp>(__object, __rest...);                                                    \
  }                                                                                                \
  template <class _Tp, int _Shape, cudaTextureReadMode _Mode, class... _Rest>                      \
  __WARPLAB_DEVICE Result name(__warplab_texture<_Tp, _Shape, _Mode> __texture, _Rest... __rest) { \
    return name<Result>(__warplab_object(__texture), __rest...);                                   \
  }
#define __WARPLAB_READ __warplab_read<_Tp, _Mode>
#define __WARPLAB_GATHERED typename __warplab_texel<__WARPLAB_READ>::__gathered
#define __WARPLAB_LIST(...) __VA_ARGS__

#define __WARPLAB_TEXTURE(name, geometry, coordinates, parameters, place)                          \
  template <class _Tp>                                                                             \
  __WARPLAB_DEVICE _Tp name(cudaTextureObject_t __object, __WARPLAB_LIST parameters) {             \
    __WARPLAB_FETCH("tex." geometry ".v4.u32.f32", coordinates "]", place, 0);                     \
  }                                                                                                \
  template <class _Tp>                                                                             \
  __WARPLAB_DEVICE _Tp name##Lod(cudaTextureObject_t __object, __WARPLAB_LIST parameters,          \
                                 float __level) {                                                  \
    __WARPLAB_FETCH("tex.level." geometry ".v4.u32.f32", coordinates "], %9", place, __level);     \
  }                                                                                                \
  __WARPLAB_OTHER_FORMS(name, __WARPLAB_READ)                                                      \
  __WARPLAB_OTHER_FORMS(name##Lod, __WARPLAB_READ)

#define __WARPLAB_FLAT(name, geometry, coordinates, parameters, Slope, ...)                        \
  __WARPLAB_TEXTURE(name, geometry, coordinates, parameters, (__warplab_place{__VA_ARGS__}))       \
  template <class _Tp>                                                                             \
  __WARPLAB_DEVICE _Tp name##Grad(cudaTextureObject_t __object, __WARPLAB_LIST parameters,         \
                                  Slope __dx, Slope __dy) {                                        \
    __WARPLAB_FETCH("tex.level." geometry ".v4.u32.f32", coordinates "], %9",                      \
                    (__warplab_place{__VA_ARGS__}),                                                \
                    __warplab_level(__object, __warplab_slope(__dx), __warplab_slope(__dy)));      \
  }                                                                                                \
  __WARPLAB_OTHER_FORMS(name##Grad, __WARPLAB_READ)

// clang-format off
__WARPLAB_FLAT(tex1D, "1d", "{%5}", (float __x), float, __x)
__WARPLAB_FLAT(tex2D, "2d", "{%5, %6}", (float __x, float __y), float2, __x, __y)
__WARPLAB_FLAT(tex3D, "3d", "{%5, %6, %7, %7}", (float __x, float __y, float __z), float4,
               __x, __y, __z)
__WARPLAB_FLAT(tex1DLayered, "a1d", "{%8, %5}", (float __x, int __layer), float, __x, 0, 0, __layer)
__WARPLAB_FLAT(tex2DLayered, "a2d", "{%8, %5, %6, %6}", (float __x, float __y, int __layer), float2,
               __x, __y, 0, __layer)
__WARPLAB_TEXTURE(texCubemap, "face", "{%8, %5, %6, %6}", (float __x, float __y, float __z),
                  __warplab_on_face(__x, __y, __z, 0))
__WARPLAB_TEXTURE(texCubemapLayered, "face", "{%8, %5, %6, %6}",
                  (float __x, float __y, float __z, int __layer),
                  __warplab_on_face(__x, __y, __z, __layer))
// clang-format on

template <class _Tp> __WARPLAB_DEVICE _Tp tex1Dfetch(cudaTextureObject_t __object, int __x) {
  __WARPLAB_FETCH("tex.1d.v4.u32.s32", "{%8}]", (__warplab_place{0, 0, 0, __x}), 0);
}
__WARPLAB_OTHER_FORMS(tex1Dfetch, __WARPLAB_READ)

template <class _Tp>
__WARPLAB_DEVICE _Tp tex2Dgather(cudaTextureObject_t __object, float __x, float __y,
                                 int __comp = 0) {
  __warplab_place __place = {__x, __y};
  if (__comp == 1) __WARPLAB_FETCH("tld4.g.2d.v4.u32.f32", "{%5, %6}]", __place, 0);
  if (__comp == 2) __WARPLAB_FETCH("tld4.b.2d.v4.u32.f32", "{%5, %6}]", __place, 0);
  if (__comp == 3) __WARPLAB_FETCH("tld4.a.2d.v4.u32.f32", "{%5, %6}]", __place, 0);
  __WARPLAB_FETCH("tld4.r.2d.v4.u32.f32", "{%5, %6}]", __place, 0);
}
__WARPLAB_OTHER_FORMS(tex2Dgather, __WARPLAB_GATHERED)

#undef __WARPLAB_FLAT
#undef __WARPLAB_TEXTURE
#undef __WARPLAB_LIST
#undef __WARPLAB_GATHERED
#undef __WARPLAB_READ
#undef __WARPLAB_OTHER_FORMS
#undef __WARPLAB_FETCH
