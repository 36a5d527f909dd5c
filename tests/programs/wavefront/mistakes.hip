// Each mark names a line's finding with 64 lanes, and then with 32 on AMD's devices.
#include <hip/hip_runtime.h>

__global__ void cut_ballot(int *out) {
  unsigned votes = __ballot(threadIdx.x % 2); // warp-width not-portable
  out[threadIdx.x] = votes;
}

__global__ void counted_in_32_bits(int *out) {
  unsigned long long votes = __ballot(threadIdx.x % 2);
  out[threadIdx.x] = __popc(votes); // warp-width not-portable
}

__global__ void halves_taken_apart(int *out) {
  unsigned long long votes = __ballot(threadIdx.x % 2);
  out[threadIdx.x] = __popc(votes) + __popc(votes >> 32) + (1 << threadIdx.x % 8);
}

__global__ void narrow_bit(int *out) {
  int lane = threadIdx.x % warpSize;
  out[threadIdx.x] = __popcll(__ballot(1) & ((1 << lane) - 1)); // warp-width not-portable
}

__global__ void wide_shuffle(int *out) {
  out[threadIdx.x] = __shfl_down(threadIdx.x, 1, 64); // - warp-width
}

__global__ void half_mask(int *out) {
  out[threadIdx.x] = __any_sync(0xffffffffull, 1); // warp-mask not-portable
}

__global__ void plain_in_step(int *out) {
  __shared__ int s[128];
  s[threadIdx.x] = threadIdx.x; // not-portable not-portable
  out[threadIdx.x] = s[threadIdx.x ^ 1];
}

__global__ void across_32(int *out) {
  volatile __shared__ int s[128];
  s[threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = s[threadIdx.x ^ 32]; // - race
}

__global__ void across_64(int *out) {
  volatile __shared__ int s[128];
  s[threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = s[threadIdx.x ^ 64]; // race race
}

__global__ void lost_update(int *out) {
  volatile __shared__ int count;
  if (!threadIdx.x) count = 0;
  if (threadIdx.x < 8) count += 1; // race race
}

int main() {
  int *out;
  hipMalloc(&out, 128 * sizeof(int));
  for (auto kernel : {cut_ballot, counted_in_32_bits, halves_taken_apart, narrow_bit, wide_shuffle,
                      half_mask, plain_in_step, across_32, across_64, lost_update})
    kernel<<<1, 128>>>(out);
  hipFree(out);
}
