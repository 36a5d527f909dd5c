// How the device functions in this folder are declared.
#pragma once

#include "../vector_types.h"

// Inlined, and without debug information, so that reports name the user's line and not ours.
#define __WARPLAB_INLINE __inline__ __attribute__((always_inline, nodebug))
#define __WARPLAB_DEVICE static __device__ __WARPLAB_INLINE
#define __WARPLAB_HOST_DEVICE static __host__ __device__ __WARPLAB_INLINE

// Opens a function that programs often define for themselves, because an older CUDA lacked it. A
// template loses to a plain function with the same parameters, so theirs is the one called.
#define __WARPLAB_REPLACEABLE template <int = 0>

// The inline assembly constraint for a type, by the type's name in PTX.
#define __WARPLAB_REGISTER_b16 "h"
#define __WARPLAB_REGISTER_s16 "h"
#define __WARPLAB_REGISTER_u16 "h"
#define __WARPLAB_REGISTER_b32 "r"
#define __WARPLAB_REGISTER_s32 "r"
#define __WARPLAB_REGISTER_u32 "r"
#define __WARPLAB_REGISTER_b64 "l"
#define __WARPLAB_REGISTER_s64 "l"
#define __WARPLAB_REGISTER_u64 "l"
#define __WARPLAB_REGISTER_f32 "f"
#define __WARPLAB_REGISTER_f64 "d"

// Each defines `name` as one instruction without side effects, on one, two or three operands of
// type T. `form` is the instruction without its `type`, which names T in PTX.
#define __WARPLAB_UNARY(name, T, form, type)                                                       \
  __WARPLAB_DEVICE T name(T __a) {                                                                 \
    T __d;                                                                                         \
    asm(form "." #type " %0, %1;"                                                                  \
        : "=" __WARPLAB_REGISTER_##type(__d)                                                       \
        : __WARPLAB_REGISTER_##type(__a));                                                         \
    return __d;                                                                                    \
  }
#define __WARPLAB_BINARY(name, T, form, type)                                                      \
  __WARPLAB_DEVICE T name(T __a, T __b) {                                                          \
    T __d;                                                                                         \
    asm(form "." #type " %0, %1, %2;"                                                              \
        : "=" __WARPLAB_REGISTER_##type(__d)                                                       \
        : __WARPLAB_REGISTER_##type(__a), __WARPLAB_REGISTER_##type(__b));                         \
    return __d;                                                                                    \
  }
#define __WARPLAB_TERNARY(name, T, form, type)                                                     \
  __WARPLAB_DEVICE T name(T __a, T __b, T __c) {                                                   \
    T __d;                                                                                         \
    asm(form "." #type " %0, %1, %2, %3;"                                                          \
        : "=" __WARPLAB_REGISTER_##type(__d)                                                       \
        : __WARPLAB_REGISTER_##type(__a), __WARPLAB_REGISTER_##type(__b),                          \
          __WARPLAB_REGISTER_##type(__c));                                                         \
    return __d;                                                                                    \
  }
