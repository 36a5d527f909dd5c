// Launches in which compiled code must undo some work, or leave it to the interpreter. Several are
// wrong on purpose, in one late block. Each case prints how many results differ from plain loops.
#include <cstdio>
#include <cstring>
#include <vector>

const int THREADS = 128, BLOCKS = 300, N = THREADS * BLOCKS, LATE = BLOCKS - 7;

#define I (int)(blockIdx.x * blockDim.x + threadIdx.x)

__device__ int table[2000];

__global__ void overrun(int *a, int *) {
  a[I] += 1;
  if (blockIdx.x == BLOCKS - 1) a[I] += a[I + 1 + (threadIdx.x < THREADS - 1) * THREADS] * (I < 0);
}

__global__ void prints(int *a, int *) {
  a[I] += 1;
  if (I % 10000 == 5) printf("thread %d has %d\n", I, a[I]);
}

__global__ void counts_and_prints(int *a, int *b) {
  atomicAdd(&a[(I * 7) % N], 1);
  if (I == LATE * THREADS) printf("late %d\n", b[0]);
}

__global__ void takes_tickets_and_prints(int *a, int *b) {
  a[atomicAdd(b, 1)] += 1;
  if (I == LATE * THREADS) printf("late\n");
}

__global__ void accumulates(int *a, int *b) {
  for (int k = 0; k < 200; k++) a[I] += b[k] + (k == 3);
}

__global__ void counts_from_below(int *a, int *) {
  int i = I - N / 2;
  a[i / 4 * 4 + i % 4 + N / 2] += 1;
}

__global__ void flags(int *a, int *b) {
  a[I] += 1;
  if (I % 3) b[5] = 1;
}

__global__ void locks(int *a, int *b) {
  a[I] += 1;
  if (threadIdx.x > 1) return;
  while (atomicCAS(b, 0, 1)) continue;
  atomicExch(b, 0);
}

__global__ void races_between_blocks(int *a, int *b) {
  a[I] += 1;
  b[I == LATE * THREADS ? 3 : I] = I;
}

__global__ void reads_what_another_stores(int *a, int *b) {
  a[I] += 1 + (I == LATE * THREADS ? b[70] > N : 0);
  if (I % 2 == 0) b[I] = I;
}

__global__ void races_in_a_block(int *a, int *b) {
  b[I] = I;
  if (blockIdx.x != LATE) __syncthreads();
  a[I] += 1 + (b[I ^ 64] < 0);
}

__global__ void races_in_shared(int *a, int *) {
  __shared__ int tile[THREADS];
  tile[threadIdx.x] = 1;
  __syncthreads();
  if (blockIdx.x == LATE) tile[threadIdx.x] = 2;
  a[I] += tile[threadIdx.x ^ 64] > 0;
}

__global__ void reads_unwritten_shared(int *a, int *b) {
  __shared__ int tile[THREADS];
  if (blockIdx.x != LATE || threadIdx.x) tile[threadIdx.x] = 1;
  __syncthreads();
  a[I] += 1;
  if (tile[threadIdx.x ^ 1] == 2) b[0] = 1;
}

__global__ void differs_in_shared(int *a, int *) {
  __shared__ int tile[THREADS + 4];
  int place = threadIdx.x + (blockIdx.x == LATE) * 4;
  tile[place] = 1;
  __syncthreads();
  a[I] += tile[place ^ 1];
}

// Only the data of one block makes the stores happen, which race with the loads.
__global__ void races_by_its_data(int *a, int *) {
  __shared__ int tile[THREADS];
  tile[threadIdx.x] = a[I];
  __syncthreads();
  int other = tile[threadIdx.x ^ 64];
  if (tile[threadIdx.x] == LATE * THREADS) tile[threadIdx.x] = other;
  __syncthreads();
  a[I] += tile[threadIdx.x ^ 1] >= 0;
}

__device__ __noinline__ void put(int *at, int value) { *at = value; }

// Nothing shows that `b` is written, until a late block stores there through a call.
__global__ void stores_through_a_call(int *a, int *b) {
  int own;
  put(I == LATE * THREADS ? b + 5000 : &own, 0);
  a[I] += 1 + (I == LATE * THREADS ? 0 : b[I] + own);
}

__device__ int swap_in_tiles(int distance) {
  __shared__ int tile[THREADS];
  tile[threadIdx.x] = 1;
  __syncwarp(0xffffU << (threadIdx.x & 16));
  return tile[threadIdx.x ^ distance] != 0;
}
__global__ void syncs_tiles(int *a, int *) { a[I] += swap_in_tiles(8); }
__global__ void races_between_tiles(int *a, int *) {
  swap_in_tiles(8);
  __syncthreads();
  a[I] += swap_in_tiles(blockIdx.x == LATE ? 17 : 8);
}

