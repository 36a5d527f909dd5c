// The functions and operators of cuda_fp16.h and cuda_bf16.h. Those that the host has too are run
// there as well, and print a line if they differ from the device's.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "forms.h"

// A NaN's other bits are left open.
template <class T> __host__ __device__ u64 plain(T value) { return bits_of(value); }
__host__ __device__ u64 plain(float value) { return value != value ? 1 : bits_of(value); }
__host__ __device__ u64 plain(half value) { return __hisnan(value) ? 0x7fff : bits_of(value); }
__host__ __device__ u64 plain(nv_bfloat16 value) {
  return __hisnan(value) ? 0x7fff : bits_of(value);
}
__host__ __device__ u64 plain(half2 value) { return plain(value.y) << 16 | plain(value.x); }
__host__ __device__ u64 plain(nv_bfloat162 value) { return plain(value.y) << 16 | plain(value.x); }

#define OPERANDS(One, Two)                                                                         \
  Two p = from_bits<Two>(o.a), q = from_bits<Two>(o.b), r = from_bits<Two>(o.c);                   \
  One a = p.x, b = q.x, c = r.x;                                                                   \
  float f = float(a) + float(b) / 2048;                                                            \
  i64 whole = i64(o.wide) >> o.m % 64;                                                             \
  (void)c, (void)f, (void)whole;

