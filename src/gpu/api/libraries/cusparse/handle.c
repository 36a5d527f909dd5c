#include "gpu/api/libraries/cusparse/handle.h"

typedef struct {
  Handle handle;
  union {
    SparseMatrix sparse;
    DenseMatrix dense;
    SparseAnalysis analysis;
    struct {
      cusparseMatrixType_t matrix_type;
      cusparseIndexBase_t base;
    };
  };
} SparseDescriptor;

static struct {
  HandleTable handles, sparse, vectors, matrices, older, analyses;
} objects = {
    {.noun = "handle"},       {.noun = "sparse matrix"},     {.noun = "dense vector"},
    {.noun = "dense matrix"}, {.noun = "matrix descriptor"}, {.noun = "solver's descriptor"}};

#define ENTRY(name, body, ...)                                                                     \
  cusparseStatus_t cusparse##name(__VA_ARGS__) {                                                   \
    API_QUERY;                                                                                     \
    return body;                                                                                   \
  }

static cusparseStatus_t check_object(const HandleTable *table, const void *pointer) {
  return library_check_handle(table, pointer, SPARSE_INVALID) ? CUSPARSE_STATUS_SUCCESS
                                                              : CUSPARSE_STATUS_INVALID_VALUE;
}

static cusparseStatus_t give(void *to, const void *from, size_t bytes) {
  if (!to) return library_fail(SPARSE_INVALID, NULL, "the pointer for the result is null");
  memcpy(to, from, bytes);
  return CUSPARSE_STATUS_SUCCESS;
}

// `value` starts with room for its Handle.
static cusparseStatus_t create(HandleTable *table, void *result, const void *value, size_t bytes) {
  void *object = result ? handle_create(table, bytes) : NULL;
  if (object) memcpy((Handle *)object + 1, (const Handle *)value + 1, bytes - sizeof(Handle));
  return give(result, &object, sizeof object);
}

static cusparseStatus_t destroy(HandleTable *table, const void *object) {
  SPARSE_TRY(check_object(table, object));
  handle_destroy(table, (Handle *)object);
  return CUSPARSE_STATUS_SUCCESS;
}

// Once the object is known to be live, `action` is done, and gives the status.
#define WITH(table, object, action) (check_object(&objects.table, object) ?: (action))
#define SET(assignment) ((assignment), (cusparseStatus_t)CUSPARSE_STATUS_SUCCESS)
#define GET(to, member) give(to, &(member), sizeof(__typeof__(member)))
#define DESCRIPTOR ((SparseDescriptor *)descriptor)

// Handles

cusparseStatus_t sparse_check_handle(cusparseHandle_t handle) {
  return check_object(&objects.handles, handle);
}

cusparseStatus_t sparse_submit(cusparseHandle_t handle, Task task, bool waits) {
  bool is_issued =
      library_check_card(handle->context, "handle", STATUS(CUSPARSE_STATUS_EXECUTION_FAILED)) &&
      !(waits ? library_submit_and_wait : library_submit)(handle->stream, task);
  return is_issued ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_EXECUTION_FAILED;
}

// No task needs a buffer, but a program may take a size of 0 for a failure.
cusparseStatus_t sparse_tell_buffer(size_t *bytes) { return GET(bytes, (size_t){256}); }

ENTRY(Create,
      create(&objects.handles, handle, &(struct cusparseContext){.context = runtime.context},
             sizeof **handle),
      cusparseHandle_t *handle)
ENTRY(Destroy, destroy(&objects.handles, handle), cusparseHandle_t handle)
ENTRY(GetVersion, WITH(handles, handle, GET(version, (int){CUSPARSE_VERSION})),
      cusparseHandle_t handle, int *version)
ENTRY(SetStream, WITH(handles, handle, SET(handle->stream = stream)), cusparseHandle_t handle,
      cudaStream_t stream)
ENTRY(GetStream, WITH(handles, handle, GET(stream, handle->stream)), cusparseHandle_t handle,
      cudaStream_t *stream)
ENTRY(SetPointerMode, WITH(handles, handle, SET(handle->pointer_mode = mode)),
      cusparseHandle_t handle, cusparsePointerMode_t mode)
ENTRY(GetPointerMode, WITH(handles, handle, GET(mode, handle->pointer_mode)),
      cusparseHandle_t handle, cusparsePointerMode_t *mode)

