// Launches large enough that warps run in gangs, in blocks of many shapes, each compared with the
// same arithmetic on the host. Prints the cases that differ.
#include <stdio.h>

#include <vector>

enum { THREADS = 24000, ROUNDS = 5 };

__host__ __device__ __noinline__ unsigned descend(unsigned x, unsigned depth) {
  return depth ? descend(x * 3 + 1, depth - 1) ^ depth : x;
}

// Counters that are the same in all threads until some leave: by lane, by warp or by block.
__host__ __device__ unsigned wander(unsigned i, unsigned block, unsigned trips,
                                    const unsigned *in) {
  unsigned sum = 0, k = 0, odd = 1;
#pragma unroll 1
  for (; k < trips; k++, odd += 2) {
    sum += in[k] + in[(i + k) % THREADS] * odd;
    if (block % 4 == 1 && k == i % 7) break;
    if (block % 4 == 2 && k == i / 32 % 5) break;
    if (block % 4 == 3 && i / 32 % 3 == k % 3) sum ^= descend(k * 5 + block, i % 3);
  }
#pragma unroll 1
  for (unsigned j = 0; j < k + block % 2; j++) sum = sum * 7 + j;
  return sum + k * odd;
}

__global__ void loops(const unsigned *in, unsigned *out, unsigned trips) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < THREADS) out[i] = wander(i, blockIdx.x, trips, in);
}

// Each round passes values along the block; its last threads have left in odd blocks.
__global__ void rotate(const unsigned *in, unsigned *out, unsigned rounds) {
  __shared__ unsigned ring[1024], never_written[1024];
  unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  unsigned size = blockDim.x - blockIdx.x % 2 * (blockDim.x / 3);
  if (t >= size) return;
  unsigned value = in[i % THREADS];
#pragma unroll 1
  for (unsigned round = 1; round <= rounds; round++) {
    ring[t] = value;
    __syncthreads();
    // Copying an undefined value is no bug, but takes the warp out of its gang.
    if (round == 2 && blockIdx.x % 3 == 0 && t / 32 % 2) out[THREADS + i] = never_written[t];
    if (t < size / round) value += ring[(t + round) % size] * round;
    __syncthreads();
  }
  if (i < THREADS) out[i] = value;
}

// Contiguous, uniform in each half, and irregular in some warps only.
__host__ __device__ int place(int i) {
  int warp = i / 32;
  return warp % 64 < 40 ? i : warp % 64 < 60 ? i / 16 : i ^ warp % 5;
}

template <typename T> __global__ void copy(const T *in, T *out, int count) {
  int i = (int)(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < count) out[i] = in[place(i)];
}

// Odd threads read through a pointer that is the same for the block, and then copy it to a register
// that differs by lane. The last, unused sum keeps the decoder from merging the two early.
__global__ void switch_rows(const unsigned *in, unsigned *out) {
  unsigned t = threadIdx.x, first = 0, second;
  asm volatile("{ .reg .u64 row, own, step, place, at, later, unused; .reg .pred even;"
               "mov.u64 row, %2; mul.wide.u32 place, %3, 4; setp.eq.u32 even, %4, 0;"
               "@even bra JOIN;"
               "mul.wide.u32 step, %5, 4; add.u64 own, %2, step; add.u64 at, own, place;"
               "ld.u32 %0, [at]; mov.u64 row, own; add.u64 unused, own, 8;"
               "JOIN: add.u64 later, row, place; ld.u32 %1, [later]; }"
               : "+r"(first), "=r"(second)
               : "l"(in), "r"(t), "r"(t % 2), "r"(blockIdx.x));
  out[blockIdx.x * blockDim.x + t] = first + second;
}

static std::vector<unsigned> input(4 * THREADS);
static unsigned *in, *out;
static int failures;

static void compare(const char *name, unsigned block, const void *expected, size_t bytes) {
  std::vector<char> actual(bytes);
  cudaMemcpy(actual.data(), out, bytes, cudaMemcpyDeviceToHost);
  if (memcmp(actual.data(), expected, bytes) != 0) failures += printf("%s, %u\n", name, block);
  cudaMemset(out, 0, input.size() * sizeof *out);
}

