// cuSPARSE's conversions: between a dense matrix and a sparse one, and between CSR's and COO's
// rows.
#include <inttypes.h>

#include "gpu/api/libraries/cusparse/handle.h"

typedef struct {
  SparseMatrix sparse;
  DenseMatrix dense;
  SparseIndices counts, total; // results of counting; either may have no pointer
  uint64_t total_is_on_device;
} SparseConversion;

static void put_index(SparseIndices indices, int64_t place, int64_t value) {
  if (!indices.pointer) return;
  if (indices.bytes == sizeof(int32_t))
    ((int32_t *)indices.pointer)[place] = (int32_t)value;
  else
    ((int64_t *)indices.pointer)[place] = value;
}

static char *dense_element(const SparseConversion *c, int64_t line, int64_t place, int64_t bytes) {
  bool by_columns = c->sparse.format == CUSPARSE_FORMAT_CSC;
  int64_t row = by_columns ? place : line, column = by_columns ? line : place;
  return (char *)c->dense.pointer +
         (row * dense_down(&c->dense) + column * dense_across(&c->dense)) * bytes;
}

static bool is_zero(const void *element, const NumberType *type) {
  const float *floats = element;
  const double *doubles = element;
  return type->real == CUDA_R_32F ? floats[0] == 0 && floats[type->is_complex] == 0
                                  : doubles[0] == 0 && doubles[type->is_complex] == 0;
}

// Goes through the dense matrix line by line, fills in each of the sparse one's arrays and of the
// counts that has a pointer, and returns the number of entries.
static int64_t scan(const SparseConversion *c) {
  const SparseMatrix *sparse = &c->sparse;
  NumberType type = number_type(sparse->type);
  bool is_listed = sparse->format == CUSPARSE_FORMAT_COO;
  int64_t count = 0;
  if (!is_listed) put_index(sparse->outer, 0, sparse->base);
  for (int64_t line = 0; line < sparse_lines(sparse); line++) {
    int64_t first = count;
    for (int64_t place = 0; c->dense.pointer && place < sparse_line_length(sparse); place++) {
      const char *element = dense_element(c, line, place, type.bytes);
      if (is_zero(element, &type)) continue;
      if (count < sparse->count) {
        if (is_listed) put_index(sparse->outer, count, line + sparse->base);
        put_index(sparse->inner, count, place + sparse->base);
        memcpy((char *)sparse->values + count * type.bytes, element, type.bytes);
      }
      count++;
    }
    if (!is_listed) put_index(sparse->outer, line + 1, count + sparse->base);
    put_index(c->counts, line, count - first);
  }
  return count;
}

static const LibraryCost SCAN_COST = {.extra_passes = 1, .extra_kernels = 2};

static void count_entries(TaskRun *run, const void *arguments) {
  SparseConversion c = *(const SparseConversion *)arguments;
  c.sparse.count = 0;
  dense_use(run, &c.dense, "A", true, false);
  if (c.sparse.outer.pointer) sparse_use_outer(run, &c.sparse, true);
  if (c.counts.bytes)
    c.counts.pointer =
        task_writes(run, task_vector("nnzPerRowColumn", c.counts.pointer, c.counts.bytes,
                                     (uint64_t)sparse_lines(&c.sparse)));
  LibraryArray total = task_vector("nnzTotalDevHostPtr", c.total.pointer, c.total.bytes, 1);
  total.may_be_pageable = !c.total_is_on_device;
  total.help = SCALAR_MODE_HELP;
  c.total.pointer = task_writes(run, total);
  if (task_begin(run, SCAN_COST)) put_index(c.total, 0, scan(&c));
}

// How far it writes depends on the data.
static void make_sparse(TaskRun *run, const void *arguments) {
  SparseConversion c = *(const SparseConversion *)arguments;
  dense_use(run, &c.dense, "A", true, false);
  SparseConversion counting = c;
  counting.sparse.count = 0;
  counting.sparse.outer.pointer = NULL;
  c.sparse.count = scan(&counting);
  sparse_use(run, &c.sparse, true);
  if (task_begin(run, SCAN_COST)) scan(&c);
}

static void place_entry(const void *context, int64_t entry, int64_t line, int64_t place) {
  const SparseConversion *c = context;
  uint32_t bytes = number_type(c->sparse.type).bytes;
  memcpy(dense_element(c, line, place, bytes), (char *)c->sparse.values + entry * bytes, bytes);
}

