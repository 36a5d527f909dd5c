// Brain floating point: __nv_bfloat16 and the pair __nv_bfloat162, on the host and on the device.
#ifndef __CUDA_BF16_H__ // libraries test for these spellings
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include "cuda_fp16.h"

#define __WARPLAB_ONE __nv_bfloat16
#define __WARPLAB_TWO __nv_bfloat162
#define __WARPLAB_OTHER __half
#define __WARPLAB_ONE_RAW __nv_bfloat16_raw
#define __WARPLAB_TWO_RAW __nv_bfloat162_raw
#define __WARPLAB_NAME(before, after) before##bfloat16##after
#define __WARPLAB_PTX "bf16"
#define __WARPLAB_FRACTION_BITS 7
#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __WARPLAB_NO_CONVERSIONS
#endif
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define __WARPLAB_NO_OPERATORS
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define __WARPLAB_NO_PAIR_OPERATORS
#endif
#include "warplab/narrow/format.h"

#ifdef __cplusplus
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#endif

#endif
