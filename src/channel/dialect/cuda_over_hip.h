// What a CUDA program needs under hipcc besides the table of names, which the build puts above.
#define CUDART_CB

// HIP has shuffles and votes with masks from version 6.2 on, and they want 64 bits. Without a mask
// the active lanes take part, which is what a correct CUDA mask says too.
#define __shfl_sync(mask, ...) __shfl(__VA_ARGS__)
#define __shfl_up_sync(mask, ...) __shfl_up(__VA_ARGS__)
#define __shfl_down_sync(mask, ...) __shfl_down(__VA_ARGS__)
#define __shfl_xor_sync(mask, ...) __shfl_xor(__VA_ARGS__)
#define __any_sync(mask, ...) __any(__VA_ARGS__)
#define __all_sync(mask, ...) __all(__VA_ARGS__)
#define __ballot_sync(mask, ...) __ballot(__VA_ARGS__)
#define __syncwarp(...) __builtin_amdgcn_wave_barrier()

// HIP has only the five arguments of CUDA 10 and 11. CUDA 12 takes flags in place of the last
// three, and in C++ they may be left out.
#undef cudaGraphInstantiate
#define WARPLAB_SIXTH(a, b, c, d, e, sixth, ...) sixth
#define WARPLAB_INSTANTIATE(exec, graph) hipGraphInstantiate(exec, graph, NULL, NULL, 0)
#define cudaGraphInstantiate(...)                                                                  \
  WARPLAB_SIXTH(__VA_ARGS__, hipGraphInstantiate, hipGraphInstantiate,                             \
                hipGraphInstantiateWithFlags, WARPLAB_INSTANTIATE, hipGraphInstantiate, )          \
  (__VA_ARGS__)
