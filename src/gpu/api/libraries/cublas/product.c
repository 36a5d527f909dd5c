// The product of two matrices of any type. Those that the host's BLAS lacks are widened a block at
// a time; sums are kept as floats, or for bytes as doubles, and rounded once.
#include <limits.h>

#include "gpu/api/libraries/cublas/compute.h"
#include "gpu/api/libraries/cublas/epilogue.h"
#include "gpu/api/libraries/cublas/host_blas.h"
#include "gpu/memory/backing.h"

enum { BLOCK = 2048, ELEMENTS_AT_ONCE = 1 << 16 };
// With fewer rows or columns, a card does without its tensor cores.
enum { LEAST_TF32_SIDE = 2 };

// For each kind of arithmetic: the type of its factors, and those that its matrices may have.
static const struct {
  cublasComputeType_t compute;
  cudaDataType scale, inputs, output, on_host;
} combinations[] = {
    {CUBLAS_COMPUTE_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_32F},
    {CUBLAS_COMPUTE_32I, CUDA_R_32I, CUDA_R_8I, CUDA_R_32I, CUDA_R_64F},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16F, CUDA_R_16F, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16F, CUDA_R_32F, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_8I, CUDA_R_32F, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},
    {CUBLAS_COMPUTE_64F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
    {CUBLAS_COMPUTE_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F},
};

// Without its variants. Programs from before CUDA 11 give a cudaDataType.
static cublasComputeType_t plain_arithmetic(unsigned given) {
  switch (given) {
  case CUDA_R_16F:
  case CUBLAS_COMPUTE_16F_PEDANTIC: return CUBLAS_COMPUTE_16F;
  case CUDA_R_32I:
  case CUBLAS_COMPUTE_32I_PEDANTIC: return CUBLAS_COMPUTE_32I;
  case CUDA_R_64F:
  case CUDA_C_64F:
  case CUBLAS_COMPUTE_64F_PEDANTIC: return CUBLAS_COMPUTE_64F;
  case CUDA_R_32F:
  case CUDA_C_32F:
  case CUBLAS_COMPUTE_32F_PEDANTIC:
  case CUBLAS_COMPUTE_32F_FAST_16F ... CUBLAS_COMPUTE_32F_EMULATED_16BFX9:
    return CUBLAS_COMPUTE_32F;
  default: return given;
  }
}

static bool may_use_tf32(const BlasCall *call) {
  unsigned math = call->math & ~(unsigned)CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
  bool is_asked = math == CUBLAS_TF32_TENSOR_OP_MATH || math == CUBLAS_TENSOR_OP_MATH ||
                  (call->computeType >= CUBLAS_COMPUTE_32F_FAST_16F &&
                   call->computeType <= CUBLAS_COMPUTE_32F_FAST_TF32);
  const char *override = getenv("NVIDIA_TF32_OVERRIDE");
  return is_asked && call->computeType != CUBLAS_COMPUTE_32F_PEDANTIC &&
         device_capability(runtime.context->device) >= 80 && !runtime.context->device->sm->is_amd &&
         !(override && !strcmp(override, "0")) && call->m >= LEAST_TF32_SIDE &&
         call->n >= LEAST_TF32_SIDE;
}

