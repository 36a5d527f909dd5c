// The kernels' dialect in OpenCL C.
#pragma once

#define KERNEL kernel void
#define GLOBAL global
#define BOTH static
#define GID (int)get_global_id(0)
#define GID_Y (int)get_global_id(1)
#define GID_Z (int)get_global_id(2)
#define TID (int)get_local_id(0)
#define TID_Y (int)get_local_id(1)
#define BID (int)get_group_id(0)
#define BID_Y (int)get_group_id(1)
#define BLOCK_SIZE (int)get_local_size(0)
#define GRID_SIZE (int)get_global_size(0)

#define __device__ static
#define __shared__ local
#define __syncthreads() barrier(CLK_LOCAL_MEM_FENCE)
#define NOT_INLINED __attribute__((noinline))
#define atomicAdd atomic_add
#define atomicCAS atomic_cmpxchg
#define cosf cos
#define expf exp
#define fmaxf fmax
#define logf log
#define rsqrtf rsqrt
#define sqrtf sqrt
#define tanhf tanh

// OpenCL 1.2 has no atomic sum of floats.
#define DEFINE_ADD_FLOAT(name, space)                                                              \
  static void name(space float *to, float value) {                                                 \
    volatile space int *word = (volatile space int *)to;                                           \
    int seen = *word, old;                                                                         \
    do old = seen, seen = atomic_cmpxchg(word, old, as_int(as_float(old) + value));                \
    while (seen != old);                                                                           \
  }
DEFINE_ADD_FLOAT(ADD_FLOAT_GLOBAL, global)
DEFINE_ADD_FLOAT(ADD_FLOAT_SHARED, local)
