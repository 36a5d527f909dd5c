// The routines that take other arguments than the host's: gemv, trmm, which leaves its input alone,
// and the batched LU factorization with what follows from it.
#include "gpu/api/libraries/cublas/compute.h"
#include "gpu/api/libraries/cublas/host_blas.h"

static const int ONE = 1;

static void copy_matrix(const BlasArray *to, const BlasArray *from, int rows, int columns) {
  for (int j = 0; j < columns; j++)
    numbers_convert(blas_at(to, 0, j), to->type, blas_at(from, 0, j), from->type, (uint64_t)rows);
}

// An increment of 0 repeats one element, which the BLAS does not allow.
void blas_gemv(BlasCall *member) {
  int length = member->trans ? member->m : member->n;
  void *repeated = member->incx ? NULL : alloc_resize(NULL, (size_t)length, sizeof(AnyNumber));
  if (repeated) {
    BlasArray x = {repeated, 1, member->type, 0};
    copy_matrix(&x, &member->arrays[SLOT_x], 1, length);
    member->arrays[SLOT_x] = x;
  }
  host_blas_compute(member);
  free(repeated);
}

void blas_trmm(BlasCall *member) {
  copy_matrix(&member->arrays[SLOT_C], &member->arrays[SLOT_B], member->m, member->n);
  member->arrays[SLOT_B] = member->arrays[SLOT_C];
  host_blas_compute(member);
}

// The column, from 1, of the first 0 on the diagonal; or 0.
static int first_zero_pivot(const BlasArray *factors, int n) {
  for (int j = 0; j < n; j++)
    if (number_get(blas_at(factors, j, j), factors->type) == 0) return j + 1;
  return 0;
}

// LAPACK has no such routine.
static void factor_without_pivoting(const BlasArray *a, int n) {
  AnyNumber factor, minus_one;
  number_put(&minus_one, a->type, -1);
  for (int j = 0, rest = n - 1; rest > 0; j++, rest--) {
    AnyNumber pivot = number_get(blas_at(a, j, j), a->type);
    if (pivot == 0) continue;
    number_put(&factor, a->type, 1 / pivot);
    HOST_BLAS(a->type, "scal", &rest, &factor, blas_at(a, j + 1, j), &ONE);
    HOST_BLAS(a->type, number_type(a->type).is_complex ? "geru" : "ger", &rest, &rest, &minus_one,
              blas_at(a, j + 1, j), &ONE, blas_at(a, j, j + 1), &a->step, blas_at(a, j + 1, j + 1),
              &a->step);
  }
}

void blas_getrf(BlasCall *member) {
  const BlasArray *a = &member->arrays[SLOT_A];
  int ignored = 0;
  if (member->pivots)
    HOST_BLAS(a->type, "getrf", &member->n, &member->n, a->pointer, &a->step, member->pivots,
              &ignored);
  else
    factor_without_pivoting(a, member->n);
  *(int *)member->info = first_zero_pivot(a, member->n);
}

void blas_getrs(BlasCall *member) {
  int *in_order = member->pivots ? NULL : alloc_zeroed((size_t)member->n, sizeof(int)), ignored = 0;
  for (int i = 0; in_order && i < member->n; i++) in_order[i] = i + 1;
  HOST_BLAS(member->type, "getrs", host_blas_operation(member->trans), &member->n, &member->nrhs,
            member->A, &member->lda, in_order ? in_order : member->pivots, member->B, &member->ldb,
            &ignored);
  free(in_order);
}

void blas_getri(BlasCall *member) {
  const BlasArray *inverse = &member->arrays[SLOT_C];
  *(int *)member->info = first_zero_pivot(&member->arrays[SLOT_A], member->n);
  for (int j = 0; j < member->n; j++) {
    memset(blas_at(inverse, 0, j), 0, (size_t)member->n * number_type(member->type).bytes);
    number_put(blas_at(inverse, j, j), member->type, 1);
  }
  member->arrays[SLOT_B] = *inverse;
  member->nrhs = member->n;
  if (member->n) blas_getrs(member);
}

void blas_matinv(BlasCall *member) {
  size_t n = (size_t)member->n;
  void *scratch = alloc_zeroed(n * n + 1, sizeof(AnyNumber) + sizeof(int));
  BlasArray factors = {scratch, n ? member->n : 1, member->type, 0};
  copy_matrix(&factors, &member->arrays[SLOT_A], member->n, member->n);
  member->arrays[SLOT_A] = factors;
  member->pivots = (AnyNumber *)scratch + n * n;
  blas_getrf(member);
  blas_getri(member);
  free(scratch);
}
