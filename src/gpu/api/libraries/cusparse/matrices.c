#include "gpu/api/libraries/cusparse/matrices.h"

#include <inttypes.h>

static cusparseStatus_t check_type(cudaDataType type) {
  if (number_type(type).letter) return CUSPARSE_STATUS_SUCCESS;
  return library_refuse(CUSPARSE_STATUS_NOT_SUPPORTED,
                        "cuSPARSE in other types than float, double and their complex numbers");
}

cusparseStatus_t sparse_check(const SparseMatrix *matrix) {
  SPARSE_TRY(check_type(matrix->type));
  if (matrix->rows < 0 || matrix->columns < 0 || matrix->count < 0 ||
      (double)matrix->count > (double)matrix->rows * (double)matrix->columns)
    return library_fail(SPARSE_INVALID, "the rows come first, then the columns, then the entries",
                        "a matrix of %" PRId64 " by %" PRId64 " cannot have %" PRId64 " entries",
                        matrix->rows, matrix->columns, matrix->count);
  if (!matrix->outer.bytes || !matrix->inner.bytes || (uint64_t)matrix->base > 1)
    return library_fail(SPARSE_INVALID, "check the order of the arguments",
                        "there is no such type or base of indices");
  return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t dense_check(const DenseMatrix *matrix) {
  SPARSE_TRY(check_type(matrix->type));
  bool by_rows = matrix->order == CUSPARSE_ORDER_ROW;
  if (matrix->rows < 0 || matrix->columns < 0 || matrix->order > CUSPARSE_ORDER_ROW)
    return library_fail(SPARSE_INVALID, NULL, "a size is negative, or there is no such order");
  if (matrix->step >= (by_rows ? matrix->columns : matrix->rows)) return CUSPARSE_STATUS_SUCCESS;
  return library_fail(SPARSE_INVALID,
                      "it is the distance from one column to the next; only with "
                      "CUSPARSE_ORDER_ROW is it that between rows",
                      "the leading dimension is %" PRId64 ", but the matrix has %" PRId64
                      " rows and %" PRId64 " columns, and is stored by %s",
                      matrix->step, matrix->rows, matrix->columns, by_rows ? "rows" : "columns");
}

static void use_indices(TaskRun *run, SparseIndices *indices, const char *name, int64_t count,
                        bool writes, IndexRule rule) {
  LibraryArray array = task_vector(name, indices->pointer, indices->bytes, (uint64_t)count);
  array.steers = true;
  array.help = rule.ascends
                   ? "there is an offset for each row or column and one more, in device "
                     "memory; they ascend from the base to the base plus the count of entries"
                   : "there is an index for each entry, in device memory; check the "
                     "matrix's sizes, and whether its indices count from 0 or from 1";
  indices->pointer = writes ? task_writes(run, array) : (void *)task_reads(run, array);
  if (!writes) task_check_indices(run, indices->pointer, rule);
}

static const char *const array_names[][3] = {
    [CUSPARSE_FORMAT_CSR] = {"csrRowOffsets", "csrColInd", "csrValues"},
    [CUSPARSE_FORMAT_CSC] = {"cscColOffsets", "cscRowInd", "cscValues"},
    [CUSPARSE_FORMAT_COO] = {"cooRowInd", "cooColInd", "cooValues"}};

void sparse_use_outer(TaskRun *run, SparseMatrix *matrix, bool writes) {
  const char *name = array_names[matrix->format][0];
  int64_t base = matrix->base, lines = sparse_lines(matrix);
  if (matrix->format == CUSPARSE_FORMAT_COO)
    use_indices(run, &matrix->outer, name, matrix->count, writes,
                (IndexRule){base, base + lines - 1, false});
  else if (writes || matrix->count)
    use_indices(run, &matrix->outer, name, lines + 1, writes,
                (IndexRule){base, base + matrix->count, true});
}

void sparse_use(TaskRun *run, SparseMatrix *matrix, bool writes) {
  const char *const *names = array_names[matrix->format];
  sparse_use_outer(run, matrix, writes);
  use_indices(run, &matrix->inner, names[1], matrix->count, writes,
              (IndexRule){matrix->base, matrix->base + sparse_line_length(matrix) - 1, false});
  LibraryArray values = task_vector(names[2], matrix->values, number_type(matrix->type).bytes,
                                    (uint64_t)matrix->count);
  matrix->values = writes ? task_writes(run, values) : (void *)task_reads(run, values);
}

void dense_use(TaskRun *run, DenseMatrix *matrix, const char *name, bool reads, bool writes) {
  bool by_rows = matrix->order == CUSPARSE_ORDER_ROW;
  LibraryArray array = task_vector(name, matrix->pointer, number_type(matrix->type).bytes,
                                   (uint64_t)(by_rows ? matrix->columns : matrix->rows));
  array.lines = (uint64_t)(by_rows ? matrix->rows : matrix->columns);
  array.line_stride = (uint64_t)matrix->step;
  array.shape = by_rows ? ARRAY_BY_ROWS : matrix->order ? ARRAY_BY_COLUMNS : ARRAY_VECTOR;
  array.is_read = reads;
  array.is_written = writes;
  matrix->pointer = task_uses(run, array);
}

void sparse_visit(const SparseMatrix *matrix, SparseVisitor *visit, const void *context) {
  bool is_listed = matrix->format == CUSPARSE_FORMAT_COO;
  for (int64_t entry = 0, line = -1; entry < matrix->count; entry++) {
    while (!is_listed && line < sparse_lines(matrix) &&
           sparse_index(matrix, matrix->outer, line + 1) <= entry)
      line++;
    if (is_listed) line = sparse_index(matrix, matrix->outer, entry);
    if (line >= 0 && line < sparse_lines(matrix))
      visit(context, entry, line,
            matrix->inner.pointer ? sparse_index(matrix, matrix->inner, entry) : 0);
  }
}
