// Reductions and scans over a tile or a coalesced group, and their operators.
#pragma once
#pragma clang system_header

#include "tile.h"

namespace cooperative_groups {

#define __WARPLAB_OPERATOR(name, result)                                                           \
  template <class _Tp> struct name {                                                               \
    __WARPLAB_MEMBER _Tp operator()(_Tp __a, _Tp __b) const { return result; }                     \
  };
__WARPLAB_OPERATOR(plus, __a + __b)
__WARPLAB_OPERATOR(less, __b < __a ? __b : __a)
__WARPLAB_OPERATOR(greater, __a < __b ? __b : __a)
__WARPLAB_OPERATOR(bit_and, (__a & __b))
__WARPLAB_OPERATOR(bit_xor, __a ^ __b)
__WARPLAB_OPERATOR(bit_or, __a | __b)
#undef __WARPLAB_OPERATOR

namespace __detail {

template <class _Group, class _Tp, class _Op>
__WARPLAB_DEVICE _Tp __scan_lanes(const _Group &__group, _Tp __value, _Op &__op) {
  for (unsigned int __step = 1; __step < __group.size(); __step *= 2) {
    _Tp __earlier = __group.shfl_up(__value, __step);
    if (__group.thread_rank() >= __step) __value = __op(__earlier, __value);
  }
  return __value;
}

template <unsigned int _Size> __WARPLAB_DEVICE thread_block_tile<_Size> __own_tile() {
  return __access::__make<thread_block_tile<_Size>>(0u, 1u);
}

// A thread's results in the inclusive and in the exclusive scan.
template <class _Tp> struct __scanned { _Tp __with, __without; };

template <class _Group, class _Tp, class _Op>
__WARPLAB_DEVICE __scanned<_Tp> __scan(const _Group &__group, _Tp __value, _Op &__op) {
  _Tp __with = __scan_lanes(__group, __value, __op), __without = __group.shfl_up(__with, 1);
  return {__with, __group.thread_rank() ? __without : _Tp()};
}

template <unsigned int _Size, class _Parent, class _Tp, class _Op,
          typename std::enable_if<(_Size > __width), int>::type = 0>
__WARPLAB_DEVICE __scanned<_Tp> __scan(const thread_block_tile<_Size, _Parent> &__tile, _Tp __value,
                                       _Op &__op) {
  __scanned<_Tp> __own = __scan(__own_tile<32>(), __value, __op);
  unsigned int __warp = __tile.thread_rank() / 32;
  _Tp __before = __combine_warps(_Size, __own.__with, 31, __warp, __op);
  if (!__warp) return __own;
  return {__op(__before, __own.__with), __lane() ? _Tp(__op(__before, __own.__without)) : __before};
}

template <class _Tp, class _Op>
__WARPLAB_DEVICE _Tp __reduce(const coalesced_group &__group, _Tp __value, _Op &__op) {
  return __group.shfl(__scan_lanes(__group, __value, __op), __group.size() - 1);
}

template <unsigned int _Size, class _Tp, class _Op>
__WARPLAB_DEVICE _Tp __reduce(const __tile<_Size, false> &__group, _Tp __value, _Op &__op) {
#pragma unroll
  for (unsigned int __bit = _Size / 2; __bit; __bit /= 2)
    __value = __op(__value, __group.shfl_xor(__value, __bit));
  return __value;
}

// Integers have an instruction, which also leaves out the lanes that a last warp lacks.
#define __WARPLAB_REDUCE(T, name, instruction)                                                     \
  template <unsigned int _Size>                                                                    \
  __WARPLAB_DEVICE T __reduce(const __tile<_Size, false> &, T __value, name<T> &) {                \
    return __reduce_##instruction##_sync(__tile_mask(_Size), __value);                             \
  }
#define __WARPLAB_REDUCE_INTEGERS(name, instruction)                                               \
  __WARPLAB_REDUCE(int, name, instruction) __WARPLAB_REDUCE(unsigned int, name, instruction)
__WARPLAB_REDUCE_INTEGERS(plus, add)
__WARPLAB_REDUCE_INTEGERS(less, min)
__WARPLAB_REDUCE_INTEGERS(greater, max)
__WARPLAB_REDUCE_INTEGERS(bit_and, and)
__WARPLAB_REDUCE_INTEGERS(bit_xor, xor)
__WARPLAB_REDUCE_INTEGERS(bit_or, or)
#undef __WARPLAB_REDUCE_INTEGERS
#undef __WARPLAB_REDUCE

template <unsigned int _Size, class _Tp, class _Op>
__WARPLAB_DEVICE _Tp __reduce(const __tile<_Size, true> &, _Tp __value, _Op &__op) {
  return __combine_warps(_Size, __reduce(__own_tile<32>(), __value, __op), 0, _Size / 32, __op);
}

// Applies the operator to a cuda::atomic or cuda::atomic_ref, and returns what that held.
template <class _Atomic_, class _Tp, class _Op>
__WARPLAB_DEVICE _Tp __update(_Atomic_ &__target, _Tp __value, _Op &__op) {
  _Tp __old = __target.load();
  while (!__target.compare_exchange_weak(__old, __op(__old, __value))) {
  }
  return __old;
}

// The scan, after what the target held. The target then takes in the group's total.
template <class _Group, class _Atomic_, class _Tp, class _Op>
__WARPLAB_DEVICE __scanned<_Tp> __scan_update(const _Group &__group, _Atomic_ &__target,
                                              _Tp __value, _Op &__op) {
  __scanned<_Tp> __own = __scan(__group, __value, __op);
  unsigned int __last = __group.size() - 1;
  if (__group.thread_rank() == __last) __value = __update(__target, __own.__with, __op);
  _Tp __before = __group.shfl(__value, __last);
  return {__op(__before, __own.__with),
          __group.thread_rank() ? _Tp(__op(__before, __own.__without)) : __before};
}

template <class _Tp, class _Up> __WARPLAB_DEVICE void __store(_Tp *__target, _Up __value) {
  *__target = __value;
}
template <class _Atomic_, class _Tp>
__WARPLAB_DEVICE auto __store(_Atomic_ &__target, _Tp __value)
    -> decltype(__target.store(__value)) {
  __target.store(__value);
}

} // namespace __detail

template <class _Group, class _Tp, class _Op>
__WARPLAB_DEVICE auto reduce(const _Group &__group, _Tp __value, _Op __op) ->
    typename std::decay<decltype(__op(__value, __value))>::type {
  typename std::decay<decltype(__op(__value, __value))>::type __operand = __value;
  return __detail::__reduce(__group, __operand, __op);
}

template <class _Group, class _Target, class _Tp, class _Op>
__WARPLAB_DEVICE void reduce_update_async(const _Group &__group, _Target &&__target, _Tp __value,
                                          _Op __op) {
  auto __total = reduce(__group, __value, __op);
  if (__group.thread_rank() == 0) __detail::__update(__target, __total, __op);
}

template <class _Group, class _Target, class _Tp, class _Op>
__WARPLAB_DEVICE void reduce_store_async(const _Group &__group, _Target &&__target, _Tp __value,
                                         _Op __op) {
  auto __total = reduce(__group, __value, __op);
  if (__group.thread_rank() == 0) __detail::__store(__target, __total);
}

#define __WARPLAB_SCAN(name, result)                                                               \
  template <class _Group, class _Tp, class _Op = plus<_Tp>>                                        \
  __WARPLAB_DEVICE _Tp name(const _Group &__group, _Tp __value, _Op __op = _Op()) {                \
    return __detail::__scan(__group, __value, __op).result;                                        \
  }                                                                                                \
  template <class _Group, class _Target, class _Tp, class _Op = plus<_Tp>>                         \
  __WARPLAB_DEVICE _Tp name##_update(const _Group &__group, _Target &&__target, _Tp __value,       \
                                     _Op __op = _Op()) {                                           \
    return __detail::__scan_update(__group, __target, __value, __op).result;                       \
  }
__WARPLAB_SCAN(inclusive_scan, __with)
__WARPLAB_SCAN(exclusive_scan, __without)
#undef __WARPLAB_SCAN

} // namespace cooperative_groups
