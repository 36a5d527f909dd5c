// Races between many threads, in launches whose own accesses never vary.
#define T threadIdx.x
#define ID (blockIdx.x * blockDim.x + T)

__global__ void one_counter(int *x) { *x += 1; }
__global__ void scattered_counters(int *x) { x[(ID * 2654435761U >> 20) % 500]++; }
__global__ void bytes(int *x) { ((char *)x)[(ID * 2654435761U >> 20) % 500]++; }
__global__ void by_thread(int *x) { *x = T; }
__global__ void by_block(int *x) { x[T] = blockIdx.x; }
__global__ void nearly_alike(int *x) { *x = ID % 700 == 699; }
__global__ void backwards(int *x) { x[9000 - ID] = x[9001 - ID]; }

__global__ void tiles(int *x) {
  __shared__ int tile[256];
  int sum = 0;
  for (int round = 0; round < 5; round++) {
    tile[T] = round;
    __syncthreads();
    for (int k = 0; k < 256; k += 50) sum += tile[(T + k * round) % 256];
  }
  x[ID] = sum;
}

__global__ void warps_in_step(int *x) {
  __shared__ int sums[256];
  sums[T] = 1;
  int sum = 0;
#pragma unroll 1
  for (int gap = 32; gap; gap /= 2) {
    sum += sums[(T + gap + 200) % 256];
    __syncwarp();
  }
  x[ID] = sum;
}

__global__ void in_rounds(int *x) {
#pragma unroll 1
  for (int round = 0; round < 4; round++) {
    x[(T + 37 * round) % 256] += 1;
    __syncthreads();
  }
}

__global__ void with_a_fence(int *x) {
  x[1 + ID] = *x;
  __threadfence();
  if (ID == 700) *x = 1;
}

int main() {
  int *x;
  cudaMalloc(&x, 10000 * sizeof(int));
  cudaMemset(x, 0, 10000 * sizeof(int));
  void (*kernels[])(int *) = {one_counter,   scattered_counters, bytes,       by_thread,
                              by_block,      nearly_alike,       backwards,   tiles,
                              warps_in_step, in_rounds,          with_a_fence};
  for (auto *kernel : kernels) kernel<<<24, 256>>>(x);
  cudaFree(x);
}
