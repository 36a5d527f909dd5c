// The groups whose threads can hand each other values: coalesced groups and tiles.
#pragma once
#pragma clang system_header

#include "group.h"

namespace cooperative_groups {
namespace __detail {

// The mask of this thread's tile, of at most a warp.
__WARPLAB_DEVICE __bits __tile_mask(unsigned int __size) {
  return __size >= __width ? ~__bits(0) : __first_lanes(__size) << (__lane() & ~(__size - 1));
}

// Moves a value of any type a word at a time.
enum __direction { __from, __up, __down, __across };
template <__direction _Way, class _Tp>
__WARPLAB_DEVICE _Tp __shuffle(__bits __mask, _Tp __value, unsigned int __by, int __size) {
  unsigned int __words[(sizeof(_Tp) + 3) / 4] = {};
  __builtin_memcpy(__words, (const void *)__builtin_addressof(__value), sizeof(_Tp));
#pragma unroll
  for (unsigned int &__word : __words)
    __word = _Way == __from   ? __shfl_sync(__mask, __word, __by, __size)
             : _Way == __up   ? __shfl_up_sync(__mask, __word, __by, __size)
             : _Way == __down ? __shfl_down_sync(__mask, __word, __by, __size)
                              : __shfl_xor_sync(__mask, __word, __by, __size);
  __builtin_memcpy((void *)__builtin_addressof(__value), __words, sizeof(_Tp));
  return __value;
}

// Where the warps of a large tile meet: a place for each warp of the block. A card uses the shared
// memory that it reserves in every block.
template <class _Tp> __WARPLAB_DEVICE _Tp *__tile_places(unsigned int __size) {
  __shared__ __attribute__((aligned(alignof(_Tp)))) char __tile_exchange[32 * sizeof(_Tp)];
  return (_Tp *)__tile_exchange + __rank_in_block() / __size * (__size / 32);
}

// Each warp of a large tile offers the value of one lane. Returns those of the first `__taken`
// warps, combined in order, or `__value` if that is none.
template <class _Tp, class _Op>
__WARPLAB_DEVICE _Tp __combine_warps(unsigned int __size, _Tp __value, unsigned int __offering_lane,
                                     unsigned int __taken, _Op &&__op) {
  _Tp *__places = __tile_places<_Tp>(__size);
  if (__lane() == __offering_lane) __places[__rank_in_block() % __size / 32] = __value;
  __sync_warps(__size);
  if (__taken) __value = __places[0];
  for (unsigned int __i = 1; __i < __taken; __i++) __value = __op(__value, _Tp(__places[__i]));
  __sync_warps(__size);
  return __value;
}

struct __sum {
  __WARPLAB_MEMBER int operator()(int __a, int __b) const { return __a + __b; }
};

// A group that is one of the parts of another.
class __part : public thread_group {
public:
  __WARPLAB_MEMBER unsigned int meta_group_rank() const { return __meta_rank_; }
  __WARPLAB_MEMBER unsigned int meta_group_size() const { return __meta_size_; }

protected:
  __WARPLAB_MEMBER __part(__kind __which, __bits __members, unsigned int __meta_rank,
                          unsigned int __meta_size)
      : thread_group(__which, __members), __meta_rank_(__meta_rank), __meta_size_(__meta_size) {}

private:
  unsigned int __meta_rank_, __meta_size_;
};

// The operations of a tile within a warp.
template <unsigned int _Size, bool = (_Size > __width)> class __tile : public __part {
public:
  static __WARPLAB_MEMBER void sync(unsigned int = 0) { __syncwarp(__tile_mask(_Size)); }

  template <class _Tp> __WARPLAB_MEMBER _Tp shfl(_Tp __value, int __rank) const {
    return __shuffle<__from>(__tile_mask(_Size), __value, __rank, _Size);
  }
  template <class _Tp> __WARPLAB_MEMBER _Tp shfl_up(_Tp __value, unsigned int __delta) const {
    return __shuffle<__up>(__tile_mask(_Size), __value, __delta, _Size);
  }
  template <class _Tp> __WARPLAB_MEMBER _Tp shfl_down(_Tp __value, unsigned int __delta) const {
    return __shuffle<__down>(__tile_mask(_Size), __value, __delta, _Size);
  }
  template <class _Tp> __WARPLAB_MEMBER _Tp shfl_xor(_Tp __value, unsigned int __bits) const {
    return __shuffle<__across>(__tile_mask(_Size), __value, __bits, _Size);
  }

  __WARPLAB_MEMBER int any(int __holds) const { return __any_sync(__tile_mask(_Size), __holds); }
  __WARPLAB_MEMBER int all(int __holds) const { return __all_sync(__tile_mask(_Size), __holds); }
  __WARPLAB_MEMBER __bits ballot(int __holds) const {
    return __by_rank(__ballot_sync(__tile_mask(_Size), __holds));
  }
  template <class _Tp> __WARPLAB_MEMBER __bits match_any(_Tp __value) const {
    return __by_rank(__match_any_sync(__tile_mask(_Size), __value));
  }
  template <class _Tp> __WARPLAB_MEMBER __bits match_all(_Tp __value, int &__same) const {
    return __by_rank(__match_all_sync(__tile_mask(_Size), __value, &__same));
  }

protected:
  __WARPLAB_MEMBER __tile(unsigned int __meta_rank, unsigned int __meta_size)
      : __part(__lanes, __tile_mask(_Size), __meta_rank, __meta_size) {}

private:
  static __WARPLAB_MEMBER __bits __by_rank(__bits __mask) {
    return __mask >> (__lane() & ~(_Size - 1));
  }
};

// Those of a tile of several warps.
template <unsigned int _Size> class __tile<_Size, true> : public __part {
public:
  static __WARPLAB_MEMBER void sync(unsigned int = 0) { __sync_warps(_Size); }

  // All threads must name the same rank.
  template <class _Tp> __WARPLAB_MEMBER _Tp shfl(_Tp __value, unsigned int __rank) const {
    _Tp *__place = __tile_places<_Tp>(_Size) + __rank % _Size / 32;
    if (__rank_in_block() % _Size == __rank % _Size) *__place = __value;
    sync();
    __value = *__place;
    sync();
    return __value;
  }

  __WARPLAB_MEMBER int any(int __holds) const {
    return __combine_warps(_Size, __any_sync(~0u, __holds), 0, _Size / 32, __sum()) != 0;
  }
  __WARPLAB_MEMBER int all(int __holds) const { return !any(!__holds); }

protected:
  __WARPLAB_MEMBER __tile(unsigned int __meta_rank, unsigned int __meta_size)
      : __part(__warps, _Size, __meta_rank, __meta_size) {}
};

} // namespace __detail

namespace __v1 {
template <unsigned int _Size, class _Parent = void> class thread_block_tile;

template <unsigned int _Size>
class thread_block_tile<_Size, void> : public __detail::__tile<_Size> {
  static_assert(_Size && _Size <= __detail::__largest_tile && !(_Size & (_Size - 1)),
                "a tile's size must be a power of two, and at most a block's (on AMD's devices, a "
                "wavefront's)");

public:
  static __WARPLAB_MEMBER unsigned int thread_rank() {
    return _Size > __detail::__width ? __detail::__rank_in_block() % _Size
                                     : __detail::__lane() % _Size;
  }
  static constexpr __host__ __WARPLAB_MEMBER unsigned int num_threads() { return _Size; }
  static constexpr __host__ __WARPLAB_MEMBER unsigned int size() { return _Size; }

protected:
  friend struct __detail::__access;
  __WARPLAB_MEMBER thread_block_tile(unsigned int __meta_rank, unsigned int __meta_size)
      : __detail::__tile<_Size>(__meta_rank, __meta_size) {}
};

template <unsigned int _Size, class _Parent>
class thread_block_tile : public thread_block_tile<_Size, void> {
  friend struct __detail::__access;
  __WARPLAB_MEMBER thread_block_tile(unsigned int __meta_rank, unsigned int __meta_size)
      : thread_block_tile<_Size, void>(__meta_rank, __meta_size) {}
};
} // namespace __v1

// Any lanes of one warp, ranked in their order.
class coalesced_group : public __detail::__part {
public:
  __WARPLAB_MEMBER void sync(unsigned int = 0) const { __syncwarp(__members_); }
  __WARPLAB_MEMBER unsigned int thread_rank() const { return __detail::__rank_among(__members_); }
  __WARPLAB_MEMBER unsigned int num_threads() const { return __detail::__count(__members_); }
  __WARPLAB_MEMBER unsigned int size() const { return num_threads(); }

