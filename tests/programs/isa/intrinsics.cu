// The intrinsics and math functions whose results are exact, and C's operators as the compiler
// spells them.
#include "forms.h"

// The compilers may fold or reorder operations on NaNs, so the bits of one are not compared here.
template <class T> __device__ T tidy(T x) { return isnan(x) ? T(12345) : x; }

// clang-format off
#define REAL(...) ROW(#__VA_ARGS__, tidy(__VA_ARGS__))
#define MODES(X, name, ...) \
  X(name##_rn(__VA_ARGS__)) X(name##_rz(__VA_ARGS__)) X(name##_ru(__VA_ARGS__)) X(name##_rd(__VA_ARGS__))

GROUP(Word) {
  ON_DEVICE(u32 a = o.a, b = o.b, c = o.c, n = o.n; int i = a, j = b, k = c;
            auto as_char4 = from_bits<char4>; auto as_uchar4 = from_bits<uchar4>;)
  VALUE(__popc(a)) VALUE(__clz(i)) VALUE(__ffs(i)) VALUE(__brev(a)) VALUE(__byte_perm(a, b, c))
  VALUE(__fns(a, n % 32, int(o.m % 15) - 7)) VALUE(__nv_bswap32(a)) VALUE(__nv_bswap16(a))
  VALUE(__funnelshift_l(a, b, n)) VALUE(__funnelshift_lc(a, b, n))
  VALUE(__funnelshift_r(a, b, n)) VALUE(__funnelshift_rc(a, b, n))
  VALUE(__mul24(i, j)) VALUE(__umul24(a, b)) VALUE(__mulhi(i, j)) VALUE(__umulhi(a, b))
  VALUE(__sad(i, j, c)) VALUE(__usad(a, b, c))
  VALUE(__hadd(i, j)) VALUE(__rhadd(i, j)) VALUE(__uhadd(a, b)) VALUE(__urhadd(a, b))
  VALUE(__dp4a(i, j, k)) VALUE(__dp4a(a, b, c)) VALUE(__dp2a_lo(i, j, k)) VALUE(__dp2a_hi(a, b, c))
  VALUE(__dp4a(as_char4(a), as_char4(b), k)) VALUE(__dp2a_lo(from_bits<ushort2>(a), as_uchar4(b), c))
  VALUE(abs(i)) VALUE(min(i, j)) VALUE(max(i, j)) VALUE(min(a, j)) VALUE(max(i, b)) VALUE(umin(i, j))
  VALUE(min(short(a), short(b))) VALUE(max(u8(a), u8(b)))
  MODES(VALUE, __int2float, i) MODES(VALUE, __uint2float, a)
  VALUE(__int2double_rn(i)) VALUE(__uint2double_rn(a)) VALUE(__hiloint2double(i, j))
  VALUE(__int_as_float(i)) VALUE(__uint_as_float(a))
  VALUE(i / 7) VALUE(i % 7) VALUE(a / 1000) VALUE(i / 16) VALUE(short(short(a) / 3))
  VALUE(a << n % 32 | a >> -n % 32) VALUE(a >> 5 & 0x3f) VALUE(int(a << 9) >> 20)
  VALUE(a + b < a ? ~0u : a + b) VALUE(a > b ? a - b : 0) VALUE(float(i < j)) VALUE(u8(u8(a) * u8(b) / 255))
}

GROUP(Long) {
  ON_DEVICE(u64 a = o.a, b = o.b; i64 i = a, j = b;
            unsigned __int128 big = (unsigned __int128)a << 64 | b;)
  VALUE(__popcll(a)) VALUE(__clzll(i)) VALUE(__ffsll(i)) VALUE(__brevll(a)) VALUE(__nv_bswap64(a))
  VALUE(__mul64hi(i, j)) VALUE(__umul64hi(a, b)) VALUE(llabs(i)) VALUE(abs(i)) VALUE(abs(long(i)))
  VALUE(min(i, j)) VALUE(max(a, b)) VALUE(min(long(i), size_t(b))) VALUE(llmax(a, b)) VALUE(ullmin(i, j))
  MODES(VALUE, __ll2float, i) MODES(VALUE, __ull2float, a)
  MODES(VALUE, __ll2double, i) MODES(VALUE, __ull2double, a) VALUE(__longlong_as_double(i))
  VALUE(i / 7) VALUE(a % 1000003) VALUE(a / (b | 1)) VALUE(a << (b >> 58) | a >> -(b >> 58) % 64)
  VALUE(a << 13 | a >> 51) VALUE(u64((big + o.c) >> 64)) VALUE(u64((big - o.c) >> 64))
  VALUE(u64(big * o.c >> 64)) VALUE(u64(big >> o.n % 128))
}

// `f` is the suffix of the type's math functions.
#define MATH(f) \
  REAL(fabs##f(x)) REAL(floor##f(x)) REAL(ceil##f(x)) REAL(trunc##f(x)) REAL(round##f(x)) \
  REAL(rint##f(x)) REAL(nearbyint##f(x)) REAL(sqrt##f(x)) REAL(fma##f(x, y, z)) REAL(fdim##f(x, y)) \
  REAL(fmin##f(x, y)) REAL(fmax##f(x, y)) REAL(min(x, y)) REAL(max(x, y)) REAL(copysign##f(x, y)) \
  REAL(fmod##f(x, y)) REAL(remainder##f(x, y)) REAL(nextafter##f(x, y)) REAL(logb##f(x)) \
  REAL(ldexp##f(x, shift)) REAL(scalbn##f(x, shift)) REAL(scalbln##f(x, (long)o.wide)) \
  VALUE(ilogb##f(x)) VALUE(lrint##f(x)) VALUE(llrint##f(x)) VALUE(lround##f(x)) VALUE(llround##f(x)) \
  REAL(frexp##f(x, &part)) VALUE(part) REAL(modf##f(x, &whole)) REAL(whole) \
  REAL(remquo##f(x, y, &part)) VALUE(part % 8) VALUE(nan##f("")) \
  VALUE(bool(isnan(x))) VALUE(bool(isinf(x))) VALUE(bool(isfinite(x))) VALUE(bool(signbit(tidy(x)))) \
  REAL(x / y) REAL(1 / x) REAL(-x) REAL(x * y + z) REAL(abs(x)) VALUE(!(x < y))

#define ROUNDED(prefix) \
  MODES(REAL, prefix##add, x, y) MODES(REAL, prefix##sub, x, y) MODES(REAL, prefix##mul, x, y) \
  MODES(REAL, prefix##div, x, y) MODES(REAL, prefix##rcp, x) MODES(REAL, prefix##sqrt, x) \
  REAL(prefix##add_rn(prefix##mul_rn(x, y), z))

#define TO_INTEGERS(prefix) \
  MODES(VALUE, prefix##2int, x) MODES(VALUE, prefix##2uint, x) \
  MODES(VALUE, prefix##2ll, x) MODES(VALUE, prefix##2ull, x)

#define OPERANDS(T) \
  ON_DEVICE(T x = from_bits<T>(o.a), y = from_bits<T>(o.b), z = from_bits<T>(o.c), whole; \
            int part, shift = int(o.n % 300) - int(o.m % 300);)

GROUP(Float) {
  OPERANDS(float) MATH(f) ROUNDED(__f) TO_INTEGERS(__float) MODES(REAL, __fmaf, x, y, z)
  MODES(REAL, __fmaf_ieee, x, y, z) REAL(__frsqrt_rn(x)) VALUE(__saturatef(x)) REAL(fdividef(x, y))
  VALUE(__float_as_int(x)) VALUE(__float_as_uint(x)) REAL(max(x, 0.1))
}

GROUP(Double) {
  OPERANDS(double) MATH() ROUNDED(__d) TO_INTEGERS(__double) MODES(REAL, __fma, x, y, z)
  MODES(REAL, __double2float, x) VALUE(__double2hiint(x)) VALUE(__double2loint(x))
  VALUE(__double_as_longlong(x))
}
// clang-format on

int main() {
  PRINT(Word, INT32);
  PRINT(Long, INT64);
  PRINT(Float, FLOAT);
  PRINT(Double, DOUBLE);
}
