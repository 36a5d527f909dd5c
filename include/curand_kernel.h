// cuRAND in kernels: each thread keeps a generator's state, and draws numbers from it. A plain C or
// C++ compiler sees only the types.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include <math.h>
#include <string.h>

#include "curand.h"

// Normal numbers are made in pairs. A flag says which distribution the waiting one is of, or is 0.
// No state has a gap: a kernel that copies bytes without a value is not compiled.
#define __WARPLAB_WAITING_NUMBERS(...)                                                             \
  int boxmuller_flag, boxmuller_flag_double;                                                       \
  float __VA_ARGS__;                                                                               \
  double boxmuller_extra_double

typedef struct curandStateXORWOW {
  unsigned int d, v[5];
  __WARPLAB_WAITING_NUMBERS(boxmuller_extra, __gap);
} curandStateXORWOW_t, curandState_t, curandState;

typedef struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  unsigned int STATE; // how many words of the output are used up
  __WARPLAB_WAITING_NUMBERS(boxmuller_extra);
} curandStatePhilox4_32_10_t;

typedef struct curandStateMRG32k3a {
  unsigned int s1[3], s2[3];
  __WARPLAB_WAITING_NUMBERS(boxmuller_extra, __gap);
} curandStateMRG32k3a_t;

#undef __WARPLAB_WAITING_NUMBERS

typedef struct curandStateSobol32 {
  unsigned int i, x, c, direction_vectors[32];
} curandStateSobol32_t;

typedef struct curandStateSobol64 {
  unsigned long long i, x, c, direction_vectors[64];
} curandStateSobol64_t;

#if defined(__clang__) && defined(__CUDA__)
#include "warplab/random/distributions.h"
#include "warplab/random/sobol.h"
#endif

#endif
