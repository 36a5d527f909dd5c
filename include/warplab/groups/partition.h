// The ways to part a group into smaller ones.
#pragma once
#pragma clang system_header

#include "tile.h"

namespace cooperative_groups {
namespace __detail {

// The lanes of this thread's tile, where the parent's lanes are dealt out in order.
__WARPLAB_DEVICE coalesced_group __deal(__bits __parent, unsigned int __size) {
  unsigned int __index = __rank_among(__parent) / __size;
  __bits __mask = __parent & ~__first_lanes(__lane_ranked(__parent, __index * __size)) &
                  __first_lanes(__lane_ranked(__parent, (__index + 1) * __size));
  return __access::__make<coalesced_group>(__mask, __index,
                                           (__count(__parent) + __size - 1) / __size);
}

// A card traps here too.
__WARPLAB_DEVICE void __require_tile_size(unsigned int __size) {
  if (!__size || __size > __width || (__size & (__size - 1))) __trap();
}

template <unsigned int _Size, class _Parent> struct __fits : std::true_type {};
template <unsigned int _Size, unsigned int _Whole, class _Parent>
struct __fits<_Size, thread_block_tile<_Whole, _Parent>>
    : std::integral_constant<bool, _Size <= _Whole> {};

// The lanes of the parent in this thread's warp.
template <class _Group> __WARPLAB_DEVICE __bits __lanes_of(const _Group &__group) {
  if (__access::__kind_of(__group) == __lanes) return __access::__mask(__group);
  return __first_lanes(__block_size() - __rank_in_block() / __width * __width);
}

} // namespace __detail

template <unsigned int _Size, class _Parent>
__WARPLAB_DEVICE thread_block_tile<_Size, _Parent> tiled_partition(const _Parent &__parent) {
  static_assert(__detail::__fits<_Size, _Parent>::value, "a tile cannot be larger than its parent");
  return __detail::__access::__make<thread_block_tile<_Size, _Parent>>(
      (unsigned int)__parent.thread_rank() / _Size,
      ((unsigned int)__parent.size() + _Size - 1) / _Size);
}

__WARPLAB_DEVICE thread_group tiled_partition(const thread_group &__parent, unsigned int __size) {
  __detail::__require_tile_size(__size);
  return __detail::__deal(__detail::__lanes_of(__parent), __size);
}

__WARPLAB_DEVICE coalesced_group tiled_partition(const coalesced_group &__parent,
                                                 unsigned int __size) {
  __detail::__require_tile_size(__size);
  return __detail::__deal(__detail::__access::__mask(__parent), __size);
}

template <class _Group, class _Label>
__WARPLAB_DEVICE coalesced_group labeled_partition(const _Group &__parent, _Label __label) {
  __detail::__bits __all = __detail::__lanes_of(__parent);
  __detail::__bits __mask = __match_any_sync(__all, (unsigned long long)__label);
  __detail::__bits __leaders = __ballot_sync(__all, __detail::__rank_among(__mask) == 0);
  return __detail::__access::__make<coalesced_group>(
      __mask, __detail::__count(__leaders & ((__mask & -__mask) - 1)),
      __detail::__count(__leaders));
}

template <class _Group>
__WARPLAB_DEVICE coalesced_group binary_partition(const _Group &__parent, bool __holds) {
  __detail::__bits __all = __detail::__lanes_of(__parent), __yes = __ballot_sync(__all, __holds);
  bool __is_split = __yes && __yes != __all;
  return __detail::__access::__make<coalesced_group>(
      __holds ? __yes : __all & ~__yes, __is_split && __holds ? 1u : 0u, __is_split ? 2u : 1u);
}

// Where CUDA 11 kept the tiles of several warps.
namespace experimental {
template <unsigned int _Bytes = 8, unsigned int _MaxBlockSize = 1024>
using block_tile_memory = cooperative_groups::block_tile_memory<_MaxBlockSize>;
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
} // namespace experimental

} // namespace cooperative_groups
