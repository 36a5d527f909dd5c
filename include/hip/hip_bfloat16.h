// HIP's older bfloat16: a struct that holds the bits, and computes in float.
#pragma once
#include <cuda_bf16.h>

#include <ostream>

#ifdef __clang__
#define WARPLAB_HIP_ANYWHERE __host__ __device__ inline __attribute__((always_inline, nodebug))
#else
#define WARPLAB_HIP_ANYWHERE __host__ __device__ inline
#endif

struct hip_bfloat16 {
  enum truncate_t { truncate };
  unsigned short data;

  hip_bfloat16() = default;
  WARPLAB_HIP_ANYWHERE explicit hip_bfloat16(float value)
      : data(__bfloat16_as_ushort(__float2bfloat16_rn(value))) {}
  WARPLAB_HIP_ANYWHERE explicit hip_bfloat16(float value, truncate_t)
      : data(__bfloat16_as_ushort(__float2bfloat16_rz(value))) {}
  WARPLAB_HIP_ANYWHERE operator float() const {
    return __bfloat162float(__ushort_as_bfloat16(data));
  }
  WARPLAB_HIP_ANYWHERE hip_bfloat16 &operator=(float value) { return *this = hip_bfloat16(value); }

  static WARPLAB_HIP_ANYWHERE hip_bfloat16 round_to_bfloat16(float value) {
    return hip_bfloat16(value);
  }
  static WARPLAB_HIP_ANYWHERE hip_bfloat16 round_to_bfloat16(float value, truncate_t) {
    return hip_bfloat16(value, truncate);
  }
};

// Comparisons need no operators of their own: they go through float.
#define WARPLAB_HIP_ARITHMETIC(op)                                                                 \
  WARPLAB_HIP_ANYWHERE hip_bfloat16 operator op(hip_bfloat16 a, hip_bfloat16 b) {                  \
    return hip_bfloat16(float(a) op float(b));                                                     \
  }                                                                                                \
  WARPLAB_HIP_ANYWHERE hip_bfloat16 &operator op##=(hip_bfloat16 &a, hip_bfloat16 b) {             \
    return a = a op b;                                                                             \
  }
#define WARPLAB_HIP_STEP(op, by)                                                                   \
  WARPLAB_HIP_ANYWHERE hip_bfloat16 &operator op(hip_bfloat16 &a) { return a = float(a) + (by); }  \
  WARPLAB_HIP_ANYWHERE hip_bfloat16 operator op(hip_bfloat16 &a, int) {                            \
    hip_bfloat16 old = a;                                                                          \
    op a;                                                                                          \
    return old;                                                                                    \
  }

WARPLAB_HIP_ARITHMETIC(+)
WARPLAB_HIP_ARITHMETIC(-)
WARPLAB_HIP_ARITHMETIC(*)
WARPLAB_HIP_ARITHMETIC(/)
WARPLAB_HIP_STEP(++, 1)
WARPLAB_HIP_STEP(--, -1)
WARPLAB_HIP_ANYWHERE hip_bfloat16 operator+(hip_bfloat16 a) { return a; }
WARPLAB_HIP_ANYWHERE hip_bfloat16 operator-(hip_bfloat16 a) {
  a.data ^= 0x8000;
  return a;
}

inline std::ostream &operator<<(std::ostream &stream, hip_bfloat16 a) { return stream << float(a); }

namespace std {
WARPLAB_HIP_ANYWHERE bool isinf(hip_bfloat16 a) { return (a.data & 0x7fff) == 0x7f80; }
WARPLAB_HIP_ANYWHERE bool isnan(hip_bfloat16 a) { return (a.data & 0x7fff) > 0x7f80; }
WARPLAB_HIP_ANYWHERE bool iszero(hip_bfloat16 a) { return (a.data & 0x7fff) == 0; }
} // namespace std

#undef WARPLAB_HIP_STEP
#undef WARPLAB_HIP_ARITHMETIC
#undef WARPLAB_HIP_ANYWHERE
