// The PTX instructions on half and bfloat16, alone and in pairs.
#include "forms.h"

#define BOTH(SHAPE, form, t) SHAPE(16, 16, form "." t) SHAPE(32, 32, form "." t "x2")
// clang-format off
#define SETP(form, t)                                                                              \
  PTX(32, 16, form "." t, form "." t " p, %1, %2; selp.u32 %0, 1, 0, p;")                          \
  PTX(32, 32, form "." t "x2", form "." t "x2 p|q, %1, %2; selp.u32 x, 1, 0, p; selp.u32 y, 2, 0, q; add.u32 %0, x, y;")
#define MODES(D, W, suffix, types)                                                                 \
  UNARY(D, W, "cvt.rn" suffix "." types) UNARY(D, W, "cvt.rz" suffix "." types)                    \
  UNARY(D, W, "cvt.rm" suffix "." types) UNARY(D, W, "cvt.rp" suffix "." types)

#define ARITHMETIC(t)                                                                              \
  BOTH(BINARY, "add.rn", t) BOTH(BINARY, "sub", t) BOTH(BINARY, "mul.rn", t)                       \
  BOTH(TERNARY, "fma.rn", t) BOTH(TERNARY, "fma.rn.relu", t) BOTH(UNARY, "neg", t)                 \
  BOTH(UNARY, "abs", t) BOTH(BINARY, "min", t) BOTH(BINARY, "max", t) BOTH(BINARY, "min.NaN", t)   \
  BOTH(BINARY, "max.xorsign.abs", t) BOTH(BINARY, "min.NaN.xorsign.abs", t) SETP("setp.lt", t)     \
  SETP("setp.geu", t) SETP("setp.ne", t) SETP("setp.nan", t) BINARY(16, 16, "set.eq.u16." t)       \
  BINARY(32, 16, "set.gt.s32." t) BINARY(32, 32, "set.le.u32." t "x2")                             \
  BINARY(32, 32, "set.neu." t "x2." t "x2")                                                        \
  PTX(32, 32, "set.lt.xor." t "x2", "setp.lt.u32 p, %4, 16; set.lt.xor." t "x2." t "x2 %0, %1, %2, p;") \
  UNARY(32, 16, "cvt.f32." t) UNARY(64, 16, "cvt.f64." t) MODES(16, 16, "i", t "." t)              \
  MODES(32, 16, "i", "s32." t) UNARY(32, 16, "cvt.rni.u32." t) UNARY(16, 16, "cvt.rni.s16." t)     \
  UNARY(16, 16, "cvt.rpi.u16." t) UNARY(64, 16, "cvt.rmi.s64." t) UNARY(64, 16, "cvt.rzi.u64." t)

GROUP(Halves) {
  ARITHMETIC("f16") BOTH(BINARY, "add.ftz", "f16") BOTH(BINARY, "add.sat", "f16")
  BOTH(BINARY, "mul.ftz", "f16") BOTH(BINARY, "mul.sat", "f16") BOTH(TERNARY, "fma.rn.ftz", "f16")
  BOTH(TERNARY, "fma.rn.sat", "f16") BOTH(UNARY, "neg.ftz", "f16") BOTH(BINARY, "max.ftz", "f16")
  SETP("setp.eq.ftz", "f16") BINARY(16, 16, "set.ge.f16.f16") UNARY(16, 16, "cvt.rzi.s8.f16")
  UNARY(16, 16, "cvt.rzi.u8.f16") UNARY(32, 16, "cvt.sat.f32.f16") UNARY(32, 16, "cvt.ftz.f32.f16")
  UNARY(16, 16, "cvt.rn.bf16.f16")
} // clang-format on

GROUP(Bfloats) {
  ARITHMETIC("bf16") UNARY(16, 16, "cvt.rn.f16.bf16") UNARY(32, 16, "cvt.ftz.f32.bf16")
}

// clang-format off
#define FROM_FLOAT(t)                                                                              \
  MODES(16, 32, "", t ".f32") UNARY(16, 32, "cvt.rn.relu." t ".f32")                               \
  UNARY(16, 32, "cvt.rn.satfinite." t ".f32") BINARY(32, 32, "cvt.rn." t "x2.f32")                 \
  BINARY(32, 32, "cvt.rz.relu." t "x2.f32") BINARY(16, 32, "set.lt." t ".f32")                     \
  PTX(16, 32, "small cvt.rn." t, "mul.rn.f32 x, %1, 0f35800000; cvt.rn." t ".f32 %0, x;")          \
  PTX(16, 32, "small cvt.rm." t, "mul.rn.f32 x, %1, 0f35800000; cvt.rm." t ".f32 %0, x;")
// clang-format on

GROUP(FromFloat){FROM_FLOAT("f16") FROM_FLOAT("bf16") UNARY(16, 32, "cvt.rp.ftz.f16.f32")
                     UNARY(16, 32, "cvt.rn.sat.f16.f32")} GROUP(FromDouble){
    MODES(16, 64, "", "f16.f64") MODES(16, 64, "", "bf16.f64")} GROUP(From16){
    MODES(16, 16, "", "f16.s16") MODES(16, 16, "", "bf16.u16")} GROUP(From32){
    MODES(16, 32, "", "f16.u32") MODES(16, 32, "", "bf16.s32")
        MODES(16, 32, "", "bf16.u32")} GROUP(From64) {
  MODES(16, 64, "", "f16.s64") MODES(16, 64, "", "bf16.s64") MODES(16, 64, "", "bf16.u64")
}

int main() {
  PRINT(Halves, HALVES);
  PRINT(Bfloats, BFLOATS);
  PRINT(FromFloat, FLOAT);
  PRINT(FromDouble, DOUBLE);
  PRINT(From16, INT16);
  PRINT(From32, INT32);
  PRINT(From64, INT64);
}
