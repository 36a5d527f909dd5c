// Sparse and dense matrices as cuSPARSE's calls describe them, and as its tasks find them.
#pragma once
#include <cusparse.h>

#include "gpu/api/libraries/scalar.h"

typedef struct {
  void *pointer;
  uint64_t bytes; // of each: 4 or 8
} SparseIndices;

// Its entries lie in lines, which are rows but in CSC. `outer` has where each line starts, or in
// COO the line of each entry; `inner` has each entry's place in its line.
typedef struct {
  cusparseFormat_t format;
  cudaDataType type;
  int64_t rows, columns, count, base;
  SparseIndices outer, inner;
  void *values;
  cusparseFillMode_t fill; // these two are for a solver
  cusparseDiagType_t diagonal;
} SparseMatrix;

// A vector has one column, and no order.
typedef struct {
  void *pointer;
  cudaDataType type;
  cusparseOrder_t order;
  int64_t rows, columns, step;
} DenseMatrix;

#define SPARSE_INVALID STATUS(CUSPARSE_STATUS_INVALID_VALUE)
#define SPARSE_TRY(step)                                                                           \
  do {                                                                                             \
    cusparseStatus_t step_status = (step);                                                         \
    if (step_status) return step_status;                                                           \
  } while (0)

cusparseStatus_t sparse_check(const SparseMatrix *matrix);
cusparseStatus_t dense_check(const DenseMatrix *matrix);

static inline int64_t sparse_lines(const SparseMatrix *matrix) {
  return matrix->format == CUSPARSE_FORMAT_CSC ? matrix->columns : matrix->rows;
}
static inline int64_t sparse_line_length(const SparseMatrix *matrix) {
  return matrix->format == CUSPARSE_FORMAT_CSC ? matrix->rows : matrix->columns;
}
// The distances to the next row and to the next column.
static inline int64_t dense_down(const DenseMatrix *matrix) {
  return matrix->order == CUSPARSE_ORDER_ROW ? matrix->step : 1;
}
static inline int64_t dense_across(const DenseMatrix *matrix) {
  return matrix->order == CUSPARSE_ORDER_ROW ? 1 : matrix->step;
}

// In a task. Each names arrays, and puts the host's pointers in place of the program's. Indices
// that are read are checked.
void sparse_use_outer(TaskRun *run, SparseMatrix *matrix, bool writes);
void sparse_use(TaskRun *run, SparseMatrix *matrix, bool writes);
void dense_use(TaskRun *run, DenseMatrix *matrix, const char *name, bool reads, bool writes);

// From 0, whatever the matrix's base.
static inline int64_t sparse_index(const SparseMatrix *matrix, SparseIndices indices,
                                   int64_t place) {
  return index_at(indices.pointer, (uint32_t)indices.bytes, (uint64_t)place) - matrix->base;
}

// Calls `visit` with each entry's number, line and place in it.
typedef void SparseVisitor(const void *context, int64_t entry, int64_t line, int64_t place);
void sparse_visit(const SparseMatrix *matrix, SparseVisitor *visit, const void *context);
