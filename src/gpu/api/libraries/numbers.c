#include "gpu/api/libraries/numbers.h"

#include <complex.h>
#include <string.h>

#include "base/alloc.h"
#include "base/processor.h"
#include "gpu/ir/narrow.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

NumberType number_type(cudaDataType type) {
#define TYPE(constant, ...) [constant] = { #constant, __VA_ARGS__ }
  static const NumberType types[] = {
      TYPE(CUDA_R_32F, 4, 's', false, CUDA_R_32F), TYPE(CUDA_R_64F, 8, 'd', false, CUDA_R_64F),
      TYPE(CUDA_C_32F, 8, 'c', true, CUDA_R_32F),  TYPE(CUDA_C_64F, 16, 'z', true, CUDA_R_64F),
      TYPE(CUDA_R_16F, 2, 0, false, CUDA_R_16F),   TYPE(CUDA_R_16BF, 2, 0, false, CUDA_R_16BF),
      TYPE(CUDA_R_8I, 1, 0, false, CUDA_R_8I),     TYPE(CUDA_R_8U, 1, 0, false, CUDA_R_8U),
      TYPE(CUDA_R_32I, 4, 0, false, CUDA_R_32I),
  };
#undef TYPE
  bool is_known = type < COUNT_OF(types) && types[type].bytes;
  return is_known ? types[type] : (NumberType){.name = "another type"};
}

// As the card's conversion does, this takes what is too large to the nearest that fits.
static inline int32_t saturate(double value) {
  return value >= INT32_MAX ? INT32_MAX : value <= INT32_MIN ? INT32_MIN : (int32_t)value;
}

#ifdef __x86_64__
// Between halves and floats, which GCC does not vectorize with the processor's own instructions.
// Returns how many it did.
__attribute__((target("avx,f16c"))) static uint64_t convert_eights(void *to, const void *from,
                                                                   bool widens, uint64_t count) {
  for (uint64_t i = 0; i < count / 8; i++) {
    if (widens)
      ((__m256_u *)to)[i] = _mm256_cvtph_ps(((const __m128i_u *)from)[i]);
    else
      ((__m128i_u *)to)[i] =
          _mm256_cvtps_ph(((const __m256_u *)from)[i], _MM_FROUND_TO_NEAREST_INT);
  }
  return count / 8 * 8;
}
#endif

#define CONVERT(target, To, source, From, expression)                                              \
  if (to_type == (target) && from_type == (source)) {                                              \
    for (uint64_t i = done; i < count; i++) {                                                      \
      From x = ((const From *)from)[i];                                                            \
      ((To *)to)[i] = (To)(expression);                                                            \
    }                                                                                              \
  }
#define CONVERT_WITH(wide_type, Wide)                                                              \
  CONVERT(wide_type, Wide, CUDA_R_16F, uint16_t, float_of_half(x))                                 \
  CONVERT(wide_type, Wide, CUDA_R_16BF, uint16_t, float_of_bfloat(x))                              \
  CONVERT(wide_type, Wide, CUDA_R_8I, int8_t, x)                                                   \
  CONVERT(wide_type, Wide, CUDA_R_32I, int32_t, x)                                                 \
  CONVERT(CUDA_R_16F, uint16_t, wide_type, Wide, half_nearest_to((float)x))                        \
  CONVERT(CUDA_R_16BF, uint16_t, wide_type, Wide, bfloat_of_float((float)x, NARROW_NEAREST))       \
  CONVERT(CUDA_R_32I, int32_t, wide_type, Wide, saturate(x))

void numbers_convert(void *to, cudaDataType to_type, const void *from, cudaDataType from_type,
                     uint64_t count) {
  if (to_type == from_type && to != from) memmove(to, from, count * number_type(to_type).bytes);
  uint64_t done = 0;
#ifdef __x86_64__
  bool widens = to_type == CUDA_R_32F && from_type == CUDA_R_16F;
  if ((widens || (to_type == CUDA_R_16F && from_type == CUDA_R_32F)) &&
      processor_find()->kind >= PROCESSOR_AVX2)
    done = convert_eights(to, from, widens, count);
#endif
  CONVERT_WITH(CUDA_R_32F, float)
  CONVERT_WITH(CUDA_R_64F, double)
  CONVERT(CUDA_R_32F, float, CUDA_R_64F, double, x)
  CONVERT(CUDA_R_64F, double, CUDA_R_32F, float, x)
}

AnyNumber number_get(const void *from, cudaDataType type) {
  NumberType about = number_type(type);
  double parts[2] = {0};
  numbers_convert(parts, CUDA_R_64F, from, about.real, about.is_complex ? 2 : 1);
  return __builtin_complex(parts[0], parts[1]);
}

void number_put(void *to, cudaDataType type, AnyNumber value) {
  NumberType about = number_type(type);
  double parts[] = {creal(value), cimag(value)};
  numbers_convert(to, about.real, parts, CUDA_R_64F, about.is_complex ? 2 : 1);
}

void numbers_round_to_tf32(float *to, const float *from, uint64_t count) {
  enum { DROPPED = 13 };
  for (uint64_t i = 0; i < count; i++) {
    uint32_t bits = (Single){from[i]}.bits;
    uint32_t rounded = drop_bits(bits, DROPPED, NARROW_NEAREST, 0) << DROPPED;
    to[i] = (Single){.bits = (bits & INT32_MAX) > 0x7f800000 ? bits : rounded}.value;
  }
}