static void make_dense(TaskRun *run, const void *arguments) {
  SparseConversion c = *(const SparseConversion *)arguments;
  sparse_use(run, &c.sparse, false);
  dense_use(run, &c.dense, "A", false, true);
  if (!task_begin(run, (LibraryCost){.extra_kernels = 1}) || !c.dense.pointer) return;
  bool by_rows = c.dense.order == CUSPARSE_ORDER_ROW;
  int64_t bytes = number_type(c.dense.type).bytes;
  for (int64_t line = 0; line < (by_rows ? c.dense.rows : c.dense.columns); line++)
    memset((char *)c.dense.pointer + line * c.dense.step * bytes, 0,
           (size_t)((by_rows ? c.dense.columns : c.dense.rows) * bytes));
  sparse_visit(&c.sparse, place_entry, &c);
}

// The generic calls

static cusparseStatus_t read_pair(cusparseHandle_t handle, cusparseConstSpMatDescr_t descriptor,
                                  const void *dense_descriptor, SparseConversion *c,
                                  SparseMatrix **sparse) {
  DenseMatrix *dense = NULL;
  SPARSE_TRY(sparse_check_handle(handle));
  SPARSE_TRY(sparse_resolve(descriptor, sparse));
  SPARSE_TRY(dense_resolve(dense_descriptor, false, &dense));
  *c = (SparseConversion){.sparse = **sparse, .dense = *dense};
  if (c->sparse.rows == dense->rows && c->sparse.columns == dense->columns &&
      c->sparse.type == dense->type)
    return CUSPARSE_STATUS_SUCCESS;
  return library_fail(SPARSE_INVALID, NULL,
                      "the sparse matrix is %" PRId64 " by %" PRId64
                      " of %s, and the dense one %" PRId64 " by %" PRId64 " of %s",
                      c->sparse.rows, c->sparse.columns, number_type(c->sparse.type).name,
                      dense->rows, dense->columns, number_type(dense->type).name);
}

static cusparseStatus_t analyse(cusparseHandle_t handle, SparseConversion *c,
                                SparseMatrix *sparse) {
  c->total = (SparseIndices){&sparse->count, sizeof sparse->count};
  return sparse_submit(handle, TASK(count_entries, c), true);
}

#define CONVERSION(name, Algorithm, Last, action, ...)                                             \
  cusparseStatus_t name(cusparseHandle_t handle, __VA_ARGS__, Algorithm algorithm, Last last) {    \
    API_QUERY;                                                                                     \
    (void)algorithm, (void)last;                                                                   \
    SparseConversion c;                                                                            \
    SparseMatrix *own = NULL;                                                                      \
    SPARSE_TRY(read_pair(handle, sparse, dense, &c, &own));                                        \
    return action;                                                                                 \
  }
#define TO_DENSE(step, Last, action)                                                               \
  CONVERSION(cusparseSparseToDense##step, cusparseSparseToDenseAlg_t, Last, action,                \
             cusparseConstSpMatDescr_t sparse, cusparseDnMatDescr_t dense)
#define TO_SPARSE(step, Last, action)                                                              \
  CONVERSION(cusparseDenseToSparse##step, cusparseDenseToSparseAlg_t, Last, action,                \
             cusparseConstDnMatDescr_t dense, cusparseSpMatDescr_t sparse)
TO_DENSE(_bufferSize, size_t *, sparse_tell_buffer(last))
TO_DENSE(, void *, sparse_submit(handle, TASK(make_dense, &c), false))
TO_SPARSE(_bufferSize, size_t *, sparse_tell_buffer(last))
TO_SPARSE(_analysis, void *, analyse(handle, &c, own))
TO_SPARSE(_convert, void *, sparse_submit(handle, TASK(make_sparse, &c), false))

// The older calls

static cusparseStatus_t read_older(cusparseHandle_t handle, cusparseMatDescr_t descriptor,
                                   DenseMatrix dense, SparseConversion *c) {
  *c = (SparseConversion){.dense = dense};
  SPARSE_TRY(sparse_check_handle(handle));
  SPARSE_TRY(sparse_resolve_older(descriptor, dense.type, &c->sparse));
  c->sparse.rows = dense.rows;
  c->sparse.columns = dense.columns;
  return dense_check(&dense);
}

// Only its last offset says how many entries it has.
static void make_dense_older(TaskRun *run, const void *arguments) {
  SparseConversion c = *(const SparseConversion *)arguments;
  const int *offsets = task_reads(run, task_vector("csrRowPtrA", c.sparse.outer.pointer,
                                                   sizeof(int), (uint64_t)c.sparse.rows + 1));
  if (offsets && offsets[c.sparse.rows] > c.sparse.base)
    c.sparse.count = offsets[c.sparse.rows] - c.sparse.base;
  make_dense(run, &c);
}

