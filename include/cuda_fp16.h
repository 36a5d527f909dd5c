// Half precision: __half and the pair __half2, on the host and on the device.
#ifndef __CUDA_FP16_H__ // libraries test for these spellings
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#define __WARPLAB_ONE __half
#define __WARPLAB_TWO __half2
#define __WARPLAB_OTHER __nv_bfloat16
#define __WARPLAB_ONE_RAW __half_raw
#define __WARPLAB_TWO_RAW __half2_raw
#define __WARPLAB_NAME(before, after) before##half##after
#define __WARPLAB_PTX "f16"
#define __WARPLAB_FRACTION_BITS 10
#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define __WARPLAB_NO_CONVERSIONS
#endif
#ifdef __CUDA_NO_HALF_OPERATORS__
#define __WARPLAB_NO_OPERATORS
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#define __WARPLAB_NO_PAIR_OPERATORS
#endif
#include "warplab/narrow/format.h"

#ifdef __cplusplus
typedef __half __nv_half, nv_half;
typedef __half2 __nv_half2, nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
#ifndef CUDA_NO_HALF
typedef __half half;
typedef __half2 half2;
#endif

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#endif

#endif
