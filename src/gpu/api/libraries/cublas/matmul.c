// cublasLtMatmul: its descriptors come in, and a BlasCall goes out.
#include <inttypes.h>
#include <limits.h>

#include "gpu/api/libraries/cublas/descriptors.h"
#include "gpu/api/libraries/cublas/epilogue.h"
#include "gpu/api/libraries/cublas/handle.h"
#include "gpu/api/libraries/cublas/routines.h"

static const BlasEntry MATMUL = {"matmul",
                                 .parameters = {{"alpha", KIND_scalar, offsetof(BlasCall, alpha)},
                                                {"beta", KIND_scalar, offsetof(BlasCall, beta)}}};

// A layout as the BLAS sees it: a matrix that is stored by rows is a transposed one.
typedef struct {
  int rows, columns; // after its operation
  cublasOperation_t operation;
} LtFactor;

static cublasStatus_t read_layout(const LtLayout *layout, BlasSlot slot,
                                  cublasOperation_t operation, BlasCall *call, LtFactor *factor) {
  static const char *const names[] = {"Adesc", "Bdesc", "Cdesc", "Ddesc"};
  BLAS_TRY(lt_check(layout, LT_LAYOUT, names[slot]));
  if (layout->order > CUBLASLT_ORDER_ROW)
    return library_refuse(CUBLAS_STATUS_NOT_SUPPORTED, "cuBLASLt's tiled orders");
  if (layout->type >= CUDA_R_8F_E4M3)
    return library_refuse(CUBLAS_STATUS_NOT_SUPPORTED, "8-bit and narrower floats");
  if (layout->rows > INT_MAX || layout->columns > INT_MAX || (uint64_t)layout->step > INT_MAX ||
      layout->batch_count < 0 || operation > CUBLAS_OP_C)
    return library_fail(INVALID, NULL, "`%s` has an impossible size or operation", names[slot]);
  if (slot != SLOT_A && layout->batch_count != call->batchCount)
    return library_fail(INVALID, "give all four layouts one CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT",
                        "`Adesc` has a batch of %d, and `%s` one of %d", call->batchCount,
                        names[slot], layout->batch_count);
  call->batchCount = layout->batch_count;
  call->arrays[slot] =
      (BlasArray){call->arrays[slot].pointer, (int)layout->step, layout->type, layout->stride};
  int rows = (int)layout->rows, columns = (int)layout->columns;
  *factor = (LtFactor){operation ? columns : rows, operation ? rows : columns,
                       operation ^ (layout->order == CUBLASLT_ORDER_ROW)};
  return CUBLAS_STATUS_SUCCESS;
}

// D by rows is the transpose of D by columns, which is that of B times that of A.
static void transpose_all(BlasCall *call) {
  BlasCall old = *call;
  call->arrays[SLOT_A] = old.arrays[SLOT_B];
  call->arrays[SLOT_B] = old.arrays[SLOT_A];
  call->transa = old.transb ^ CUBLAS_OP_T;
  call->transb = old.transa ^ CUBLAS_OP_T;
  call->m = old.n;
  call->n = old.m;
}

static cublasStatus_t read_layouts(const LtOperation *operation, const void *const layouts[4],
                                   BlasCall *call) {
  LtFactor a = {0}, b = {0}, c = {0}, d = {0};
  BLAS_TRY(read_layout(layouts[0], SLOT_A, operation->transa, call, &a));
  BLAS_TRY(read_layout(layouts[1], SLOT_B, operation->transb, call, &b));
  BLAS_TRY(read_layout(layouts[2], SLOT_C, CUBLAS_OP_N, call, &c));
  BLAS_TRY(read_layout(layouts[3], SLOT_D, CUBLAS_OP_N, call, &d));
  if (a.columns != b.rows || a.rows != d.rows || b.columns != d.columns || c.rows != d.rows ||
      c.columns != d.columns)
    return library_fail(
        INVALID,
        "a layout gives the rows and columns of a matrix as it is stored, before "
        "TRANSA or TRANSB applies",
        "op(A) is %d by %d and op(B) is %d by %d, but C is %d by %d and D is %d by %d", a.rows,
        a.columns, b.rows, b.columns, c.rows, c.columns, d.rows, d.columns);
  if (c.operation != d.operation || call->Ctype != call->Dtype)
    return library_fail(UNSUPPORTED, NULL, "`C` and `D` differ in their type or their order");
  call->m = d.rows;
  call->n = d.columns;
  call->k = a.columns;
  call->transa = a.operation;
  call->transb = b.operation;
  if (d.operation && operation->epilogue != CUBLASLT_EPILOGUE_DEFAULT &&
      operation->epilogue != CUBLASLT_EPILOGUE_RELU &&
      operation->epilogue != CUBLASLT_EPILOGUE_GELU)
    return library_fail(UNSUPPORTED, "compute the transposed product, with `D` stored by columns",
                        "this epilogue does not work with CUBLASLT_ORDER_ROW");
  if (d.operation) transpose_all(call);
  return CUBLAS_STATUS_SUCCESS;
}

static bool is_floating(cudaDataType type) { return type <= CUDA_R_16F || type == CUDA_R_16BF; }