// Rows of 10 threads, with a barrier and an early exit.
__global__ void has_short_rows(int *a, int *) {
  __shared__ int tile[4][10];
  int i = blockIdx.x * 40 + threadIdx.y * blockDim.x + threadIdx.x;
  tile[threadIdx.y][threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (i < N) a[i] += tile[3 - threadIdx.y][9 - threadIdx.x] + threadIdx.x - 8;
}

// The lanes go back and forth between two arrays, and read two neighbours there.
__global__ void picks_an_array(int *a, int *b) {
  const int *from = (I % 3 ? b : table) + I * 7 % 1000 * 2;
  a[I] += 1 + from[0] + from[1];
}

// Only the second of the two loads leaves the array.
__global__ void overruns_by_a_neighbour(int *a, int *b) {
  const int *from = b + (I == LATE * THREADS ? N - 1 : I * 7 % 1000);
  a[I] += 1 + ((from[0] & from[1]) == 12345);
}

struct Pair {
  long long wide;
  int narrow[3];
  char small;
};
__device__ __noinline__ void advance(Pair &pair, int which) {
  pair.wide += 1LL << 32;
  pair.narrow[which] += pair.small++;
}
__global__ void reaches_its_stack(int *a, int *b) {
  Pair pair = {I, {10, 20, 30}, (char)(b[0] + 2)};
  if (I % 5) advance(pair, 1);
  advance(pair, I % 3);
  int sum = pair.narrow[0] + pair.narrow[1] + pair.narrow[2];
  a[I] += sum == (I % 5 ? 65 : 62) && pair.wide == I + ((I % 5 ? 2LL : 1LL) << 32);
}

// An idle lane's index lies before the array.
__global__ void counts_down(int *a, int *b) {
  unsigned from = N - 8 - I;
  a[I] += 1 + (I < N - 8 ? b[from] : 0);
}

// The update never happens, but for one thread whose neighbour in another block reads it.
__global__ void races_in_place(int *a, int *b) {
  int own = b[I], next = b[I - I % THREADS + THREADS * (I < N - THREADS)];
  if (own + next == 0 && I == LATE * THREADS) b[I] = 0 * own + (next > 5);
  a[I] += 1;
}

__global__ void fences(int *a, int *) {
  a[I] += 1;
  __threadfence();
}

#define CASE(name)                                                                                 \
  { #name, name }
const struct {
  const char *name;
  void (*kernel)(int *, int *);
} CASES[] = {CASE(overrun),
             CASE(prints),
             CASE(counts_and_prints),
             CASE(takes_tickets_and_prints),
             CASE(accumulates),
             CASE(counts_from_below),
             CASE(flags),
             CASE(locks),
             CASE(races_between_blocks),
             CASE(reads_what_another_stores),
             CASE(races_in_a_block),
             CASE(races_in_shared),
             CASE(syncs_tiles),
             CASE(races_between_tiles),
             CASE(stores_through_a_call),
             CASE(races_by_its_data),
             CASE(reads_unwritten_shared),
             CASE(differs_in_shared),
             CASE(picks_an_array),
             CASE(overruns_by_a_neighbour),
             CASE(reaches_its_stack),
             CASE(counts_down),
             CASE(races_in_place),
             CASE(fences),
             CASE(has_short_rows)};

// Every case adds 1 to each element of `a`.
int main(int, char **arguments) {
  std::vector<int> values(N);
  for (int i = 0; i < N; i++) values[i] = i;
  int *a, *b, wrong = 0;
  cudaMalloc(&a, N * sizeof(int));
  cudaMalloc(&b, N * sizeof(int));
  cudaMemcpy(a, values.data(), N * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(b, 0, N * sizeof(int));
  for (auto &one : CASES) {
    if (strcmp(one.name, arguments[1]) != 0) continue;
    if (one.kernel == has_short_rows)
      one.kernel<<<N / 40, dim3(10, 4)>>>(a, b);
    else
      one.kernel<<<BLOCKS, THREADS>>>(a, b);
  }
  cudaMemcpy(values.data(), a, N * sizeof(int), cudaMemcpyDeviceToHost);
  for (int i = 0; i < N; i++) wrong += values[i] != i + 1;
  printf("%d wrong\n", wrong);
  cudaFree(a);
  cudaFree(b);
}
