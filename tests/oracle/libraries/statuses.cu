// What cuBLAS, cuFFT and cuSPARSE return when they are misused, and the texts of their statuses.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cufft.h>
#include <cusparse.h>

#include "arrays.h"

#define SHOW(...) printf("%d <- %s\n", (int)(__VA_ARGS__), #__VA_ARGS__)

void blas() {
  const cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;
  const cublasFillMode_t LOWER = CUBLAS_FILL_MODE_LOWER;
  const cudaDataType F = CUDA_R_32F, H = CUDA_R_16F, I8 = CUDA_R_8I;
  const cublasGemmAlgo_t ANY = CUBLAS_GEMM_DEFAULT;
  Array<float> A(4096), B(4096), C(4096);
  Array<cuComplex> Z(64), W(64);
  List<float> As(A, 0, 1), Cs(C, 0, 1);
  float one = 1, result = 5, host[16] = {};
  cuComplex z = make<cuComplex>(1);
  int index = 5, whole = 1;
  cublasHandle_t h;
  cublasCreate(&h);
  SHOW(cublasSgemm(nullptr, N, N, 4, 3, 2, &one, A, 4, B, 2, &one, C, 4));
  SHOW(cublasSgemm(h, N, N, 4, 3, 2, &one, A, 2, B, 2, &one, C, 4));
  SHOW(cublasSgemm(h, T, N, 4, 3, 2, &one, A, 2, B, 2, &one, C, 4));
  SHOW(cublasSgemm(h, N, T, 4, 3, 2, &one, A, 4, B, 2, &one, C, 4));
  SHOW(cublasSgemm(h, N, N, 4, 3, 2, &one, A, 4, B, 2, &one, C, 3));
  SHOW(cublasSgemm(h, N, N, -1, 3, 2, &one, A, 4, B, 2, &one, C, 4));
  SHOW(cublasSgemm(h, N, N, 0, 3, 2, &one, nullptr, 1, nullptr, 2, &one, nullptr, 1));
  SHOW(cublasSgemm(h, N, N, 0, 3, 2, &one, A, 0, B, 2, &one, C, 0));
  SHOW(cublasSgemm(h, (cublasOperation_t)7, N, 4, 3, 2, &one, A, 4, B, 2, &one, C, 4));
  SHOW(cublasSgemmStridedBatched(h, N, N, 4, 3, 2, &one, A, 4, 8, B, 2, 8, &one, C, 4, 12, -1));
  SHOW(cublasSgemmStridedBatched(h, N, N, 4, 3, 2, &one, A, 4, 8, B, 2, 8, &one, C, 4, 12, 0));
  SHOW(cublasSgemv(h, N, 4, 3, &one, A, 3, B, 1, &one, C, 1));
  SHOW(cublasSgemv(h, T, 4, 3, &one, A, 3, B, 1, &one, C, 1));
  SHOW(cublasSgemv(h, N, 4, 3, &one, A, 4, B, 0, &one, C, 1));
  SHOW(cublasSger(h, 4, 3, &one, A, 1, B, 0, C, 4));
  SHOW(cublasSsymv(h, CUBLAS_FILL_MODE_FULL, 4, &one, A, 4, B, 1, &one, C, 1));
  SHOW(cublasSsyrk(h, LOWER, CUBLAS_OP_C, 4, 2, &one, A, 4, &one, C, 4));
  SHOW(cublasCsyrk(h, LOWER, CUBLAS_OP_C, 4, 2, &z, Z, 4, &z, W, 4));
  SHOW(cublasCherk(h, LOWER, T, 4, 2, &one, Z, 4, &one, W, 4));
  SHOW(cublasSaxpy(h, -1, &one, A, 1, C, 1));
  SHOW(cublasSaxpy(h, 4, &one, A, 0, C, 1));
  SHOW(cublasSdot(h, 0, A, 1, B, 1, &result) + 100 * result);
  SHOW(cublasIsamax(h, -2, A, 1, &index) + 100 * index);
  SHOW(cublasSgeam(h, T, N, 4, 4, &one, C, 4, &one, B, 4, C, 4));
  SHOW(cublasSmatinvBatched(h, 33, As.device, 33, Cs.device, 33, (int *)B.device, 1));
  SHOW(cublasGemmEx(h, N, N, 8, 8, 8, &one, A, F, 8, B, H, 8, &one, C, F, 8, CUBLAS_COMPUTE_32F, ANY));
  SHOW(cublasGemmEx(h, N, N, 8, 8, 8, &one, A, F, 8, B, F, 8, &one, C, H, 8, CUBLAS_COMPUTE_32F, ANY));
  SHOW(cublasGemmEx(h, N, N, 8, 8, 8, &one, A, F, 8, B, F, 8, &one, C, F, 8, CUBLAS_COMPUTE_16F, ANY));
  SHOW(cublasGemmEx(h, T, N, 8, 8, 7, &whole, A, I8, 7, B, I8, 7, &whole, C, CUDA_R_32I, 8, CUBLAS_COMPUTE_32I, ANY));
  SHOW(cublasSetVector(4, 4, host, 0, A, 1));
  SHOW(cublasSetVector(4, 0, host, 1, A, 1));
  SHOW(cublasSetVector(0, 4, host, 1, A, 1));
  SHOW(cublasSetVector(8, 4, host, 1, A + 4092, 1));
  SHOW(cublasSetMatrix(4, 2, 4, host, 3, A, 4));
  SHOW(cublasSetMathMode(h, (cublasMath_t)9));
  SHOW(cublasSetPointerMode(h, (cublasPointerMode_t)2));
  cudaGetLastError();
  cublasLtMatmulDesc_t operation;
  cublasLtMatrixLayout_t square, tall, narrow;
  cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, F);
  cublasLtMatrixLayoutCreate(&square, F, 8, 8, 8), cublasLtMatrixLayoutCreate(&tall, F, 16, 8, 16);
  SHOW(cublasLtMatrixLayoutCreate(&narrow, F, 8, 8, 4));
  cublasLtHandle_t lt = (cublasLtHandle_t)h;
  size_t bytes = 0;
  SHOW(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_TRANSA, &bytes, sizeof bytes));
  SHOW(cublasLtMatmulDescGetAttribute(operation, CUBLASLT_MATMUL_DESC_EPILOGUE, &index, sizeof index, &bytes) + 100 * index + 1000 * bytes);
  SHOW(cublasLtMatmul(lt, operation, &one, A, square, B, square, &one, C, square, C, square, nullptr, nullptr, 0, 0));
  SHOW(cublasLtMatmul(lt, operation, &one, A, square, B, tall, &one, C, square, C, square, nullptr, nullptr, 0, 0));
  SHOW(cublasLtMatmul(lt, operation, &one, A, narrow, B, square, &one, C, square, C, square, nullptr, nullptr, 0, 0));
  cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &B.device, sizeof B.device);
  SHOW(cublasLtMatmul(lt, operation, &one, A, square, B, square, &one, C, square, C, square, nullptr, nullptr, 0, 0));
  SHOW(cublasSgemm(h, N, N, 4, 3, 2, nullptr, A, 4, B, 2, &one, C, 4));
  cublasDestroy(h);
  for (int status : {0, 1, 2, 3, 7, 8, 11, 13, 14, 15, 16})
    printf("%s: %s\n", cublasGetStatusName((cublasStatus_t)status), cublasGetStatusString((cublasStatus_t)status));
}

