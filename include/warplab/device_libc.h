// What device code has of the C and C++ libraries, besides mathematics: printf, assert, the heap,
// memcpy and clocks. The virtual GPU answers the functions that are only declared here.
//
// This comes before the standard headers, whose `using ::malloc` then brings the device's overload
// into std as well.
#pragma once

#include "device_defines.h"

extern "C" {
// Clang turns a call of printf into one of vprintf, with the arguments packed in a buffer.
__device__ int printf(const char *__format, ...);
__device__ int vprintf(const char *__format, const char *__arguments);
__device__ void *malloc(__SIZE_TYPE__ __bytes) __attribute__((nothrow, malloc));
__device__ void __warplab_free(void *__p) __asm__("free") __attribute__((nothrow));
__device__ void __assertfail(const char *__condition, const char *__file, unsigned int __line,
                             const char *__function, __SIZE_TYPE__ __character_bytes);
}

// The attribute keeps this overload's address from being taken. Older clangs otherwise find the
// host code `unique_ptr<T, decltype(&free)>` ambiguous.
__WARPLAB_DEVICE void free(void *const __p __attribute__((pass_object_size(0)))) {
  __warplab_free(__p);
}

__WARPLAB_DEVICE __attribute__((noreturn)) void __trap() {
  asm volatile("trap;" : : : "memory");
  __builtin_unreachable();
}
__WARPLAB_DEVICE void __brkpt() { asm volatile("brkpt;" : : : "memory"); }

// What the C library's assert macro calls.
__WARPLAB_DEVICE void __assert_fail(const char *__condition, const char *__file,
                                    unsigned int __line, const char *__function) {
  __assertfail(__condition, __file, __line, __function, sizeof(char));
}

__WARPLAB_DEVICE void *memcpy(void *__to, const void *__from, __SIZE_TYPE__ __bytes) {
  return __builtin_memcpy(__to, __from, __bytes);
}
__WARPLAB_DEVICE void *memset(void *__to, int __byte, __SIZE_TYPE__ __bytes) {
  return __builtin_memset(__to, __byte, __bytes);
}

__WARPLAB_DEVICE long clock() {
  unsigned int __cycles;
  asm volatile("mov.u32 %0, %%clock;" : "=r"(__cycles) : : "memory");
  return __cycles;
}
__WARPLAB_DEVICE long long clock64() {
  long long __cycles;
  asm volatile("mov.u64 %0, %%clock64;" : "=l"(__cycles) : : "memory");
  return __cycles;
}
__WARPLAB_DEVICE void __nanosleep(unsigned int __nanoseconds) {
  asm volatile("nanosleep.u32 %0;" : : "r"(__nanoseconds) : "memory");
}

#define __assume(condition) __builtin_assume(condition)

#ifdef __CUDA_ARCH__
// The virtual tables of abstract classes point to these.
extern "C" __device__ __WARPLAB_INLINE void __cxa_pure_virtual() { __trap(); }
extern "C" __device__ __WARPLAB_INLINE void __cxa_deleted_virtual() { __trap(); }
#endif
