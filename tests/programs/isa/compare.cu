// Comparisons, selections, predicate logic and guards.
#include "forms.h"

// clang-format off
// Sets q from a bit of n, and gives p and q as bits 0 and 1 of the result.
#define PREDICATES(W, name, text) \
  PTX(32, W, name, ".reg .b32 bit; and.b32 bit, %4, 1; setp.ne.u32 q, bit, 0; " text \
                   " selp.b32 bit, 2, 0, q; selp.b32 %0, 1, 0, p; or.b32 %0, %0, bit;")

#define COMPARE(W, test, T) \
  PREDICATES(W, "setp." test "." T, "setp." test "." T " p|q, %1, %2;") \
  BINARY(32, W, "set." test ".u32." T)

#define COMBINE(W, test, T) \
  PREDICATES(W, "setp." test "." T, "setp." test "." T " p|q, %1, %2, q;") \
  PREDICATES(W, "setp." test "." T " !c", "setp." test "." T " p, %1, %2, !q;") \
  PTX(32, W, "set." test ".f32." T " !c", \
      "setp.lt.u32 q, %4, %5; set." test ".f32." T " %0, %1, %2, !q;") \
  PTX(32, W, "set." test ".s32." T, \
      "setp.lt.u32 q, %4, %5; set." test ".s32." T " %0, %1, %2, q;")

#define EQUALITY(W, ftz, T) \
  COMPARE(W, "eq" ftz, T) COMPARE(W, "ne" ftz, T) BINARY(32, W, "set.eq" ftz ".f32." T) \
  COMBINE(W, "ne.and" ftz, T)
#define ORDER(W, ftz, T) \
  EQUALITY(W, ftz, T) \
  COMPARE(W, "lt" ftz, T) COMPARE(W, "le" ftz, T) COMPARE(W, "gt" ftz, T) COMPARE(W, "ge" ftz, T) \
  COMBINE(W, "lt.or" ftz, T) COMBINE(W, "ge.xor" ftz, T)

#define SELECT(W, T) \
  PTX(W, W, "selp." T, "setp.lt.u32 p, %4, %5; selp." T " %0, %1, %2, p;") \
  PTX(W, W, "slct." T ".s32", ".reg .s32 c; sub.s32 c, %4, %5; slct." T ".s32 %0, %1, %2, c;") \
  SELECT_BY_FLOAT(W, "slct." T ".f32") SELECT_BY_FLOAT(W, "slct.ftz." T ".f32")

// The float is a zero, a subnormal, an infinity or a NaN, of either sign.
#define SELECT_BY_FLOAT(W, form) \
  PTX(W, W, form, ".reg .b32 c, high; cvt.u32.u64 high, %6; and.b32 c, high, 0x80000001; " \
                  "setp.lt.u32 p, %4, %5; @p or.b32 c, c, 0x7f800000; " form " %0, %1, %2, c;")

#define INTEGERS(W) \
  EQUALITY(W, "", "b" #W) ORDER(W, "", "s" #W) ORDER(W, "", "u" #W) \
  COMPARE(W, "lo", "u" #W) COMPARE(W, "ls", "u" #W) COMPARE(W, "hi", "u" #W) COMPARE(W, "hs", "u" #W) \
  SELECT(W, "b" #W) SELECT(W, "s" #W) SELECT(W, "u" #W) \
  PREDICATES(W, "setp.gt.s" #W " with a constant", "setp.gt.s" #W " p, %1, -3;")

#define FLOATS(W, ftz, T) \
  ORDER(W, ftz, T) \
  COMPARE(W, "equ" ftz, T) COMPARE(W, "neu" ftz, T) COMPARE(W, "ltu" ftz, T) COMPARE(W, "leu" ftz, T) \
  COMPARE(W, "gtu" ftz, T) COMPARE(W, "geu" ftz, T) COMPARE(W, "num" ftz, T) COMPARE(W, "nan" ftz, T)

#define CLASS(W, form) PREDICATES(W, form, form " p, %1;")
#define CLASSES(W, T) \
  CLASS(W, "testp.finite." T) CLASS(W, "testp.infinite." T) CLASS(W, "testp.number." T) \
  CLASS(W, "testp.notanumber." T) CLASS(W, "testp.normal." T) CLASS(W, "testp.subnormal." T)

#define LOGIC(text) PREDICATES(32, text, "setp.lt.s32 p, %1, %2; " text)
#define GUARDED(text) PTX(32, 32, text, "setp.lt.s32 p, %1, %2; mov.b32 x, %3; " text " mov.b32 %0, x;")

GROUP(Short) { INTEGERS(16) }
GROUP(Word) { INTEGERS(32) }
GROUP(Long) { INTEGERS(64) }
GROUP(Float) { FLOATS(32, "", "f32") FLOATS(32, ".ftz", "f32") SELECT(32, "f32") CLASSES(32, "f32") }
GROUP(Double) { FLOATS(64, "", "f64") SELECT(64, "f64") CLASSES(64, "f64") }

GROUP(Predicate) {
  LOGIC("and.pred p, p, q;") LOGIC("or.pred p, p, q;") LOGIC("xor.pred p, p, q;")
  LOGIC("not.pred p, p;") LOGIC("mov.pred p, q;") LOGIC("mov.pred p, 0;") LOGIC("mov.pred p, -1;")
  LOGIC("xor.pred p, p, 1;") LOGIC("@q not.pred p, p;") LOGIC("@!p setp.gt.u32 p, %1, %3;")
  LOGIC("@q setp.gt.u32 p|q, %1, %3;") LOGIC("setp.gt.u32 _|q, %1, %3;")
  LOGIC("{ .reg .pred t; and.b32 y, %4, 3; SWAP: mov.pred t, p; mov.pred p, q; mov.pred q, t; "
        "sub.s32 y, y, 1; setp.ge.s32 t, y, 0; @t bra SWAP; }")
  GUARDED("@p mov.b32 x, 5;") GUARDED("@!p mov.b32 x, %1;") GUARDED("@p add.s32 x, x, %1;")
  GUARDED("@p div.u32 x, %1, 3; @!p popc.b32 x, x;") GUARDED("@p selp.b32 x, %1, %2, p;")
  GUARDED("selp.b32 x, 7, -1, p;") GUARDED("selp.f32 x, 0f3F800000, 0fBF800000, p;")
  GUARDED("add.cc.u32 y, %1, %2; @p add.cc.u32 y, %1, %3; addc.u32 x, 0, 0;")
  GUARDED("@p bra SKIP; neg.s32 x, x; SKIP:")
  GUARDED("and.b32 y, %4, 7; AGAIN: mad.lo.s32 x, x, 3, y; sub.s32 y, y, 1; setp.ge.s32 q, y, 0; @q bra AGAIN;")
  PTX(32, 32, "brx.idx", "rem.u32 y, %4, 3; mov.b32 x, %1; TARGETS: .branchtargets A, B, C; brx.idx y, TARGETS; "
                         "B: add.s32 x, x, 1; A: shl.b32 x, x, 1; C: mov.b32 %0, x;")
}
// clang-format on

int main() {
  PRINT(Short, INT16);
  PRINT(Word, INT32);
  PRINT(Long, INT64);
  PRINT(Float, FLOAT);
  PRINT(Double, DOUBLE);
  PRINT(Predicate, INT32);
}
