// cvt between every pair of types in every mode, and mov's packing and unpacking.
#include "forms.h"

// clang-format off
// X(bits of the register, type, ...). Bytes live in 16-bit registers.
#define INTEGERS(X, ...) \
  X(16, ".s8", __VA_ARGS__) X(16, ".u8", __VA_ARGS__) X(16, ".s16", __VA_ARGS__) X(16, ".u16", __VA_ARGS__) \
  X(32, ".s32", __VA_ARGS__) X(32, ".u32", __VA_ARGS__) X(64, ".s64", __VA_ARGS__) X(64, ".u64", __VA_ARGS__)

#define CVT(D, to, W, from, mode) UNARY(D, W, "cvt" mode to from)
#define ROUND(D, to, W, from, flags) \
  CVT(D, to, W, from, ".rn" flags) CVT(D, to, W, from, ".rz" flags) \
  CVT(D, to, W, from, ".rm" flags) CVT(D, to, W, from, ".rp" flags)

#define FROM_INTEGER(W, from) \
  INTEGERS(CVT, W, from, "") ROUND(32, ".f32", W, from, "") ROUND(64, ".f64", W, from, "") \
  CVT(32, ".f32", W, from, ".rn.ftz") CVT(32, ".f32", W, from, ".rn.sat") CVT(64, ".f64", W, from, ".rn.sat")

// .sat is allowed only where the result's type cannot hold every value of the operand's.
#define SAT(D, to, W, from) CVT(D, to, W, from, ".sat")
#define SAT_TO_8(W, from) SAT(16, ".s8", W, from) SAT(16, ".u8", W, from)
#define SAT_TO_16(W, from) SAT_TO_8(W, from) SAT(16, ".s16", W, from) SAT(16, ".u16", W, from)
#define SAT_TO_32(W, from) SAT_TO_16(W, from) SAT(32, ".s32", W, from) SAT(32, ".u32", W, from)

// A register may be wider than its type: an operand is then cut, and a result extended.
#define ROOMY(D, W, form) PTX(D, W, form " from " #W " bits to " #D, form " %0, %1;")

#define SAME_SIZE(W, T, flags) CVT(W, T, W, T, flags) ROUND(W, T, W, T, "i" flags)

GROUP(Short) {
  FROM_INTEGER(16, ".s8") FROM_INTEGER(16, ".u8") FROM_INTEGER(16, ".s16") FROM_INTEGER(16, ".u16")
  SAT(16, ".u8", 16, ".s8") SAT(16, ".u16", 16, ".s8") SAT(32, ".u32", 16, ".s8") SAT(64, ".u64", 16, ".s8")
  SAT(16, ".s8", 16, ".u8") SAT_TO_8(16, ".s16") SAT_TO_8(16, ".u16") SAT(16, ".s16", 16, ".u16")
  SAT(16, ".u16", 16, ".s16") SAT(32, ".u32", 16, ".s16") SAT(64, ".u64", 16, ".s16")
  PTX(32, 16, "mov.b32 pack 2", "mov.b32 %0, {%1, %2};")
  PTX(64, 16, "mov.b64 pack 4", "mov.b64 %0, {%1, %2, %3, %1};")
  PTX(32, 16, "mov.b32 pack a constant", "mov.b32 %0, {%1, 7};")
  PTX(16, 16, "mov.b16 bytes", ".reg .b8 l, h; mov.b16 {l, h}, %1; mov.b16 %0, {h, l};")
}

