// nvcuda::wmma: a warp multiplies tiles of matrices on the tensor cores. Each function is one PTX
// instruction, whose rules the virtual GPU checks. Lanes hold the elements that they do on an H100.
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__
#pragma GCC system_header

#include "cuda_bf16.h"

#if defined(__clang__) && defined(__CUDA__)
namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

__WARPLAB_DEVICE float __float_to_tf32(float __value) {
  unsigned int __bits;
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(__bits) : "f"(__value));
  return __uint_as_float(__bits);
}

// Only the shapes and types below exist.
template <class _Use, int __m, int __n, int __k, class _Tp, class _Layout = void> class fragment;

template <class _Tp, class _Stored, int __count> struct __align__(8) __fragment {
  typedef _Tp element_type;
  typedef _Stored storage_element_type;
  enum { num_elements = __count, num_storage_elements = __count };
  _Stored x[__count];
};

template <class _Tp, class _Stored, int __count>
__WARPLAB_DEVICE void fill_fragment(__fragment<_Tp, _Stored, __count> &__f,
                                    const typename __warplab_same<_Stored>::__type &__value) {
#pragma unroll
  for (int __i = 0; __i < __count; __i++) __f.x[__i] = __value;
}

// A fragment's registers, as named operands of an asm: `W` is r for words and d for doubles.
#define __WARPLAB_TEXT_1(f) "%[" #f "0]"
#define __WARPLAB_TEXT_2(f) __WARPLAB_TEXT_1(f) ", %[" #f "1]"
#define __WARPLAB_TEXT_4(f) __WARPLAB_TEXT_2(f) ", %[" #f "2], %[" #f "3]"
#define __WARPLAB_TEXT_8(f) __WARPLAB_TEXT_4(f) ", %[" #f "4], %[" #f "5], %[" #f "6], %[" #f "7]"
#define __WARPLAB_TEXT(count, f) "{" __WARPLAB_TEXT_##count(f) "}"
#define __WARPLAB_WORD_r unsigned int
#define __WARPLAB_WORD_d double
#define __WARPLAB_AT(f, i, how) [f##i] how(f##_words[i])
#define __WARPLAB_LIST_1(f, how) __WARPLAB_AT(f, 0, how)
#define __WARPLAB_LIST_2(f, how) __WARPLAB_LIST_1(f, how), __WARPLAB_AT(f, 1, how)
#define __WARPLAB_LIST_4(f, how)                                                                   \
  __WARPLAB_LIST_2(f, how), __WARPLAB_AT(f, 2, how), __WARPLAB_AT(f, 3, how)
#define __WARPLAB_LIST_8(f, how)                                                                   \
  __WARPLAB_LIST_4(f, how), __WARPLAB_AT(f, 4, how), __WARPLAB_AT(f, 5, how),                      \
      __WARPLAB_AT(f, 6, how), __WARPLAB_AT(f, 7, how)