#define MODES(X, name, x) X(name##_rn(x)) X(name##_rz(x)) X(name##_rd(x)) X(name##_ru(x))
// clang-format off
#define RELATION(X, r)                                                                             \
  X(__h##r(a, b) + 2 * __hb##r##2(p, q) + 4ull * __h##r##2_mask(p, q)) X(__h##r##2(p, q))
#define BASIC(X, op)                                                                               \
  X(__h##op(a, b)) X(__h##op##_sat(a, b)) X(__h##op##2_rn(p, q)) X(__h##op##2_sat(p, q))
#define ANYWHERE(X, n, One, Two)                                                                   \
  MODES(X, __float2##n, f) MODES(X, __int2##n, int(whole)) MODES(X, __ull2##n, whole)              \
  X(__short2##n##_rd(whole)) X(__ushort2##n##_ru(whole)) X(__uint2##n##_rz(whole))                 \
  X(__ll2##n##_rn(whole)) X(__double2##n(f *(1 + 0x1p-40))) X(__##n##2float(a))                    \
  X(__##n##2char_rz(a)) X(__##n##2uchar_rz(a)) X(__##n##2short_rz(a)) X(__##n##2ushort_rz(a))      \
  X(__##n##2int_rz(a)) X(__##n##2uint_rz(a)) X(__##n##2ll_rz(a)) X(__##n##2ull_rz(a))              \
  X(__floats2##n##2_rn(f, -f)) X(__float2##n##2_rn(f)) X(__float22##n##2_rn(__##n##22float2(p)))   \
  X(__lows2##n##2(p, q)) X(__highs2##n##2(p, q)) X(__high2##n##2(p)) X(__lowhigh2highlow(p))       \
  X(__high2float(p)) X(make_##n##2(a, __low2##n(q))) X(__##n##2##n##2(a)) BASIC(X, add)            \
  BASIC(X, sub) BASIC(X, mul) X(__hdiv(a, b)) X(__h2div(p, q)) X(__habs2(p)) X(__hneg2(p))         \
  X(__hmin2(p, q)) X(__hmax2(p, q)) X(__hmin2_nan(p, q)) X(__hmax_nan(a, b)) RELATION(X, eq)       \
  RELATION(X, ne) RELATION(X, lt) RELATION(X, le) RELATION(X, gt) RELATION(X, ge) RELATION(X, equ) \
  RELATION(X, neu) RELATION(X, ltu) RELATION(X, leu) RELATION(X, gtu) RELATION(X, geu)             \
  X(__hisinf(a)) X(__hisnan2(p)) X(-a / b) X(p *q) X(One(int(whole))) X(bool(a))                   \
  X((a != b) + 2 * (a <= b) + 4 * (p != q) + 8 * (p > q)) X(++c) X(c -= b) X(r--) X(r += q)

#define ON_THE_DEVICE(X, n)                                                                        \
  MODES(X, __##n##2int, a) X(__##n##2uint_ru(a)) X(__##n##2short_rn(a)) X(__##n##2ushort_rd(a))    \
  X(__##n##2ll_rd(a)) X(__##n##2ull_rn(a)) X(__hfma(a, b, c)) X(__hfma2_sat(p, q, r))              \
  X(__hfma2_relu(p, q, r)) X(__hcmadd(p, q, r)) X(h2ceil(p)) X(h2floor(p)) X(h2rint(p))            \
  X(h2trunc(p)) X(h2sqrt(p)) X(h2rcp(p)) X(__shfl_xor_sync(~0u, a, 5))                             \
  X(__shfl_sync(~0u, p, o.m % 32, 8)) X(__shfl_up_sync(~0u, p, 3))                                 \
  X(__shfl_down_sync(~0u, a, 2, 16))
// clang-format on

#define PLAIN(...) ROW(#__VA_ARGS__, plain(__VA_ARGS__))
// nvcc's host lacks a few of them, so a card's recording does without.
#ifdef __clang__
#define ON_HOST(...) *values++ = plain(__VA_ARGS__);
#else
#define ON_HOST(...)
#endif
#define FORMAT(Name, n, One, Two)                                                                  \
  GROUP(Name){OPERANDS(One, Two) ANYWHERE(PLAIN, n, One, Two)} GROUP(Name##OnDevice) {             \
    OPERANDS(One, Two)                                                                             \
    ON_THE_DEVICE(PLAIN, n)                                                                        \
  }                                                                                                \
  void on_host(Name, const Operands &o, u64 *values) {                                             \
    OPERANDS(One, Two)                                                                             \
    ANYWHERE(ON_HOST, n, One, Two)                                                                 \
  }

FORMAT(Halves, half, half, half2)
FORMAT(Bfloats, bfloat16, nv_bfloat16, nv_bfloat162)

template <class Group> void compare_with_host(Kind kind) {
#ifdef __clang__
  std::vector<Operands> cases = make_cases(kind);
  const char *names[200];
  Rows rows = {names, nullptr};
  Group::run(cases[0], rows);
  const int count = rows.names - names;
  Operands *operands;
  u64 *values;
  cudaMalloc(&operands, CASES * sizeof(Operands));
  cudaMalloc(&values, count * CASES * sizeof(u64));
  cudaMemcpy(operands, cases.data(), CASES * sizeof(Operands), cudaMemcpyHostToDevice);
  run_group<Group><<<CASES / BLOCK, BLOCK>>>(operands, values);
  std::vector<u64> device(count * CASES), host(count), differences(count);
  cudaMemcpy(device.data(), values, device.size() * sizeof(u64), cudaMemcpyDeviceToHost);
  for (int i = 0; i < CASES; i++) {
    on_host(Group(), cases[i], host.data());
    for (int row = 0; row < count; row++) differences[row] += host[row] != device[row * CASES + i];
  }
  for (int row = 0; row < count; row++)
    if (differences[row]) printf("the host differs in %s: %llu\n", names[row], differences[row]);
  cudaFree(operands);
  cudaFree(values);
#endif
}

// Each thread has cells of its own, so the order of the additions is fixed.
template <class Two> __global__ void add_atomically(const Operands *cases, Two *cells) {
  __shared__ Two own[BLOCK];
  int i = blockIdx.x * BLOCK + threadIdx.x;
  Two p = from_bits<Two>(cases[i].a), q = from_bits<Two>(cases[i].b), *at = cells + 3 * i;
  at[0] = at[1] = own[threadIdx.x] = p;
  atomicAdd(&at[0], q);
  at[1].x = atomicAdd(&at[1].y, q.x);
  atomicAdd(&own[threadIdx.x].x, q.y);
  __stcs(&at[2], own[threadIdx.x]);
}

template <class Two> void print_atomics(Kind kind) {
  std::vector<Operands> cases = make_cases(kind);
  std::vector<Two> sums(3 * CASES);
  Operands *operands;
  Two *cells;
  cudaMalloc(&operands, CASES * sizeof(Operands));
  cudaMalloc(&cells, sums.size() * sizeof(Two));
  cudaMemcpy(operands, cases.data(), CASES * sizeof(Operands), cudaMemcpyHostToDevice);
  add_atomically<<<CASES / BLOCK, BLOCK>>>(operands, cells);
  cudaMemcpy(sums.data(), cells, sums.size() * sizeof(Two), cudaMemcpyDeviceToHost);
  u64 hash = 0;
  for (Two sum : sums) hash = scramble(hash + plain(sum) + 1);
  printf("atomicAdd: %08x\n", u32(hash));
  cudaFree(operands);
  cudaFree(cells);
}

int main() {
  PRINT(Halves, HALVES);
  PRINT(HalvesOnDevice, HALVES);
  print_atomics<half2>(HALVES);
  compare_with_host<Halves>(HALVES);
  PRINT(Bfloats, BFLOATS);
  PRINT(BfloatsOnDevice, BFLOATS);
  print_atomics<nv_bfloat162>(BFLOATS);
  compare_with_host<Bfloats>(BFLOATS);
}
