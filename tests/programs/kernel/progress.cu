// Threads that wait for each other in every way that works on a card. Each case prints its result.
#include <cstdio>

__device__ void lock(int *word) {
  while (atomicCAS(word, 0, 1) != 0) continue;
  __threadfence();
}

__device__ void unlock(int *word) {
  __threadfence();
  atomicExch(word, 0);
}

__global__ void global_lock(int *state) {
  lock(&state[1]);
  state[0]++;
  unlock(&state[1]);
}

__global__ void shared_lock(int *state) {
  __shared__ int word, count;
  if (threadIdx.x == 0) word = count = 0;
  __syncthreads();
  while (atomicCAS(&word, 0, 1) != 0) continue;
  __threadfence_block();
  count++;
  __threadfence_block();
  atomicExch(&word, 0);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(state, count);
}

// The last thread of the grid goes first.
__global__ void turns_backwards(int *state) {
  int turn = gridDim.x * blockDim.x - 1 - (blockIdx.x * blockDim.x + threadIdx.x);
  while (*(volatile int *)&state[1] != turn) continue;
  __threadfence();
  state[0] += turn;
  __threadfence();
  *(volatile int *)&state[1] = turn + 1;
}

// Every block must be resident. All threads fence, and one signals after the barrier.
__global__ void barrier_of_blocks(int *state) {
  int *slots = state + 2;
  for (int round = 1; round <= 3; round++) {
    if (threadIdx.x == 5) slots[round % 2 * gridDim.x + blockIdx.x] = round;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) {
      atomicAdd(&state[1], 1);
      while (atomicAdd(&state[1], 0) < round * (int)gridDim.x) continue;
    }
    __syncthreads();
    __threadfence();
    if (threadIdx.x == 40)
      atomicAdd(state, slots[round % 2 * gridDim.x + (blockIdx.x + 1) % gridDim.x]);
  }
}

// The wait is a loop around a barrier.
__global__ void wait_with_barriers(int *state) {
  __shared__ int done;
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) atomicExch(&state[1], 1);
  do {
    __syncthreads();
    if (threadIdx.x == 0) done = atomicAdd(&state[1], 0);
    __syncthreads();
  } while (!done);
  atomicAdd(state, 1);
}

// The loop that the programming guide teaches, with its plain first read.
__global__ void swap_loop(int *state) {
  int old = *state, assumed;
  do {
    assumed = old;
    old = atomicCAS(state, assumed, assumed + 2);
  } while (old != assumed);
}

// Lanes that leave a loop early wait at its end, so the warp is whole again.
__global__ void reconverges(int *state) {
  int x = threadIdx.x;
  for (int i = 0; i < 200 * (int)threadIdx.x; i++) {
    if (x % 3 == 0) {
      x += i;
      continue;
    }
    x = x * 5 + 1;
  }
  if (__activemask() == 0xffffffffu) atomicAdd(state, 1);
  state[2 + threadIdx.x] = x;
}

static void run(const char *name, void (*kernel)(int *), int blocks, int threads) {
  int *state, result = 0;
  cudaMalloc(&state, 4096);
  cudaMemset(state, 0, 4096);
  kernel<<<blocks, threads>>>(state);
  cudaMemcpy(&result, state, sizeof result, cudaMemcpyDeviceToHost);
  printf("%s %d\n", name, result);
  cudaFree(state);
}

int main() {
  run("global_lock", global_lock, 20, 100);
  run("shared_lock", shared_lock, 3, 96);
  run("turns_backwards", turns_backwards, 4, 40);
  run("barrier_of_blocks", barrier_of_blocks, 200, 64);
  run("wait_with_barriers", wait_with_barriers, 6, 64);
  run("swap_loop", swap_loop, 4, 64);
  run("reconverges", reconverges, 1, 32);
}
