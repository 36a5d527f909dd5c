// Loads, stores and atomics, in every space, width and mode. Each thread has 32 bytes of its own in
// each space.
#include "forms.h"

struct __align__(32) Slot {
  u64 words[4];
};

__device__ Slot global_slots[CASES];
__constant__ Slot constant_slots[2] = {{{0x8172635445362718, 0xf0e1d2c3b4a59687, 3, 4}},
                                       {{0x0102030405060708, 0x8899aabbccddeeff, 7, 8}}};

// A slot's generic address, and its address in its own space.
struct Place {
  Slot *slot;
  u64 address;
};

__device__ int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ Place in_global() {
  Slot *slot = &global_slots[thread_index()];
  return {slot, __cvta_generic_to_global(slot)};
}

__device__ Place in_shared() {
  __shared__ Slot slots[BLOCK];
  return {&slots[threadIdx.x], __cvta_generic_to_shared(&slots[threadIdx.x])};
}

__device__ Place generic(Place place) { return {place.slot, u64(place.slot)}; }

__device__ void fill(Place place, const Operands &o) {
  *place.slot = {{o.a, o.wide, ~o.wide, o.c}};
}

__device__ u64 contents(Place place) {
  const u64 *words = place.slot->words;
  return words[0] + 3 * words[1] + 5 * words[2] + 7 * words[3];
}

__device__ u64 quieted(u64 bits) {
  return isnan(from_bits<double>(bits)) ? bits | 1ull << 51 : bits;
}

