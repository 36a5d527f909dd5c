// Programs at the edge of what a card has. Usage: card CASE
// Each prints how it ended, and card.expected has what an H100 printed. For the cases of recursion
// that it lacks, ptxas gave a call of `chain` 32 bytes, and one of `with_array` 552.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cmath>
#include <cstdio>
#include <map>
#include <string>

static std::map<std::string, void (*)(float *)> cases;
#define CASE(name)                                                                                 \
  static void name(float *x);                                                                      \
  static const bool has_##name = cases.emplace(#name, name).second;                                \
  static void name(float *x)

template <int N> __device__ __forceinline__ void sum_powers(float *x, int n) {
  float sums[N] = {};
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    float power = 1;
#pragma unroll
    for (int k = 0; k < N; k++) sums[k] += power *= x[i];
  }
#pragma unroll
  for (int k = 0; k < N; k++) x[(k + 2) * 1024 + threadIdx.x] = sums[k];
}
template <int N> __global__ void powers(float *x, int n) { sum_powers<N>(x, n); }
__global__ void __launch_bounds__(1024) bounded_powers(float *x, int n) { sum_powers<100>(x, n); }
__global__ void __maxnreg__(64) capped_powers(float *x, int n) { sum_powers<100>(x, n); }
__global__ void long_loops(float *x, int rounds) {
  float r[130];
  for (int k = 0; k < 130; k++) r[k] = x[k * 1024 + threadIdx.x];
  for (int j = 0; j < rounds; j++)
    for (int k = 0; k < 130; k++) r[k] = r[k] * r[(k + 7) % 130] + r[(k + 3) % 130];
  for (int k = 0; k < 130; k++) x[k * 1024 + threadIdx.x] = r[k];
}
__global__ void indexed(float *x, int n) {
  float r[100] = {};
  for (int i = 0; i < n; i++) r[(int)x[i] % 100] += 1;
  for (int k = 0; k < 100; k++) x[(k + 2) * 1024 + threadIdx.x] = r[k];
}

CASE(too_many_registers) {
  powers<100><<<2, 1024>>>(x, 2048); // crowds
}
CASE(too_many_for_a_smaller_block) {
  powers<150><<<2, dim3(512)>>>(x, 2048); // crowds
}
CASE(registers_that_only_nvcc_uses) {
  long_loops<<<1, 1024>>>(x, 2); // crowds
}
CASE(registers_that_fit) {
  powers<100><<<1, 512>>>(x, 2048);
  powers<40><<<1, 1024>>>(x, 2048);
  bounded_powers<<<1, 1024>>>(x, 2048);
  capped_powers<<<1, 1024>>>(x, 2048);
  indexed<<<1, 1024>>>(x, 2048);
  int blocks, threads;
  cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, powers<150>);
  powers<150><<<1, threads>>>(x, 2048);
}

__device__ __noinline__ unsigned chain(const float *x, int left) {
  if (!left) return 1;
  return chain(x, left - 1) * 31 ^ (unsigned)x[left]; // deepens
}
__global__ void descend(float *x, int depth) { x[1024] = chain(x, depth); }
__device__ __noinline__ float with_array(const float *x, int left) {
  float own[64];
  for (int i = 0; i < 64; i++) own[(i + left) % 64] = x[i];
  if (left) own[left % 64] = with_array(x, left - 1); // deepens
  return own[(int)x[0] % 64];
}
__global__ void descend_with_arrays(float *x, int depth) { x[1024] = with_array(x, depth); }
__device__ int triangle(int n) { return n ? n + triangle(n - 1) : 0; }
__device__ void clear(float *x, int n) {
  if (!n) return;
  x[n] = 0;
  clear(x, n - 1);
}
__device__ int total(const int *x, int n) { return n ? total(x, n - 1) + x[n] : 0; }
__global__ void as_loops(float *x, int depth) {
  clear(x, depth);
  x[0] = triangle(depth) + total((int *)x, depth);
}
__global__ void large_frame(float *x, int n) {
  float own[2000];
  for (int i = 0; i < 2000; i++) own[i] = x[i];
  x[0] = own[n];
}

CASE(deep_recursion) { descend<<<1, 1>>>(x, 300); }
CASE(large_recursion) { descend_with_arrays<<<1, 1>>>(x, 12); }
CASE(barely_deep_recursion) { descend<<<1, 1>>>(x, 70); }
CASE(shallow_recursion) {
  descend<<<1, 1>>>(x, 28);
  descend_with_arrays<<<1, 1>>>(x, 0);
  as_loops<<<1, 1>>>(x, 5000);
}
CASE(raised_stack) {
  cudaDeviceSetLimit(cudaLimitStackSize, 65536);
  descend<<<1, 1>>>(x, 2000);
}
CASE(stack_raised_by_a_frame) {
  size_t limit;
  large_frame<<<1, 1>>>(x, 5);
  cudaDeviceGetLimit(&limit, cudaLimitStackSize);
  printf("%zu, ", limit);
  descend<<<1, 1>>>(x, 200);
}

