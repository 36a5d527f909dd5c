#include "gpu/api/libraries/cublas/submit.h"

#include <inttypes.h>

#include "gpu/api/libraries/cublas/batch.h"

void blas_begin(BlasCall *call, const BlasEntry *entry, const BlasRoutine *routine) {
  memset(call, 0, sizeof *call);
  call->entry = entry;
  call->routine = routine;
  call->type = entry->type;
  call->batchCount = 1;
  for (BlasSlot slot = 0; slot < SLOT_COUNT; slot++) call->arrays[slot].type = entry->type;
  call->pivotstype = call->infotype = CUDA_R_32I;
}

static BlasSlot slot_at(size_t offset) {
  return (BlasSlot)((offset - offsetof(BlasCall, arrays)) / sizeof(BlasArray));
}

static cublasStatus_t check_choice(const BlasParameter *parameter, int value, int count,
                                   const char *choices) {
  if (value >= 0 && value < count) return CUBLAS_STATUS_SUCCESS;
  return library_fail(INVALID, "check the order of the arguments", "`%s` is %d, and must be %s",
                      parameter->name, value, choices);
}

// It also notes what the kind says of a type.
static cublasStatus_t check_parameter(BlasCall *call, const BlasParameter *parameter) {
  void *member = (char *)call + parameter->offset;
  int value = 0;
  memcpy(&value, member, sizeof value);
  cudaDataType real = number_type(call->type).real;
  switch (parameter->kind) {
  case KIND_op: return check_choice(parameter, value, 3, "CUBLAS_OP_N, CUBLAS_OP_T or CUBLAS_OP_C");
  case KIND_uplo:
    return check_choice(parameter, value, 2, "CUBLAS_FILL_MODE_LOWER or CUBLAS_FILL_MODE_UPPER");
  case KIND_side: return check_choice(parameter, value, 2, "CUBLAS_SIDE_LEFT or CUBLAS_SIDE_RIGHT");
  case KIND_diag:
    return check_choice(parameter, value, 2, "CUBLAS_DIAG_NON_UNIT or CUBLAS_DIAG_UNIT");
  case KIND_size:
  case KIND_count:
    if (value >= 0) break;
    if (call->routine->level > 1)
      return library_fail(INVALID, NULL, "`%s` is negative: %d", parameter->name, value);
    *(int *)member = 0;
    break;
  case KIND_scalar: ((LibraryScalar *)member)->type = call->type; break;
  case KIND_real: ((LibraryScalar *)member)->type = real; break;
  case KIND_reals: ((BlasArray *)member)->type = real; break;
  case KIND_ints:
    if (member != &call->host_info) ((BlasArray *)member)->type = CUDA_R_32I;
    break;
  case KIND_ins:
  case KIND_outs: call->listed_slots |= 1U << slot_at(parameter->offset); break;
  default: break;
  }
  return CUBLAS_STATUS_SUCCESS;
}

static const char *order_help(const BlasCall *call) {
  if (!strcasecmp(call->entry->routine, "gemm"))
    return "cuBLAS stores matrices column by column, so a leading dimension is at least the number "
           "of rows. It sees a matrix that C stores row by row as its transpose: for such a "
           "product "
           "of an m by k `A` and a k by n `B`, swap the two, and pass `n, m, k, &alpha, B, n, A, "
           "k, "
           "&beta, C, n`";
  return "cuBLAS stores matrices column by column, so a leading dimension is at least the number "
         "of "
         "rows. It sees a matrix that C stores row by row as its transpose, with the width as the "
         "number of rows";
}

static cublasStatus_t check_step(const BlasCall *call, const BlasOperand *operand) {
  int step = call->arrays[operand->slot].step;
  const char(*names)[12] = blas_slot_names[operand->slot];
  bool may_repeat = call->routine->level != 2 ||
                    (operand->slot == SLOT_x && !strcmp(call->entry->routine, "gemv"));
  if (operand->form == FORM_VECTOR && !step && !may_repeat)
    return library_fail(INVALID, "the elements of a plain array lie 1 apart", "`%s` is 0",
                        names[1]);
  if (operand->form != FORM_MATRIX || (step >= operand->rows && step > 0))
    return CUBLAS_STATUS_SUCCESS;
  return library_fail(INVALID, order_help(call),
                      "`%s` is %d, but by the other arguments `%s` is stored with %" PRId64
                      " rows and %" PRId64 " columns",
                      names[1], step, names[0], operand->rows, operand->columns);
}

cublasStatus_t blas_check(BlasCall *call) {
  for (const BlasParameter *parameter = call->entry->parameters; parameter->kind; parameter++)
    BLAS_TRY(check_parameter(call, parameter));
  if (call->routine->check) BLAS_TRY(call->routine->check(call));
  BlasShape shape = call->routine->shape(call);
  FOR_EACH_OPERAND (operand, &shape) BLAS_TRY(check_step(call, operand));
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t blas_submit(BlasCall *call, cudaStream_t stream) {
  BLAS_TRY(blas_check(call));
  BlasShape shape = call->routine->shape(call);
  bool has_output = false, has_numbers = false;
  FOR_EACH_OPERAND (operand, &shape) {
    has_output |= operand->use >= USE_WRITE && operand->use <= USE_BLEND && operand->rows > 0 &&
                  operand->columns > 0;
    has_numbers |= operand->form == FORM_NUMBER;
  }
  if (!has_output || !call->batchCount) return CUBLAS_STATUS_SUCCESS;
  for (const BlasParameter *parameter = call->entry->parameters; parameter->kind; parameter++) {
    bool is_scalar = parameter->kind == KIND_scalar || parameter->kind == KIND_real;
    if (is_scalar && !scalar_take((LibraryScalar *)((char *)call + parameter->offset),
                                  parameter->name, call->has_device_scalars, INVALID))
      return CUBLAS_STATUS_INVALID_VALUE;
  }
  Task task = TASK(blas_run_batch, call);
  bool waits = has_numbers && !call->has_device_scalars;
  return (waits ? library_submit_and_wait(stream, task) : library_submit(stream, task))
             ? CUBLAS_STATUS_EXECUTION_FAILED
             : CUBLAS_STATUS_SUCCESS;
}
