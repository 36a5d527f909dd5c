// Integer arithmetic and bit operations, in every type and mode.
#include "forms.h"

// clang-format off
#define ARITHMETIC(W, T) \
  BINARY(W, W, "add." T) BINARY(W, W, "sub." T) BINARY(W, W, "mul.lo." T) BINARY(W, W, "mul.hi." T) \
  TERNARY(W, W, "mad.lo." T) TERNARY(W, W, "mad.hi." T) TERNARY(W, W, "sad." T) \
  BINARY(W, W, "div." T) BINARY(W, W, "rem." T) BINARY(W, W, "min." T) BINARY(W, W, "max." T) \
  PTX(W, W, "add." T " of a constant", "add." T " %0, %1, -7;") \
  PTX(W, W, "sub." T " from a constant", "sub." T " %0, 0x1234, %1;") \
  PTX(W, W, "div." T " by a constant", "div." T " %0, %1, 10;") \
  PTX(W, W, "mad.lo." T " in place", "mov." T " x, %1; mad.lo." T " x, x, x, x; mov." T " %0, x;") \
  SHIFT(W, "shr." T)

#define SHIFT(W, form) \
  PTX(W, W, form, form " %0, %1, %4;") \
  PTX(W, W, form " by 5", form " %0, %1, 5;") \
  PTX(W, W, form " by 70", form " %0, %1, 70;")