cublasStatus_t blas_check_product(BlasCall *call) {
  // A call without the parameter leaves it 0, which stands for floats.
  cudaDataType own = call->entry->type;
  cublasComputeType_t compute =
      plain_arithmetic(own == CUDA_R_32F ? (unsigned)call->computeType : own);
  for (size_t i = 0; i < COUNT_OF(combinations); i++) {
    if (combinations[i].compute != compute || combinations[i].inputs != call->Atype ||
        call->Btype != call->Atype || combinations[i].output != call->Ctype)
      continue;
    call->type = combinations[i].on_host;
    call->alpha.type = call->beta.type = combinations[i].scale;
    call->rounds_to_tf32 = number_type(call->Atype).real == CUDA_R_32F && may_use_tf32(call);
    if (compute == CUBLAS_COMPUTE_32I && (call->lda | call->ldb) % 4)
      return library_fail(UNSUPPORTED, "pad the columns of `A` and `B`",
                          "a product of bytes needs `lda` and `ldb` to be multiples of 4, and they "
                          "are %d and %d",
                          call->lda, call->ldb);
    return CUBLAS_STATUS_SUCCESS;
  }
  return library_fail(UNSUPPORTED,
                      "`A` and `B` need one type. With CUBLAS_COMPUTE_32F, that is half, bfloat16 "
                      "or float, `C` has the same or float, and `alpha` and `beta` are floats",
                      "with this kind of arithmetic there is no product of %s and %s into %s",
                      number_type(call->Atype).name, number_type(call->Btype).name,
                      number_type(call->Ctype).name);
}

typedef struct {
  BlasArray to, from;
  uint64_t rows;
  bool rounds;
} BlasConversion;

static void convert_columns(void *context, uint64_t begin, uint64_t end) {
  const BlasConversion *job = context;
  for (int64_t j = (int64_t)begin; j < (int64_t)end; j++) {
    void *to = blas_at(&job->to, 0, j), *from = blas_at(&job->from, 0, j);
    if (job->rounds)
      numbers_round_to_tf32(to, from, job->rows * number_type(job->to.type).bytes / sizeof(float));
    else
      numbers_convert(to, job->to.type, from, job->from.type, job->rows);
  }
}

static void convert(BlasArray to, BlasArray from, int rows, int columns, bool rounds) {
  library_share_out((uint64_t)columns, ELEMENTS_AT_ONCE / (uint64_t)rows, convert_columns,
                    &(BlasConversion){to, from, (uint64_t)rows, rounds});
}

static BlasArray part_of(const BlasArray *matrix, int row, int column) {
  return (BlasArray){blas_at(matrix, row, column), matrix->step, matrix->type, 0};
}

static int smaller(int a, int b) { return a < b ? a : b; }

// A block of op(matrix), as the host's BLAS can take it.
static BlasArray fetch(const BlasCall *call, BlasSlot slot, BlasBlock block, void *scratch) {
  cublasOperation_t operation = slot == SLOT_A ? call->transa : call->transb;
  if (blas_transposes(operation))
    block = (BlasBlock){block.column, block.row, block.columns, block.rows};
  BlasArray part = part_of(&call->arrays[slot], block.row, block.column);
  if (!scratch) return part;
  BlasArray wide = {scratch, block.rows, call->type, 0};
  convert(wide, part, block.rows, block.columns, call->rounds_to_tf32);
  return wide;
}

// Each is NULL where the matrix itself will do.
typedef struct {
  void *a, *b, *sums;
  int side;         // of a block
  Keepsake product; // all of alpha * op(A) * op(B), if it is computed apart from C
} BlasScratch;

// sums = alpha * op(A) * op(B) + beta * sums
static void add_product(const BlasCall *call, BlasBlock block, const BlasScratch *scratch,
                        AnyNumber factor, BlasArray sums) {
  AnyNumber alpha, beta;
  number_put(&alpha, call->type, scalar_value(&call->alpha));
  number_put(&beta, call->type, factor);
  int done = 0;
  do { // with nothing to multiply, beta still applies
    int depth = smaller(scratch->side, call->k - done);
    BlasArray a = {NULL, block.rows, call->type, 0}, b = {NULL, block.columns, call->type, 0};
    if (depth) {
      a = fetch(call, SLOT_A, (BlasBlock){block.row, done, block.rows, depth}, scratch->a);
      b = fetch(call, SLOT_B, (BlasBlock){done, block.column, depth, block.columns}, scratch->b);
    }
    HOST_BLAS(call->type, "gemm", host_blas_operation(call->transa),
              host_blas_operation(call->transb), &block.rows, &block.columns, &depth, &alpha,
              a.pointer, &a.step, b.pointer, &b.step, &beta, sums.pointer, &sums.step);
    number_put(&beta, call->type, 1);
    done += depth;
  } while (done < call->k);
}