// clang-format off
// Runs `text` with the address in %1, and b and c in %2 and %3. %0 is the result, of W bits.
#define ACCESS(W, name, text, result) { \
    ON_DEVICE(u##W d; \
      asm volatile("{ .reg .b" #W " x<4>; mov.b" #W " %0, 0; " text " }" : "=" REGISTER_##W(d) \
                   : "l"(place.address), REGISTER_##W(u##W(o.b)), REGISTER_##W(u##W(o.c)) : "memory");) \
    ROW(name, u64(result)) }

#define MIX(W, a, b) " mad.lo.u" #W " %0, " a ", 31, " b ";"
#define LOAD_1(W, form) ACCESS(W, form " to " #W, form " %0, [%1+8];", d)
#define LOAD_2(W, form) ACCESS(W, form " to " #W, form " {x0, x1}, [%1];" MIX(W, "x0", "x1"), d)
#define LOAD_4(W, form) \
  ACCESS(W, form " to " #W, form " {x0, x1, x2, x3}, [%1];" MIX(W, "x0", "x1") MIX(W, "%0", "x2") MIX(W, "%0", "x3"), d)
#define STORE(W, form, value) ACCESS(W, form " from " #W, form " [%1+16], " value ";", contents(place))

#define LOADS(ld) \
  LOAD_1(16, ld ".s8") LOAD_1(32, ld ".s8") LOAD_1(64, ld ".s8") LOAD_1(16, ld ".u8") LOAD_1(32, ld ".b8") \
  LOAD_1(16, ld ".b16") LOAD_1(32, ld ".s16") LOAD_1(64, ld ".s16") LOAD_1(64, ld ".u16") \
  LOAD_1(32, ld ".f32") LOAD_1(64, ld ".s32") LOAD_1(64, ld ".u32") LOAD_1(64, ld ".f64") LOAD_1(64, ld ".s64") \
  LOAD_2(16, ld ".v2.u8") LOAD_2(32, ld ".v2.s16") LOAD_2(32, ld ".v2.f32") LOAD_2(64, ld ".v2.b64") \
  LOAD_4(32, ld ".v4.s8") LOAD_4(16, ld ".v4.u16") LOAD_4(32, ld ".v4.b32")

#define STORES(st) \
  STORE(16, st ".u8", "%2") STORE(64, st ".s8", "%3") STORE(16, st ".b16", "%2") STORE(32, st ".s16", "%3") \
  STORE(32, st ".f32", "%2") STORE(64, st ".u32", "%3") STORE(64, st ".f64", "%2") STORE(32, st ".b32", "-5") \
  STORE(16, st ".v2.u8", "{%2, %3}") STORE(16, st ".v2.b16", "{%3, %2}") STORE(32, st ".v2.f32", "{%2, %3}") \
  STORE(64, st ".v2.u64", "{%3, %2}") STORE(32, st ".v4.b8", "{%2, %3, %3, %2}") \
  STORE(16, st ".v4.u16", "{%3, %3, %2, %3}") STORE(32, st ".v4.u32", "{%2, 1, %3, 2}")

#define SPACE(space) \
  ON_DEVICE(fill(place, o);) LOADS("ld" space) STORES("st" space) \
  ACCESS(32, "guarded ld and st" space, ".reg .pred p; setp.lt.s32 p, %2, %3; " \
         "@p ld" space ".u32 %0, [%1]; @!p st" space ".u32 [%1+4], %2;", d + contents(place))

#define ORDERED(space) \
  LOAD_1(32, "ld.volatile" space ".u32") LOAD_2(64, "ld.volatile" space ".v2.u64") \
  LOAD_1(32, "ld.relaxed.cta" space ".u32") LOAD_1(64, "ld.acquire.gpu" space ".u64") \
  LOAD_1(32, "ld.weak" space ".u32") STORE(32, "st.volatile" space ".u32", "%2") \
  STORE(32, "st.relaxed.sys" space ".u32", "%3") STORE(64, "st.release.gpu" space ".u64", "%2")

#define BESIDE(text) ACCESS(32, text, text " ld.global.u32 %0, [%1];", d)

// A row shows the new value, provided that the old one was returned.
#define ATOMIC(W, form, operands) ON_DEVICE(place.slot->words[0] = u##W(o.a);) \
  ACCESS(W, "atom" form, "atom" form " %0, [%1], " operands ";", place.slot->words[0] + u##W(d - o.a) * 0x10001ull)
#define REDUCING(W, form) ATOMIC(W, form, "%2") ON_DEVICE(place.slot->words[0] = u##W(o.a);) \
  ACCESS(W, "red" form, "red" form " [%1], %2;", place.slot->words[0])

#define ATOMICS(W, space) \
  REDUCING(W, space ".and.b" #W) REDUCING(W, space ".or.b" #W) REDUCING(W, space ".xor.b" #W) \
  REDUCING(W, space ".min.s" #W) REDUCING(W, space ".min.u" #W) REDUCING(W, space ".add.u" #W) \
  REDUCING(W, space ".max.s" #W) REDUCING(W, space ".max.u" #W) \
  ATOMIC(W, space ".exch.b" #W, "%2") ATOMIC(W, space ".cas.b" #W, "%2, %3")
#define WORD_ATOMICS(space) \
  ATOMICS(32, space) REDUCING(32, space ".add.s32") REDUCING(32, space ".inc.u32") \
  REDUCING(32, space ".dec.u32") ATOMIC(16, space ".cas.b16", "%2, %3") \
  REDUCING(32, ".relaxed.cta" space ".add.u32") REDUCING(32, ".release.gpu" space ".add.u32") \
  ATOMIC(32, ".acquire.sys" space ".exch.b32", "%2") ATOMIC(32, ".acq_rel.gpu" space ".cas.b32", "%2, %3")
#define LONG_ATOMICS(space) ATOMICS(64, space)
#define FLOAT_ATOMICS(space) REDUCING(32, space ".add.f32")
#define DOUBLE_ATOMICS(space) REDUCING(64, space ".add.f64")

// Generic addresses come last, and point to global memory in some lanes and to shared in others.
#define BOTH_SPACES(X) \
  ON_DEVICE(Place place = in_global();) X(".global") \
  ON_DEVICE(place = in_shared();) X(".shared") \
  ON_DEVICE(place = generic(o.n % 2 ? in_global() : in_shared());) X("")

#define PLAIN_AND_ORDERED(space) SPACE(space) ORDERED(space)
GROUP(Plain) { BOTH_SPACES(PLAIN_AND_ORDERED) }
GROUP(WordAtomic) { BOTH_SPACES(WORD_ATOMICS) }
GROUP(LongAtomic) { BOTH_SPACES(LONG_ATOMICS) }
GROUP(FloatAtomic) { BOTH_SPACES(FLOAT_ATOMICS) }

// Only in global memory does a card leave a signalling NaN as it is, so those are left out.
GROUP(DoubleAtomic) {
  ON_DEVICE(Operands quiet = o; quiet.a = quieted(o.a); quiet.b = quieted(o.b);)
  { ON_DEVICE(const Operands &o = quiet;) BOTH_SPACES(DOUBLE_ATOMICS) }
}

GROUP(Private) {
  ON_DEVICE(Slot own; Place place = {&own, __cvta_generic_to_local(&own)};)
  SPACE(".local")
  ON_DEVICE(Slot *constant = &constant_slots[o.n % 2]; place = {constant, __cvta_generic_to_constant(constant)};)
  LOADS("ld.const")
  ON_DEVICE(fill(in_global(), o); fill(in_shared(), o);
            Slot *choices[] = {&own, constant, in_global().slot, in_shared().slot};
            Slot *any = choices[o.m % 4]; place = generic({any, 0});)
  LOADS("ld") VALUE(__isLocal(any)) VALUE(__isConstant(any)) VALUE(__isGlobal(any)) VALUE(__isShared(any))
  VALUE(__cvta_local_to_generic(__cvta_generic_to_local(&own)) == &own)
  VALUE(__cvta_constant_to_generic(__cvta_generic_to_constant(constant)) == constant)
  VALUE(__cvta_global_to_generic(in_global().address) == in_global().slot)
  VALUE(__cvta_shared_to_generic(u32(in_shared().address)) == in_shared().slot)
  ON_DEVICE(place = in_shared();)
  ACCESS(32, "a 32-bit shared address", "cvt.u32.u64 x0, %1; add.u32 x0, x0, 12; ld.shared.u32 %0, [x0+-4];", d)
  LOAD_1(32, "ld.shared::cta.u32")
}

#define HINTED(load, T) ROW(#load " " #T, load((const T *)place.slot))
#define HINTED_STORE(store, T) ROW(#store " " #T, (store((T *)place.slot, from_bits<T>(o.b * sizeof(T))), contents(place)))

// Nothing writes the slots here: the group before left its values in them.
GROUP(ReadOnly) {
  ON_DEVICE(Place place = in_global();)
  LOADS("ld.global.nc") LOAD_1(32, "ld.global.nc.L1::no_allocate.L2::128B.u32")
  LOAD_1(32, "ld.global.L1::evict_last.u32")
  HINTED(__ldg, char) HINTED(__ldg, short) HINTED(__ldg, float) HINTED(__ldg, double) HINTED(__ldg, uchar4)
  HINTED(__ldca, int) HINTED(__ldcg, float2) HINTED(__ldcs, long) HINTED(__ldlu, u16) HINTED(__ldcv, char2)
  VALUE(__ldg((const float4 *)place.slot).z) VALUE(__ldcg((const double2 *)place.slot).y)
  ON_DEVICE(place.address = __cvta_generic_to_global(global_slots);) LOAD_1(32, "ldu.global.u32")
}

GROUP(Hints) {
  ON_DEVICE(Place place = in_global();)
  HINTED_STORE(__stwb, char) HINTED_STORE(__stcg, short) HINTED_STORE(__stcs, float) HINTED_STORE(__stwt, int2)
  VALUE((__stcs((int4 *)place.slot, make_int4(o.n, o.m, 3, 4)), contents(place)))
  BESIDE("prefetch.global.L1 [%1];") BESIDE("prefetch.L2 [%1];") BESIDE("prefetchu.L1 [%1];")
  BESIDE("membar.cta;") BESIDE("membar.gl;") BESIDE("membar.sys;") BESIDE("fence.sc.cta;")
  BESIDE("fence.acq_rel.gpu;") BESIDE("fence.sys;") BESIDE("nanosleep.u32 20;")
}

// A row shows the old value and the new one.
#define FUNCTION(function, T, ...) ROW(#function " " #T, \
  (*(T *)slot = T(o.a), old = bits_of(function((T *)slot, __VA_ARGS__)), scramble(old) + bits_of(*(T *)slot)))
#define ORDERING_AND_BITS(scope, T) \
  FUNCTION(atomicMin##scope, T, T(o.b)) FUNCTION(atomicMax##scope, T, T(o.b)) \
  FUNCTION(atomicAnd##scope, T, T(o.b)) FUNCTION(atomicOr##scope, T, T(o.b)) FUNCTION(atomicXor##scope, T, T(o.b))
#define INTEGER(scope, T) ORDERING_AND_BITS(scope, T) FUNCTION(atomicAdd##scope, T, T(o.b)) \
  FUNCTION(atomicExch##scope, T, T(o.b)) FUNCTION(atomicCAS##scope, T, T(o.b), T(o.c))
#define SCOPE(scope) \
  INTEGER(scope, int) INTEGER(scope, u32) INTEGER(scope, u64) ORDERING_AND_BITS(scope, i64) \
  FUNCTION(atomicSub##scope, int, o.b) FUNCTION(atomicSub##scope, u32, o.b) \
  FUNCTION(atomicInc##scope, u32, o.b) FUNCTION(atomicDec##scope, u32, o.b) \
  FUNCTION(atomicAdd##scope, float, o.n) FUNCTION(atomicAdd##scope, double, o.n) \
  FUNCTION(atomicExch##scope, float, o.n)

GROUP(Functions) {
  ON_DEVICE(Slot *slot = in_global().slot; u64 old;)
  SCOPE() SCOPE(_block) SCOPE(_system) FUNCTION(atomicCAS, u16, u16(o.b), u16(o.c))
  VALUE((*(float2 *)slot = {1, 2}, atomicAdd((float2 *)slot, make_float2(o.n, o.m)), slot->words[0]))
  VALUE((*(float4 *)slot = {1, 2, 3, 4}, atomicAdd((float4 *)slot, make_float4(0, 1, o.n, o.m)).w + slot->words[1]))
}

// All of a block's threads update three words. Only the totals are certain.
#define CONTENDED(T, call) { \
    ON_DEVICE(T *p = (T *)&words[o.n % 3]; __syncthreads(); if (threadIdx.x < 3) words[threadIdx.x] = 0; \
              __syncthreads(); call; __syncthreads();) \
    ROW(#call " " #T, *p) }

GROUP(Contended) {
  ON_DEVICE(__shared__ u64 shared[3]; u64 *words = blockIdx.x % 2 ? shared : global_slots[blockIdx.x].words;)
  CONTENDED(u32, atomicAdd(p, u32(o.a))) CONTENDED(u64, atomicAdd(p, o.wide)) CONTENDED(int, atomicMin(p, int(o.a)))
  CONTENDED(u64, atomicXor(p, o.wide)) CONTENDED(u32, atomicInc(p, 9)) CONTENDED(u32, atomicDec(p, 9))
  CONTENDED(float, atomicAdd(p, float(o.m % 64))) CONTENDED(double, atomicAdd(p, double(o.m)))
  CONTENDED(u32, atomicAdd(p + 1, atomicAdd(p, 1)); p++)
  CONTENDED(u32, for (u32 seen = 0, old; (old = atomicCAS(p, seen, seen + o.m)) != seen;) seen = old)
}
// clang-format on

int main() {
  PRINT(Plain, INT64);
  PRINT(WordAtomic, INT32);
  PRINT(LongAtomic, INT64);
  PRINT(FloatAtomic, FLOAT);
  PRINT(DoubleAtomic, DOUBLE);
  PRINT(Private, INT64);
  PRINT(ReadOnly, INT64);
  PRINT(Hints, INT64);
  PRINT(Functions, INT64);
  PRINT(Contended, INT32);
}
