// Vectors come in, and one number goes out. A card adds in a tree, so its error hardly grows with
// the length. Here the host's routine takes short pieces, whose results are joined as doubles.
#include <complex.h>
#include <math.h>

#include "gpu/api/libraries/cublas/compute.h"
#include "gpu/api/libraries/cublas/host_blas.h"

enum { PIECE = 1 << 14, PIECES_AT_ONCE = 16 };

typedef struct {
  const BlasCall *whole;
  AnyNumber *results;
} BlasPieces;

// A vector with a negative increment starts at its highest address.
static void narrow(BlasArray *vector, int64_t length, int64_t begin, int64_t end) {
  if (!vector->pointer) return;
  int64_t skipped = vector->step < 0 ? (end - length) * vector->step : begin * vector->step;
  vector->pointer = blas_at(vector, skipped, 0);
}

static void evaluate(void *context, uint64_t first, uint64_t last) {
  const BlasPieces *pieces = context;
  for (uint64_t i = first; i < last; i++) {
    BlasCall piece = *pieces->whole;
    int64_t begin = (int64_t)i * PIECE, end = begin + PIECE < piece.n ? begin + PIECE : piece.n;
    narrow(&piece.arrays[SLOT_x], piece.n, begin, end);
    narrow(&piece.arrays[SLOT_y], piece.n, begin, end);
    piece.n = (int)(end - begin);
    pieces->results[i] = host_blas_evaluate(&piece);
  }
}

static void reduce(BlasCall *call, bool is_norm) {
  uint64_t count = call->x ? ((uint64_t)call->n + PIECE - 1) / PIECE : 0;
  BlasPieces pieces = {call, alloc_zeroed(count + 1, sizeof(AnyNumber))};
  int outer_threads = host_blas_enter(1);
  library_share_out(count, PIECES_AT_ONCE, evaluate, &pieces);
  host_blas_leave(outer_threads);
  AnyNumber total = 0;
  for (uint64_t i = 0; i < count; i++)
    total = is_norm ? hypot(creal(total), creal(pieces.results[i])) : total + pieces.results[i];
  number_put((void *)call->result, call->resulttype, total);
  free(pieces.results);
}

void blas_sum(BlasCall *member) { reduce(member, false); }
void blas_norm(BlasCall *member) { reduce(member, true); }

void blas_find_index(BlasCall *member) {
  number_put((void *)member->result, CUDA_R_32I, member->x ? host_blas_evaluate(member) : 0);
}
