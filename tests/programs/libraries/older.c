// The legacy form of cuBLAS, and the calls that cuSPARSE has lost, from plain C.
#include <cublas.h>
#include <cusparse.h>
#include <stdio.h>

static void show(const float *data, int count) {
  float values[6];
  cublasGetVector(count, sizeof(float), data, 1, values, 1);
  for (int i = 0; i < count; i++) printf(i + 1 < count ? "%g " : "%g\n", values[i]);
}

// NOLINTBEGIN(clang-diagnostic-deprecated-declarations): the test asks for the warnings
int main(void) {
  // By rows: 1 0 2 and 0 3 4.
  const float matrix[] = {1, 0, 0, 3, 2, 4}, one = 1, zero = 0;
  float *a, *c, *values;
  int *indices, total = 0;
  cublasInit();
  cublasAlloc(6, sizeof(float), (void **)&a);
  cublasAlloc(6, sizeof(float), (void **)&c);
  cublasAlloc(4, sizeof(float), (void **)&values);
  cublasAlloc(9, sizeof(int), (void **)&indices);
  cublasSetMatrix(2, 3, sizeof(float), matrix, 2, a, 2);
  cublasSgemm('n', 'T', 2, 2, 3, 2, a, 2, a, 2, 0, c, 2);
  show(c, 4);
  printf("%g %d\n", cublasSdot(6, a, 1, a, 1), cublasIsamax(6, a, 1));
  cublasSgemv('x', 2, 3, 1, a, 2, a, 1, 0, c, 1);
  int status = cublasGetError();
  printf("%d %d\n", status, cublasGetError());

  const cusparseOperation_t N = CUSPARSE_OPERATION_NON_TRANSPOSE, T = CUSPARSE_OPERATION_TRANSPOSE;
  int *offsets = indices + 2, *columns = indices + 5;
  cusparseHandle_t handle;
  cusparseMatDescr_t about;
  cusparseCreate(&handle);
  cusparseCreateMatDescr(&about);
  cusparseSetMatIndexBase(about, CUSPARSE_INDEX_BASE_ONE);
  cusparseSnnz(handle, CUSPARSE_DIRECTION_ROW, 2, 3, about, a, 2, indices, &total);
  cusparseSdense2csr(handle, 2, 3, about, a, 2, indices, values, offsets, columns);
  show(values, total);
  cusparseScsrmv(handle, N, 2, 3, total, &one, about, values, offsets, columns, a + 3, &zero, c);
  show(c, 2);
  cusparseScsrmm(handle, T, 2, 2, 3, total, &one, about, values, offsets, columns, a, 2, &zero, c,
                 3);
  show(c, 6);
  cusparseScsrmm2(handle, N, T, 2, 2, 3, total, &one, about, values, offsets, columns, a, 2, &zero,
                  c, 2);
  show(c, 4);
  cusparseScsr2dense(handle, 2, 3, about, values, offsets, columns, c, 2);
  show(c, 6);
  return cublasFree(a) | cublasFree(c) | cublasFree(values) | cublasFree(indices) |
         cublasShutdown();
}
// NOLINTEND(clang-diagnostic-deprecated-declarations)
