// The vector types. HIP's, unlike CUDA's, have arithmetic: element by element, or with a scalar. A
// program's own operators are preferred to these templates.
#pragma once
#include <vector_functions.h>
#include <vector_types.h>

#if defined(__cplusplus) && __cplusplus >= 201103L

#ifdef __clang__
#define WARPLAB_INLINE __host__ __device__ __inline__ __attribute__((always_inline, nodebug))
#else
#define WARPLAB_INLINE __host__ __device__ __inline__
#endif

template <class V> struct __warplab_vector {};

// `each` calls a function on the corresponding elements of two vectors.
#define WARPLAB_VECTOR(V, ...)                                                                     \
  template <> struct __warplab_vector<V> {                                                         \
    typedef V type;                                                                                \
    typedef decltype(V::x) element;                                                                \
    template <class F> static WARPLAB_INLINE void each(V &a, const V &b, F &&f) { __VA_ARGS__; }   \
  };
#define WARPLAB_FAMILY(name)                                                                       \
  WARPLAB_VECTOR(name##2, f(a.x, b.x), f(a.y, b.y))                                                \
  WARPLAB_VECTOR(name##3, f(a.x, b.x), f(a.y, b.y), f(a.z, b.z))                                   \
  WARPLAB_VECTOR(name##4, f(a.x, b.x), f(a.y, b.y), f(a.z, b.z), f(a.w, b.w))
// clang-format off
WARPLAB_FAMILY(char) WARPLAB_FAMILY(uchar) WARPLAB_FAMILY(short) WARPLAB_FAMILY(ushort)
WARPLAB_FAMILY(int) WARPLAB_FAMILY(uint) WARPLAB_FAMILY(float)
WARPLAB_VECTOR(double2, f(a.x, b.x), f(a.y, b.y))
WARPLAB_VECTOR(double3, f(a.x, b.x), f(a.y, b.y), f(a.z, b.z))

#define WARPLAB_SAME typename __warplab_vector<V>::type
#define WARPLAB_SCALAR typename __warplab_vector<V>::element

template <class T> struct __warplab_assign {
  // clang-format on
  T value;
  WARPLAB_INLINE void operator()(T &a, T) const { a = value; }
};

template <class V> WARPLAB_INLINE V __warplab_broadcast(WARPLAB_SCALAR value) {
  V result = V();
  __warplab_vector<V>::each(result, result, __warplab_assign<WARPLAB_SCALAR>{value});
  return result;
}

#define WARPLAB_OPERATOR(name, op)                                                                 \
  struct __warplab_##name {                                                                        \
    template <class T> WARPLAB_INLINE void operator()(T &a, T b) const { a = T(a op b); }          \
  };                                                                                               \
  template <class V> WARPLAB_INLINE WARPLAB_SAME operator op(const V &a, const V &b) {             \
    V result = a;                                                                                  \
    __warplab_vector<V>::each(result, b, __warplab_##name());                                      \
    return result;                                                                                 \
  }                                                                                                \
  template <class V> WARPLAB_INLINE WARPLAB_SAME operator op(const V &a, WARPLAB_SCALAR b) {       \
    return a op __warplab_broadcast<V>(b);                                                         \
  }                                                                                                \
  template <class V> WARPLAB_INLINE WARPLAB_SAME operator op(WARPLAB_SCALAR a, const V &b) {       \
    return __warplab_broadcast<V>(a) op b;                                                         \
  }                                                                                                \
  template <class V> WARPLAB_INLINE WARPLAB_SAME &operator op##=(V &a, const V &b) {               \
    return a = a op b;                                                                             \
  }                                                                                                \
  template <class V> WARPLAB_INLINE WARPLAB_SAME &operator op##=(V &a, WARPLAB_SCALAR b) {         \
    return a = a op b;                                                                             \
  }
WARPLAB_OPERATOR(add, +)
WARPLAB_OPERATOR(subtract, -)
WARPLAB_OPERATOR(multiply, *)
WARPLAB_OPERATOR(divide, /)

template <class V> WARPLAB_INLINE WARPLAB_SAME operator-(const V &a) {
  return a * (WARPLAB_SCALAR)(-1);
}

#undef WARPLAB_OPERATOR
#undef WARPLAB_SCALAR
#undef WARPLAB_SAME
#undef WARPLAB_FAMILY
#undef WARPLAB_VECTOR
#undef WARPLAB_INLINE
#endif