  template <class _Tp> __WARPLAB_MEMBER _Tp shfl(_Tp __value, unsigned int __rank) const {
    return __read(__value, __rank % size());
  }
  template <class _Tp> __WARPLAB_MEMBER _Tp shfl_up(_Tp __value, int __delta) const {
    return __read(__value, thread_rank() - __delta);
  }
  template <class _Tp> __WARPLAB_MEMBER _Tp shfl_down(_Tp __value, unsigned int __delta) const {
    return __read(__value, thread_rank() + __delta);
  }

  __WARPLAB_MEMBER int any(int __holds) const { return __any_sync(__members_, __holds); }
  __WARPLAB_MEMBER int all(int __holds) const { return __all_sync(__members_, __holds); }
  __WARPLAB_MEMBER __detail::__bits ballot(int __holds) const {
    return __by_rank(__ballot_sync(__members_, __holds));
  }
  template <class _Tp> __WARPLAB_MEMBER __detail::__bits match_any(_Tp __value) const {
    return __by_rank(__match_any_sync(__members_, __value));
  }
  template <class _Tp> __WARPLAB_MEMBER __detail::__bits match_all(_Tp __value, int &__same) const {
    return __by_rank(__match_all_sync(__members_, __value, &__same));
  }

private:
  friend struct __detail::__access;
  __WARPLAB_MEMBER coalesced_group(__detail::__bits __mask, unsigned int __meta_rank,
                                   unsigned int __meta_size)
      : __part(__detail::__lanes, __mask, __meta_rank, __meta_size) {}