void fft() {
  Array<cuComplex> data(256);
  cufftHandle plan = 0, other = 0;
  int sizes[] = {4, 8, 2, 2}, small[] = {4, 4};
  SHOW(cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
  SHOW(cufftPlan1d(&plan, 8, CUFFT_C2C, 0));
  SHOW(cufftPlan1d(&plan, 8, (cufftType)1, 1));
  SHOW(cufftPlanMany(&plan, 4, sizes, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1));
  SHOW(cufftPlanMany(&plan, 2, sizes, small, 1, 32, sizes, 1, 32, CUFFT_C2C, 1));
  SHOW(cufftPlanMany(&plan, 2, sizes, sizes, 0, 32, sizes, 1, 32, CUFFT_C2C, 1));
  SHOW(cufftPlanMany(&plan, 2, sizes, sizes, 1, 0, sizes, 1, 0, CUFFT_C2C, 1));
  SHOW(cufftPlanMany(&plan, 2, sizes, sizes, 1, 0, sizes, 1, 32, CUFFT_C2C, 2));
  SHOW(cufftExecC2C(12345, data, data, CUFFT_FORWARD));
  cufftCreate(&other);
  SHOW(cufftExecC2C(other, data, data, CUFFT_FORWARD));
  cufftPlan1d(&plan, 8, CUFFT_C2C, 1);
  SHOW(cufftExecC2C(plan, data, data, 0));
  cufftPlan1d(&other, 8, CUFFT_R2C, 1);
  SHOW(cufftExecR2C(other, (float *)data.device + 1, data + 64));
  SHOW(cufftDestroy(plan));
  SHOW(cufftDestroy(plan));
  SHOW(cufftExecC2C(plan, data, data, CUFFT_FORWARD));
}

void sparse() {
  const cusparseIndexType_t I = CUSPARSE_INDEX_32I;
  const cusparseIndexBase_t ZERO = CUSPARSE_INDEX_BASE_ZERO;
  const cusparseOperation_t N = CUSPARSE_OPERATION_NON_TRANSPOSE;
  const cusparseSpMVAlg_t ANY = CUSPARSE_SPMV_ALG_DEFAULT;
  const cudaDataType F = CUDA_R_32F;
  Array<float> values(64);
  Array<int> indices(64);
  cusparseHandle_t h;
  cusparseSpMatDescr_t A;
  cusparseDnVecDescr_t three, four, doubles;
  cusparseDnMatDescr_t B;
  float one = 1;
  size_t bytes;
  cusparseCreate(&h);
  SHOW(cusparseCreateCsr(&A, -1, 4, 2, indices, indices, values, I, I, ZERO, F));
  SHOW(cusparseCreateCsr(&A, 3, 4, 13, indices, indices, values, I, I, ZERO, F));
  SHOW(cusparseCreateCsr(&A, 3, 4, 2, indices, indices, values, I, I, ZERO, F));
  SHOW(cusparseCreateDnMat(&B, 4, 2, 2, values, F, CUSPARSE_ORDER_COL));
  SHOW(cusparseCreateDnMat(&B, 4, 2, 2, values, F, CUSPARSE_ORDER_ROW));
  cusparseCreateDnVec(&three, 3, values, F), cusparseCreateDnVec(&four, 4, values + 8, F);
  cusparseCreateDnVec(&doubles, 4, values + 16, CUDA_R_64F);
  SHOW(cusparseSpMV_bufferSize(h, N, &one, A, four, &one, three, F, ANY, &bytes));
  SHOW(cusparseSpMV_bufferSize(h, N, &one, A, three, &one, four, F, ANY, &bytes));
  SHOW(cusparseSpMV_bufferSize(h, N, &one, A, doubles, &one, three, F, ANY, &bytes));
  SHOW(cusparseSpMV_bufferSize(nullptr, N, &one, A, four, &one, three, F, ANY, &bytes));
  SHOW(cusparseSpMV_bufferSize(h, N, &one, nullptr, four, &one, three, F, ANY, &bytes));
  SHOW(cusparseSparseToDense_bufferSize(h, A, B, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, &bytes));
  cusparseDestroy(h);
  for (int status = 0; status < 13; status++)
    printf("%s: %s\n", cusparseGetErrorName((cusparseStatus_t)status), cusparseGetErrorString((cusparseStatus_t)status));
}

int main() { blas(), fft(), sparse(); }
