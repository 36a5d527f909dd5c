// cuSPARSE's conversions and products in each format: statuses, and weighted sums of the results.
#include <cusparse.h>

#include "arrays.h"

cusparseHandle_t h;
const cusparseOperation_t N = CUSPARSE_OPERATION_NON_TRANSPOSE, T = CUSPARSE_OPERATION_TRANSPOSE;
const cusparseOrder_t COL = CUSPARSE_ORDER_COL, ROW = CUSPARSE_ORDER_ROW;

template <class E, class Index>
void all(const char *name, cudaDataType type, cusparseFormat_t format, cusparseIndexBase_t base, int m = 9, int k = 7) {
  const int n = 4, ld = m + 2;
  const cusparseIndexType_t index = sizeof(Index) == 4 ? CUSPARSE_INDEX_32I : CUSPARSE_INDEX_64I;
  Array<E> dense(ld * k, 1), values(m * k, 2), B(ld * ld, 3), C(ld * ld, 4);
  Array<Index> outer(m * k), inner(m * k);
  Array<char> buffer(1 << 20);
  for (int i = 0; i < ld * k; i++)
    if (scramble(i) % 3 == 0 || i % ld == 2) dense.host[i] = make<E>(0);
  dense.reset();
  cusparseDnMatDescr_t whole, b, c;
  cusparseSpMatDescr_t A;
  cusparseCreateDnMat(&whole, m, k, ld, dense, type, COL);
  if (format == CUSPARSE_FORMAT_CSR) cusparseCreateCsr(&A, m, k, 0, outer, nullptr, nullptr, index, index, base, type);
  if (format == CUSPARSE_FORMAT_CSC) cusparseCreateCsc(&A, m, k, 0, outer, nullptr, nullptr, index, index, base, type);
  if (format == CUSPARSE_FORMAT_COO) cusparseCreateCoo(&A, m, k, 0, nullptr, nullptr, nullptr, index, base, type);
  size_t bytes;
  int64_t rows, columns, count;
  int status = cusparseDenseToSparse_bufferSize(h, whole, A, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, &bytes);
  status |= cusparseDenseToSparse_analysis(h, whole, A, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, buffer);
  cusparseSpMatGetSize(A, &rows, &columns, &count);
  status |= (format == CUSPARSE_FORMAT_CSR ? cusparseCsrSetPointers : format == CUSPARSE_FORMAT_CSC ? cusparseCscSetPointers : cusparseCooSetPointers)(A, outer, inner, values);
  status |= cusparseDenseToSparse_convert(h, whole, A, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, buffer);
  printf("%s format %d base %d: %d %d %.9g", name, format, base, status, (int)count, outer.sum());
  if (k < 32) printf(" %.9g %.9g", inner.sum(), values.sum()); // a card leaves long rows in no order
  printf("\n ");
  auto show = [&](int status) { printf(" %d:%.9g", status, C.sum()), C.reset(); };
  E alpha = make<E>(2, 1), beta = make<E>(-1, 2);
  std::vector<cusparseOperation_t> operations = {N, T};
  if (type == CUDA_C_32F || type == CUDA_C_64F) operations.push_back(CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
  for (auto op : operations) {
    cusparseDnVecDescr_t x, y;
    cusparseCreateDnVec(&x, op ? m : k, B, type), cusparseCreateDnVec(&y, op ? k : m, C, type);
    cusparseSpMV_bufferSize(h, op, &alpha, A, x, &beta, y, type, CUSPARSE_SPMV_ALG_DEFAULT, &bytes);
    show(cusparseSpMV(h, op, &alpha, A, x, &beta, y, type, CUSPARSE_SPMV_ALG_DEFAULT, buffer));
    cusparseDestroyDnVec(x), cusparseDestroyDnVec(y);
    for (auto other : {N, T})
      for (auto order : {COL, ROW}) {
        int terms = op ? m : k;
        cusparseCreateDnMat(&b, other ? n : terms, other ? terms : n, ld, B, type, order);
        cusparseCreateDnMat(&c, op ? k : m, n, ld, C, type, order);
        cusparseSpMM_bufferSize(h, op, other, &alpha, A, b, &beta, c, type, CUSPARSE_SPMM_ALG_DEFAULT, &bytes);
        show(cusparseSpMM(h, op, other, &alpha, A, b, &beta, c, type, CUSPARSE_SPMM_ALG_DEFAULT, buffer));
        cusparseDestroyDnMat(b), cusparseDestroyDnMat(c);
      }
  }
  cusparseCreateDnMat(&c, m, k, ld, C, type, ROW);
  show(cusparseSparseToDense(h, A, c, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, buffer));
  printf("\n");
  cusparseDestroyDnMat(c), cusparseDestroyDnMat(whole), cusparseDestroySpMat(A);
}

void counts_and_rows() {
  Array<float> dense(80, 1);
  Array<int> counts(10), rows(7), offsets(7), again(7);
  cusparseMatDescr_t descriptor;
  cusparseCreateMatDescr(&descriptor);
  for (auto direction : {CUSPARSE_DIRECTION_ROW, CUSPARSE_DIRECTION_COLUMN}) {
    int total = 0, status = cusparseSnnz(h, direction, 9, 7, descriptor, dense, 10, counts, &total);
    printf("nnz %d %d %g\n", status, total, counts.sum());
  }
  rows.host = {1, 1, 3, 3, 3, 4, 5};
  rows.reset();
  for (auto base : {CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_INDEX_BASE_ONE}) {
    int status = cusparseXcoo2csr(h, rows, 7, 6, offsets, base);
    status |= cusparseXcsr2coo(h, offsets, 7, 6, again, base);
    printf("rows %d %g %g\n", status, offsets.sum(), again.sum());
  }
  cusparseDestroyMatDescr(descriptor);
}

int main() {
  cusparseCreate(&h);
  for (auto format : {CUSPARSE_FORMAT_CSR, CUSPARSE_FORMAT_CSC, CUSPARSE_FORMAT_COO}) {
    all<float, int>("float", CUDA_R_32F, format, CUSPARSE_INDEX_BASE_ZERO);
    all<double, long long>("double", CUDA_R_64F, format, CUSPARSE_INDEX_BASE_ONE);
    all<cuComplex, int>("complex", CUDA_C_32F, format, CUSPARSE_INDEX_BASE_ZERO);
  }
  all<cuDoubleComplex, int>("large", CUDA_C_64F, CUSPARSE_FORMAT_CSR, CUSPARSE_INDEX_BASE_ZERO, 400, 300);
  counts_and_rows();
  return cusparseDestroy(h);
}
