// C = alpha * op(A) * op(B) + beta * C for a sparse A: cusparseSpMV, cusparseSpMM and their older
// forms. A vector is a matrix of one column.
#include <complex.h>
#include <inttypes.h>
#include <math.h>

#include "gpu/api/libraries/cusparse/handle.h"

typedef struct {
  cusparseOperation_t of_a, of_b;
  SparseMatrix a;
  DenseMatrix b, c;
  LibraryScalar alpha, beta;
} SparseProduct;

// Whether the lines of A are the rows of op(A).
static bool keeps_lines(const SparseProduct *p) {
  return (p->a.format == CUSPARSE_FORMAT_CSC) == (p->of_a != CUSPARSE_OPERATION_NON_TRANSPOSE);
}

// Each line then gives one row of the result, so that threads can share them out.
static bool gathers(const SparseProduct *p) {
  return keeps_lines(p) && p->a.format != CUSPARSE_FORMAT_COO && p->a.count;
}

#define OPERATED(operation, conjugate, value)                                                      \
  ((operation) == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE ? conjugate(value) : (value))
#define TERM(T, conjugate, entry, row, column)                                                     \
  (OPERATED(p->of_a, conjugate, ((const T *)p->a.values)[entry]) *                                 \
   OPERATED(p->of_b, conjugate,                                                                    \
            ((const T *)p->b.pointer)[(row)*dense_down(&p->b) + (column)*dense_across(&p->b)]))
#define RESULT(T, row, column)                                                                     \
  ((T *)p->c.pointer)[(row)*dense_down(&p->c) + (column)*dense_across(&p->c)]
#define FACTOR(T, scalar) (*(const T *)(const void *)p->scalar.bytes)

// The first does whole rows if the product gathers, and otherwise only scales them by beta. The
// second then adds one entry's terms.
#define ARITHMETIC(type, T, conjugate)                                                             \
  static void finish_rows_##type(void *context, uint64_t begin, uint64_t end) {                    \
    const SparseProduct copy = *(const SparseProduct *)context, *p = &copy;                        \
    for (int64_t row = (int64_t)begin; row < (int64_t)end; row++) {                                \
      int64_t first = gathers(p) ? sparse_index(&p->a, p->a.outer, row) : 0;                       \
      int64_t last = gathers(p) ? sparse_index(&p->a, p->a.outer, row + 1) : 0;                    \
      for (int64_t column = 0; column < p->c.columns; column++) {                                  \
        T sum = 0;                                                                                 \
        for (int64_t entry = first; entry < last; entry++)                                         \
          sum += TERM(T, conjugate, entry, sparse_index(&p->a, p->a.inner, entry), column);        \
        T kept = FACTOR(T, beta) == 0 ? 0 : FACTOR(T, beta) * RESULT(T, row, column);              \
        RESULT(T, row, column) = FACTOR(T, alpha) * sum + kept;                                    \
      }                                                                                            \
    }                                                                                              \
  }                                                                                                \
  static void add_entry_##type(const void *context, int64_t entry, int64_t line, int64_t place) {  \
    const SparseProduct *p = context;                                                              \
    int64_t row = keeps_lines(p) ? line : place, term = keeps_lines(p) ? place : line;             \
    for (int64_t column = 0; column < p->c.columns; column++)                                      \
      RESULT(T, row, column) += FACTOR(T, alpha) * TERM(T, conjugate, entry, term, column);        \
  }
BLAS_TYPES(ARITHMETIC)

static void transpose(DenseMatrix *matrix) {
  *matrix =
      (DenseMatrix){matrix->pointer,
                    matrix->type,
                    matrix->order == CUSPARSE_ORDER_ROW ? CUSPARSE_ORDER_COL : CUSPARSE_ORDER_ROW,
                    matrix->columns,
                    matrix->rows,
                    matrix->step};
}

