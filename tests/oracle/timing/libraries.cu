// Calls of cuBLAS, cuFFT and cuSPARSE. Experiments that start with "large" take seconds on a CPU.
#include <cublas_v2.h>
#include <cufft.h>
#include <cusparse.h>

#include "timing.h"

const int N = 1 << 26;
const cublasOperation_t OP_N = CUBLAS_OP_N, OP_T = CUBLAS_OP_T;
const cublasFillMode_t LOWER = CUBLAS_FILL_MODE_LOWER;
cublasHandle_t h;
float *a, *b, *c, one = 1, zero = 0;

template <class T> __global__ void fill_as(T *out) { out[gid()] = T((int)(scramble(gid()) >> 26) / 16.0f - 2); }
template <class T> void refill(int count) {
  fill_as<<<count / 256, 256>>>((T *)a);
  fill_as<<<count / 256, 256>>>((T *)b);
}

void time_vectors(const char *experiment, int n, int side) {
  float result;
  int index;
  by_events(experiment, "axpy", [&] { cublasSaxpy(h, n, &one, a, 1, c, 1); });
  by_events(experiment, "scal", [&] { cublasSscal(h, n, &one, c, 1); });
  by_events(experiment, "dot", [&] { cublasSdot(h, n, a, 1, b, 1, &result); });
  by_events(experiment, "nrm2", [&] { cublasSnrm2(h, n, a, 1, &result); });
  by_events(experiment, "amax", [&] { cublasIsamax(h, n, a, 1, &index); });
  by_events(experiment, "gemv", [&] { cublasSgemv(h, OP_N, side, side, &one, a, side, b, 1, &zero, c, 1); });
  by_events(experiment, "gemv_t", [&] { cublasSgemv(h, OP_T, side, side, &one, a, side, b, 1, &zero, c, 1); });
  by_events(experiment, "symv", [&] { cublasSsymv(h, LOWER, side, &one, a, side, b, 1, &zero, c, 1); });
  by_events(experiment, "trmv", [&] { cublasStrmv(h, LOWER, OP_N, CUBLAS_DIAG_UNIT, side, a, side, c, 1); });
  by_events(experiment, "trsv", [&] { cublasStrsv(h, LOWER, OP_N, CUBLAS_DIAG_UNIT, side, a, side, c, 1); });
  by_events(experiment, "ger", [&] { cublasSger(h, side, side, &one, a, 1, b, 1, c, side); });
  by_events(experiment, "transpose", [&] { cublasSgeam(h, OP_T, OP_N, side, side, &one, a, side, &zero, b, side, c, side); });
}

void time_product(const char *experiment, const std::string &name, int m, int n, int k, int batch, cudaDataType in,
                  cudaDataType out, cublasComputeType_t compute, const void *alpha = &one) {
  static const double nothing[2] = {};
  by_events(experiment, name, [&] {
    cublasGemmStridedBatchedEx(h, OP_T, OP_N, m, n, k, alpha, a, in, k, m * k, b, in, k, k * n, nothing, c, out, m, m * n, batch, compute, CUBLAS_GEMM_DEFAULT);
  });
}

