// In place of CCCL's choice among ways to copy, some of which need no wait. Here all of them do.
#pragma once
#pragma GCC system_header

#include <cuda/__memcpy_async/completion_mechanism.h>
#include <cuda/__memcpy_async/cp_async_bulk_shared_global.h>
#include <cuda/__memory/address_space.h>
#include <cuda/std/cstring>
#include <warplab/async_copy.h>

namespace cuda {

template <size_t _Bytes> struct alignas(_Bytes) __warplab_piece { char __bytes[_Bytes]; };

template <size_t _Alignment, class _Group>
_CCCL_API inline __completion_mechanism
__dispatch_memcpy_async(const _Group &__group, char *__to, const char *__source, size_t __bytes,
                        unsigned int, void * = nullptr) {
#ifdef __CUDA_ARCH__
  ::__warplab_copy_pieces<__warplab_piece<(_Alignment < 16 ? _Alignment : 16)>>(
      __group.thread_rank(), __group.size(), __to, __source, __bytes);
  return __completion_mechanism::__async_group;
#else
  if (__group.thread_rank() == 0) ::cuda::std::memcpy(__to, __source, __bytes);
  return __completion_mechanism::__sync;
#endif
}

} // namespace cuda
