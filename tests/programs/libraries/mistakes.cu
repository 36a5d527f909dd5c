// Mistakes in the calls of the libraries, and right uses that could be taken for them. The first
// argument names the case.
#include <cublas_v2.h>
#include <cufft.h>
#include <cusparse.h>

#include <cstdio>
#include <map>
#include <string>
#include <vector>

std::map<std::string, void (*)()> cases;
#define CASE(name)                                                                                 \
  void name();                                                                                     \
  const auto name##_entry = cases.emplace(#name, name);                                            \
  void name()

cublasHandle_t h;
const cublasOperation_t N = CUBLAS_OP_N;
const float one = 1, zero = 0;
std::vector<void *> allocations;

template <class T = float> T *unwritten(size_t count) {
  T *data;
  cudaMalloc(&data, count * sizeof(T));
  allocations.push_back(data);
  return data;
}

template <class T> T *upload(const std::vector<T> &values) {
  T *data = unwritten<T>(values.size());
  cudaMemcpy(data, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return data;
}

float *ones(size_t count) { return upload(std::vector<float>(count, 1)); }

float fetch(const float *data) {
  float value;
  cudaMemcpy(&value, data, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

CASE(row_major) {
  float *a = ones(4 * 2), *b = ones(2 * 3), *c = unwritten(4 * 3);
  cublasSgemm(h, N, N, 4, 3, 2, &one, a, 2, b, 3, &zero, c, 3); // BUG: api-error
}

CASE(wide_leading_dimension) {
  float *a = ones(2 * 4), *b = ones(4 * 3), *c = unwritten(2 * 3);
  cublasSgemm(h, N, N, 2, 3, 4, &one, a, 4, b, 4, &zero, c, 2); // BUG: out-of-bounds
}

CASE(host_array) {
  float x[8] = {};
  cublasSaxpy(h, 8, &one, x, 1, ones(8), 1); // BUG: host-pointer
}

CASE(freed_array) {
  float *x = ones(8);
  cudaFree(x), allocations.clear();
  cublasSscal(h, 8, &one, x, 1); // BUG: use-after-free
}

CASE(added_to_nothing) {
  float *a = ones(16), *x = ones(4), *y = unwritten(4);
  cublasSgemv(h, N, 4, 4, &one, a, 4, x, 1, &one, y, 1); // BUG: uninitialized-read
}

CASE(factor_on_device) {
  cublasSscal(h, 8, ones(1), ones(8), 1); // BUG: api-error
}

CASE(factor_on_host) {
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
  cublasSscal(h, 8, &one, ones(8), 1); // BUG: host-pointer
}

CASE(list_on_host) {
  float *in[] = {ones(4)}, *out[] = {ones(4)};
  cublasSgemmBatched(h, N, N, 2, 2, 2, &one, in, 2, in, 2, &zero, out, 2, 1); // BUG: host-pointer
}

CASE(two_streams) {
  cudaStream_t first, second;
  float *x = ones(64), *y = ones(64);
  cudaStreamCreate(&first), cudaStreamCreate(&second);
  cublasSetStream(h, first);
  cublasSscal(h, 64, &one, x, 1);
  cublasSetStream(h, second);
  cublasSaxpy(h, 64, &one, x, 1, y, 1); // BUG: stream-race
}

CASE(managed_without_waiting) {
  float *x;
  cudaMallocManaged(&x, sizeof(float));
  allocations.push_back(x);
  *x = 2;
  cublasSscal(h, 1, &one, x, 1);
  printf("%g\n", *x); // BUG: stream-race
}

CASE(only_a_triangle_is_read_or_written) {
  float *a = unwritten(4), *c = unwritten(4), *x = ones(2);
  cudaMemcpy(a + 1, x, sizeof(float), cudaMemcpyDeviceToDevice);
  cublasStrsv(h, CUBLAS_FILL_MODE_LOWER, N, CUBLAS_DIAG_UNIT, 2, a, 2, x, 1);
  cublasSsyrk(h, CUBLAS_FILL_MODE_UPPER, N, 2, 1, &one, x, 2, &zero, c, 2);
  cublasSsymv(h, CUBLAS_FILL_MODE_UPPER, 2, &one, c, 2, x, 1, &zero, a, 1);
  cublasSscal(h, 4, &one, c, 1); // BUG: uninitialized-read
}

CASE(gaps_are_not_touched) {
  cudaStream_t streams[2];
  float *a = ones(64), *c = unwritten(64);
  for (int half = 0; half < 2; half++) {
    cudaStreamCreate(&streams[half]), cublasSetStream(h, streams[half]);
    cublasSgemm(h, N, N, 4, 8, 8, &one, a + 4 * half, 8, a, 8, &zero, c + 4 * half, 8);
  }
  cublasSetStream(h, nullptr);
  cublasSgeam(h, CUBLAS_OP_T, N, 8, 8, &one, c, 8, &zero, nullptr, 8, a, 8);
}

CASE(unpadded_transform) {
  cufftHandle plan;
  float *data = ones(16);
  cufftPlan1d(&plan, 16, CUFFT_R2C, 1);
  cufftExecR2C(plan, data, (cufftComplex *)data); // BUG: out-of-bounds
}

CASE(plan_of_another_type) {
  cufftHandle plan;
  cufftPlan1d(&plan, 16, CUFFT_R2C, 1);
  cufftExecC2R(plan, (cufftComplex *)ones(18), ones(16)); // BUG: api-error
}

CASE(indices_from_one) {
  cusparseHandle_t handle;
  cusparseSpMatDescr_t a;
  cusparseDnVecDescr_t x, y;
  cusparseCreate(&handle);
  cusparseCreateCsr(&a, 2, 2, 2, upload<int>({0, 1, 2}), upload<int>({1, 2}), ones(2),
                    CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
  cusparseCreateDnVec(&x, 2, ones(2), CUDA_R_32F), cusparseCreateDnVec(&y, 2, ones(2), CUDA_R_32F);
  cusparseSpMV(handle, {}, &one, a, x, &one, y, CUDA_R_32F, {}, nullptr); // BUG: out-of-bounds
}

__global__ void raise_first(float *x) { *x += 1; }

// Equal calls are spared, but never one whose input or output has changed.
CASE(repeated) {
  float *a = ones(64 * 64), *b = ones(64 * 64), *c = unwritten(64 * 64);
  for (int round = 0; round < 9; round++) {
    if (round == 2) raise_first<<<1, 1>>>(a);
    if (round == 4) raise_first<<<1, 1>>>(c);
    if (round == 6) cublasSaxpy(h, 1, &one, a, 1, b, 1);
    cublasSgemm(h, N, N, 64, 64, 64, &one, a, 64, b, 64, round < 7 ? &zero : &one, c, 64);
    printf("%g ", fetch(c));
  }
}

CASE(repeated_sums) {
  const int n = 512, k = 1024;
  float *a = ones(n * k), *b = ones(k * n), *c = ones(n * n), half = 0.5;
  for (int round = 0; round < 7; round++) {
    if (round == 4) raise_first<<<1, 1>>>(b);
    cublasSgemm(h, N, N, n, n, k, &one, a, n, b, k, &half, c, n);
    printf("%.6f ", fetch(c));
  }
}

CASE(other_card) {
  float *x = ones(8);
  cudaSetDevice(1), cublasDestroy(h), cublasCreate(&h);
  cublasSscal(h, 8, &one, x, 1); // BUG: wrong-card
}

int main(int, char **arguments) {
  cublasCreate(&h);
  cases.at(arguments[1])();
  cublasDestroy(h);
  for (void *each : allocations) cudaFree(each);
}