void time_types(const char *experiment, int n) {
  const double wide = 1;
  const float complex[] = {1, 0};
  const int whole = 1;
  refill<float>(2 * n * n);
  by_events(experiment, "sgemm", [&] { cublasSgemm(h, OP_N, OP_N, n, n, n, &one, a, n, b, n, &zero, c, n); });
  time_product(experiment, "tf32", n, n, n, 1, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
  time_product(experiment, "complex", n, n, n / 4, 1, CUDA_C_32F, CUDA_C_32F, CUBLAS_COMPUTE_32F, complex);
  by_events(experiment, "syrk", [&] { cublasSsyrk(h, LOWER, OP_N, n, n, &one, a, n, &zero, c, n); });
  by_events(experiment, "symm", [&] { cublasSsymm(h, CUBLAS_SIDE_LEFT, LOWER, n, n, &one, a, n, b, n, &zero, c, n); });
  by_events(experiment, "trmm", [&] { cublasStrmm(h, CUBLAS_SIDE_LEFT, LOWER, OP_N, CUBLAS_DIAG_UNIT, n, n, &one, a, n, b, n, c, n); });
  by_events(experiment, "trsm", [&] { cublasStrsm(h, CUBLAS_SIDE_LEFT, LOWER, OP_N, CUBLAS_DIAG_UNIT, n, n, &one, a, n, c, n); });
  refill<double>(n * n);
  time_product(experiment, "double", n, n, n, 1, CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F, &wide);
  refill<half>(n * n);
  time_product(experiment, "half", n, n, n, 1, CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F);
  refill<signed char>(n * n);
  time_product(experiment, "bytes", n, n, n, 1, CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I, &whole);
  refill<float>(2 * n * n);
}

void time_shapes(const char *experiment, cublasComputeType_t compute) {
  const int shapes[][4] = {{64, 64, 64, 1}, {256, 256, 256, 1}, {512, 512, 512, 1}, {768, 8192, 768, 1}, {8192, 16, 4096, 1}, {128, 128, 65536, 1},
                           {4096, 4096, 32, 1}, {1024, 1024, 64, 48}, {64, 1024, 1024, 48}, {32, 32, 32, 20000}, {8, 8, 8, 60000}};
  for (auto s : shapes)
    time_product(experiment, to_string(s[0]) + "x" + to_string(s[1]) + "x" + to_string(s[2]) + "x" + to_string(s[3]), s[0], s[1], s[2], s[3], CUDA_R_32F, CUDA_R_32F, compute);
}

void time_solvers(int n, int batch) {
  std::vector<float *> pointers;
  for (float *array : {b, c})
    for (int i = 0; i < batch; i++) pointers.push_back(array + i * n * n);
  float **list;
  int *pivots;
  cudaMalloc(&list, 2 * batch * sizeof *list), cudaMalloc(&pivots, (n + 1) * batch * sizeof *pivots);
  cudaMemcpy(list, pointers.data(), 2 * batch * sizeof *list, cudaMemcpyHostToDevice);
  by_events("solvers", "getrf_" + to_string(n), [&] { cublasSgetrfBatched(h, n, list, n, pivots, pivots + n * batch, batch); });
  by_events("solvers", "getri_" + to_string(n), [&] { cublasSgetriBatched(h, n, list, n, pivots, list + batch, n, pivots + n * batch, batch); });
  cudaFree(list), cudaFree(pivots);
}

void time_fft(const char *experiment, std::vector<int> n, int batch, cufftType type) {
  std::string name = type == CUFFT_C2C ? "c2c" : type == CUFFT_R2C ? "r2c" : "z2z";
  for (int each : n) name += "_" + to_string(each);
  cufftHandle plan;
  cufftPlanMany(&plan, n.size(), n.data(), nullptr, 1, 0, nullptr, 1, 0, type, batch);
  by_events(experiment, name + "x" + to_string(batch), [&] {
    if (type == CUFFT_C2C) cufftExecC2C(plan, (cufftComplex *)a, (cufftComplex *)c, CUFFT_FORWARD);
    if (type == CUFFT_R2C) cufftExecR2C(plan, a, (cufftComplex *)c);
    if (type == CUFFT_Z2Z) cufftExecZ2Z(plan, (cufftDoubleComplex *)a, (cufftDoubleComplex *)c, CUFFT_FORWARD);
  });
  cufftDestroy(plan);
}

__global__ void make_band(int *offsets, int *columns, int rows, int each) {
  if (gid() <= rows) offsets[gid()] = gid() * each;
  for (int i = 0; gid() < rows && i < each; i++) columns[gid() * each + i] = min(gid(), rows - 3 * each) + 3 * i;
}

void time_sparse(int rows, int each, int n) {
  int *offsets, *columns;
  void *buffer;
  cudaMalloc(&offsets, (rows + 1) * sizeof(int)), cudaMalloc(&columns, rows * each * sizeof(int)), cudaMalloc(&buffer, 1 << 24);
  make_band<<<rows / 256 + 1, 256>>>(offsets, columns, rows, each);
  cusparseHandle_t handle;
  cusparseSpMatDescr_t A;
  cusparseDnVecDescr_t x, y;
  cusparseDnMatDescr_t B, C;
  const cusparseOperation_t op = CUSPARSE_OPERATION_NON_TRANSPOSE;
  cusparseCreate(&handle);
  cusparseCreateCsr(&A, rows, rows, rows * each, offsets, columns, a, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
  cusparseCreateDnVec(&x, rows, b, CUDA_R_32F), cusparseCreateDnVec(&y, rows, c, CUDA_R_32F);
  cusparseCreateDnMat(&B, rows, n, n, b, CUDA_R_32F, CUSPARSE_ORDER_ROW), cusparseCreateDnMat(&C, rows, n, n, c, CUDA_R_32F, CUSPARSE_ORDER_ROW);
  by_events("sparse", to_string(rows) + "x" + to_string(each) + "x" + to_string(n), [&] {
    if (n == 1) cusparseSpMV(handle, op, &one, A, x, &zero, y, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, buffer);
    if (n > 1) cusparseSpMM(handle, op, op, &one, A, B, &zero, C, CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT, buffer);
  });
  cusparseDestroy(handle);
  cudaFree(offsets), cudaFree(columns), cudaFree(buffer);
}

int main(int argc, char **argv) {
  start_timing(argc, argv);
  a = random_floats(N), b = random_floats(N), c = random_floats(N);
  cublasCreate(&h);
  time_vectors("vectors_small", 1024, 128), time_vectors("vectors", N, 8192);
  time_fft("fft", {1024}, 1, CUFFT_C2C), time_fft("fft", {1024}, 4096, CUFFT_C2C), time_fft("fft", {1 << 20}, 1, CUFFT_C2C);
  time_fft("fft", {2048, 2048}, 1, CUFFT_R2C), time_fft("fft", {128, 128, 128}, 1, CUFFT_C2C), time_fft("fft", {1000}, 2048, CUFFT_Z2Z);
  time_fft("large_fft", {1024}, 32768, CUFFT_C2C), time_fft("large_fft", {1 << 24}, 1, CUFFT_C2C), time_fft("large_fft", {4096, 4096}, 1, CUFFT_C2C);
  time_fft("large_fft", {8192, 4096}, 1, CUFFT_R2C), time_fft("large_fft", {256, 256, 256}, 1, CUFFT_Z2Z), time_fft("large_fft", {1009}, 8192, CUFFT_C2C);
  time_fft("large_fft", {1 << 16}, 256, CUFFT_C2C), time_fft("large_fft", {4096}, 8192, CUFFT_R2C);
  time_sparse(1024, 5, 1), time_sparse(1 << 22, 5, 1), time_sparse(1 << 18, 64, 1), time_sparse(1 << 18, 16, 32), time_sparse(1 << 16, 64, 128);
  time_shapes("shapes", CUBLAS_COMPUTE_32F), time_shapes("shapes_tf32", CUBLAS_COMPUTE_32F_FAST_TF32);
  time_solvers(8, 50000), time_solvers(32, 10000), time_solvers(128, 500);
  time_types("types_1024", 1024), time_types("large_2048", 2048), time_types("large_4096", 4096);
  // No constant of the model comes from these.
  time_types("large_held_out", 3072), time_vectors("large_held_out", 40000000, 6000);
  time_product("large_held_out", "sgemm_layer", 2304, 8192, 768, 1, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  time_product("large_held_out", "tf32_layer", 768, 8192, 3072, 1, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
  time_product("large_held_out", "sgemm_odd", 2501, 1999, 1777, 1, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  time_product("large_held_out", "sgemm_batch", 256, 256, 256, 400, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  time_fft("large_held_out", {2000, 3000}, 2, CUFFT_C2C), time_fft("large_held_out", {512}, 20000, CUFFT_Z2Z);
  cublasDestroy(h);
  cudaFree(a), cudaFree(b), cudaFree(c);
  return finish_timing();
}
