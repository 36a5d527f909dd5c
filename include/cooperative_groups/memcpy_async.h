// Copies that the threads of a group share. They happen at once, so a wait is only the group's
// barrier, and a missing wait shows as a race.
#pragma once
#pragma clang system_header

#include "../cooperative_groups.h"

#if defined(__clang__) && defined(__CUDA__)
namespace cooperative_groups {
namespace __detail {

template <class _Piece, class _Group>
__WARPLAB_DEVICE void __copy_pieces(const _Group &__group, void *__to, const void *__source,
                                    size_t __bytes) {
  for (size_t __i = __group.thread_rank(); __i < __bytes / sizeof(_Piece); __i += __group.size())
    ((_Piece *)__to)[__i] = ((const _Piece *)__source)[__i];
}

} // namespace __detail

template <class _Group, class _Tp, class _Shape>
__WARPLAB_DEVICE void memcpy_async(const _Group &__group, _Tp *__to, const _Tp *__source,
                                   const _Shape &__shape) {
  size_t __bytes = __shape;
  if (((size_t)__to | (size_t)__source | __bytes) % sizeof(int))
    __detail::__copy_pieces<char>(__group, __to, __source, __bytes);
  else
    __detail::__copy_pieces<int>(__group, __to, __source, __bytes);
}

// This form counts elements, and copies as many as both sides have.
template <class _Group, class _Tp, class _ToCount, class _SourceCount>
__WARPLAB_DEVICE void memcpy_async(const _Group &__group, _Tp *__to, const _ToCount &__room,
                                   const _Tp *__source, const _SourceCount &__count) {
  memcpy_async(__group, __to, __source, sizeof(_Tp) * ::min((size_t)__room, (size_t)__count));
}

template <class _Group> __WARPLAB_DEVICE void wait(const _Group &__group, __WARPLAB_CALLER) {
  __group.sync(__place);
}

template <unsigned int _Pending, class _Group>
__WARPLAB_DEVICE void wait_prior(const _Group &__group, __WARPLAB_CALLER) {
  __group.sync(__place);
}

} // namespace cooperative_groups
#endif