#define EVERY_WIDTH(W) \
  ARITHMETIC(W, "s" #W) ARITHMETIC(W, "u" #W) UNARY(W, W, "abs.s" #W) UNARY(W, W, "neg.s" #W) \
  BINARY(W, W, "and.b" #W) BINARY(W, W, "or.b" #W) BINARY(W, W, "xor.b" #W) \
  UNARY(W, W, "not.b" #W) UNARY(W, W, "cnot.b" #W) SHIFT(W, "shl.b" #W) SHIFT(W, "shr.b" #W)

// Each shows a link of a chain's value, and then the carry that it passes on.
#define LINK(W, T, first, link, operands, last) \
  PTX(W, W, link "." T, first "." T " x, %2, %3; " link "." T " %0, " operands ";") \
  PTX(W, W, link ".cc." T, first "." T " x, %2, %3; " link ".cc." T " %0, " operands ";") \
  PTX(W, W, link ".cc." T " carry", \
      first "." T " x, %2, %3; " link ".cc." T " y, " operands "; " last "." T " %0, 0, 0;")
#define START(W, T, form, operands, last) \
  PTX(W, W, form ".cc." T, form ".cc." T " %0, " operands ";") \
  PTX(W, W, form ".cc." T " carry", form ".cc." T " x, " operands "; " last "." T " %0, 0, 0;")
#define CARRIES(W, T) \
  START(W, T, "add", "%1, %2", "addc") LINK(W, T, "add.cc", "addc", "%1, %2", "addc") \
  START(W, T, "sub", "%1, %2", "subc") LINK(W, T, "sub.cc", "subc", "%1, %2", "subc") \
  START(W, T, "mad.lo", "%1, %2, %3", "addc") LINK(W, T, "add.cc", "madc.lo", "%1, %2, %3", "addc") \
  START(W, T, "mad.hi", "%1, %2, %3", "addc") LINK(W, T, "add.cc", "madc.hi", "%1, %2, %3", "addc")

// The manual defines a field's position and length only up to 255.
#define FIELD(W, form, operands) \
  PTX(W, W, form, ".reg .b32 n, m; and.b32 n, %4, 255; and.b32 m, %5, 255; " form " %0, " operands ", n, m;") \
  PTX(W, W, form " of constants", form " %0, " operands ", 5, 9;")

#define WORD_AND_WIDER(W) \
  CARRIES(W, "u" #W) CARRIES(W, "s" #W) \
  UNARY(32, W, "popc.b" #W) UNARY(32, W, "clz.b" #W) UNARY(W, W, "brev.b" #W) \
  UNARY(32, W, "bfind.u" #W) UNARY(32, W, "bfind.shiftamt.u" #W) \
  UNARY(32, W, "bfind.s" #W) UNARY(32, W, "bfind.shiftamt.s" #W) \
  FIELD(W, "bfe.u" #W, "%1") FIELD(W, "bfe.s" #W, "%1") FIELD(W, "bfi.b" #W, "%1, %2")

#define WIDE(D, W, T, addend) \
  BINARY(D, W, "mul.wide." T) \
  PTX(D, W, "mul.wide." T " by a constant", "mul.wide." T " %0, %1, -12;") \
  PTX(D, W, "mad.wide." T, "mad.wide." T " %0, %1, %2, " addend ";")

#define PACKED(T) \
  BINARY(32, 32, "mul24.lo." T) BINARY(32, 32, "mul24.hi." T) \
  TERNARY(32, 32, "mad24.lo." T) TERNARY(32, 32, "mad24.hi." T) \
  TERNARY(32, 32, "dp4a.u32." T) TERNARY(32, 32, "dp2a.lo.u32." T) TERNARY(32, 32, "dp2a.hi.u32." T) \
  TERNARY(32, 32, "dp4a.s32." T) TERNARY(32, 32, "dp2a.lo.s32." T) TERNARY(32, 32, "dp2a.hi.s32." T)

#define LIMITED(mode) \
  PTX(32, 32, "shf.l" mode, "shf.l" mode ".b32 %0, %1, %2, %4;") \
  PTX(32, 32, "shf.r" mode, "shf.r" mode ".b32 %0, %1, %2, %4;") \
  PTX(32, 32, "bmsk" mode, "bmsk" mode ".b32 %0, %4, %5;") \
  PTX(32, 32, "szext" mode ".s32", "szext" mode ".s32 %0, %1, %4;") \
  PTX(32, 32, "szext" mode ".u32", "szext" mode ".u32 %0, %1, %4;")

#define LOP3(table) PTX(32, 32, "lop3 " #table, "lop3.b32 %0, %1, %2, %3, " #table ";")

GROUP(Short) { EVERY_WIDTH(16) WIDE(32, 16, "s16", "%4") WIDE(32, 16, "u16", "%4") }
GROUP(Word) { EVERY_WIDTH(32) WORD_AND_WIDER(32) WIDE(64, 32, "s32", "%6") WIDE(64, 32, "u32", "%6") }
GROUP(Long) { EVERY_WIDTH(64) WORD_AND_WIDER(64) }

GROUP(WordOnly) {
  BINARY(32, 32, "add.sat.s32") BINARY(32, 32, "sub.sat.s32")
  TERNARY(32, 32, "mad.hi.sat.s32") TERNARY(32, 32, "mad24.hi.sat.s32")
  BINARY(32, 32, "min.relu.s32") BINARY(32, 32, "max.relu.s32")
  PACKED("s32") PACKED("u32") LIMITED(".wrap") LIMITED(".clamp")
  TERNARY(32, 32, "prmt.b32") TERNARY(32, 32, "prmt.b32.f4e") TERNARY(32, 32, "prmt.b32.b4e")
  TERNARY(32, 32, "prmt.b32.rc8") TERNARY(32, 32, "prmt.b32.rc16")
  TERNARY(32, 32, "prmt.b32.ecl") TERNARY(32, 32, "prmt.b32.ecr")
  LOP3(0) LOP3(1) LOP3(0x1a) LOP3(0x80) LOP3(0x96) LOP3(0xca) LOP3(0xe8) LOP3(0xff)
  PTX(32, 32, "fns", "and.b32 x, %4, 31; and.b32 y, %5, 15; sub.s32 y, y, 7; fns.b32 %0, %1, x, y;")
}

#define BY(divisor) \
  PTX(32, 32, "div.s32 by " #divisor, "div.s32 %0, %1, " #divisor ";") \
  PTX(32, 32, "div.u32 by " #divisor, "div.u32 %0, %1, " #divisor ";") \
  PTX(32, 32, "rem.s32 by " #divisor, "rem.s32 %0, %1, " #divisor ";") \
  PTX(32, 32, "rem.u32 by " #divisor, "rem.u32 %0, %1, " #divisor ";")

GROUP(ByConstant) { BY(1) BY(-1) BY(3) BY(-7) BY(49) BY(65537) BY(0x7fffffff) BY(0x80000000) }
// clang-format on

int main() {
  PRINT(Short, INT16);
  PRINT(Word, INT32);
  PRINT(Long, INT64);
  PRINT(WordOnly, INT32);
  PRINT(ByConstant, INT32);
}
