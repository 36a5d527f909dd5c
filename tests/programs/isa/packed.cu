// The SIMD intrinsics, which treat a word as two or four integers, and their PTX instructions.
#include "forms.h"

#define OF_ONE(name) VALUE(name##2(a)) VALUE(name##4(a))
#define OF_TWO(name) VALUE(name##2(a, b)) VALUE(name##4(a, b))
#define SIGNS(name) OF_TWO(name##s) OF_TWO(name##u)
// clang-format off
#define RELATIONS(name)                                                                            \
  OF_TWO(name##eq) OF_TWO(name##ne) SIGNS(name##lt) SIGNS(name##le) SIGNS(name##gt)                \
  SIGNS(name##ge)

GROUP(Simd) {
  ON_DEVICE(u32 a = o.a, b = o.b;)
  OF_ONE(__vabs)
  OF_ONE(__vabsss)
  OF_ONE(__vneg)
  OF_ONE(__vnegss)
  OF_TWO(__vadd) OF_TWO(__vaddss) OF_TWO(__vaddus) OF_TWO(__vsub) OF_TWO(__vsubss) OF_TWO(__vsubus)
  OF_TWO(__vhaddu) SIGNS(__vabsdiff) SIGNS(__vavg) SIGNS(__vmax) SIGNS(__vmin) SIGNS(__vsad)
  RELATIONS(__vcmp) RELATIONS(__vset)
}

#define OF_THREE(name)                                                                             \
  VALUE(name##_s32(a, b, c)) VALUE(name##_s32_relu(a, b, c)) VALUE(name##_u32(a, b, c))            \
  VALUE(name##_s16x2(a, b, c)) VALUE(name##_s16x2_relu(a, b, c)) VALUE(name##_u16x2(a, b, c))
#define EXTREME(m)                                                                                 \
  OF_THREE(__vi##m##3) OF_THREE(__viadd##m) VALUE(__vi##m##_s32_relu(a, b))                        \
  VALUE(__vi##m##_s16x2_relu(a, b)) VALUE(__vib##m##_s32(a, b, &p)) VALUE(p)                       \
  VALUE(__vib##m##_u32(a, b, &p)) VALUE(p) VALUE(__vib##m##_s16x2(a, b, &p, &q)) VALUE(2 * p + q)  \
  VALUE(__vib##m##_u16x2(a, b, &p, &q)) VALUE(2 * p + q)
// clang-format on

GROUP(Dynamic) {
  ON_DEVICE(u32 a = o.a, b = o.b, c = o.c; bool p, q;)
  EXTREME(max) EXTREME(min)
}

// clang-format off
GROUP(Video) {
  TERNARY(32, 32, "vabsdiff4.u32.u32.u32.add")
  TERNARY(32, 32, "vadd4.u32.s32.u32.sat")
  TERNARY(32, 32, "vsub2.s32.u32.s32.sat")
  TERNARY(32, 32, "vsub4.s32.s32.s32.add")
  TERNARY(32, 32, "vavrg2.s32.s32.u32") TERNARY(32, 32, "vmax4.u32.s32.s32.sat")
  TERNARY(32, 32, "vmin2.s32.s32.s32.add") TERNARY(32, 32, "vset4.s32.u32.lt")
  TERNARY(32, 32, "vset2.u32.u32.ge.add")
}
// clang-format on

int main() {
  PRINT(Simd, INT32);
  PRINT(Dynamic, INT32);
  PRINT(Video, INT32);
}