#define __WARPLAB_WORDS(W, count, f) __WARPLAB_WORD_##W f##_words[count]
#define __WARPLAB_READ(W, count, f)                                                                \
  __WARPLAB_WORDS(W, count, f);                                                                    \
  __builtin_memcpy(f##_words, f.x, sizeof f##_words)
#define __WARPLAB_WRITE(f) __builtin_memcpy((void *)f.x, f##_words, sizeof f##_words)
#define __WARPLAB_SHAPE(M, N, K) ".m" #M "n" #N "k" #K

#define __WARPLAB_LOAD(matrix, layout, shape, type, W, count)                                      \
  asm volatile("wmma.load." matrix ".sync.aligned." layout shape "." type                          \
               " " __WARPLAB_TEXT(count, __f) ", [%[__p]], %[__ldm];"                              \
               : __WARPLAB_LIST_##count(__f, "=" #W)                                               \
               : [__p] "l"(__p), [__ldm] "r"(__ldm)                                                \
               : "memory")
#define __WARPLAB_STORE(layout, shape, type, W, count)                                             \
  asm volatile("wmma.store.d.sync.aligned." layout shape "." type                                  \
               " [%[__p]], " __WARPLAB_TEXT(count, __f) ", %[__ldm];"                              \
               :                                                                                   \
               : [__p] "l"(__p), [__ldm] "r"(__ldm), __WARPLAB_LIST_##count(__f, #W)               \
               : "memory")

#define __WARPLAB_FACTOR(matrix, layout, M, N, K, T, Stored, type, W, count)                       \
  template <>                                                                                      \
  class fragment<matrix_##matrix, M, N, K, T, layout##_major>                                      \
      : public __fragment<T, Stored, count * sizeof(__WARPLAB_WORD_##W) / sizeof(Stored)> {};      \
  __WARPLAB_DEVICE void load_matrix_sync(                                                          \
      fragment<matrix_##matrix, M, N, K, T, layout##_major> &__f, const Stored *__p,               \
      unsigned int __ldm) {                                                                        \
    __WARPLAB_WORDS(W, count, __f);                                                                \
    __WARPLAB_LOAD(#matrix, #layout, __WARPLAB_SHAPE(M, N, K), #type, W, count);                   \
    __WARPLAB_WRITE(__f);                                                                          \
  }

#define __WARPLAB_FACTORS(M, N, K, T, Stored, type, W, a_count, b_count)                           \
  __WARPLAB_FACTOR(a, row, M, N, K, T, Stored, type, W, a_count)                                   \
  __WARPLAB_FACTOR(a, col, M, N, K, T, Stored, type, W, a_count)                                   \
  __WARPLAB_FACTOR(b, row, M, N, K, T, Stored, type, W, b_count)                                   \
  __WARPLAB_FACTOR(b, col, M, N, K, T, Stored, type, W, b_count)

#define __WARPLAB_SUM(M, N, K, T, type, W, count)                                                  \
  template <> class fragment<accumulator, M, N, K, T> : public __fragment<T, T, M * N / 32> {};    \
  __WARPLAB_DEVICE void load_matrix_sync(fragment<accumulator, M, N, K, T> &__f, const T *__p,     \
                                         unsigned int __ldm, layout_t __layout) {                  \
    __WARPLAB_WORDS(W, count, __f);                                                                \
    if (__layout == mem_row_major)                                                                 \
      __WARPLAB_LOAD("c", "row", __WARPLAB_SHAPE(M, N, K), #type, W, count);                       \
    else                                                                                           \
      __WARPLAB_LOAD("c", "col", __WARPLAB_SHAPE(M, N, K), #type, W, count);                       \
    __WARPLAB_WRITE(__f);                                                                          \
  }                                                                                                \
  __WARPLAB_DEVICE void store_matrix_sync(T *__p, const fragment<accumulator, M, N, K, T> &__f,    \
                                          unsigned int __ldm, layout_t __layout) {                 \
    __WARPLAB_READ(W, count, __f);                                                                 \
    if (__layout == mem_row_major)                                                                 \
      __WARPLAB_STORE("row", __WARPLAB_SHAPE(M, N, K), #type, W, count);                           \
    else                                                                                           \
      __WARPLAB_STORE("col", __WARPLAB_SHAPE(M, N, K), #type, W, count);                           \
  }

// The factors' layouts make no difference once they are loaded.
#define __WARPLAB_MULTIPLY(form, W, d_count, a_count, b_count, c_count)                            \
  asm volatile(                                                                                    \
      "wmma.mma.sync.aligned.row.col" form " " __WARPLAB_TEXT(d_count, __d) ", " __WARPLAB_TEXT(   \
          a_count, __a) ", " __WARPLAB_TEXT(b_count, __b) ", " __WARPLAB_TEXT(c_count, __c) ";"    \
      : __WARPLAB_LIST_##d_count(__d, "=" #W)                                                      \
      : __WARPLAB_LIST_##a_count(__a, #W), __WARPLAB_LIST_##b_count(__b, #W),                      \
        __WARPLAB_LIST_##c_count(__c, #W))

// Saturating floats gives the largest finite number for an infinity, and 0 for a NaN.
template <class _Tp> __WARPLAB_DEVICE void __make_finite(_Tp &) {}
__WARPLAB_DEVICE void __make_finite(float &__x) {
  __x = __x != __x ? 0 : fminf(fmaxf(__x, -__FLT_MAX__), __FLT_MAX__);
}
__WARPLAB_DEVICE void __make_finite(__half &__x) {
  __x.__x = __hisnan(__x) ? 0 : __x.__x - (__hisinf(__x) != 0);
}

#define __WARPLAB_PRODUCT(M, N, K, T, D, C, types, saturation, W, d_count, a_count, b_count,       \
                          c_count)                                                                 \
  template <class _LayoutA, class _LayoutB>                                                        \
  __WARPLAB_DEVICE void mma_sync(                                                                  \
      fragment<accumulator, M, N, K, D> &__d, const fragment<matrix_a, M, N, K, T, _LayoutA> &__a, \
      const fragment<matrix_b, M, N, K, T, _LayoutB> &__b,                                         \
      const fragment<accumulator, M, N, K, C> &__c, bool __saturates = false) {                    \
    __WARPLAB_READ(W, a_count, __a);                                                               \
    __WARPLAB_READ(W, b_count, __b);                                                               \
    __WARPLAB_READ(W, c_count, __c);                                                               \
    __WARPLAB_WORDS(W, d_count, __d);                                                              \
    if (__saturates)                                                                               \
      __WARPLAB_MULTIPLY(__WARPLAB_SHAPE(M, N, K) types saturation, W, d_count, a_count, b_count,  \
                         c_count);                                                                 \
    else                                                                                           \
      __WARPLAB_MULTIPLY(__WARPLAB_SHAPE(M, N, K) types, W, d_count, a_count, b_count, c_count);   \
    __WARPLAB_WRITE(__d);                                                                          \
    _Pragma("unroll") for (int __i = 0; __i < M * N / 32; __i++) if (__saturates)                  \
        __make_finite(__d.x[__i]);                                                                 \
  }

// A factor in half has eight registers in every shape, and repeats what needs fewer.
#define __WARPLAB_DEPTH_16(M, N, a_pairs, b_pairs, a_quads, b_quads)                               \
  __WARPLAB_FACTORS(M, N, 16, __half, __half, f16, r, 8, 8)                                        \
  __WARPLAB_FACTORS(M, N, 16, __nv_bfloat16, __nv_bfloat16, bf16, r, a_pairs, b_pairs)             \
  __WARPLAB_FACTORS(M, N, 16, signed char, signed char, s8, r, a_quads, b_quads)                   \
  __WARPLAB_FACTORS(M, N, 16, unsigned char, unsigned char, u8, r, a_quads, b_quads)               \
  __WARPLAB_SUM(M, N, 16, __half, f16, r, 4)                                                       \
  __WARPLAB_SUM(M, N, 16, float, f32, r, 8)                                                        \
  __WARPLAB_SUM(M, N, 16, int, s32, r, 8)                                                          \
  __WARPLAB_PRODUCT(M, N, 16, __half, __half, __half, ".f16.f16", "", r, 4, 8, 8, 4)               \
  __WARPLAB_PRODUCT(M, N, 16, __half, __half, float, ".f16.f32", "", r, 4, 8, 8, 8)                \
  __WARPLAB_PRODUCT(M, N, 16, __half, float, __half, ".f32.f16", "", r, 8, 8, 8, 4)                \
  __WARPLAB_PRODUCT(M, N, 16, __half, float, float, ".f32.f32", "", r, 8, 8, 8, 8)                 \
  __WARPLAB_PRODUCT(M, N, 16, __nv_bfloat16, float, float, ".f32.bf16.bf16.f32", "", r, 8,         \
                    a_pairs, b_pairs, 8)                                                           \
  __WARPLAB_PRODUCT(M, N, 16, signed char, int, int, ".s32.s8.s8.s32", ".satfinite", r, 8,         \
                    a_quads, b_quads, 8)                                                           \
  __WARPLAB_PRODUCT(M, N, 16, unsigned char, int, int, ".s32.u8.u8.s32", ".satfinite", r, 8,       \
                    a_quads, b_quads, 8)

__WARPLAB_DEPTH_16(16, 16, 4, 4, 2, 2)
__WARPLAB_DEPTH_16(32, 8, 8, 2, 4, 1)
__WARPLAB_DEPTH_16(8, 32, 2, 8, 1, 4)

__WARPLAB_FACTORS(16, 16, 8, precision::tf32, float, tf32, r, 4, 4)
__WARPLAB_SUM(16, 16, 8, float, f32, r, 8)
__WARPLAB_PRODUCT(16, 16, 8, precision::tf32, float, float, ".f32.tf32.tf32.f32", "", r, 8, 4, 4, 8)

__WARPLAB_FACTORS(8, 8, 4, double, double, f64, d, 1, 1)
__WARPLAB_SUM(8, 8, 4, double, f64, d, 2)
__WARPLAB_PRODUCT(8, 8, 4, double, double, double, ".f64.f64.f64.f64", "", d, 2, 1, 1, 2)

} // namespace wmma
} // namespace nvcuda
#endif

#endif
