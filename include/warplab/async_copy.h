// The copy behind cooperative_groups::memcpy_async and cuda::memcpy_async, on every card and for
// any alignment. It happens at once, and its bytes then count as in flight until the thread has
// waited.
#pragma once
#pragma GCC system_header

#include "../cuda_runtime.h"

#if defined(__clang__) && defined(__CUDA__)
// `cp.async.begun` is the virtual GPU's own. It says that the store before it was such a copy.
template <class _Piece>
__WARPLAB_DEVICE void __warplab_copy_pieces(size_t __rank, size_t __threads, void *__to,
                                            const void *__source, size_t __bytes) {
  for (size_t __i = __rank; __i < __bytes / sizeof(_Piece); __i += __threads) {
    _Piece *__piece = (_Piece *)__to + __i;
    *__piece = ((const _Piece *)__source)[__i];
    if (__isShared(__piece))
      asm volatile("cp.async.begun [%0], %1;" : : "l"(__piece), "n"(sizeof(_Piece)) : "memory");
  }
}
#endif
