// geam and dgmm, which the BLAS lacks: each element of C comes from one of each input. They work in
// tiles, so that a transposed input stays in the cache.
#include <complex.h>

#include "gpu/api/libraries/cublas/compute.h"

enum { TILE = 32, ELEMENTS_AT_ONCE = 1 << 16 };

// An input as C sees it. With no pointer, it is left out.
typedef struct {
  const void *pointer;
  int64_t down, across;
  bool conjugates;
} BlasTerm;

typedef struct {
  const BlasCall *call;
  BlasTerm a, b;
  bool multiplies; // the two, and does not add them
} BlasPair;

#define ELEMENT(T, conjugate, term)                                                                \
  ((term).conjugates ? conjugate(((const T *)(term).pointer)[i * (term).down + j * (term).across]) \
                     : ((const T *)(term).pointer)[i * (term).down + j * (term).across])
#define EACH_ELEMENT(T, value)                                                                     \
  for (int64_t top = 0; top < rows; top += height)                                                 \
    for (int64_t j = (int64_t)begin; j < (int64_t)end; j++)                                        \
      for (int64_t i = top; i < top + height && i < rows; i++) ((T *)call->C)[i + j * ldc] = (value)
#define COMBINE(type, T, conjugate)                                                                \
  case type: {                                                                                     \
    T alpha, beta;                                                                                 \
    memcpy(&alpha, call->alpha.bytes, sizeof alpha);                                               \
    memcpy(&beta, call->beta.bytes, sizeof beta);                                                  \
    if (pair->multiplies)                                                                          \
      EACH_ELEMENT(T, ELEMENT(T, conjugate, a) * ELEMENT(T, conjugate, b));                        \
    else                                                                                           \
      EACH_ELEMENT(T, !b.pointer ? a.pointer ? alpha * ELEMENT(T, conjugate, a) : 0                \
                      : !a.pointer                                                                 \
                          ? beta * ELEMENT(T, conjugate, b)                                        \
                          : alpha * ELEMENT(T, conjugate, a) + beta * ELEMENT(T, conjugate, b));   \
    break;                                                                                         \
  }

static void combine_columns(void *context, uint64_t begin, uint64_t end) {
  const BlasPair *pair = context;
  const BlasCall *call = pair->call;
  BlasTerm a = pair->a, b = pair->b;
  int64_t rows = call->m, ldc = call->ldc, height = a.down > 1 || b.down > 1 ? TILE : rows;
  switch (call->type) {
    BLAS_TYPES(COMBINE)
  default: break;
  }
}

static void combine(BlasPair pair) {
  uint64_t columns = ELEMENTS_AT_ONCE / (uint64_t)pair.call->m;
  library_share_out((uint64_t)pair.call->n, columns > TILE ? columns : TILE, combine_columns,
                    &pair);
}

static BlasTerm term_of(const BlasArray *matrix, cublasOperation_t operation) {
  if (!matrix->pointer || !operation) return (BlasTerm){matrix->pointer, 1, matrix->step, false};
  return (BlasTerm){matrix->pointer, matrix->step, 1, operation == CUBLAS_OP_C};
}

void blas_geam(BlasCall *member) {
  combine((BlasPair){member, term_of(&member->arrays[SLOT_A], member->transa),
                     term_of(&member->arrays[SLOT_B], member->transb), false});
}

void blas_dgmm(BlasCall *member) {
  bool is_left = member->side == CUBLAS_SIDE_LEFT;
  int64_t step = member->incx, length = is_left ? member->m : member->n;
  BlasTerm diagonal = {blas_at(&member->arrays[SLOT_x], step < 0 ? (1 - length) * step : 0, 0),
                       is_left ? step : 0, is_left ? 0 : step, false};
  combine((BlasPair){member, term_of(&member->arrays[SLOT_A], CUBLAS_OP_N), diagonal, true});
}
