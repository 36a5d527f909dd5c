// cuSPARSE's steps of a preconditioner, for a square matrix in CSR: cusparseSpSV solves with one of
// its triangles, and csrilu02 factors it in place, without new entries.
#include <complex.h>
#include <inttypes.h>

#include "gpu/api/libraries/cusparse/handle.h"

typedef struct {
  uint64_t operation;
  SparseMatrix a;
  DenseMatrix x, y;
  LibraryScalar alpha;
} SparseSolve;

typedef struct {
  SparseMatrix a;
  int *zero_pivot;
  uint64_t factors; // or else it only looks for a row without a diagonal entry
} SparseFactoring;

#define FOR_EACH_ENTRY(entry, matrix, row)                                                         \
  for (int64_t entry = sparse_index(matrix, (matrix)->outer, row),                                 \
               entry##_end = sparse_index(matrix, (matrix)->outer, (row) + 1);                     \
       entry < entry##_end; entry++)

static int64_t column_of(const SparseMatrix *a, int64_t entry) {
  return sparse_index(a, a->inner, entry);
}

// Or -1.
static int64_t find_diagonal(const SparseMatrix *a, int64_t row) {
  FOR_EACH_ENTRY(entry, a, row)
  if (column_of(a, entry) == row) return entry;
  return -1;
}

// A row of A is an equation, whose known terms are gathered. Transposed it is a column, whose
// unknown is taken out of the equations that remain.
#define SOLVERS(type, T, conjugate)                                                                \
  static T operated_##type(const SparseSolve *s, int64_t entry) {                                  \
    T value = entry < 0 ? 0 : ((const T *)s->a.values)[entry];                                     \
    return s->operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE ? conjugate(value) : value;      \
  }                                                                                                \
  static void substitute_##type(const SparseSolve *s) {                                            \
    const SparseMatrix *a = &s->a;                                                                 \
    T *y = s->y.pointer, alpha = *(const T *)(const void *)s->alpha.bytes;                         \
    for (int64_t i = 0; i < a->rows; i++) y[i] = alpha * ((const T *)s->x.pointer)[i];             \
    for (int64_t i = 0; a->count && i < a->rows; i++) {                                            \
      int64_t row = !a->fill == !s->operation ? i : a->rows - 1 - i;                               \
      T pivot = a->diagonal ? 1 : operated_##type(s, find_diagonal(a, row));                       \
      if (s->operation) y[row] /= pivot;                                                           \
      FOR_EACH_ENTRY(entry, a, row) {                                                              \
        int64_t column = column_of(a, entry);                                                      \
        if (a->fill ? column > row : column < row)                                                 \
          y[s->operation ? column : row] -=                                                        \
              operated_##type(s, entry) * y[s->operation ? row : column];                          \
      }                                                                                            \
      if (!s->operation) y[row] /= pivot;                                                          \
    }                                                                                              \
  }                                                                                                \
  /* `places` has, by column, 1 more than the number of the row's entry there. */                  \
  static void eliminate_##type(const SparseMatrix *a, int64_t row, const int64_t *places) {        \
    T *values = a->values;                                                                         \
    FOR_EACH_ENTRY(entry, a, row) {                                                                \
      int64_t above = column_of(a, entry), pivot = above < row ? find_diagonal(a, above) : -1;     \
      if (pivot < 0) continue;                                                                     \
      values[entry] /= values[pivot];                                                              \
      FOR_EACH_ENTRY(other, a, above) {                                                            \
        int64_t column = column_of(a, other);                                                      \
        if (column > above && places[column])                                                      \
          values[places[column] - 1] -= values[entry] * values[other];                             \
      }                                                                                            \
    }                                                                                              \
  }
BLAS_TYPES(SOLVERS)

#define SOLVER_ROW(type, T, conjugate) [type] = {substitute_##type, eliminate_##type},
static const struct {
  void (*substitute)(const SparseSolve *s);
  void (*eliminate)(const SparseMatrix *a, int64_t row, const int64_t *places);
} solvers[] = {BLAS_TYPES(SOLVER_ROW)};

// A card's time depends on the longest chain of rows, which this leaves out.
static LibraryCost solver_cost(const SparseMatrix *a) {
  return (LibraryCost){2 * (double)a->count, .extra_kernels = 1};
}

