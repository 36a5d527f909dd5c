// All that CUDA offers for a 16-bit floating-point format. This folder is read once for half and
// once for bfloat16, and its includer says which:
//
//   __WARPLAB_ONE, __WARPLAB_TWO          the types of one number and of a pair
//   __WARPLAB_OTHER                       the other format's number
//   __WARPLAB_ONE_RAW, __WARPLAB_TWO_RAW  their bits, as plain structs
//   __WARPLAB_NAME(before, after)         a function's name, with the format's in the middle
//   __WARPLAB_PTX                         the type's name in PTX
//   __WARPLAB_FRACTION_BITS
//   __WARPLAB_NO_CONVERSIONS, __WARPLAB_NO_OPERATORS, __WARPLAB_NO_PAIR_OPERATORS, if wanted
#pragma GCC system_header

#include "../../host_defines.h"
#include "../../vector_types.h"

typedef struct __align__(2) {
  unsigned short x;
}
__WARPLAB_ONE_RAW;

typedef struct __align__(4) {
  unsigned short x, y;
}
__WARPLAB_TWO_RAW;

#ifdef __cplusplus
#include "common.h"

#include "types.h"

#include "conversions.h"

#include "arithmetic.h"

#include "operators.h"
#if defined(__clang__) && defined(__CUDA__)
#include "device_only.h"
#endif
#endif

#undef __WARPLAB_ONE
#undef __WARPLAB_TWO
#undef __WARPLAB_OTHER
#undef __WARPLAB_ONE_RAW
#undef __WARPLAB_TWO_RAW
#undef __WARPLAB_NAME
#undef __WARPLAB_PTX
#undef __WARPLAB_FRACTION_BITS
#undef __WARPLAB_NO_CONVERSIONS
#undef __WARPLAB_NO_OPERATORS
#undef __WARPLAB_NO_PAIR_OPERATORS
