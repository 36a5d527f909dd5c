// Float and double arithmetic that is correctly rounded, in every mode. NaN results count bit for
// bit.
#include "forms.h"

// clang-format off
#define SATURABLE(W, suffix) BINARY(W, W, "add" suffix) BINARY(W, W, "sub" suffix) BINARY(W, W, "mul" suffix)
#define FUSED(W, suffix) SATURABLE(W, suffix) TERNARY(W, W, "fma" suffix) TERNARY(W, W, "mad" suffix)
#define ROUNDED(W, suffix) \
  FUSED(W, suffix) BINARY(W, W, "div" suffix) UNARY(W, W, "rcp" suffix) UNARY(W, W, "sqrt" suffix)
#define MODES(X, W, suffix) X(W, ".rn" suffix) X(W, ".rz" suffix) X(W, ".rm" suffix) X(W, ".rp" suffix)

#define MIN_MAX(W, suffix) BINARY(W, W, "min" suffix) BINARY(W, W, "max" suffix)
#define PLAIN(W, suffix) \
  SATURABLE(W, suffix) MODES(ROUNDED, W, suffix) MIN_MAX(W, suffix) \
  UNARY(W, W, "abs" suffix) UNARY(W, W, "neg" suffix)

#define SINGLE(ftz) \
  PLAIN(32, ftz ".f32") SATURABLE(32, ftz ".sat.f32") MODES(FUSED, 32, ftz ".sat.f32") \
  MIN_MAX(32, ftz ".NaN.f32") MIN_MAX(32, ftz ".xorsign.abs.f32") MIN_MAX(32, ftz ".NaN.xorsign.abs.f32")

#define WITH(W, form, constant) PTX(W, W, form " with " constant, form " %0, %1, " constant ";")

GROUP(Float) {
  SINGLE("") SINGLE(".ftz") BINARY(32, 32, "copysign.f32")
  WITH(32, "add.f32", "0f40490FDB") WITH(32, "mul.f32", "0.1") WITH(32, "mul.f32", "-2.5e3")
  WITH(32, "add.f32", "0d3FF8000000000000")
}

GROUP(Double) {
  PLAIN(64, ".f64") BINARY(64, 64, "copysign.f64")
  WITH(64, "add.f64", "0d400921FB54442D18") WITH(64, "mul.f64", "0.1")
}
// clang-format on

int main() {
  PRINT(Float, FLOAT);
  PRINT(Double, DOUBLE);
}
