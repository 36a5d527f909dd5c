// Times one call of a library in real time, and prints the best of a few as ms=. For a product,
// host_ms= is that of OpenBLAS alone on floats. Usage: libraries CASE SIZE
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <curand_kernel.h>
#include <cusparse.h>
#include <dlfcn.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>
#include <vector>

const float one = 1;
const cublasOperation_t N = CUBLAS_OP_N;

template <class T> T *upload(const std::vector<T> &values) {
  T *data = nullptr;
  cudaMalloc(&data, values.size() * sizeof(T));
  cudaMemcpy(data, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return data;
}

// Each call changes its inputs, so nothing of it is replayed.
template <class Call> void time_call(const char *name, int size, Call call) {
  int calls = size > 1024 ? 1 : 100;
  double best = 1e30;
  for (int round = 0; round < 3; round++) {
    auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; i++) call();
    cudaDeviceSynchronize();
    std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
    best = std::min(best, taken.count() / calls);
  }
  printf("%s=%f\n", name, best);
}

// By now cuBLAS has loaded it, with the kernels for this processor.
void time_host_product(int n) {
  using Gemm = void(const char *, const char *, int *, int *, int *, const float *, float *, int *,
                    float *, int *, const float *, float *, int *);
  void *library = dlopen("libopenblas.so.0", RTLD_NOW | RTLD_NOLOAD);
  cpu_set_t cores;
  sched_getaffinity(0, sizeof cores, &cores);
  reinterpret_cast<void (*)(int)>(dlsym(library, "openblas_set_num_threads"))(CPU_COUNT(&cores));
  auto *gemm = reinterpret_cast<Gemm *>(dlsym(library, "sgemm_"));
  std::vector<float> a(static_cast<size_t>(n) * n, 0.5F), b = a, c = a;
  time_call("host_ms", n, [&] {
    gemm("N", "N", &n, &n, &n, &one, a.data(), &n, b.data(), &n, &one, c.data(), &n);
  });
}

template <class T> void time_product(int n, cudaDataType type, cublasComputeType_t compute) {
  cublasHandle_t handle = nullptr;
  cublasCreate(&handle);
  std::vector<T> values(static_cast<size_t>(n) * n, T(0.5F));
  T *a = upload(values), *b = upload(values), *c = upload(values);
  time_call("ms", n, [&] {
    cudaMemset(a, 0, sizeof *a);
    cublasGemmEx(handle, N, N, n, n, n, &one, a, type, n, b, type, n, &one, c, type, n, compute,
                 CUBLAS_GEMM_DEFAULT);
  });
  time_host_product(n);
}

void time_transform(int n) {
  cufftHandle plan = 0;
  cufftPlan2d(&plan, n, n, CUFFT_C2C);
  cufftComplex *data = upload(std::vector<cufftComplex>(static_cast<size_t>(n) * n));
  time_call("ms", n, [&] { cufftExecC2C(plan, data, data, CUFFT_FORWARD); });
}

// A grid of n by n, on which each point has five entries.
void time_sparse(int n) {
  int rows = n * n;
  std::vector<int> offsets = {0}, columns;
  for (int row = 0; row < rows; row++) {
    for (int step : {-n, -1, 0, 1, n})
      if (row + step >= 0 && row + step < rows) columns.push_back(row + step);
    offsets.push_back(static_cast<int>(columns.size()));
  }
  cusparseHandle_t handle = nullptr;
  cusparseSpMatDescr_t a = nullptr;
  cusparseDnVecDescr_t x = nullptr, y = nullptr;
  cusparseCreate(&handle);
  cusparseCreateCsr(&a, rows, rows, offsets.back(), upload(offsets), upload(columns),
                    upload(std::vector<float>(columns.size(), 1)), CUSPARSE_INDEX_32I,
                    CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
  cusparseCreateDnVec(&x, rows, upload(std::vector<float>(rows, 1)), CUDA_R_32F);
  cusparseCreateDnVec(&y, rows, upload(std::vector<float>(rows, 1)), CUDA_R_32F);
  time_call("ms", n,
            [&] { cusparseSpMV(handle, {}, &one, a, x, &one, y, CUDA_R_32F, {}, nullptr); });
}

void time_normals(int n) {
  size_t count = static_cast<size_t>(n) * n;
  curandGenerator_t generator = nullptr;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  float *out = upload(std::vector<float>(count));
  time_call("ms", n, [&] { curandGenerateNormal(generator, out, count, 0, 1); });
}

__global__ void seed_states(curandState *states, int seed) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  curand_init(seed, i, 0, &states[i]);
}

void time_seeding(int n) {
  curandState *states = upload(std::vector<curandState>(static_cast<size_t>(n) * n));
  int seed = 0;
  time_call("ms", n, [&] { seed_states<<<n * n / 256, 256>>>(states, seed++); });
}

int main(int count, char **arguments) {
  if (count != 3) return 2;
  std::string name = arguments[1];
  int n = std::stoi(arguments[2]);
  if (name == "float") time_product<float>(n, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  if (name == "tf32") time_product<float>(n, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
  if (name == "half") time_product<half>(n, CUDA_R_16F, CUBLAS_COMPUTE_32F);
  if (name == "fft") time_transform(n);
  if (name == "sparse") time_sparse(n);
  if (name == "normals") time_normals(n);
  if (name == "seeding") time_seeding(n);
  return cudaDeviceReset();
}