static const char *status_text(cusparseStatus_t status, bool is_name) {
#define TEXTS(name, message)                                                                       \
  [CUSPARSE_STATUS_##name] = { message, "CUSPARSE_STATUS_" #name, "HIPSPARSE_STATUS_" #name }
  static const char *const texts[][3] = {
      TEXTS(SUCCESS, "success"),
      TEXTS(NOT_INITIALIZED, "initialization error"),
      TEXTS(ALLOC_FAILED, "out of memory"),
      TEXTS(INVALID_VALUE, "invalid value"),
      TEXTS(ARCH_MISMATCH, "architecture mismatch"),
      TEXTS(MAPPING_ERROR, "texture memory mapping error"),
      TEXTS(EXECUTION_FAILED, "kernel launch failure"),
      TEXTS(INTERNAL_ERROR, "internal error"),
      TEXTS(MATRIX_TYPE_NOT_SUPPORTED, "matrix type not supported"),
      TEXTS(ZERO_PIVOT, "zero pivot"),
      TEXTS(NOT_SUPPORTED, "operation not supported"),
      TEXTS(INSUFFICIENT_RESOURCES, "insufficient resources"),
  };
  API_QUERY;
  library_status_asked((int)status);
  return status < COUNT_OF(texts) ? texts[status][is_name ? 1 + runtime.hip_names : 0]
                                  : "unrecognized error code";
}

const char *cusparseGetErrorName(cusparseStatus_t status) { return status_text(status, true); }
const char *cusparseGetErrorString(cusparseStatus_t status) { return status_text(status, false); }

// Descriptors

cusparseStatus_t sparse_resolve(cusparseConstSpMatDescr_t descriptor, SparseMatrix **matrix) {
  return WITH(sparse, descriptor, SET(*matrix = &DESCRIPTOR->sparse));
}

cusparseStatus_t dense_resolve(const void *descriptor, bool is_vector, DenseMatrix **matrix) {
  SPARSE_TRY(check_object(is_vector ? &objects.vectors : &objects.matrices, descriptor));
  return SET(*matrix = &DESCRIPTOR->dense);
}

static SparseIndices indices_of(const void *pointer, cusparseIndexType_t type) {
  return (SparseIndices){(void *)pointer, type == CUSPARSE_INDEX_32I   ? 4
                                          : type == CUSPARSE_INDEX_64I ? 8
                                                                       : 0};
}

static cusparseStatus_t create_sparse(void *result, SparseMatrix matrix) {
  SPARSE_TRY(sparse_check(&matrix));
  return create(&objects.sparse, result, &(SparseDescriptor){.sparse = matrix},
                sizeof(SparseDescriptor));
}

static cusparseStatus_t create_dense(void *result, DenseMatrix matrix) {
  SPARSE_TRY(dense_check(&matrix));
  return create(matrix.order ? &objects.matrices : &objects.vectors, result,
                &(SparseDescriptor){.dense = matrix}, sizeof(SparseDescriptor));
}

#define CREATE_SPARSE(name, Const, Array, format, inner_type, ...)                                 \
  ENTRY(Create##Const##name,                                                                       \
        create_sparse(result,                                                                      \
                      (SparseMatrix){format, type, rows, columns, count, base,                     \
                                     indices_of(outer, outer_type), indices_of(inner, inner_type), \
                                     .values = (void *)values}),                                   \
        cusparse##Const##SpMatDescr_t *result, int64_t rows, int64_t columns, int64_t count,       \
        Array outer, Array inner, Array values, cusparseIndexType_t outer_type, ##__VA_ARGS__,     \
        cusparseIndexBase_t base, cudaDataType type)
#define CREATE_ALL(Const, Array)                                                                   \
  CREATE_SPARSE(Csr, Const, Array, CUSPARSE_FORMAT_CSR, own_type, cusparseIndexType_t own_type)    \
  CREATE_SPARSE(Csc, Const, Array, CUSPARSE_FORMAT_CSC, own_type, cusparseIndexType_t own_type)    \
  CREATE_SPARSE(Coo, Const, Array, CUSPARSE_FORMAT_COO, outer_type)                                \
  ENTRY(Create##Const##DnVec,                                                                      \
        create_dense(result, (DenseMatrix){(void *)values, type, 0, size, 1, size}),               \
        cusparse##Const##DnVecDescr_t *result, int64_t size, Array values, cudaDataType type)      \
  ENTRY(Create##Const##DnMat,                                                                      \
        create_dense(result, (DenseMatrix){(void *)values, type, order ?: CUSPARSE_ORDER_ROW + 1,  \
                                           rows, columns, step}),                                  \
        cusparse##Const##DnMatDescr_t *result, int64_t rows, int64_t columns, int64_t step,        \
        Array values, cudaDataType type, cusparseOrder_t order)
CREATE_ALL(, void *)
CREATE_ALL(Const, const void *)

#define WITH_VALUES(name, table, member)                                                           \
  ENTRY(Destroy##name, destroy(&objects.table, descriptor),                                        \
        cusparseConst##name##Descr_t descriptor)                                                   \
  ENTRY(name##SetValues, WITH(table, descriptor, SET(DESCRIPTOR->member = values)),                \
        cusparse##name##Descr_t descriptor, void *values)                                          \
  ENTRY(name##GetValues, WITH(table, descriptor, GET(values, DESCRIPTOR->member)),                 \
        cusparse##name##Descr_t descriptor, void **values)
WITH_VALUES(SpMat, sparse, sparse.values)
WITH_VALUES(DnVec, vectors, dense.pointer)
WITH_VALUES(DnMat, matrices, dense.pointer)

static cusparseStatus_t set_pointers(SparseMatrix *matrix, void *outer, void *inner, void *values) {
  matrix->outer.pointer = outer;
  matrix->inner.pointer = inner;
  return SET(matrix->values = values);
}

#define SET_POINTERS(name)                                                                         \
  ENTRY(name, WITH(sparse, descriptor, set_pointers(&DESCRIPTOR->sparse, outer, inner, values)),   \
        cusparseSpMatDescr_t descriptor, void *outer, void *inner, void *values)
SET_POINTERS(CsrSetPointers)
SET_POINTERS(CscSetPointers)
SET_POINTERS(CooSetPointers)

cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t descriptor, int64_t *rows,
                                      int64_t *columns, int64_t *count) {
  API_QUERY;
  SPARSE_TRY(WITH(sparse, descriptor, GET(rows, DESCRIPTOR->sparse.rows)));
  SPARSE_TRY(GET(columns, DESCRIPTOR->sparse.columns));
  return GET(count, DESCRIPTOR->sparse.count);
}

cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t descriptor,
                                           cusparseSpMatAttribute_t attribute, void *value,
                                           size_t bytes) {
  API_QUERY;
  SPARSE_TRY(check_object(&objects.sparse, descriptor));
  if (attribute > CUSPARSE_SPMAT_DIAG_TYPE || !value || bytes != sizeof(unsigned) ||
      *(unsigned *)value > 1)
    return library_fail(SPARSE_INVALID, "pass the address and the size of a variable that holds it",
                        "there is no such attribute or value");
  SparseMatrix *matrix = &DESCRIPTOR->sparse;
  return SET(memcpy(attribute ? (void *)&matrix->diagonal : &matrix->fill, value, bytes));
}

// The solvers' descriptors

#define ANALYSIS(Create, Destroy, Descriptor)                                                      \
  ENTRY(Create,                                                                                    \
        create(&objects.analyses, result, &(SparseDescriptor){.analysis.zero_pivot = -1},          \
               sizeof(SparseDescriptor)),                                                          \
        Descriptor *result)                                                                        \
  ENTRY(Destroy, destroy(&objects.analyses, descriptor), Descriptor descriptor)
ANALYSIS(SpSV_createDescr, SpSV_destroyDescr, cusparseSpSVDescr_t)
ANALYSIS(CreateCsrilu02Info, DestroyCsrilu02Info, csrilu02Info_t)

cusparseStatus_t sparse_resolve_analysis(const void *descriptor, SparseAnalysis **analysis) {
  return WITH(analyses, descriptor, SET(*analysis = &DESCRIPTOR->analysis));
}

// The descriptor of the older calls

ENTRY(CreateMatDescr,
      create(&objects.older, result, &(SparseDescriptor){.sparse = {0}}, sizeof(SparseDescriptor)),
      cusparseMatDescr_t *result)
ENTRY(DestroyMatDescr, destroy(&objects.older, descriptor), cusparseMatDescr_t descriptor)
ENTRY(SetMatType, WITH(older, descriptor, SET(DESCRIPTOR->matrix_type = type)),
      cusparseMatDescr_t descriptor, cusparseMatrixType_t type)
ENTRY(SetMatIndexBase, WITH(older, descriptor, SET(DESCRIPTOR->base = base)),
      cusparseMatDescr_t descriptor, cusparseIndexBase_t base)

cusparseIndexBase_t cusparseGetMatIndexBase(cusparseMatDescr_t descriptor) {
  API_QUERY;
  return check_object(&objects.older, descriptor) ? CUSPARSE_INDEX_BASE_ZERO : DESCRIPTOR->base;
}

cusparseMatrixType_t cusparseGetMatType(cusparseMatDescr_t descriptor) {
  API_QUERY;
  return check_object(&objects.older, descriptor) ? CUSPARSE_MATRIX_TYPE_GENERAL
                                                  : DESCRIPTOR->matrix_type;
}

cusparseStatus_t sparse_resolve_older(cusparseMatDescr_t descriptor, cudaDataType type,
                                      SparseMatrix *matrix) {
  SPARSE_TRY(check_object(&objects.older, descriptor));
  if (DESCRIPTOR->matrix_type)
    return library_refuse(CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED,
                          "sparse matrices that store only a triangle");
  *matrix = (SparseMatrix){CUSPARSE_FORMAT_CSR, type, .base = DESCRIPTOR->base,
                           .outer.bytes = sizeof(int), .inner.bytes = sizeof(int)};
  return CUSPARSE_STATUS_SUCCESS;
}
