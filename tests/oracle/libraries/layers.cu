// cuBLASXt, cuFFT's callbacks, and cuSPARSE's solver and factorization.
#include <cublasXt.h>
#include <cufftXt.h>
#include <cusparse.h>

#include "arrays.h"

void multiply_on_the_host() {
  cublasXtHandle_t handle;
  int device = 0, size = 0;
  cublasXtCreate(&handle);
  cublasXtDeviceSelect(handle, 1, &device);
  cublasXtGetBlockDim(handle, &size);
  printf("block %d\n", size);
  Array<float> a(9 * 7, 1), b(8 * 7, 2), c(6 * 4, 3);
  float alpha = 2, beta = -1;
  for (int turn = 0; turn < 2; turn++) {
    cublasOperation_t op = turn ? CUBLAS_OP_T : CUBLAS_OP_N;
    int status = cublasXtSgemm(handle, op, op, 5, 4, 7, &alpha, a.host.data(), 9, b, 8, &beta,
                               c.host.data(), 6);
    c.reset();
    printf("gemm %d %g\n", status, c.sum());
  }
  Array<cuDoubleComplex> x(9, 4), y(9, 5);
  cuDoubleComplex one = {1, 1}, zero = {0, 0};
  int status = cublasXtZgemm(handle, CUBLAS_OP_C, CUBLAS_OP_N, 3, 3, 3, &one, x.host.data(), 3, x, 3,
                             &zero, y, 3);
  printf("complex %d %g\n", status, y.sum());
  cublasXtDestroy(handle);
}

__device__ cufftReal widen(void *in, size_t at, void *, void *) { return ((signed char *)in)[at]; }
__device__ void weigh_and_store(void *out, size_t at, cufftComplex value, void *weights, void *) {
  float weight = ((float *)weights)[at];
  ((cufftComplex *)out)[at] = {value.x * weight, value.y * weight};
}
__device__ cufftCallbackLoadR load_pointer = widen;
__device__ cufftCallbackStoreC store_pointer = weigh_and_store;

void call_back() {
  void *load, *store;
  cudaMemcpyFromSymbol(&load, load_pointer, sizeof load);
  cudaMemcpyFromSymbol(&store, store_pointer, sizeof store);
  Array<signed char> bytes(1024, 1);
  Array<float> weights(256, 2);
  for (int layout = 0; layout < 3; layout++) {
    Array<cufftComplex> out(256, 3);
    cufftHandle plan;
    size_t work;
    int sizes[] = {4, 16}, wide[] = {4, 20}, half[] = {4, 10};
    cufftCreate(&plan);
    if (layout == 1)
      cufftMakePlanMany(plan, 2, sizes, wide, 1, 80, half, 2, 90, CUFFT_R2C, 2, &work);
    else
      cufftMakePlan1d(plan, 16, CUFFT_R2C, 3, &work);
    int loads = layout < 2 ? cufftXtSetCallback(plan, &load, CUFFT_CB_LD_REAL, nullptr) : 0;
    int stores = cufftXtSetCallback(plan, &store, CUFFT_CB_ST_COMPLEX, (void **)&weights.device);
    int status = cufftExecR2C(plan, layout < 2 ? (float *)bytes.device : (float *)out.device, out);
    printf("callbacks %d %d %d %.3f\n", loads, stores, status, out.sum());
    cufftDestroy(plan);
  }
}

template <class T> void fill(Array<T> &array, const std::vector<T> &values) {
  array.host = values;
  array.reset();
}

void precondition() {
  const int n = 12;
  std::vector<int> starts{0}, places;
  std::vector<cuDoubleComplex> numbers;
  for (int row = 0; row < n; row++) {
    for (int column = 0; column < n; column++)
      if (row == column || scramble(row * n + column + 1) % 3 == 0) {
        places.push_back(column);
        numbers.push_back({row == column ? 4.0 : 0.25 * ((row + column) % 5 - 2), 0.125 * (row % 3)});
      }
    starts.push_back(places.size());
  }
  int count = places.size();
  Array<int> offsets(n + 1), columns(count);
  Array<cuDoubleComplex> values(count), x(n, 1), y(n, 2);
  fill(offsets, starts), fill(columns, places), fill(values, numbers);
  Array<int> buffer(1 << 18);
  cusparseHandle_t handle;
  cusparseCreate(&handle);

  cusparseMatDescr_t general;
  csrilu02Info_t info;
  cusparseCreateMatDescr(&general), cusparseCreateCsrilu02Info(&info);
  for (int is_singular = 1; is_singular >= 0; is_singular--) {
    values.host[0] = is_singular ? cuDoubleComplex{0, 0} : numbers[0];
    values.reset();
    int bytes, position = 99;
    cusparseZcsrilu02_bufferSize(handle, n, count, general, values, offsets, columns, info, &bytes);
    cusparseZcsrilu02_analysis(handle, n, count, general, values, offsets, columns, info,
                               CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer);
    int status = cusparseZcsrilu02(handle, n, count, general, values, offsets, columns, info,
                                   CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer);
    int pivot = cusparseXcsrilu02_zeroPivot(handle, info, &position);
    printf("factors %d %d %d %.4f\n", status, pivot, position, is_singular ? 0 : values.sum());
    cusparseDestroyCsrilu02Info(info), cusparseCreateCsrilu02Info(&info);
  }

  cusparseSpMatDescr_t matrix;
  cusparseDnVecDescr_t known, unknown;
  cusparseCreateCsr(&matrix, n, n, count, offsets, columns, values, CUSPARSE_INDEX_32I,
                    CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_C_64F);
  cusparseCreateDnVec(&known, n, x, CUDA_C_64F), cusparseCreateDnVec(&unknown, n, y, CUDA_C_64F);
  cuDoubleComplex alpha = {2, -1};
  for (int form = 0; form < 12; form++) {
    int triangle = form % 2, diagonal = form / 2 % 2;
    cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_FILL_MODE, &triangle, sizeof triangle);
    cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal);
    cusparseSpSVDescr_t solver;
    size_t bytes;
    cusparseSpSV_createDescr(&solver);
#define SOLVE                                                                                      \
  handle, (cusparseOperation_t)(form / 4), &alpha, matrix, known, unknown, CUDA_C_64F,             \
      CUSPARSE_SPSV_ALG_DEFAULT, solver
    cusparseSpSV_bufferSize(SOLVE, &bytes);
    if (!form) printf("too early %d\n", cusparseSpSV_solve(SOLVE));
    cusparseSpSV_analysis(SOLVE, buffer);
    int status = cusparseSpSV_solve(SOLVE);
    printf("solve %d %.4f\n", status, y.sum());
    cusparseSpSV_destroyDescr(solver);
  }
}

int main() {
  setbuf(stdout, nullptr);
  multiply_on_the_host();
  call_back();
  precondition();
}
