#pragma once

#ifdef __cplusplus
extern "C" {
#endif
// Each runs a kernel or the runtime from a file of another kind.
int scaled_sum(int count);
int device_count(void);
int round_trip(int value);
#ifdef __cplusplus
}
#endif

#ifdef __CUDACC__
extern __constant__ int factor;
extern __device__ int calls;
__device__ int scale(int value);
#endif
