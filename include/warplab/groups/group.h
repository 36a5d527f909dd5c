// thread_group, which can stand for any group, and the two groups that a launch makes.
#pragma once
#pragma clang system_header

#include "lanes.h"

#define __WARPLAB_MEMBER __device__ __WARPLAB_INLINE

// A last parameter that keeps a barrier apart from those elsewhere in the source, as for
// __syncthreads().
#define __WARPLAB_CALLER unsigned int __place = __WARPLAB_PLACE

namespace cooperative_groups {

class thread_group;

namespace __detail {

enum __kind { __lanes, __warps, __block, __grid };

__WARPLAB_DEVICE unsigned int __rank_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__WARPLAB_DEVICE unsigned int __block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__WARPLAB_DEVICE unsigned long long __block_rank() {
  return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}
__WARPLAB_DEVICE unsigned long long __block_count() {
  return (unsigned long long)gridDim.x * gridDim.y * gridDim.z;
}
__WARPLAB_DEVICE unsigned int __rank_among(__bits __mask) {
  return __count(__mask & ((__bits(1) << __lane()) - 1));
}

__WARPLAB_DEVICE void __sync_block(unsigned int __place) {
  asm volatile("bar.sync 0; // %0" : : "r"(__place) : "memory");
}

// `bar.group` is the virtual GPU's own. Its barrier 0 is the grid's, and each tile has another.
__WARPLAB_DEVICE void __sync_grid(unsigned int __place) {
  asm volatile("bar.group.sync 0; // %0" : : "r"(__place) : "memory");
}
__WARPLAB_DEVICE void __sync_warps(unsigned int __size) {
  unsigned int __number = 1024 / __size + __rank_in_block() / __size;
  asm volatile("bar.group.sync %0, %1;" : : "r"(__number), "r"(__size) : "memory");
}

// What makes and takes apart groups, without being a part of their public face.
struct __access {
  template <class _Group, class... _Args> static __WARPLAB_MEMBER _Group __make(_Args... __args) {
    return _Group(__args...);
  }
  template <class _Group> static __WARPLAB_MEMBER __kind __kind_of(const _Group &__group) {
    return __group.__kind_;
  }
  template <class _Group> static __WARPLAB_MEMBER __bits __mask(const _Group &__group) {
    return __group.__members_;
  }
};

} // namespace __detail

class thread_group {
public:
  __WARPLAB_MEMBER unsigned long long num_threads() const {
    switch (__kind_) {
    case __detail::__lanes: return __detail::__count(__members_);
    case __detail::__warps: return __members_;
    case __detail::__block: return __detail::__block_size();
    default: return __detail::__block_count() * __detail::__block_size();
    }
  }
  __WARPLAB_MEMBER unsigned long long size() const { return num_threads(); }

  __WARPLAB_MEMBER unsigned long long thread_rank() const {
    unsigned int __rank = __detail::__rank_in_block();
    switch (__kind_) {
    case __detail::__lanes: return __detail::__rank_among(__members_);
    case __detail::__warps: return __rank % __members_;
    case __detail::__block: return __rank;
    default: return __detail::__block_rank() * __detail::__block_size() + __rank;
    }
  }

  __WARPLAB_MEMBER void sync(__WARPLAB_CALLER) const {
    switch (__kind_) {
    case __detail::__lanes: return __syncwarp(__members_);
    case __detail::__warps: return __detail::__sync_warps(__members_);
    case __detail::__block: return __detail::__sync_block(__place);
    default: return __detail::__sync_grid(__place);
    }
  }

  // HIP has this for every group.
  __WARPLAB_MEMBER bool is_valid() const {
    unsigned int __is_cooperative;
    asm("mov.u32 %0, %%is_cooperative;" : "=r"(__is_cooperative));
    return __kind_ != __detail::__grid || __is_cooperative;
  }

protected:
  friend struct __detail::__access;
  __WARPLAB_MEMBER thread_group(__detail::__kind __kind, __detail::__bits __members)
      : __kind_(__kind), __members_(__members) {}

  __detail::__kind __kind_;
  __detail::__bits __members_; // the mask of the lanes, or the size of a tile of several warps
};

// A card keeps a large tile's barriers here. The virtual GPU has barriers to spare.
template <unsigned int _MaxBlockSize = 1024> struct block_tile_memory {};

// CCCL declares thread_block and thread_block_tile in this namespace.
namespace __v1 {
class thread_block : public thread_group {
public:
  struct arrival_token {};

