// Copies that the threads of a group share, and the waits for them.
#pragma once
#pragma clang system_header

#include "../cooperative_groups.h"
#include "../warplab/async_copy.h"

#if defined(__clang__) && defined(__CUDA__)
namespace cooperative_groups {

template <class _Group, class _Tp, class _Shape>
__WARPLAB_DEVICE void memcpy_async(const _Group &__group, _Tp *__to, const _Tp *__source,
                                   const _Shape &__shape) {
  size_t __bytes = __shape;
  if (((size_t)__to | (size_t)__source | __bytes) % sizeof(int))
    __warplab_copy_pieces<char>(__group.thread_rank(), __group.size(), __to, __source, __bytes);
  else
    __warplab_copy_pieces<int>(__group.thread_rank(), __group.size(), __to, __source, __bytes);
  asm volatile("cp.async.commit_group;" : : : "memory");
}

// This form counts elements, and copies as many as both sides have.
template <class _Group, class _Tp, class _ToCount, class _SourceCount>
__WARPLAB_DEVICE void memcpy_async(const _Group &__group, _Tp *__to, const _ToCount &__room,
                                   const _Tp *__source, const _SourceCount &__count) {
  memcpy_async(__group, __to, __source, sizeof(_Tp) * ::min((size_t)__room, (size_t)__count));
}

// For all but the group's last `_Pending` copies.
template <unsigned int _Pending, class _Group>
__WARPLAB_DEVICE void wait_prior(const _Group &__group, __WARPLAB_CALLER) {
  asm volatile("cp.async.wait_group %0;" : : "n"(_Pending) : "memory");
  __group.sync(__place);
}

template <class _Group> __WARPLAB_DEVICE void wait(const _Group &__group, __WARPLAB_CALLER) {
  wait_prior<0>(__group, __place);
}

} // namespace cooperative_groups
#endif