static void multiply(TaskRun *run, const void *arguments) {
#define FUNCTIONS(type, T, conjugate) [type] = {finish_rows_##type, add_entry_##type},
  static const struct {
    LibraryJob *finish_rows;
    SparseVisitor *add_entry;
  } functions[] = {BLAS_TYPES(FUNCTIONS)};
  enum { TERMS_AT_ONCE = 1 << 16 };
  SparseProduct p = *(const SparseProduct *)arguments;
  scalar_fetch(run, &p.alpha, "alpha");
  scalar_fetch(run, &p.beta, "beta");
  sparse_use(run, &p.a, false);
  dense_use(run, &p.b, p.b.order ? "B" : "x", true, false);
  dense_use(run, &p.c, p.c.order ? "C" : "y", scalar_value(&p.beta) != 0, true);
  NumberType type = number_type(p.a.type);
  double terms = (double)p.a.count * (double)p.c.columns;
  // A card takes about as long for a few columns as for 96.
  double paid = p.c.order ? (double)p.a.count * fmax((double)p.c.columns, 96) : terms;
  LibraryCost cost = {paid * (type.is_complex ? 8 : 2),
                      type.real == CUDA_R_64F ? ARITHMETIC_DOUBLE : ARITHMETIC_FLOAT,
                      .efficiency = 0.05, .extra_passes = 0.3, .extra_kernels = 1};
  if (!task_begin(run, cost) || !p.c.pointer) return;
  if (p.of_b) transpose(&p.b);
  double rows = (double)p.c.rows;
  library_share_out((uint64_t)p.c.rows, (uint64_t)(TERMS_AT_ONCE * rows / (terms + rows)),
                    functions[p.a.type].finish_rows, &p);
  if (!gathers(&p)) sparse_visit(&p.a, functions[p.a.type].add_entry, &p);
}

static cusparseStatus_t check_product(const SparseProduct *p, cudaDataType compute) {
  if (p->a.type != compute || p->b.type != compute || p->c.type != compute)
    return library_fail(STATUS(CUSPARSE_STATUS_NOT_SUPPORTED), "give all four the same type",
                        "the three arrays are %s, %s and %s, and the arithmetic is %s",
                        number_type(p->a.type).name, number_type(p->b.type).name,
                        number_type(p->c.type).name, number_type(compute).name);
  if (p->of_a > CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE ||
      p->of_b > CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE)
    return library_fail(SPARSE_INVALID, NULL, "there is no such operation");
  int64_t m = p->of_a ? p->a.columns : p->a.rows, k = p->of_a ? p->a.rows : p->a.columns;
  int64_t rows = p->of_b ? p->b.columns : p->b.rows, n = p->of_b ? p->b.rows : p->b.columns;
  if (k == rows && m == p->c.rows && n == p->c.columns) return CUSPARSE_STATUS_SUCCESS;
  return library_fail(SPARSE_INVALID,
                      "the second factor needs a row for each column of the first, and the result "
                      "one for each of its rows",
                      "it multiplies %" PRId64 " by %" PRId64 " with %" PRId64 " by %" PRId64
                      ", and the result is %" PRId64 " by %" PRId64,
                      m, k, rows, n, p->c.rows, p->c.columns);
}

static cusparseStatus_t submit_product(cusparseHandle_t handle, SparseProduct *p, const void *alpha,
                                       const void *beta) {
  p->alpha.pointer = alpha;
  p->beta.pointer = beta;
  p->alpha.type = p->beta.type = p->a.type;
  if (!scalar_take(&p->alpha, "alpha", handle->pointer_mode, SPARSE_INVALID) ||
      !scalar_take(&p->beta, "beta", handle->pointer_mode, SPARSE_INVALID))
    return CUSPARSE_STATUS_INVALID_VALUE;
  return sparse_submit(handle, TASK(multiply, p), false);
}

static cusparseStatus_t read_descriptors(SparseProduct *p, cusparseConstSpMatDescr_t first,
                                         const void *second, const void *result, bool are_vectors,
                                         cudaDataType compute) {
  SparseMatrix *a = NULL;
  DenseMatrix *b = NULL, *c = NULL;
  SPARSE_TRY(sparse_resolve(first, &a));
  SPARSE_TRY(dense_resolve(second, are_vectors, &b));
  SPARSE_TRY(dense_resolve(result, are_vectors, &c));
  p->a = *a, p->b = *b, p->c = *c;
  return check_product(p, compute);
}

#define BEGIN_PRODUCT(operation_b)                                                                 \
  API_QUERY;                                                                                       \
  SPARSE_TRY(sparse_check_handle(handle));                                                         \
  SparseProduct p;                                                                                 \
  memset(&p, 0, sizeof p);                                                                         \
  p.of_a = of_a;                                                                                   \
  p.of_b = (operation_b)