  // A thread that names no rank keeps its own value.
  template <class _Tp> __WARPLAB_MEMBER _Tp __read(_Tp __value, unsigned int __rank) const {
    using namespace __detail;
    unsigned int __source = __lane_ranked(__members_, __rank);
    return __shuffle<__from>(__members_, __value, __source < __width ? __source : __lane(),
                             __width);
  }

  __WARPLAB_MEMBER __detail::__bits __by_rank(__detail::__bits __lanes) const {
    __detail::__bits __ranks = 0;
    for (; __lanes; __lanes &= __lanes - 1)
      __ranks |= __detail::__bits(1) << __detail::__count(__members_ & ((__lanes & -__lanes) - 1));
    return __ranks;
  }
};

__WARPLAB_DEVICE coalesced_group coalesced_threads() {
  return __detail::__access::__make<coalesced_group>(__activemask(), 0u, 1u);
}

__WARPLAB_DEVICE thread_block_tile<1> this_thread() {
  return __detail::__access::__make<thread_block_tile<1>>(__detail::__rank_in_block(),
                                                          __detail::__block_size());
}

template <class _Group, class _Fn, class... _Args>
__WARPLAB_DEVICE void invoke_one(const _Group &__group, _Fn &&__fn, _Args &&...__args) {
  if (__group.thread_rank() == 0) __fn(static_cast<_Args &&>(__args)...);
}

template <class _Group, class _Fn, class... _Args>
__WARPLAB_DEVICE auto invoke_one_broadcast(const _Group &__group, _Fn &&__fn, _Args &&...__args) ->
    typename std::decay<decltype(__fn(static_cast<_Args &&>(__args)...))>::type {
  typename std::decay<decltype(__fn(static_cast<_Args &&>(__args)...))>::type __result{};
  if (__group.thread_rank() == 0) __result = __fn(static_cast<_Args &&>(__args)...);
  return __group.shfl(__result, 0);
}

} // namespace cooperative_groups