static cublasStatus_t read_epilogue(const LtOperation *operation, BlasCall *call) {
  unsigned epilogue = call->epilogue = operation->epilogue;
  if (epilogue == CUBLASLT_EPILOGUE_DEFAULT) return CUBLAS_STATUS_SUCCESS;
  bool is_mask = epilogue & EPILOGUE_MASKS;
  int unit = is_mask ? 8 : 1; // a mask's distances are in bits
  call->arrays[SLOT_bias] =
      (BlasArray){operation->bias, 0,
                  operation->bias_type < 0 ? call->Dtype : (cudaDataType)operation->bias_type,
                  operation->bias_stride};
  call->arrays[SLOT_aux] =
      (BlasArray){operation->aux, (int)(operation->aux_step / unit),
                  operation->aux_type < 0 ? call->Dtype : (cudaDataType)operation->aux_type,
                  operation->aux_stride / unit};
  if (!is_floating(call->Dtype) || !is_floating(call->biastype) || !is_floating(call->auxtype))
    return library_fail(UNSUPPORTED, NULL, "an epilogue needs real floating-point types");
  if (is_mask) call->auxtype = CUDA_R_8U;
  if (!epilogue || epilogue > CUBLASLT_EPILOGUE_BGRADB ||
      (epilogue & EPILOGUE_DERIVES && !(epilogue & EPILOGUE_AUX)) ||
      (is_mask && epilogue & (CUBLASLT_EPILOGUE_GELU | EPILOGUE_DGELU)))
    return library_fail(INVALID, NULL, "there is no epilogue %u", epilogue);
  return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t describe(cublasLtHandle_t handle, const void *descriptor,
                               const void *const layouts[4], BlasCall *call) {
  const LtOperation *operation = descriptor;
  BLAS_TRY(blas_check_lt_handle(handle));
  BLAS_TRY(lt_check(operation, LT_OPERATION, "computeDesc"));
  if (operation->pointer_mode > CUBLASLT_POINTER_MODE_DEVICE)
    return library_refuse(CUBLAS_STATUS_NOT_SUPPORTED, "a vector for cuBLASLt's `alpha`");
  call->computeType = operation->compute;
  call->has_device_scalars = operation->pointer_mode == CUBLASLT_POINTER_MODE_DEVICE;
  BLAS_TRY(read_layouts(operation, layouts, call));
  BLAS_TRY(read_epilogue(operation, call));
  BLAS_TRY(blas_check(call));
  if (call->alpha.type == operation->scale_type) return CUBLAS_STATUS_SUCCESS;
  return library_fail(UNSUPPORTED, NULL, "the scale type is %s, and these matrices need %s",
                      number_type(operation->scale_type).name, number_type(call->alpha.type).name);
}

// There is one way to compute, and it needs no workspace.
cublasStatus_t
cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                               cublasLtMatrixLayout_t Adesc, cublasLtMatrixLayout_t Bdesc,
                               cublasLtMatrixLayout_t Cdesc, cublasLtMatrixLayout_t Ddesc,
                               cublasLtMatmulPreference_t preference, int requestedAlgoCount,
                               cublasLtMatmulHeuristicResult_t *results, int *returnedAlgoCount) {
  API_QUERY;
  if (!results || !returnedAlgoCount || requestedAlgoCount < 1)
    return library_fail(INVALID, NULL, "there is no room for a result");
  *returnedAlgoCount = 0;
  BlasCall call;
  blas_begin(&call, &MATMUL, blas_routine(MATMUL.routine));
  BLAS_TRY(lt_check(preference, LT_PREFERENCE, "preference"));
  BLAS_TRY(describe(handle, operation, (const void *[]){Adesc, Bdesc, Cdesc, Ddesc}, &call));
  *results = (cublasLtMatmulHeuristicResult_t){.wavesCount = 1};
  *returnedAlgoCount = 1;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                              const void *alpha, const void *A, cublasLtMatrixLayout_t Adesc,
                              const void *B, cublasLtMatrixLayout_t Bdesc, const void *beta,
                              const void *C, cublasLtMatrixLayout_t Cdesc, void *D,
                              cublasLtMatrixLayout_t Ddesc, const cublasLtMatmulAlgo_t *algo,
                              void *workspace, size_t workspaceSizeInBytes, cudaStream_t stream) {
  API_QUERY;
  (void)algo, (void)workspace, (void)workspaceSizeInBytes;
  BlasCall call;
  blas_begin(&call, &MATMUL, blas_routine(MATMUL.routine));
  call.alpha.pointer = alpha;
  call.beta.pointer = beta;
  call.A = A, call.B = B, call.C = C, call.D = D;
  BLAS_TRY(describe(handle, operation, (const void *[]){Adesc, Bdesc, Cdesc, Ddesc}, &call));
  if (((const LtOperation *)operation)->bias &&
      !(call.epilogue & (CUBLASLT_EPILOGUE_BIAS | EPILOGUE_SUMS)))
    return library_fail(INVALID, "set CUBLASLT_MATMUL_DESC_EPILOGUE to one that ends in _BIAS",
                        "a pointer to a bias is set, but the epilogue has none");
  return blas_submit(&call, stream);
}
