// Every routine of cuBLAS in every type: its status, and a weighted sum of all the arrays after it.
#include <cublas_v2.h>

#include "arrays.h"

cublasHandle_t h;
const cublasOperation_t N = CUBLAS_OP_N, OPS[] = {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C};
const cublasFillMode_t UPLOS[] = {CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER};
const cublasDiagType_t DIAGS[] = {CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT};
const cublasSideMode_t SIDES[] = {CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT};

#define SET_UP(T, R)                                                                               \
  const int m = 5, n = 4, k = 3, ld = 7, stride = 40, batch = 3;                                   \
  Array<T> A(120, 1, 1, true), B(120, 2), C(120, 3), x(40, 4), y(40, 5), lu(120, 6);               \
  Array<int> pivots(12), info(3);                                                                  \
  List<T> As(A, stride, batch), Bs(B, stride, batch), Cs(C, stride, batch), lus(lu, stride, batch); \
  List<T> xs(x, 12, batch), ys(y, 12, batch);                                                      \
  T alpha = make<T>(2, -1), beta = make<T>(-3, 1), result = make<T>(0);                            \
  R real = 0, half = 0.5, two = 2;                                                                 \
  int index = 0

// One line for all the choices that `loops` goes through.
#define EACH(loops, name, ...)                                                                     \
  {                                                                                                \
    printf(#name);                                                                                 \
    loops {                                                                                        \
      int status = cublas##name(h, __VA_ARGS__);                                                   \
      printf(" %d:%.7g", status, A.sum() + 2 * B.sum() + 3 * C.sum() + 5 * x.sum() + 7 * y.sum() + \
                                     100 * (weigh(result) + real + index));                        \
      A.reset(), B.reset(), C.reset(), x.reset(), y.reset();                                       \
      result = make<decltype(result)>(0), real = 0, index = 0;                                     \
    }                                                                                              \
    printf("\n");                                                                                  \
  }
#define INCS for (int inc : {1, 2, -2})
#define OP for (auto op : OPS)
#define UPLO for (auto uplo : UPLOS)
#define SIDE for (auto side : SIDES)
#define TRIANGLES UPLO OP for (auto diag : DIAGS)
#define BOTH_OPS OP for (auto other : OPS)
#define N_OR(that) for (auto op : {N, that})

#define COMMON(L, I, NORM)                                                                         \
  EACH(INCS, I##amax, 9, x, inc, &index)                                                           \
  EACH(INCS, I##amin, 9, x, inc, &index)                                                           \
  EACH(INCS, NORM##asum, 9, x, inc, &real)                                                         \
  EACH(INCS, NORM##nrm2, 9, x, inc, &real)                                                         \
  EACH(INCS, L##axpy, 9, &alpha, x, inc, y, 3)                                                     \
  EACH(INCS, L##copy, 9, x, inc, y, 3)                                                             \
  EACH(INCS, L##swap, 9, x, inc, y, 3)                                                             \
  EACH(INCS, L##scal, 9, &alpha, x, inc)                                                           \
  EACH(INCS, L##rot, 9, x, inc, y, 3, &half, &alpha)                                               \
  EACH(OP INCS, L##gemv, op, m, n, &alpha, A, ld, x, inc, &beta, y, -inc)                          \
  EACH(OP, L##gemv, op, m, n, &alpha, A, ld, x + 1, 0, &beta, y, 1)                                \
  EACH(OP, L##gbmv, op, m, n, 2, 1, &alpha, A, ld, x, 1, &beta, y, 2)                              \
  EACH(UPLO, L##symv, uplo, n, &alpha, A, ld, x, 2, &beta, y, 1)                                   \
  EACH(UPLO, L##syr, uplo, n, &alpha, x, 2, C, ld)                                                 \
  EACH(TRIANGLES, L##trmv, uplo, op, diag, n, A, ld, x, 2)                                         \
  EACH(TRIANGLES, L##trsv, uplo, op, diag, n, A, ld, x, 2)                                         \
  EACH(TRIANGLES, L##tbmv, uplo, op, diag, n, 2, A, ld, x, 1)                                      \
  EACH(TRIANGLES, L##tbsv, uplo, op, diag, n, 2, A, ld, x, 1)                                      \
  EACH(TRIANGLES, L##tpmv, uplo, op, diag, n, A, x, 1)                                             \
  EACH(TRIANGLES, L##tpsv, uplo, op, diag, n, A, x, 1)                                             \
  EACH(OP, L##gemvBatched, op, m, n, &alpha, As.device, ld, xs.device, 2, &beta, ys.device, 1, batch) \
  EACH(OP, L##gemvStridedBatched, op, m, n, &alpha, A, ld, stride, x, 1, 0, &beta, y, 2, 12, batch) \
  EACH(BOTH_OPS, L##gemm, op, other, m, n, k, &alpha, A, ld, B, ld - 1, &beta, C, ld + 1)          \
  EACH(, L##gemm, N, N, m, n, 0, &alpha, A, ld, B, ld, &beta, C, ld)                               \
  EACH(OP, L##gemmBatched, op, N, m, n, k, &alpha, As.device, ld, Bs.device, ld, &beta, Cs.device, ld, batch) \
  EACH(OP, L##gemmStridedBatched, N, op, m, n, k, &alpha, A, ld, stride, B, ld, 0, &beta, C, ld, stride, batch) \
  EACH(SIDE UPLO, L##symm, side, uplo, m, n, &alpha, A, ld, B, ld, &beta, C, ld)                   \
  EACH(UPLO OP, L##syrk, uplo, op, n, k, &alpha, A, ld, &beta, C, ld)               \
  EACH(UPLO N_OR(CUBLAS_OP_T), L##syr2k, uplo, op, n, k, &alpha, A, ld, B, ld, &beta, C, ld)       \
  EACH(SIDE TRIANGLES, L##trmm, side, uplo, op, diag, m, n, &alpha, A, ld, B, ld, C, ld + 1)       \
  EACH(SIDE TRIANGLES, L##trsm, side, uplo, op, diag, m, n, &alpha, A, ld, B, ld)                  \
  EACH(SIDE, L##trsmBatched, side, UPLOS[0], N, DIAGS[0], m, n, &alpha, As.device, ld, Bs.device, ld, batch) \
  EACH(BOTH_OPS, L##geam, op, other, m, n, &alpha, A, ld, &beta, B, ld - 1, C, ld + 1)             \
  EACH(OP, L##geam, N, op, m, n, &alpha, C, ld, &beta, B, ld, C, ld)                               \
  EACH(SIDE INCS, L##dgmm, side, m, n, A, ld, x, inc, C, ld)                                       \
  for (int i = 0; i < 120; i++) /* no two are equally good pivots */                               \
    lu.host[i] = make<decltype(alpha)>(scramble(i) % 997 / 256.0 - 2, 0);                          \
  lu.reset();                                                                                      \
  EACH(, L##matinvBatched, n, lus.device, ld, Cs.device, ld, info, batch)                          \
  for (int *used : {pivots.device, (int *)nullptr}) {                                              \
    lu.reset();                                                                                    \
    int status = cublas##L##getrfBatched(h, n, lus.device, ld, used, info, batch);                 \
    printf(#L "getrfBatched %d %.7g %g %g\n", status, lu.sum(), pivots.sum(), info.sum());         \
    EACH(, L##getriBatched, n, lus.device, ld, used, Cs.device, ld, info, batch)                   \
    EACH(OP, L##getrsBatched, op, n, k, lus.device, ld, used, Bs.device, ld, &index, batch)        \
  }                                                                                                \
  cudaMemset(lu, 0, stride * sizeof alpha);                                                        \
  cublas##L##getrfBatched(h, n, lus.device, ld, pivots, info, batch);                              \
  printf(#L "getrfBatched singular %d\n", info.fetch()[2]);                                        \
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);                                             \
  EACH(, L##gemm, N, N, m, n, k, A + 100, A, ld, B, ld, A + 101, C, ld)                            \
  EACH(, NORM##nrm2, 9, x, 1, (decltype(&real))C.device)                                           \
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST)

#define REAL(L, T)                                                                                 \
  EACH(INCS, L##dot, 9, x, inc, y, 3, &result)                                                     \
  EACH(UPLO, L##sbmv, uplo, n, 2, &alpha, A, ld, x, 1, &beta, y, 1)                                \
  EACH(UPLO, L##spmv, uplo, n, &alpha, A, x, 1, &beta, y, 1)                                       \
  EACH(INCS, L##ger, m, n, &alpha, x, inc, y, 1, C, ld)                                            \
  EACH(UPLO, L##spr, uplo, n, &alpha, x, 1, C)                                                     \
  EACH(UPLO, L##syr2, uplo, n, &alpha, x, 1, y, 2, C, ld)                                          \
  EACH(UPLO, L##spr2, uplo, n, &alpha, x, 1, y, 2, C)                                              \
  T a = 3, b = 4, c, s, param[] = {-1, 2, 3, -1, 1}, d1 = 1, d2 = 2, x1 = 4, y1 = 1;               \
  EACH(, L##rotm, 9, x, 1, y, 2, param)                                                            \
  cublas##L##rotg(h, &a, &b, &c, &s);                                                              \
  cublas##L##rotmg(h, &d1, &d2, &x1, &y1, param);                                                  \
  printf(#L "rotg %g %g %g %g rotmg %g %g %g %g\n", a, b, c, s, d1, d2, x1, param[0])

#define COMPLEX(L, MIXED)                                                                          \
  EACH(INCS, L##dotu, 9, x, inc, y, 3, &result)                                                    \
  EACH(INCS, L##dotc, 9, x, inc, y, 3, &result)                                                    \
  EACH(, MIXED##scal, 9, &two, x, 2)                                                               \
  EACH(, MIXED##rot, 9, x, 1, y, 2, &half, &two)                                                   \
  EACH(UPLO, L##hemv, uplo, n, &alpha, A, ld, x, 1, &beta, y, 1)                                   \
  EACH(UPLO, L##hbmv, uplo, n, 2, &alpha, A, ld, x, 1, &beta, y, 1)                                \
  EACH(UPLO, L##hpmv, uplo, n, &alpha, A, x, 1, &beta, y, 1)                                       \
  EACH(, L##geru, m, n, &alpha, x, 2, y, 1, C, ld)                                                 \
  EACH(, L##gerc, m, n, &alpha, x, 2, y, 1, C, ld)                                                 \
  EACH(UPLO, L##her, uplo, n, &two, x, 1, C, ld)                                                   \
  EACH(UPLO, L##hpr, uplo, n, &two, x, 1, C)                                                       \
  EACH(UPLO, L##her2, uplo, n, &alpha, x, 1, y, 2, C, ld)                                          \
  EACH(UPLO, L##hpr2, uplo, n, &alpha, x, 1, y, 2, C)                                              \
  EACH(SIDE UPLO, L##hemm, side, uplo, m, n, &alpha, A, ld, B, ld, &beta, C, ld)                   \
  EACH(UPLO OP, L##herk, uplo, op, n, k, &two, A, ld, &half, C, ld)                 \
  EACH(UPLO N_OR(CUBLAS_OP_C), L##her2k, uplo, op, n, k, &alpha, A, ld, B, ld, &half, C, ld)       \
  EACH(OP, L##gemm3m, op, N, m, n, k, &alpha, A, ld, B, ld, &beta, C, ld)

void in_floats() { SET_UP(float, float); COMMON(S, Is, S); REAL(S, float); (void)two; }
void in_doubles() { SET_UP(double, double); COMMON(D, Id, D); REAL(D, double); (void)two; }
void in_complex_floats() { SET_UP(cuComplex, float); COMMON(C, Ic, Sc); COMPLEX(C, Cs); }
void in_complex_doubles() { SET_UP(cuDoubleComplex, double); COMMON(Z, Iz, Dz); COMPLEX(Z, Zd); }

// Long enough for several threads, and for a running sum of floats to go wrong.
void long_vectors() {
  const int n = 1 << 22;
  Array<float> x(n, 1, 0.1, true), y(n, 2, 0.7, true);
  float dot, backward, sum, norm;
  cublasSdot(h, n, x, 1, y, 1, &dot);
  cublasSdot(h, n / 2 - 5, x, -2, y, 1, &backward);
  cublasSasum(h, n, x, 1, &sum);
  cublasSnrm2(h, n, x, 1, &norm);
  printf("long %.7g %.7g %.7g %.7g\n", dot, backward, sum, norm);
}

void transfers() {
  Array<float> d(40);
  float from[40], to[40] = {};
  for (int i = 0; i < 40; i++) from[i] = i;
  int statuses = cublasSetVector(5, sizeof(float), from, 2, d, 3) |
                 cublasSetMatrixAsync(3, 4, sizeof(float), from, 5, d + 16, 6, 0) |
                 cublasGetVectorAsync(4, sizeof(float), d, 1, to, 2, 0) |
                 cublasGetMatrix(2, 3, sizeof(float), d + 16, 6, to + 8, 2);
  printf("transfers %d %g", statuses, d.sum());
  for (int i = 0; i < 14; i++) printf(" %g", to[i]);
  printf("\n");
}

int main() {
  cublasCreate(&h);
  in_floats(), in_doubles(), in_complex_floats(), in_complex_doubles(), long_vectors(), transfers();
  return cublasDestroy(h);
}
