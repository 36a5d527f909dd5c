// Reading and writing surfaces in kernels. `x` counts bytes.
#pragma once
#pragma clang system_header

// Of a reference to a texture or a surface.
template <class _Reference> __WARPLAB_DEVICE unsigned long long __warplab_object(_Reference __r) {
  unsigned long long __object;
  asm("mov.b64 %0, %1;" : "=l"(__object) : "l"(__r));
  return __object;
}

// A place in a surface of any shape. A layer or a face is its depth.
struct __warplab_texel_place {
  cudaSurfaceObject_t __object;
  int __x, __y, __z;
  cudaSurfaceBoundaryMode __mode;
};

#define __WARPLAB_OPERANDS "l"(__at.__object), "r"(__at.__x), "r"(__at.__y), "r"(__at.__z)
#define __WARPLAB_LOAD(form, data)                                                                 \
  asm volatile("suld.b.3d" form " " data ", [%4, {%5, %6, %7, %7}];"                               \
               : "=r"(__w[0]), "=r"(__w[1]), "=r"(__w[2]), "=r"(__w[3])                            \
               : __WARPLAB_OPERANDS                                                                \
               : "memory")
#define __WARPLAB_STORE(form, data)                                                                \
  asm volatile("sust.b.3d" form " [%4, {%5, %6, %7, %7}], " data ";"                               \
               :                                                                                   \
               : "r"(__w[0]), "r"(__w[1]), "r"(__w[2]), "r"(__w[3]), __WARPLAB_OPERANDS            \
               : "memory")
#define __WARPLAB_OF_SIZE(access, mode)                                                            \
  if (sizeof(_Tp) == 1) access(".b8" mode, "{%0}");                                                \
  if (sizeof(_Tp) == 2) access(".b16" mode, "{%0}");                                               \
  if (sizeof(_Tp) == 4) access(".b32" mode, "{%0}");                                               \
  if (sizeof(_Tp) == 8) access(".v2.b32" mode, "{%0, %1}");                                        \
  if (sizeof(_Tp) == 16) access(".v4.b32" mode, "{%0, %1, %2, %3}");
#define __WARPLAB_IN_MODE(access)                                                                  \
  static_assert(16 % sizeof(_Tp) == 0, "a surface is accessed 1, 2, 4, 8 or 16 bytes at a time");  \
  if (__at.__mode == cudaBoundaryModeZero) {                                                       \
    __WARPLAB_OF_SIZE(access, ".zero")                                                             \
  } else if (__at.__mode == cudaBoundaryModeClamp) {                                               \
    __WARPLAB_OF_SIZE(access, ".clamp")                                                            \
  } else {                                                                                         \
    __WARPLAB_OF_SIZE(access, ".trap")                                                             \
  }

template <class _Tp> __WARPLAB_DEVICE _Tp __warplab_surface_read(__warplab_texel_place __at) {
  unsigned __w[4] = {};
  __WARPLAB_IN_MODE(__WARPLAB_LOAD)
  _Tp __value;
  __builtin_memcpy(&__value, __w, sizeof __value);
  return __value;
}

template <class _Tp>
__WARPLAB_DEVICE void __warplab_surface_write(_Tp __value, __warplab_texel_place __at) {
  unsigned __w[4] = {};
  __builtin_memcpy(__w, &__value, sizeof __value);
  __WARPLAB_IN_MODE(__WARPLAB_STORE)
}

#define __WARPLAB_LIST(...) __VA_ARGS__
#define __WARPLAB_MODE cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap
#define __WARPLAB_SURFACE(name, parameters, ...)                                                   \
  template <class _Tp>                                                                             \
  __WARPLAB_DEVICE _Tp name##read(cudaSurfaceObject_t __object, __WARPLAB_LIST parameters,         \
                                  __WARPLAB_MODE) {                                                \
    return __warplab_surface_read<_Tp>({__object, __VA_ARGS__, __mode});                           \
  }                                                                                                \
  template <class _Tp>                                                                             \
  __WARPLAB_DEVICE void name##write(_Tp __value, cudaSurfaceObject_t __object,                     \
                                    __WARPLAB_LIST parameters, __WARPLAB_MODE) {                   \
    __warplab_surface_write(__value, {__object, __VA_ARGS__, __mode});                             \
  }                                                                                                \
  template <class _Tp, int _Shape, class... _Rest>                                                 \
  __WARPLAB_DEVICE _Tp name##read(__warplab_surface<void, _Shape> __surface, _Rest... __rest) {    \
    return name##read<_Tp>(__warplab_object(__surface), __rest...);                                \
  }                                                                                                \
  template <class _Tp, int _Shape, class... _Rest>                                                 \
  __WARPLAB_DEVICE void name##write(_Tp __value, __warplab_surface<void, _Shape> __surface,        \
                                    _Rest... __rest) {                                             \
    name##write(__value, __warplab_object(__surface), __rest...);                                  \
  }                                                                                                \
  template <class _Tp, class... _Rest>                                                             \
  __WARPLAB_DEVICE void name##read(_Tp *__result, _Rest... __rest) {                               \
    *__result = name##read<_Tp>(__rest...);                                                        \
  }

// A layer has 16 bits, and no sign.
__WARPLAB_SURFACE(surf1D, (int __x), __x, 0, 0)
__WARPLAB_SURFACE(surf2D, (int __x, int __y), __x, __y, 0)
__WARPLAB_SURFACE(surf3D, (int __x, int __y, int __z), __x, __y, __z)
__WARPLAB_SURFACE(surf1DLayered, (int __x, int __layer), __x, 0, __layer & 0xffff)
__WARPLAB_SURFACE(surf2DLayered, (int __x, int __y, int __layer), __x, __y, __layer & 0xffff)
__WARPLAB_SURFACE(surfCubemap, (int __x, int __y, int __face), __x, __y, __face & 0xffff)
__WARPLAB_SURFACE(surfCubemapLayered, (int __x, int __y, int __face), __x, __y, __face & 0xffff)

#undef __WARPLAB_SURFACE
#undef __WARPLAB_MODE
#undef __WARPLAB_LIST
#undef __WARPLAB_IN_MODE
#undef __WARPLAB_OF_SIZE
#undef __WARPLAB_STORE
#undef __WARPLAB_LOAD
#undef __WARPLAB_OPERANDS