template <int BEFORE, int ALIGNMENT, class Wide> __global__ void stage(float *x) {
  __shared__ float first[BEFORE];
  __shared__ __align__(ALIGNMENT) float tile[128];
  if (threadIdx.x < BEFORE) first[threadIdx.x] = x[threadIdx.x];
  ((Wide *)tile)[threadIdx.x] = ((Wide *)x)[threadIdx.x]; // casts
  __syncthreads();
  x[1024 + threadIdx.x] = first[threadIdx.x % BEFORE] + tile[31 - threadIdx.x];
}
__global__ void bytes_as_words(float *x) {
  __shared__ char flag, bytes[128];
  if (!threadIdx.x) flag = x[0];
  for (int i = 0; i < 4; i++) bytes[i * 32 + threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[1024 + threadIdx.x] = flag + ((int *)bytes)[threadIdx.x]; // casts
}
__global__ void scalar_last(float *x) {
  __shared__ float tile[128], scale;
  if (!threadIdx.x) scale = x[0];
  ((float4 *)tile)[threadIdx.x] = ((float4 *)x)[threadIdx.x];
  __syncthreads();
  x[1024 + threadIdx.x] = scale + tile[31 - threadIdx.x];
}
__global__ void aligning_itself(float *x) {
  __shared__ float scale, room[132];
  float *tile = (float *)(((size_t)room + 15) & ~(size_t)15);
  if (!threadIdx.x) scale = x[0];
  ((float4 *)tile)[threadIdx.x] = ((float4 *)x)[threadIdx.x];
  __syncthreads();
  x[1024 + threadIdx.x] = scale + tile[31 - threadIdx.x];
}
__global__ void after_static(float *x) {
  __shared__ float scale;
  extern __shared__ float dynamic[];
  if (!threadIdx.x) scale = x[0];
  ((float4 *)dynamic)[threadIdx.x] = ((float4 *)x)[threadIdx.x];
  __syncthreads();
  x[1024 + threadIdx.x] = scale + dynamic[31 - threadIdx.x];
}

// These two are by nvcc's PTX: it accesses a Quad at once, and aligns a variable for an access
// that is known to be at its start.
struct __align__(16) Quad {
  float a, b, c, d;
};
__global__ void one_vector(float *x) {
  __shared__ float scale, four[4];
  if (!threadIdx.x) scale = x[0], *(float4 *)four = *(float4 *)x;
  __syncthreads();
  x[1024 + threadIdx.x] = scale + four[threadIdx.x % 4];
}

CASE(shifted_structs) { stage<1, 4, Quad><<<1, 32>>>(x); }
CASE(cast_at_the_start) { one_vector<<<1, 32>>>(x); }
CASE(shifted_tile) { stage<2, 4, float4><<<1, 32>>>(x); }
CASE(shifted_doubles) { stage<3, 4, double><<<1, 32>>>(x); }
CASE(shifted_bytes) { bytes_as_words<<<1, 32>>>(x); }
CASE(aligned_tiles) {
  stage<2, 4, float2><<<1, 32>>>(x);
  stage<8, 4, float4><<<1, 32>>>(x);
  stage<3, 16, float4><<<1, 32>>>(x);
  scalar_last<<<1, 32>>>(x);
  aligning_itself<<<1, 32>>>(x);
  after_static<<<1, 32, 512>>>(x);
}

__global__ void fast_waves(float *x, float angle) {
  x[0] = __sinf(angle), x[1] = __cosf(angle); // approximates
}
__global__ void waves(float *x, float angle) {
  x[0] = sinf(angle), x[1] = std::cos(angle), x[2] = powf(-angle, 2); // may approximate
}
static void show(float *x, int count) {
  float values[3];
  cudaMemcpy(values, x, sizeof values, cudaMemcpyDeviceToHost);
  for (int i = 0; i < count; i++) printf("%.4g, ", std::fabs(values[i]));
}

CASE(far_angles) {
  for (float angle : {2e4f, -3e5f, 4e6f, 1e9f}) fast_waves<<<1, 1>>>(x, angle), show(x, 2);
}
CASE(near_angles) {
  for (float angle : {1e-7f, 1e-6f, -3.f, 500.f}) fast_waves<<<1, 1>>>(x, angle), show(x, 2);
}
CASE(precise_angles) { waves<<<1, 1>>>(x, 3e5f), show(x, 3); }

// With these numbers each result is 0 unless its product is fused.
template <class T> __global__ void products(T *in, T *out) {
  out[0] = in[0] * in[1] + in[2];
  out[1] = in[3] - in[4] * in[5];
  out[2] = in[6] * in[7] - in[8] * in[9];
  T kept = out[3] = in[10] * in[11];
  out[4] = kept + in[12];
}
template <class T, class One> static void show_products(float *x, float bit) {
  const float a = 1 + bit, p = 1 + 2 * bit, numbers[] = {a, a, -p, p, a, a, a, a, a, a, a, a, -p};
  const int parts = sizeof(T) / sizeof(One);
  One in[26], out[10];
  for (int i = 0; i < 13 * parts; i++) in[i] = One(numbers[i / parts]);
  cudaMemcpy(x, in, 13 * sizeof(T), cudaMemcpyHostToDevice);
  products<<<1, 1>>>((T *)x, (T *)x + 16);
  cudaMemcpy(out, (T *)x + 16, 5 * sizeof(T), cudaMemcpyDeviceToHost);
  for (int i = 0; i < 5 * parts; i++) printf("%a ", (float)out[i]);
}

CASE(narrow_products) {
  show_products<__half, __half>(x, 0x1p-6f), show_products<__half2, __half>(x, 0x1p-6f);
  show_products<__nv_bfloat16, __nv_bfloat16>(x, 0x1p-5f);
  show_products<__nv_bfloat162, __nv_bfloat16>(x, 0x1p-5f);
}

int main(int, char **argv) {
  float *x;
  cudaMalloc(&x, 1 << 20);
  cudaMemset(x, 0, 1 << 20);
  printf("%s: ", argv[1]);
  cases.at(argv[1])(x);
  cudaError_t launched = cudaGetLastError();
  puts(cudaGetErrorName(launched ? launched : cudaDeviceSynchronize()));
  cudaFree(x);
}
