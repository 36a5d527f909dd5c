#include "gpu/api/libraries/cublas/descriptors.h"

// None of it changes a result.
typedef struct {
  LtKind kind;
  uint32_t search_mode, reductions, alignments[4];
  float waves;
  uint64_t workspace_bytes;
} LtPreference;

#define ATTRIBUTE(kind, Type, name, member)                                                        \
  { kind, name, offsetof(Type, member), sizeof(((Type *)NULL)->member) }
#define LAYOUT(name, member) ATTRIBUTE(LT_LAYOUT, LtLayout, CUBLASLT_MATRIX_LAYOUT_##name, member)
#define OPERATION(name, member)                                                                    \
  ATTRIBUTE(LT_OPERATION, LtOperation, CUBLASLT_MATMUL_DESC_##name, member)
#define PREFERENCE(name, member)                                                                   \
  ATTRIBUTE(LT_PREFERENCE, LtPreference, CUBLASLT_MATMUL_PREF_##name, member)

static const struct {
  LtKind kind;
  unsigned name;
  size_t offset, bytes;
} attributes[] = {
    LAYOUT(TYPE, type),
    LAYOUT(ORDER, order),
    LAYOUT(ROWS, rows),
    LAYOUT(COLS, columns),
    LAYOUT(LD, step),
    LAYOUT(BATCH_COUNT, batch_count),
    LAYOUT(STRIDED_BATCH_OFFSET, stride),
    OPERATION(COMPUTE_TYPE, compute),
    OPERATION(SCALE_TYPE, scale_type),
    OPERATION(POINTER_MODE, pointer_mode),
    OPERATION(TRANSA, transa),
    OPERATION(TRANSB, transb),
    OPERATION(EPILOGUE, epilogue),
    OPERATION(BIAS_POINTER, bias),
    OPERATION(BIAS_BATCH_STRIDE, bias_stride),
    OPERATION(BIAS_DATA_TYPE, bias_type),
    OPERATION(EPILOGUE_AUX_POINTER, aux),
    OPERATION(EPILOGUE_AUX_LD, aux_step),
    OPERATION(EPILOGUE_AUX_BATCH_STRIDE, aux_stride),
    OPERATION(EPILOGUE_AUX_DATA_TYPE, aux_type),
    OPERATION(SM_COUNT_TARGET, multiprocessors),
    PREFERENCE(SEARCH_MODE, search_mode),
    PREFERENCE(MAX_WORKSPACE_BYTES, workspace_bytes),
    PREFERENCE(REDUCTION_SCHEME_MASK, reductions),
    PREFERENCE(MIN_ALIGNMENT_A_BYTES, alignments[0]),
    PREFERENCE(MIN_ALIGNMENT_B_BYTES, alignments[1]),
    PREFERENCE(MIN_ALIGNMENT_C_BYTES, alignments[2]),
    PREFERENCE(MIN_ALIGNMENT_D_BYTES, alignments[3]),
    PREFERENCE(MAX_WAVES_COUNT, waves),
};

cublasStatus_t lt_check(const void *descriptor, LtKind kind, const char *name) {
  if (descriptor && !memcmp(descriptor, &kind, sizeof kind)) return CUBLAS_STATUS_SUCCESS;
  return library_fail(INVALID, NULL, "`%s` was never created, or was already destroyed", name);
}

// Copies `bytes` from `given`, or else to `wanted`. With no bytes to get, it only tells how many.
static cublasStatus_t access_attribute(void *descriptor, LtKind kind, unsigned name,
                                       const void *given, void *wanted, size_t bytes,
                                       size_t *own_bytes) {
  BLAS_TRY(lt_check(descriptor, kind, "descriptor"));
  for (size_t i = 0; i < COUNT_OF(attributes); i++) {
    if (attributes[i].kind != kind || attributes[i].name != name) continue;
    char *member = (char *)descriptor + attributes[i].offset;
    if (own_bytes) *own_bytes = attributes[i].bytes;
    if (own_bytes && !bytes) return CUBLAS_STATUS_SUCCESS;
    if (bytes != attributes[i].bytes || (!given && !wanted))
      return library_fail(INVALID, "pass the address of a variable of that size, and its `sizeof`",
                          "the attribute has %zu bytes, and the buffer has %zu",
                          attributes[i].bytes, given || wanted ? bytes : 0);
    memcpy(given ? member : wanted, given ? given : member, bytes);
    return CUBLAS_STATUS_SUCCESS;
  }
  return library_fail(INVALID, NULL, "there is no attribute %u", name);
}

static cublasStatus_t initialize(void *descriptor, const void *value, size_t bytes) {
  if (!descriptor) return library_fail(INVALID, NULL, "the pointer for the descriptor is null");
  memcpy(descriptor, value, bytes);
  return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t destroy_descriptor(void *descriptor, LtKind kind) {
  if (!descriptor) return CUBLAS_STATUS_SUCCESS;
  BLAS_TRY(lt_check(descriptor, kind, "descriptor"));
  explicit_bzero(descriptor, sizeof kind);
  free(descriptor);
  return CUBLAS_STATUS_SUCCESS;
}

// The remaining arguments are the parameters of Create and Init, from which `fresh` is made.
#define DESCRIPTOR(name, Attribute, Type, kind, fresh, ...)                                        \
  _Static_assert(sizeof(Type) <= sizeof(name##Opaque_t), "it fits the program's variable");        \
  cublasStatus_t name##Init(name##_t descriptor, ##__VA_ARGS__) {                                  \
    API_QUERY;                                                                                     \
    return initialize(descriptor, &fresh, sizeof(Type));                                           \
  }                                                                                                \
  cublasStatus_t name##Create(name##_t *result, ##__VA_ARGS__) {                                   \
    API_QUERY;                                                                                     \
    if (result) *result = alloc_zeroed(1, sizeof **result);                                        \
    return initialize(result ? *result : NULL, &fresh, sizeof(Type));                              \
  }                                                                                                \
  cublasStatus_t name##Destroy(name##_t descriptor) {                                              \
    API_QUERY;                                                                                     \
    return destroy_descriptor(descriptor, kind);                                                   \
  }                                                                                                \
  cublasStatus_t name##SetAttribute(name##_t descriptor, Attribute attribute, const void *buffer,  \
                                    size_t bytes) {                                                \
    API_QUERY;                                                                                     \
    return access_attribute(descriptor, kind, attribute, buffer, NULL, bytes, NULL);               \
  }                                                                                                \
  cublasStatus_t name##GetAttribute(name##_t descriptor, Attribute attribute, void *buffer,        \
                                    size_t bytes, size_t *written) {                               \
    API_QUERY;                                                                                     \
    return access_attribute(descriptor, kind, attribute, NULL, buffer, bytes, written);            \
  }

DESCRIPTOR(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t, LtLayout, LT_LAYOUT,
           ((LtLayout){LT_LAYOUT, type, CUBLASLT_ORDER_COL, 1, rows, columns, step, 0}),
           cudaDataType type, uint64_t rows, uint64_t columns, int64_t step)
DESCRIPTOR(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t, LtOperation, LT_OPERATION,
           ((LtOperation){LT_OPERATION, compute, scale_type, .epilogue = CUBLASLT_EPILOGUE_DEFAULT,
                          .bias_type = -1, .aux_type = -1}),
           cublasComputeType_t compute, cudaDataType scale_type)
DESCRIPTOR(cublasLtMatmulPreference, cublasLtMatmulPreferenceAttributes_t, LtPreference,
           LT_PREFERENCE, ((LtPreference){LT_PREFERENCE, 0, 7, {256, 256, 256, 256}, 0, 0}))