static void solve(TaskRun *run, const void *arguments) {
  SparseSolve s = *(const SparseSolve *)arguments;
  scalar_fetch(run, &s.alpha, "alpha");
  sparse_use(run, &s.a, false);
  dense_use(run, &s.x, "x", true, false);
  dense_use(run, &s.y, "y", false, true);
  if (task_begin(run, solver_cost(&s.a))) solvers[s.a.type].substitute(&s);
}

static cusparseStatus_t read_solve(SparseSolve *s, cusparseConstSpMatDescr_t matrix,
                                   const void *known, const void *unknown, cudaDataType compute) {
  SparseMatrix *a = NULL;
  DenseMatrix *x = NULL, *y = NULL;
  SPARSE_TRY(sparse_resolve(matrix, &a));
  SPARSE_TRY(dense_resolve(known, true, &x));
  SPARSE_TRY(dense_resolve(unknown, true, &y));
  s->a = *a, s->x = *x, s->y = *y;
  if (a->format != CUSPARSE_FORMAT_CSR)
    return library_refuse(CUSPARSE_STATUS_NOT_SUPPORTED, "cusparseSpSV in other formats than CSR");
  if (a->type != compute || x->type != compute || y->type != compute)
    return library_fail(STATUS(CUSPARSE_STATUS_NOT_SUPPORTED), "give all four the same type",
                        "the three arrays and the arithmetic differ in their types");
  if (s->operation > CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE)
    return library_fail(SPARSE_INVALID, NULL, "there is no such operation");
  if (a->rows == a->columns && x->rows == a->rows && y->rows == a->rows)
    return CUSPARSE_STATUS_SUCCESS;
  return library_fail(SPARSE_INVALID, "all four sizes must be equal",
                      "the matrix is %" PRId64 " by %" PRId64 ", and the vectors have %" PRId64
                      " and %" PRId64 " elements",
                      a->rows, a->columns, x->rows, y->rows);
}

static cusparseStatus_t submit_solve(cusparseHandle_t handle, SparseSolve *s,
                                     const SparseAnalysis *analysis) {
  if (!analysis->is_done)
    return library_fail(STATUS(CUSPARSE_STATUS_NOT_INITIALIZED),
                        "call `cusparseSpSV_analysis` first", "the matrix was not analysed");
  if (!scalar_take(&s->alpha, "alpha", handle->pointer_mode, SPARSE_INVALID))
    return CUSPARSE_STATUS_INVALID_VALUE;
  return sparse_submit(handle, TASK(solve, s), false);
}

#define SOLVE_STEP(name, action, ...)                                                              \
  cusparseStatus_t cusparseSpSV_##name(                                                            \
      cusparseHandle_t handle, cusparseOperation_t operation, const void *alpha,                   \
      cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t x, cusparseDnVecDescr_t y,            \
      cudaDataType compute, cusparseSpSVAlg_t algorithm __attribute__((unused)),                   \
      cusparseSpSVDescr_t descriptor, ##__VA_ARGS__) {                                             \
    API_QUERY;                                                                                     \
    SparseSolve s;                                                                                 \
    memset(&s, 0, sizeof s);                                                                       \
    s.operation = operation, s.alpha.pointer = alpha, s.alpha.type = compute;                      \
    SparseAnalysis *analysis = NULL;                                                               \
    SPARSE_TRY(sparse_check_handle(handle));                                                       \
    SPARSE_TRY(sparse_resolve_analysis(descriptor, &analysis));                                    \
    SPARSE_TRY(read_solve(&s, a, x, y, compute));                                                  \
    return action;                                                                                 \
  }
SOLVE_STEP(bufferSize, sparse_tell_buffer(bytes), size_t *bytes)
SOLVE_STEP(analysis, (analysis->is_done = true, CUSPARSE_STATUS_SUCCESS),
           void *buffer __attribute__((unused)))
SOLVE_STEP(solve, submit_solve(handle, &s, analysis))