static void test_loops(unsigned block, unsigned trips) {
  loops<<<(THREADS + block - 1) / block, block>>>(in, out, trips);
  std::vector<unsigned> expected(THREADS);
  for (unsigned i = 0; i < THREADS; i++) expected[i] = wander(i, i / block, trips, input.data());
  compare("loops", block, expected.data(), THREADS * sizeof(unsigned));
}

static void test_rotate(unsigned block) {
  unsigned blocks = (THREADS + block - 1) / block;
  rotate<<<blocks, block>>>(in, out, ROUNDS);
  std::vector<unsigned> expected(THREADS + block);
  for (unsigned b = 0; b < blocks; b++) {
    unsigned size = block - b % 2 * (block / 3), *values = &expected[(size_t)b * block];
    for (unsigned t = 0; t < size; t++) values[t] = input[(b * block + t) % THREADS];
    for (unsigned round = 1; round <= ROUNDS; round++) {
      std::vector<unsigned> ring(values, values + size);
      for (unsigned t = 0; t < size / round; t++) values[t] += ring[(t + round) % size] * round;
    }
  }
  compare("rotate", block, expected.data(), THREADS * sizeof(unsigned));
}

static void test_switch_rows(unsigned block) {
  unsigned blocks = THREADS / block;
  switch_rows<<<blocks, block>>>(in, out);
  std::vector<unsigned> expected;
  for (unsigned b = 0; b < blocks; b++)
    for (unsigned t = 0; t < block; t++) expected.push_back(t % 2 ? 2 * input[b + t] : input[t]);
  compare("switch_rows", block, expected.data(), expected.size() * sizeof(unsigned));
}

template <typename T> static void test_copy(const char *name, unsigned block) {
  copy<<<(THREADS + block - 1) / block, block>>>((const T *)in, (T *)out, THREADS);
  std::vector<T> expected(THREADS);
  for (int i = 0; i < THREADS; i++)
    memcpy(&expected[i], (const char *)input.data() + place(i) * sizeof(T), sizeof(T));
  compare(name, block, expected.data(), THREADS * sizeof(T));
}

// The dividends lie beside multiples of a divisor that is the same for the whole launch.
__host__ __device__ unsigned divide(unsigned i, unsigned random, unsigned by) {
  unsigned a = random - random % by + i % 3 - 1;
  int half = (int)(a / 2) * (i % 2 ? 1 : -1), divisor = (int)by;
  return a / by + 3 * ((a + 1) % by) + 5U * (half / divisor) + 7U * ((half - 1) % divisor);
}

__global__ void divisions(const unsigned *in, unsigned *out, unsigned by) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < THREADS) out[i] = divide(i, in[i], by);
}

static void test_divisions(unsigned by) {
  divisions<<<(THREADS + 255) / 256, 256>>>(in, out, by);
  std::vector<unsigned> expected(THREADS);
  for (unsigned i = 0; i < THREADS; i++) expected[i] = divide(i, input[i], by);
  compare("divisions", by, expected.data(), THREADS * sizeof(unsigned));
}

int main() {
  for (size_t i = 0; i < input.size(); i++) input[i] = (unsigned)i * 2654435761U;
  cudaMalloc(&in, input.size() * sizeof *in);
  cudaMalloc(&out, input.size() * sizeof *out);
  cudaMemcpy(in, input.data(), input.size() * sizeof *in, cudaMemcpyHostToDevice);
  cudaMemset(out, 0, input.size() * sizeof *out);
  for (unsigned block : {32, 100, 256, 1000, 1024}) {
    test_loops(block, 9);
    test_rotate(block);
    test_switch_rows(block);
    test_copy<char>("char", block);
    test_copy<short>("short", block);
    test_copy<int>("int", block);
    test_copy<long>("long", block);
    test_copy<int2>("int2", block);
    test_copy<int3>("int3", block);
    test_copy<int4>("int4", block);
  }
  for (int by : {1, 3, -3, 49, 641, 65537, 0x7fffffff, -0x7fffffff - 1}) test_divisions(by);
  test_loops(256, 2500); // longer than a turn
  cudaFree(in);
  cudaFree(out);
  return failures != 0;
}
