#include "gpu/api/libraries/cublas/epilogue.h"

#include <math.h>

#include "gpu/api/libraries/cublas/compute.h"

// A column is taken in pieces of so many elements, as doubles.
enum { PIECE = 512, ELEMENTS_AT_ONCE = 1 << 14 };

typedef struct {
  const BlasCall *call;
  BlasBlock block;
  BlasArray sums;
} BlasEpilogue;

// cuBLASLt's GELU is x * (1 + tanh(u)) / 2, where u is this root times (x + this factor * x^3).
static const double GELU_ROOT = 0.7978845608028654, GELU_CUBIC = 0.044715;

static double gelu_gate(double x) {
  return 1 / (1 + (double)expf((float)(-2 * GELU_ROOT * (x + GELU_CUBIC * x * x * x))));
}

static double gelu_slope(double x) {
  double gate = gelu_gate(x);
  return gate + x * gate * (1 - gate) * 2 * GELU_ROOT * (1 + 3 * GELU_CUBIC * x * x);
}

static void apply_mask(const BlasCall *call, double *values, uint64_t count, int row, int column) {
  uint8_t *mask = call->aux ? blas_at(&call->arrays[SLOT_aux], row / 8, column) : NULL;
  if (mask && call->epilogue & CUBLASLT_EPILOGUE_RELU) memset(mask, 0, (count + 7) / 8);
  for (uint64_t i = 0; i < count; i++) {
    bool passes =
        mask && call->epilogue & EPILOGUE_DRELU ? mask[i / 8] >> i % 8 & 1 : values[i] >= 0;
    if (mask && passes && call->epilogue & CUBLASLT_EPILOGUE_RELU)
      mask[i / 8] |= (uint8_t)(1 << i % 8);
    if (!passes) values[i] = 0;
  }
}

static void apply_to_piece(const BlasCall *call, double *values, uint64_t count, int row,
                           int column) {
  const BlasArray *aux = &call->arrays[SLOT_aux], *bias = &call->arrays[SLOT_bias];
  double others[PIECE];
  if (call->epilogue & CUBLASLT_EPILOGUE_BIAS) {
    numbers_convert(others, CUDA_R_64F, blas_at(bias, row, 0), bias->type, count);
    for (uint64_t i = 0; i < count; i++) values[i] += others[i];
  }
  if (call->epilogue & EPILOGUE_MASKS) apply_mask(call, values, count, row, column);
  if (call->epilogue & CUBLASLT_EPILOGUE_GELU) {
    if (aux->pointer)
      numbers_convert(blas_at(aux, row, column), aux->type, values, CUDA_R_64F, count);
    for (uint64_t i = 0; i < count; i++) values[i] *= gelu_gate(values[i]);
  }
  if (call->epilogue & EPILOGUE_DGELU) {
    numbers_convert(others, CUDA_R_64F, blas_at(aux, row, column), aux->type, count);
    for (uint64_t i = 0; i < count; i++) values[i] *= gelu_slope(others[i]);
  }
}

static uint64_t piece_at(int row, int rows) {
  return (uint64_t)(rows - row < PIECE ? rows - row : PIECE);
}

static void apply_to_columns(void *context, uint64_t begin, uint64_t end) {
  const BlasEpilogue *job = context;
  double values[PIECE];
  for (int j = (int)begin; j < (int)end; j++) {
    for (int i = 0; i < job->block.rows; i += PIECE) {
      uint64_t count = piece_at(i, job->block.rows);
      void *sums = blas_at(&job->sums, i, j);
      numbers_convert(values, CUDA_R_64F, sums, job->sums.type, count);
      apply_to_piece(job->call, values, count, job->block.row + i, job->block.column + j);
      numbers_convert(sums, job->sums.type, values, CUDA_R_64F, count);
    }
  }
}

void epilogue_apply(const BlasCall *call, BlasBlock block, BlasArray sums) {
  if (!(call->epilogue & ~(unsigned)(CUBLASLT_EPILOGUE_DEFAULT | EPILOGUE_SUMS))) return;
  library_share_out((uint64_t)block.columns, ELEMENTS_AT_ONCE / (uint64_t)block.rows,
                    apply_to_columns, &(BlasEpilogue){call, block, sums});
}

// The gradient has a sum for each row of D or of op(A), or for each column of op(B).
void epilogue_sum_gradient(const BlasCall *call) {
  if (!(call->epilogue & EPILOGUE_SUMS)) return;
  bool of_a = call->epilogue & CUBLASLT_EPILOGUE_BGRADA;
  bool of_b = call->epilogue & CUBLASLT_EPILOGUE_BGRADB;
  const BlasArray *matrix = &call->arrays[of_a ? SLOT_A : of_b ? SLOT_B : SLOT_D];
  bool by_column = of_a ? blas_transposes(call->transa) : of_b && !blas_transposes(call->transb);
  int count = of_b ? call->n : call->m, terms = of_a || of_b ? call->k : call->n;
  int rows = by_column ? terms : count, columns = by_column ? count : terms;
  double *sums = alloc_zeroed((size_t)count, sizeof *sums), values[PIECE];
  for (int j = 0; j < columns; j++) {
    for (int top = 0; top < rows; top += PIECE) {
      uint64_t length = piece_at(top, rows);
      numbers_convert(values, CUDA_R_64F, blas_at(matrix, top, j), matrix->type, length);
      for (int i = 0; i < (int)length; i++) sums[by_column ? j : top + i] += values[i];
    }
  }
  numbers_convert((void *)call->bias, call->biastype, sums, CUDA_R_64F, (uint64_t)count);
  free(sums);
}