static void factor(TaskRun *run, const void *arguments) {
  SparseFactoring f = *(const SparseFactoring *)arguments;
  const SparseMatrix *a = &f.a;
  size_t bytes = number_type(a->type).bytes;
  if (f.factors) task_writes(run, task_vector("csrValues", a->values, bytes, (uint64_t)a->count));
  sparse_use(run, &f.a, false);
  LibraryArray result = task_vector("info", f.zero_pivot, sizeof(int), 1);
  result.may_be_pageable = true;
  int *zero_pivot = task_writes(run, result);
  if (!task_begin(run, solver_cost(a))) return;
  int64_t *places = ARENA_NEW(task_arena(run), int64_t, (size_t)a->rows);
  *zero_pivot = a->rows && !a->count ? (int)a->base : -1;
  for (int64_t row = 0; a->count && row < a->rows; row++) {
    FOR_EACH_ENTRY(entry, a, row) places[column_of(a, entry)] = entry + 1;
    if (f.factors) solvers[a->type].eliminate(a, row, places);
    bool is_zero = !places[row] ||
                   (f.factors && number_get((char *)a->values + (size_t)(places[row] - 1) * bytes,
                                            a->type) == 0);
    if (is_zero && *zero_pivot < 0) *zero_pivot = (int)(row + a->base);
    FOR_EACH_ENTRY(entry, a, row) places[column_of(a, entry)] = 0;
  }
}

static cusparseStatus_t submit_factoring(cusparseHandle_t handle, SparseMatrix a,
                                         SparseAnalysis *analysis, bool factors) {
  if (factors && !analysis->is_done)
    return library_fail(SPARSE_INVALID, "call its `_analysis` first",
                        "the matrix was not analysed");
  analysis->is_done = true;
  return sparse_submit(
      handle, TASK(factor, (&(SparseFactoring){a, &analysis->zero_pivot, factors})), false);
}

static cusparseStatus_t tell_int_buffer(int *bytes) {
  size_t wide = 0;
  SPARSE_TRY(sparse_tell_buffer(bytes ? &wide : NULL));
  *bytes = (int)wide;
  return CUSPARSE_STATUS_SUCCESS;
}

#define FACTOR_STEP(name, type, Value, action, ...)                                                \
  cusparseStatus_t name(cusparseHandle_t handle, int rows, int count,                              \
                        cusparseMatDescr_t descriptor, Value *values, const int *offsets,          \
                        const int *columns, csrilu02Info_t info, __VA_ARGS__) {                    \
    API_QUERY;                                                                                     \
    SparseMatrix a;                                                                                \
    SparseAnalysis *analysis = NULL;                                                               \
    SPARSE_TRY(sparse_check_handle(handle));                                                       \
    SPARSE_TRY(sparse_resolve_older(descriptor, type, &a));                                        \
    SPARSE_TRY(sparse_resolve_analysis(info, &analysis));                                          \
    a.rows = a.columns = rows, a.count = count, a.values = (void *)values;                         \
    a.outer.pointer = (void *)offsets, a.inner.pointer = (void *)columns;                          \
    SPARSE_TRY(sparse_check(&a));                                                                  \
    return action;                                                                                 \
  }
#define UNUSED_POLICY                                                                              \
  cusparseSolvePolicy_t policy __attribute__((unused)), void *buffer __attribute__((unused))
#define FACTOR_STEPS(letter, type, T)                                                              \
  FACTOR_STEP(cusparse##letter##csrilu02_bufferSize, type, T, tell_int_buffer(bytes), int *bytes)  \
  FACTOR_STEP(cusparse##letter##csrilu02_analysis, type, const T,                                  \
              submit_factoring(handle, a, analysis, false), UNUSED_POLICY)                         \
  FACTOR_STEP(cusparse##letter##csrilu02, type, T, submit_factoring(handle, a, analysis, true),    \
              UNUSED_POLICY)
SPARSE_OLDER_TYPES(FACTOR_STEPS)

cusparseStatus_t cusparseXcsrilu02_zeroPivot(cusparseHandle_t handle, csrilu02Info_t info,
                                             int *position) {
  LIBRARY_LAYER;
  SparseAnalysis *analysis = NULL;
  SPARSE_TRY(sparse_check_handle(handle));
  SPARSE_TRY(sparse_resolve_analysis(info, &analysis));
  if (cudaDeviceSynchronize() ||
      cudaMemcpy(position, &analysis->zero_pivot, sizeof(int), cudaMemcpyDefault))
    return CUSPARSE_STATUS_EXECUTION_FAILED;
  return analysis->zero_pivot < 0 ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ZERO_PIVOT;
}