#define BEGIN_OLDER(type)                                                                          \
  API_QUERY;                                                                                       \
  SparseConversion c;                                                                              \
  SPARSE_TRY(read_older(handle, descriptor,                                                        \
                        (DenseMatrix){(void *)a, type, CUSPARSE_ORDER_COL, m, n, lda}, &c))
#define CONVERT_OLDER(task)                                                                        \
  c.sparse.outer.pointer = (void *)offsets, c.sparse.inner.pointer = (void *)columns;              \
  c.sparse.values = (void *)values;                                                                \
  return sparse_submit(handle, TASK(task, &c), false)
#define OLDER(letter, type, T)                                                                     \
  cusparseStatus_t cusparse##letter##nnz(cusparseHandle_t handle, cusparseDirection_t direction,   \
                                         int m, int n, cusparseMatDescr_t descriptor, const T *a,  \
                                         int lda, int *counts, int *total) {                       \
    BEGIN_OLDER(type);                                                                             \
    if (direction == CUSPARSE_DIRECTION_COLUMN) c.sparse.format = CUSPARSE_FORMAT_CSC;             \
    c.counts = (SparseIndices){counts, sizeof *counts};                                            \
    c.total = (SparseIndices){total, sizeof *total};                                               \
    c.total_is_on_device = handle->pointer_mode;                                                   \
    return sparse_submit(handle, TASK(count_entries, &c), !c.total_is_on_device);                  \
  }                                                                                                \
  cusparseStatus_t cusparse##letter##dense2csr(                                                    \
      cusparseHandle_t handle, int m, int n, cusparseMatDescr_t descriptor, const T *a, int lda,   \
      const int *counts, T *values, int *offsets, int *columns) {                                  \
    BEGIN_OLDER(type);                                                                             \
    (void)counts;                                                                                  \
    CONVERT_OLDER(make_sparse);                                                                    \
  }                                                                                                \
  cusparseStatus_t cusparse##letter##csr2dense(                                                    \
      cusparseHandle_t handle, int m, int n, cusparseMatDescr_t descriptor, const T *values,       \
      const int *offsets, const int *columns, T *a, int lda) {                                     \
    BEGIN_OLDER(type);                                                                             \
    CONVERT_OLDER(make_dense_older);                                                               \
  }
SPARSE_OLDER_TYPES(OLDER)

// The rows of one matrix, as read and as written. Only their outer indices are given.
typedef struct {
  SparseMatrix from, to;
} SparseRecoding;

static void note_line(const void *context, int64_t entry, int64_t line, int64_t place) {
  const SparseMatrix *to = context;
  (void)place;
  if (to->format == CUSPARSE_FORMAT_COO)
    put_index(to->outer, entry, line + to->base);
  else
    ((int32_t *)to->outer.pointer)[line + 1]++;
}

static void recode(TaskRun *run, const void *arguments) {
  SparseRecoding r = *(const SparseRecoding *)arguments;
  sparse_use_outer(run, &r.from, false);
  sparse_use_outer(run, &r.to, true);
  if (!task_begin(run, (LibraryCost){0})) return;
  int32_t *offsets = r.to.format == CUSPARSE_FORMAT_CSR ? r.to.outer.pointer : NULL;
  for (int64_t row = 0; offsets && row <= r.to.rows; row++)
    offsets[row] = row ? 0 : (int32_t)r.to.base;
  sparse_visit(&r.from, note_line, &r.to);
  for (int64_t row = 0; offsets && row < r.to.rows; row++) offsets[row + 1] += offsets[row];
}

#define RECODE(name, from_format, to_format)                                                       \
  cusparseStatus_t name(cusparseHandle_t handle, const int *from, int count, int rows, int *to,    \
                        cusparseIndexBase_t base) {                                                \
    API_QUERY;                                                                                     \
    SPARSE_TRY(sparse_check_handle(handle));                                                       \
    SparseRecoding r = {.from = {from_format, CUDA_R_32F, rows, INT32_MAX, count, base,            \
                                 .outer = {(void *)from, sizeof *from},                            \
                                 .inner.bytes = sizeof *from}};                                    \
    r.to = r.from;                                                                                 \
    r.to.format = to_format;                                                                       \
    r.to.outer.pointer = to;                                                                       \
    SPARSE_TRY(sparse_check(&r.from));                                                             \
    return sparse_submit(handle, TASK(recode, &r), false);                                         \
  }
RECODE(cusparseXcoo2csr, CUSPARSE_FORMAT_COO, CUSPARSE_FORMAT_CSR)
RECODE(cusparseXcsr2coo, CUSPARSE_FORMAT_CSR, CUSPARSE_FORMAT_COO)