  static __WARPLAB_MEMBER void sync(__WARPLAB_CALLER) { __detail::__sync_block(__place); }
  // The two fences are the virtual GPU's own. They tell the checks what the barrier may order.
  __WARPLAB_MEMBER arrival_token barrier_arrive() const {
    asm volatile("fence.arrive.cta;" : : : "memory");
    return {};
  }
  __WARPLAB_MEMBER void barrier_wait(arrival_token &&, __WARPLAB_CALLER) const {
    asm volatile("fence.wait.cta;" : : : "memory");
    sync(__place);
  }

  static __WARPLAB_MEMBER unsigned int thread_rank() { return __detail::__rank_in_block(); }
  static __WARPLAB_MEMBER unsigned int num_threads() { return __detail::__block_size(); }
  static __WARPLAB_MEMBER unsigned int size() { return num_threads(); }
  static __WARPLAB_MEMBER dim3 group_index() { return blockIdx; }
  static __WARPLAB_MEMBER dim3 thread_index() { return threadIdx; }
  static __WARPLAB_MEMBER dim3 dim_threads() { return blockDim; }
  static __WARPLAB_MEMBER dim3 group_dim() { return blockDim; }

private:
  friend struct __detail::__access;
  __WARPLAB_MEMBER thread_block() : thread_group(__detail::__block, 0) {}
};
} // namespace __v1
using namespace __v1;

class grid_group : public thread_group {
public:
  struct arrival_token {};

  __WARPLAB_MEMBER void sync(__WARPLAB_CALLER) const { __detail::__sync_grid(__place); }
  __WARPLAB_MEMBER arrival_token barrier_arrive(__WARPLAB_CALLER) const {
    __detail::__sync_block(__place);
    asm volatile("fence.arrive.gpu;" : : : "memory");
    return {};
  }
  __WARPLAB_MEMBER void barrier_wait(arrival_token &&, __WARPLAB_CALLER) const {
    asm volatile("fence.wait.gpu;" : : : "memory");
    sync(__place);
  }

  static __WARPLAB_MEMBER unsigned long long block_rank() { return __detail::__block_rank(); }
  static __WARPLAB_MEMBER unsigned long long num_blocks() { return __detail::__block_count(); }
  static __WARPLAB_MEMBER unsigned long long thread_rank() {
    return block_rank() * __detail::__block_size() + __detail::__rank_in_block();
  }
  static __WARPLAB_MEMBER unsigned long long num_threads() {
    return num_blocks() * __detail::__block_size();
  }
  static __WARPLAB_MEMBER unsigned long long size() { return num_threads(); }
  static __WARPLAB_MEMBER dim3 block_index() { return blockIdx; }
  static __WARPLAB_MEMBER dim3 dim_blocks() { return gridDim; }
  static __WARPLAB_MEMBER dim3 group_dim() { return gridDim; }
  static __WARPLAB_MEMBER dim3 thread_index() {
    return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z);
  }
  static __WARPLAB_MEMBER dim3 dim_threads() {
    return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
  }

private:
  friend struct __detail::__access;
  __WARPLAB_MEMBER grid_group() : thread_group(__detail::__grid, 0) {}
};

__WARPLAB_DEVICE thread_block this_thread_block() {
  return __detail::__access::__make<thread_block>();
}
template <unsigned int _MaxBlockSize>
__WARPLAB_DEVICE thread_block this_thread_block(block_tile_memory<_MaxBlockSize> &) {
  return this_thread_block();
}
__WARPLAB_DEVICE grid_group this_grid() { return __detail::__access::__make<grid_group>(); }

template <class _Group> __WARPLAB_DEVICE void sync(const _Group &__group, __WARPLAB_CALLER) {
  __group.sync(__place);
}
template <class _Group>
__WARPLAB_DEVICE auto thread_rank(const _Group &__group) -> decltype(__group.thread_rank()) {
  return __group.thread_rank();
}
template <class _Group>
__WARPLAB_DEVICE auto group_size(const _Group &__group) -> decltype(__group.size()) {
  return __group.size();
}

} // namespace cooperative_groups