#define STEP(name, Dense, Algorithm, operation_b, Last, action, ...)                               \
  cusparseStatus_t name(cusparseHandle_t handle, __VA_ARGS__, const void *alpha,                   \
                        cusparseConstSpMatDescr_t a, cusparseConst##Dense b, const void *beta,     \
                        cusparse##Dense c, cudaDataType compute, Algorithm algorithm, Last last) { \
    BEGIN_PRODUCT(operation_b);                                                                    \
    (void)alpha, (void)beta, (void)algorithm, (void)last;                                          \
    bool are_vectors = _Generic(c, cusparseDnVecDescr_t : true, default : false);                  \
    SPARSE_TRY(read_descriptors(&p, a, b, c, are_vectors, compute));                               \
    return action;                                                                                 \
  }
#define STEPS(name, Dense, operation_b, ...)                                                       \
  STEP(name##_bufferSize, Dense, name##Alg_t, operation_b, size_t *, sparse_tell_buffer(last),     \
       __VA_ARGS__)                                                                                \
  STEP(name##_preprocess, Dense, name##Alg_t, operation_b, void *, CUSPARSE_STATUS_SUCCESS,        \
       __VA_ARGS__)                                                                                \
  STEP(name, Dense, name##Alg_t, operation_b, void *, submit_product(handle, &p, alpha, beta),     \
       __VA_ARGS__)
STEPS(cusparseSpMV, DnVecDescr_t, 0, cusparseOperation_t of_a)
STEPS(cusparseSpMM, DnMatDescr_t, of_b, cusparseOperation_t of_a, cusparseOperation_t of_b)

// In the older calls A is m by k, and the others' sizes follow. Without an order they are vectors.
typedef struct {
  int m, n, k, count, ldb, ldc;
  cusparseOrder_t order;
} OlderSizes;

static cusparseStatus_t size_older(SparseProduct *p, OlderSizes sizes, const void *b, void *c) {
  int terms = p->of_a ? sizes.m : sizes.k, rows = p->of_a ? sizes.k : sizes.m;
  p->a.rows = sizes.m, p->a.columns = sizes.k, p->a.count = sizes.count;
  p->b = (DenseMatrix){(void *)b,
                       p->a.type,
                       sizes.order,
                       p->of_b ? sizes.n : terms,
                       p->of_b ? terms : sizes.n,
                       sizes.order ? sizes.ldb : terms};
  p->c = (DenseMatrix){c, p->a.type, sizes.order, rows, sizes.n, sizes.order ? sizes.ldc : rows};
  SPARSE_TRY(sparse_check(&p->a));
  SPARSE_TRY(dense_check(&p->b));
  SPARSE_TRY(dense_check(&p->c));
  return check_product(p, p->a.type);
}

#define OLDER_BODY(type, operation_b, ...)                                                         \
  BEGIN_PRODUCT(operation_b);                                                                      \
  SPARSE_TRY(sparse_resolve_older(descriptor, type, &p.a));                                        \
  p.a.outer.pointer = (void *)offsets, p.a.inner.pointer = (void *)columns;                        \
  p.a.values = (void *)values;                                                                     \
  SPARSE_TRY(size_older(&p, (OlderSizes){__VA_ARGS__}, b, c));                                     \
  return submit_product(handle, &p, alpha, beta)
#define OLDER_MATRIX(T)                                                                            \
  int count, const T *alpha, cusparseMatDescr_t descriptor, const T *values, const int *offsets,   \
      const int *columns
#define OLDER(letter, type, T)                                                                     \
  cusparseStatus_t cusparse##letter##csrmv(cusparseHandle_t handle, cusparseOperation_t of_a,      \
                                           int m, int k, OLDER_MATRIX(T), const T *b,              \
                                           const T *beta, T *c) {                                  \
    OLDER_BODY(type, 0, m, 1, k, count, 0, 0, 0);                                                  \
  }                                                                                                \
  cusparseStatus_t cusparse##letter##csrmm(cusparseHandle_t handle, cusparseOperation_t of_a,      \
                                           int m, int n, int k, OLDER_MATRIX(T), const T *b,       \
                                           int ldb, const T *beta, T *c, int ldc) {                \
    OLDER_BODY(type, 0, m, n, k, count, ldb, ldc, CUSPARSE_ORDER_COL);                             \
  }                                                                                                \
  cusparseStatus_t cusparse##letter##csrmm2(                                                       \
      cusparseHandle_t handle, cusparseOperation_t of_a, cusparseOperation_t of_b, int m, int n,   \
      int k, OLDER_MATRIX(T), const T *b, int ldb, const T *beta, T *c, int ldc) {                 \
    OLDER_BODY(type, of_b, m, n, k, count, ldb, ldc, CUSPARSE_ORDER_COL);                          \
  }
SPARSE_OLDER_TYPES(OLDER)
