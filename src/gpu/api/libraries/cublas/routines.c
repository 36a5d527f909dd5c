#include "gpu/api/libraries/cublas/routines.h"

#include "gpu/api/libraries/cublas/compute.h"
#include "gpu/api/libraries/cublas/epilogue.h"
#include "gpu/api/libraries/cublas/host_blas.h"

// A complex matrix is symmetric or Hermitian, and cuBLAS takes either transpose for the one that
// fits.
static cublasStatus_t check_rank_update(BlasCall *call) {
  if (call->trans) call->trans = call->entry->routine[0] == 'h' ? CUBLAS_OP_C : CUBLAS_OP_T;
  return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t check_geam(BlasCall *call) {
  bool spoils_a = call->A == call->C && (call->transa || call->lda != call->ldc);
  bool spoils_b = call->B == call->C && (call->transb || call->ldb != call->ldc);
  if (!call->C || (!spoils_a && !spoils_b)) return CUBLAS_STATUS_SUCCESS;
  return library_fail(INVALID, "it cannot transpose in place: give `C` an array of its own",
                      "`C` is also `%s`, which is transposed or has another leading dimension",
                      spoils_a ? "A" : "B");
}

static cublasStatus_t check_solver(BlasCall *call) {
  call->stridepivots = call->n;
  call->strideinfo = 1;
  return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t check_getrs(BlasCall *call) {
  if (!call->host_info || memory_is_device_address((uintptr_t)call->host_info))
    return library_fail(INVALID, "unlike that of getrfBatched, it is a single `int` on the host",
                        "`info` does not point to host memory");
  *call->host_info = 0;
  return check_solver(call);
}

static cublasStatus_t check_matinv(BlasCall *call) {
  enum { LARGEST = 32 };
  if (call->n <= LARGEST) return check_solver(call);
  return library_fail(INVALID, "call getrfBatched, and then getriBatched",
                      "`n` is %d, and may be at most %d", call->n, LARGEST);
}

static BlasOperand bias_of(const BlasCall *call) {
  bool is_summed = call->epilogue & EPILOGUE_SUMS;
  int length = call->epilogue & CUBLASLT_EPILOGUE_BGRADB ? call->n : call->m;
  bool is_used = is_summed || call->epilogue & CUBLASLT_EPILOGUE_BIAS;
  return (BlasOperand){FORM_PLAIN, SLOT_bias, is_summed ? USE_WRITE : USE_READ,
                       .rows = is_used && call->m && call->n ? length : 0, .columns = 1};
}

static BlasOperand aux_of(const BlasCall *call) {
  if (!(call->epilogue & EPILOGUE_AUX)) return (BlasOperand){0};
  return (BlasOperand){
      FORM_MATRIX, SLOT_aux, call->epilogue & EPILOGUE_DERIVES ? USE_READ : USE_WRITE,
      .rows = call->epilogue & EPILOGUE_MASKS ? (call->m + 7LL) / 8 : call->m, .columns = call->n};
}

// A card works in whole tiles, and each takes a while to start.
static double tiled_terms(int64_t m, int64_t n, int64_t k) {
  enum { TILE = 32 };
  return (double)align_up((size_t)m, TILE) * (double)align_up((size_t)n, TILE) * (double)(k + TILE);
}

// A unit diagonal is not stored.
static ArrayBand triangle_of(const BlasCall *call, int64_t side) {
  int64_t unit = call->diag == CUBLAS_DIAG_UNIT;
  return call->uplo ? (ArrayBand){-side, 1 - unit, 1} : (ArrayBand){unit, side, 1};
}

#define OPERAND(form, name, use, ...) ((BlasOperand){form, SLOT_##name, USE_##use, __VA_ARGS__})
#define VECTOR(name, use, length) OPERAND(FORM_VECTOR, name, use, .rows = (length), .columns = 1)
#define PLAIN(name, use, length) OPERAND(FORM_PLAIN, name, use, .rows = (length), .columns = 1)
#define NUMBERS(name, use, length) OPERAND(FORM_NUMBER, name, use, .rows = (length), .columns = 1)
#define MATRIX(name, use, height, ...)                                                             \
  OPERAND(FORM_MATRIX, name, use, .rows = (height), __VA_ARGS__)
#define OPERATED(name, use, transposed, m, n)                                                      \
  MATRIX(name, use, (transposed) ? (n) : (m), (transposed) ? (m) : (n))
#define TRIANGLE(name, use, side) MATRIX(name, use, side, side, triangle_of(call, side))
#define BAND(name) MATRIX(name, READ, k + 1, n, (ArrayBand){upper ? k : 0, upper ? k + n : n, -1})
#define PACKED(name, use) PLAIN(name, use, n *(n + 1) / 2)
#define FORWARD (call->incx > 0 ? n : 0)
#define HOST host_blas_compute

#define ROUTINE(id, stems, level, efficiency, compute, check, multiply_adds, ...)                  \
  static BlasShape shape_of_##id(const BlasCall *call) {                                           \
    __attribute__((unused)) int64_t m = call->m, n = call->n, k = call->k, kl = call->kl,          \
                                    ku = call->ku, nrhs = call->nrhs;                              \
    __attribute__((unused)) bool left = call->side == CUBLAS_SIDE_LEFT, upper = call->uplo,        \
                                 trans = call->trans, transa = blas_transposes(call->transa),      \
                                 transb = blas_transposes(call->transb);                           \
    return (BlasShape){(double)(multiply_adds), {__VA_ARGS__}};                                    \
  }
#include "gpu/api/libraries/cublas/routines.def"
#undef ROUTINE

const BlasRoutine *blas_routine(const char *stem) {
#define ROUTINE(id, stems, level, efficiency, compute, check, ...)                                 \
  {" " stems " ", level, efficiency, shape_of_##id, compute, check},
  static const BlasRoutine routines[] = {
#include "gpu/api/libraries/cublas/routines.def"
  };
  char word[12] = " ";
  stpcpy(stpcpy(word + 1, stem), " ");
  const BlasRoutine *routine = routines;
  while (!strstr(routine->names, word)) routine++;
  return routine;
}
