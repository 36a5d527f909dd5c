// CUDA's vector types, with the card's alignments, and dim3. Valid C and C++.
#ifndef __VECTOR_TYPES_H__ // sample helpers test for this spelling
#define __VECTOR_TYPES_H__

#include "host_defines.h"

// X(name, element) for each family name1 to name4.
#define __WARPLAB_VECTOR_FAMILIES(X)                                                               \
  X(char, signed char)                                                                             \
  X(uchar, unsigned char)                                                                          \
  X(short, short)                                                                                  \
  X(ushort, unsigned short)                                                                        \
  X(int, int)                                                                                      \
  X(uint, unsigned int)                                                                            \
  X(long, long)                                                                                    \
  X(ulong, unsigned long)                                                                          \
  X(longlong, long long)                                                                           \
  X(ulonglong, unsigned long long)                                                                 \
  X(float, float)                                                                                  \
  X(double, double)

// The families whose four elements take 32 bytes also come as name4_16a and name4_32a.
#define __WARPLAB_WIDE_VECTOR_FAMILIES(X)                                                          \
  X(long, long)                                                                                    \
  X(ulong, unsigned long)                                                                          \
  X(longlong, long long)                                                                           \
  X(ulonglong, unsigned long long)                                                                 \
  X(double, double)

#define __WARPLAB_VECTOR(name, alignment, T, ...)                                                  \
  struct __align__(alignment) name {                                                               \
    T __VA_ARGS__;                                                                                 \
  };                                                                                               \
  typedef struct name name;

// Two or four elements are aligned to their whole size, up to 16 bytes, so that one access can move
// them. Three are aligned as one.
#define __WARPLAB_FAMILY(name, T)                                                                  \
  __WARPLAB_VECTOR(name##1, sizeof(T), T, x)                                                       \
  __WARPLAB_VECTOR(name##2, 2 * sizeof(T), T, x, y)                                                \
  __WARPLAB_VECTOR(name##3, sizeof(T), T, x, y, z)                                                 \
  __WARPLAB_VECTOR(name##4, sizeof(T) < 4 ? 4 * sizeof(T) : 16, T, x, y, z, w)
__WARPLAB_VECTOR_FAMILIES(__WARPLAB_FAMILY)
#undef __WARPLAB_FAMILY

#define __WARPLAB_FAMILY(name, T)                                                                  \
  __WARPLAB_VECTOR(name##4_16a, 16, T, x, y, z, w)                                                 \
  __WARPLAB_VECTOR(name##4_32a, 32, T, x, y, z, w)
__WARPLAB_WIDE_VECTOR_FAMILIES(__WARPLAB_FAMILY)
#undef __WARPLAB_FAMILY
#undef __WARPLAB_VECTOR

#if defined(__cplusplus) && __cplusplus >= 201103L
#define __WARPLAB_CONSTEXPR constexpr
#else
#define __WARPLAB_CONSTEXPR
#endif

struct dim3 {
  unsigned int x, y, z;
#ifdef __cplusplus
  __host__ __device__ __WARPLAB_CONSTEXPR dim3(unsigned int __x = 1, unsigned int __y = 1,
                                               unsigned int __z = 1)
      : x(__x), y(__y), z(__z) {}
  __host__ __device__ __WARPLAB_CONSTEXPR dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
#if __cplusplus >= 201103L
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
#endif
};
typedef struct dim3 dim3;

#endif