GROUP(Word) {
  FROM_INTEGER(32, ".s32") FROM_INTEGER(32, ".u32") SAT_TO_16(32, ".s32") SAT_TO_16(32, ".u32")
  SAT(32, ".u32", 32, ".s32") SAT(64, ".u64", 32, ".s32") SAT(32, ".s32", 32, ".u32")
  ROOMY(32, 32, "cvt.s32.s8") ROOMY(32, 32, "cvt.s32.s16") ROOMY(32, 32, "cvt.u32.u8")
  ROOMY(32, 32, "cvt.s8.s32") ROOMY(32, 32, "cvt.u16.s32") ROOMY(32, 32, "cvt.sat.s8.s32")
  ROOMY(32, 32, "cvt.s16.u8") ROOMY(32, 32, "cvt.u16.s8") ROOMY(32, 32, "cvt.rn.f32.s8")
  BINARY(32, 32, "cvt.pack.sat.s16.s32") BINARY(32, 32, "cvt.pack.sat.u16.s32")
  TERNARY(32, 32, "cvt.pack.sat.s8.s32.b32") TERNARY(32, 32, "cvt.pack.sat.u8.s32.b32")
  TERNARY(32, 32, "cvt.pack.sat.s4.s32.b32") TERNARY(32, 32, "cvt.pack.sat.u4.s32.b32")
  TERNARY(32, 32, "cvt.pack.sat.s2.s32.b32") TERNARY(32, 32, "cvt.pack.sat.u2.s32.b32")
  PTX(64, 32, "mov.b64 pack 2", "mov.b64 %0, {%1, %2};")
  PTX(16, 32, "mov.b32 low half", "mov.b32 {%0, _}, %1;")
  PTX(16, 32, "mov.b32 high half", "mov.b32 {_, %0}, %1;")
  PTX(32, 32, "mov.b32 bytes", ".reg .b8 b<4>; mov.b32 {b0, b1, b2, b3}, %1; mov.b32 %0, {b2, b0, b3, b1};")
}

GROUP(Long) {
  FROM_INTEGER(64, ".s64") FROM_INTEGER(64, ".u64") SAT_TO_32(64, ".s64") SAT_TO_32(64, ".u64")
  SAT(64, ".u64", 64, ".s64") SAT(64, ".s64", 64, ".u64")
  ROOMY(64, 64, "cvt.s64.s8") ROOMY(64, 64, "cvt.s64.s16") ROOMY(64, 64, "cvt.s64.s32")
  ROOMY(64, 64, "cvt.s32.s64") ROOMY(64, 64, "cvt.u32.u64") ROOMY(64, 64, "cvt.rn.f64.u32")
  PTX(64, 64, "mov.b64 halves", ".reg .b32 l, h; mov.b64 {l, h}, %1; mov.b64 %0, {h, l};")
  PTX(64, 64, "mov.b64 quarters", ".reg .b16 h<4>; mov.b64 {h0, h1, h2, h3}, %1; mov.b64 %0, {h2, h0, h3, h1};")
}

GROUP(Float) {
  INTEGERS(ROUND, 32, ".f32", "i") INTEGERS(ROUND, 32, ".f32", "i.ftz") INTEGERS(CVT, 32, ".f32", ".rni.sat")
  SAME_SIZE(32, ".f32", "") SAME_SIZE(32, ".f32", ".ftz")
  SAME_SIZE(32, ".f32", ".sat") SAME_SIZE(32, ".f32", ".ftz.sat")
  CVT(64, ".f64", 32, ".f32", "") CVT(64, ".f64", 32, ".f32", ".ftz")
  CVT(64, ".f64", 32, ".f32", ".sat") CVT(64, ".f64", 32, ".f32", ".ftz.sat")
  ROOMY(32, 32, "cvt.rzi.s8.f32") ROOMY(32, 32, "cvt.rzi.u16.f32")
}

GROUP(Double) {
  INTEGERS(ROUND, 64, ".f64", "i") INTEGERS(CVT, 64, ".f64", ".rni.sat")
  SAME_SIZE(64, ".f64", "") SAME_SIZE(64, ".f64", ".sat")
  ROUND(32, ".f32", 64, ".f64", "") ROUND(32, ".f32", 64, ".f64", ".ftz")
  ROUND(32, ".f32", 64, ".f64", ".sat") ROUND(32, ".f32", 64, ".f64", ".ftz.sat")
}
// clang-format on

int main() {
  PRINT(Short, INT16);
  PRINT(Word, INT32);
  PRINT(Long, INT64);
  PRINT(Float, FLOAT);
  PRINT(Double, DOUBLE);
}