// sums = product + factor * sums
static void blend(BlasBlock block, BlasArray product, AnyNumber factor, BlasArray sums) {
  BlasCall sum = {.type = sums.type, .m = block.rows, .n = block.columns};
  sum.arrays[SLOT_A] = product;
  sum.arrays[SLOT_B] = sum.arrays[SLOT_C] = sums;
  number_put(sum.alpha.bytes, sum.type, 1);
  number_put(sum.beta.bytes, sum.type, factor);
  blas_geam(&sum);
}

static void multiply_block(const BlasCall *call, BlasBlock block, const BlasScratch *scratch) {
  BlasArray output = part_of(&call->arrays[SLOT_D], block.row, block.column);
  BlasArray sums = scratch->sums ? (BlasArray){scratch->sums, block.rows, call->type, 0} : output;
  AnyNumber factor = scalar_value(&call->beta);
  if (factor != 0 && (scratch->sums || call->C != call->D))
    convert(sums, part_of(&call->arrays[SLOT_C], block.row, block.column), block.rows,
            block.columns, false);
  if (scratch->product.bytes) {
    BlasArray product = part_of(&(BlasArray){scratch->product.bytes, call->m, call->type, 0},
                                block.row, block.column);
    if (!scratch->product.is_current) add_product(call, block, scratch, 0, product);
    blend(block, product, factor, sums);
  } else {
    add_product(call, block, scratch, factor, sums);
  }
  epilogue_apply(call, block, sums);
  if (scratch->sums) convert(output, sums, block.rows, block.columns, false);
}

// A timing loop that adds to C multiplies the same factors again and again. So a large product is
// computed apart, where it can be kept: always, so that the bits do not depend on whether it was.
static Keepsake room_for_product(const BlasCall *call) {
  enum { LEAST_TERMS = 1024, LEAST_BYTES = 1 << 20, MOST_BYTES = 128 << 20 };
  uint64_t bytes = (uint64_t)call->m * (uint64_t)call->n * number_type(call->type).bytes;
  bool pays = call->run && scalar_value(&call->beta) != 0 && call->k >= LEAST_TERMS &&
              bytes >= LEAST_BYTES && bytes <= MOST_BYTES;
  return pays ? task_keepsake(call->run, bytes) : (Keepsake){0};
}

static size_t block_bytes(const BlasCall *call, int rows, int columns) {
  size_t count = (size_t)smaller(rows, BLOCK) * (size_t)smaller(columns, BLOCK);
  return align_up((count + 1) * number_type(call->type).bytes, CACHE_LINE_BYTES);
}

void blas_product(BlasCall *member) {
  if (!member->D) member->arrays[SLOT_D] = member->arrays[SLOT_C];
  if (!member->A || !member->B) member->k = 0;
  int m = member->m, n = member->n, k = member->k;
  bool widens = member->Atype != member->type || member->rounds_to_tf32;
  size_t a = block_bytes(member, m, k), b = block_bytes(member, k, n);
  size_t sums = member->Dtype != member->type ? block_bytes(member, m, n) : 0;
  uint8_t *room = widens ? backing_get(a + b + sums) : NULL;
  if (widens && !room)
    runtime_refuse_feature("this product in the memory that the computer has left");
  BlasScratch scratch = {.side = INT_MAX};
  if (widens) scratch = (BlasScratch){room, room + a, sums ? room + a + b : NULL, .side = BLOCK};
  scratch.product = room_for_product(member);
  BlasBlock block = {0};
  for (block.column = 0; block.column < n; block.column += block.columns) {
    block.columns = smaller(scratch.side, n - block.column);
    for (block.row = 0; block.row < m; block.row += block.rows) {
      block.rows = smaller(scratch.side, m - block.row);
      multiply_block(member, block, &scratch);
    }
  }
  epilogue_sum_gradient(member);
  backing_put(room, a + b + sums);
}
