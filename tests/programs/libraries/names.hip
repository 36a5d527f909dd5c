// hipBLAS, hipFFT, hipSPARSE and hipCUB, each with one call.
#include <hipblas/hipblas.h>
#include <hipfft/hipfft.h>
#include <hipsparse/hipsparse.h>

#include <cstdio>
#include <hipcub/warp/warp_reduce.hpp>

__global__ void add_up(float *x) {
  using Reduce = hipcub::WarpReduce<float, 8>;
  __shared__ Reduce::TempStorage storage;
  float sum = Reduce(storage).Reduce(x[threadIdx.x], hipcub::Sum());
  if (threadIdx.x == 0) x[8] = sum;
}

int main() {
  float *x, two = 2, zero = 0;
  int *counts, total = 0;
  hipMallocManaged(&x, 16 * sizeof(float));
  hipMalloc(&counts, 4 * sizeof(int));
  for (int i = 0; i < 16; i++) x[i] = static_cast<float>(i % 4);

  hipblasHandle_t blas;
  hipblasCreate(&blas);
  hipblasSscal(blas, 4, &two, x, 1);
  hipblasStatus_t status =
      hipblasGemmEx(blas, HIPBLAS_OP_T, HIPBLAS_OP_N, 1, 1, 4, &two, x, HIP_R_32F, 1, x, HIP_R_32F,
                    4, &zero, x + 15, HIP_R_32F, 1, HIPBLAS_COMPUTE_32F, HIPBLAS_GEMM_DEFAULT);
  hipsparseHandle_t sparse;
  hipsparseMatDescr_t about;
  hipsparseCreate(&sparse);
  hipsparseCreateMatDescr(&about);
  hipsparseSnnz(sparse, HIPSPARSE_DIRECTION_ROW, 4, 4, about, x, 4, counts, &total);
  add_up<<<1, 8>>>(x);
  hipfftHandle plan;
  hipfftPlan1d(&plan, 2, HIPFFT_C2C, 1);
  hipfftExecC2C(plan, (hipfftComplex *)x, (hipfftComplex *)x, HIPFFT_BACKWARD);
  hipDeviceSynchronize();
  printf("%s %d %g, %g %g %g %g\n", hipblasStatusToString(status), total, x[8], x[0], x[1], x[2],
         x[3]);
  hipFree(x);
  hipFree(counts);
}
