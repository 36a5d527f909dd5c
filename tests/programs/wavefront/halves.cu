// CUDA's calls among 32 lanes, where the halves of a wavefront go different ways and the same.
__global__ void halves(int *wrong) {
  __shared__ int passed[96];
  int t = threadIdx.x, lane = t % 32, warp = t / 32;
  passed[t] = t;
  __syncwarp();
  bool is_right = passed[t ^ 31] == (t ^ 31);
  is_right &= __shfl_down_sync(~0u, t, 16) == (lane < 16 ? t + 16 : t);
  is_right &= __shfl_sync(~0u, t, t * 7) == warp * 32 + t * 7 % 32;
  is_right &= __ballot_sync(~0u, lane == warp) == 1u << warp;
  is_right &= __any_sync(~0u, t == 40) == (warp == 1);
  is_right &= __match_any_sync(~0u, lane / 16) == 0xffffu << (lane & 16);
  if (t >= 40) is_right &= __activemask() == (warp == 1 ? ~0xffu : ~0u);
  if (warp == 1) is_right &= __reduce_add_sync(~0u, t) == 32 * 32 + 31 * 16;
  if (!is_right) atomicAdd(wrong, 1);
}

int main() {
  int *wrong;
  cudaMallocManaged(&wrong, sizeof(int));
  *wrong = 0;
  halves<<<4, 96>>>(wrong);
  cudaDeviceSynchronize();
  printf("%d wrong", *wrong);
  cudaFree(wrong);
}
